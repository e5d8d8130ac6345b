package review

import (
	"context"

	"github.com/tfsift/tfsift/internal/persist"
	"github.com/tfsift/tfsift/model"
)

// Rules returns the rules of the latest review.
func (s *Session) Rules() []model.Rule { return persist.RulesOf(s.roots) }

// EditRule changes a saved rule, and returns the review under it.
func (s *Session) EditRule(_ context.Context, rule, next model.Rule) (*model.Review, error) {
	if err := persist.EditRule(s.roots, rule, next); err != nil {
		return nil, err
	}
	return s.Reclassify()
}

// DeleteRule removes a saved rule, and returns the review without it.
func (s *Session) DeleteRule(_ context.Context, rule model.Rule) (*model.Review, error) {
	if err := persist.DeleteRule(s.roots, rule); err != nil {
		return nil, err
	}
	return s.Reclassify()
}
