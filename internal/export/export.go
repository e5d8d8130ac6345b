// Package export turns rules, or selected diffs, into edits of plain Terraform.
//
// A style picks what to write from a [request], and writes it into a draft, which makes the patch.
package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// Styles lists the styles, the default first. The command, its help and the review screen read it.
//
// To add one, write its function in a file of its own, and give it a line here.
var Styles = []Style{
	{model.AsIgnoreChanges, "adds ignore_changes to each resource's lifecycle, which masks later edits too", asIgnoreChanges},
	{model.AsGuard, "adds ignore_changes and a terraform_data resource, so that an edit still ships, by replacement", asGuard},
	{model.AsAdopt, "writes the live values into the configuration, so that the plan leaves them", asAdopt},
	{model.AsMoved, "adds moved blocks for what was only renamed, so that it is not destroyed", asMoved},
}

// Style is a way to write what is kept as plain Terraform.
type Style struct {
	Name model.ExportStyle
	// Summary completes "This style".
	Summary string
	write   func(request, *draft) error
}

// Names returns the names of the styles.
func Names() (names []string) {
	for _, style := range Styles {
		names = append(names, string(style.Name))
	}
	return names
}

// StyleNamed returns a style, or an error that lists them.
func StyleNamed(name model.ExportStyle) (Style, error) {
	i := slices.Index(Names(), string(name))
	if i < 0 {
		return Style{}, fmt.Errorf("%q is not known as a style of export; use one of %s", name, strings.Join(Names(), ", "))
	}
	return Styles[i], nil
}

// request is what to export: the diffs that selectors pick or, without any, the root's rules.
type request struct {
	root      *rootmodule.Root
	selectors []model.Selector
	// refuted has the old address of each rename that the engine has shown to be none.
	refuted map[model.Address]bool
}

// Propose returns the edits that export the diffs that the selectors pick or, without any, the rules or renames.
func Propose(root *rootmodule.Root, name model.ExportStyle, selectors ...model.Selector) (model.Proposal, error) {
	style, err := StyleNamed(name)
	if err != nil {
		return model.Proposal{}, err
	}
	for _, selector := range selectors {
		if err := selector.CheckOldNames(root.Diffs); err != nil {
			return model.Proposal{}, err
		}
	}
	proposal, err := request{root: root, selectors: selectors}.propose(style.write)
	if name != model.AsMoved && len(root.Rules.Rules)+len(selectors) == 0 {
		proposal.Notes = append(proposal.Notes, "There are no rules. Pick changes with --select, or add a rule with `tfsift rule add` or with p in the review.")
	}
	return proposal, err
}

func (r request) propose(write func(request, *draft) error) (model.Proposal, error) {
	// The files are read again, since a saved plan's copy of them is not what gets edited.
	sources := r.root.LoadSources(r.root.Dir)
	x := newDraft(sources, r.root.Plan, r.root.Schemas)
	for _, warning := range sources.Warnings() {
		x.note("%s", warning)
	}
	if err := write(r, x); err != nil {
		return model.Proposal{}, err
	}
	return x.proposal()
}
