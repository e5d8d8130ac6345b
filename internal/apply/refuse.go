package apply

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/apply/exact"
	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// Refuse fails if the plan has a change that one of the selectors matches.
func (p *Plan) Refuse(selectors []model.Selector) error {
	if p.planned == nil || len(selectors) == 0 {
		return checkRefusals(selectors, p.decisions.Root)
	}
	var accepted []*model.Diff
	for i := range p.decisions.Root.Diffs {
		if p.decisions.Of[i] != model.Ignore {
			accepted = append(accepted, &p.decisions.Root.Diffs[i])
		}
	}
	// The outcome adds the surprises that were confirmed.
	outcome := p.Checked.Outcome
	return refuse(selectors, p.decisions.Root, p.planned.Plan, slices.Concat(accepted, outcome.Destroys, outcome.Reverts, outcome.Changes))
}

// RefuseWhole is [Plan.Refuse] for a reviewed plan that is taken as it is, with all its diffs.
func RefuseWhole(selectors []model.Selector, root *rootmodule.Root) error {
	all := make([]*model.Diff, len(root.Diffs))
	for i := range root.Diffs {
		all[i] = &root.Diffs[i]
	}
	return refuse(selectors, root, root.Plan, all)
}

// checkRefusals fails for a selector that would let everything pass, because it cannot be judged or is misspelt.
func checkRefusals(selectors []model.Selector, reviewed *rootmodule.Root) error {
	var review model.Review
	if reviewed.HasBase() {
		review.Base = reviewed.Options().Base
	}
	for _, selector := range selectors {
		if err := review.CanSelect(selector); err != nil {
			return err
		}
		if !selector.Only(model.WorkspaceFacet).Matches(&model.Diff{Workspace: reviewed.Workspace()}) {
			continue
		}
		for _, term := range selector.Terms() {
			// A family of types, such as aws_iam_*, may be refused before the first one is written.
			namesResource := term.Has(model.AddressFacet) || term.Literal(model.TypeFacet)
			if namesResource && !reviewed.HasResource(term) {
				return fmt.Errorf("--refuse '%s' protects nothing, because %s is not in the plan, state or configuration; correct it", selector, term)
			}
		}
	}
	return nil
}

func refuse(selectors []model.Selector, reviewed *rootmodule.Root, plan *model.Plan, accepted []*model.Diff) error {
	if err := checkRefusals(selectors, reviewed); err != nil {
		return err
	}
	movedFrom := plan.MovedFrom()
	var lines []string
	workspace := reviewed.Workspace()
	for _, d := range changesOf(plan, accepted) {
		d.Workspace = workspace
		// An object that the plan moves is protected under both its addresses.
		unmoved := d
		unmoved.Address = cmp.Or(movedFrom[d.Address], d.Address)
		if at := slices.IndexFunc(selectors, func(s model.Selector) bool { return s.Matches(&d) || s.Matches(&unmoved) }); at >= 0 {
			action := " (" + string(d.Action) + ")"
			lines = append(lines, strings.TrimSuffix(exact.Name(&d), action)+action+" matches '"+selectors[at].String()+"'")
		}
	}
	if len(lines) == 0 {
		return nil
	}
	slices.Sort(lines)
	const maxNamed = 50
	return fmt.Errorf("the plan has changes that --refuse forbids, so nothing was applied:\n  %s\n"+
		"Have a person apply them without --refuse, or leave them out with --ignore", strings.Join(phrase.AtMost(maxNamed, slices.Compact(lines)), "\n  "))
}

// changesOf returns the accepted diffs with the actions that the plan takes. These can differ from the reviewed ones:
// once the drift that forced a replacement is kept, an edit of the same object is an update.
func changesOf(plan *model.Plan, accepted []*model.Diff) (changes []model.Diff) {
	type object struct {
		address model.Address
		deposed string
	}
	diffsOf := map[object][]model.Diff{}
	for _, d := range accepted {
		if key := (object{d.Address, d.Deposed}); d.Planned {
			diffsOf[key] = append(diffsOf[key], *d)
		}
	}
	for _, c := range plan.Changes {
		if !ChangesState(c) {
			continue
		}
		whole := model.Diff{Address: c.Address, Deposed: c.Deposed, Action: c.Action, Replacement: c.Replacement, Verdict: model.Verdict{Origin: model.Edit}, Planned: true}
		whole.ID = model.NewDiffID("", c.Address, "", model.Path{})
		credential.HideKeysOf(&whole, plan)
		explained := c.Action == model.NoOp
		for _, d := range diffsOf[object{c.Address, c.Deposed}] {
			if !d.Event() {
				d.Action, d.Replacement, d.ForcesReplacement = c.Action, c.Replacement, d.ForcesReplacement && c.Action == model.Replace
			}
			doesTheSame := d.Action == c.Action && d.Destroys() == whole.Destroys()
			explained = explained || doesTheSame
			changes = append(changes, d)
		}
		if !explained {
			changes = append(changes, whole)
		}
	}
	return changes
}
