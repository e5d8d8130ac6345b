package ui

import (
	"context"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// changeRules runs a change of the rules file, shows the review under the new
// rules and calls done. A change that fails part-way returns the latest review with its error.
func (a *app) changeRules(change func(context.Context) (*model.Review, []model.Rule, error), done func(saved []model.Rule)) {
	a.startBrief("Saving the rules", func(ctx context.Context) callback {
		review, saved, err := change(ctx)
		var next *index
		if review != nil {
			next = a.index(review)
		}
		return func() {
			if next != nil {
				a.showAgain(next)
			}
			if err != nil {
				a.failure("The rules could not be changed", err)()
				return
			}
			done(saved)
		}
	})
}

func (a *app) addRules(ctx context.Context, rules []model.Rule, notEdited bool) (review *model.Review, saved []model.Rule, err error) {
	for _, rule := range rules {
		next, named, err := a.workflow.AddRule(ctx, rule, notEdited)
		if err != nil {
			return review, saved, err
		}
		review, saved = next, append(saved, named)
	}
	return review, saved, nil
}

// removeRules goes from last to first, so that each removal exactly undoes an addition.
func (a *app) removeRules(ctx context.Context, rules []model.Rule) (review *model.Review, err error) {
	for _, rule := range slices.Backward(rules) {
		next, err := a.workflow.UndoRule(ctx, rule)
		if err != nil {
			return review, err
		}
		review = next
	}
	return review, nil
}
