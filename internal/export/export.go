package export

import (
	"fmt"

	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// Propose returns the edits that turn the rules into plain Terraform.
func Propose(r *rootmodule.Root, style model.ExportStyle) (_ model.Proposal, err error) {
	// The files are read again, since a saved plan's copy of them is not what gets edited.
	sources := r.LoadSources(r.Dir)
	x := exporter{root: r, Draft: New(sources, r.Plan, r.Schemas), now: r.Options().Now()}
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
	if len(r.Rules.Rules) == 0 {
		x.Note("There are no rules. Add one with `tfsift rule add`, or with p in the review.")
	}
	return x.Proposal()
}
