package review

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tfsift/tfsift/internal/export"
	"github.com/tfsift/tfsift/internal/safefile"
	"github.com/tfsift/tfsift/model"
)

// Export proposes the edits that turn the rules into plain Terraform.
func (s *Session) Export(style model.ExportStyle) (model.Proposal, error) {
	r, err := s.single("export")
	if err != nil {
		return model.Proposal{}, err
	}
	// The files are read again, since a saved plan's copy of them is not what gets edited.
	sources := loadSources(r.engine)
	x := exporter{root: r, Draft: export.New(sources, r.plan, r.schemas), now: s.opts.Now()}
	for _, warning := range sources.Warnings() {
		x.Note("%s", warning)
	}
	switch style {
	case model.AsIgnoreChanges:
		x.Ignore(x.keeps())
	case model.AsGuard:
		x.Guard(x.keeps())
	case model.AsAdopt:
		err = x.adopt()
	default:
		err = fmt.Errorf("%q is not a style of export; use ignore-changes, guard or adopt", style)
	}
	if err != nil {
		return model.Proposal{}, err
	}
	if len(r.rules.Rules) == 0 {
		x.Note("There are no rules. Add one with `tfsift rule add`, or with p in the review.")
	}
	return x.Proposal()
}

// Write makes a proposal's edits: all of them, or none if a file has changed since it was read.
func (s *Session) Write(proposal model.Proposal) error {
	for i, edit := range proposal.Edits {
		if err := safefile.Replace(edit.File, edit.Before, edit.After); err != nil {
			for _, done := range slices.Backward(proposal.Edits[:i]) {
				err = errors.Join(err, safefile.Replace(done.File, done.After, done.Before))
			}
			return err
		}
	}
	return nil
}
