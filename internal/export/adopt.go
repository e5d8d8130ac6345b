package export

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/tfconfig/match"
	"github.com/tfsift/tfsift/model"
)

// asAdopt writes the live value of each selected diff. Without selectors, it takes those that a rule keeps, and certain normalizations.
func asAdopt(r request, x *draft) (err error) {
	if x.catalogue, err = equiv.New(r.root.Rules.Equivalences); err != nil {
		return err
	}
	x.setVariables(r.variableSources())
	adopted := r.adoptedDiffs(x)
	var adoptions []adoption
	for i := range r.root.Plan.Changes {
		change := &r.root.Plan.Changes[i]
		if change.Deposed != "" {
			continue
		}
		for _, diffs := range groupBy(adopted[change.Address], func(d *model.Diff) string { return d.Path.Attribute() }) {
			if a, err := r.adoptionOf(change, diffs); err != nil {
				x.note("%s is not adopted: %v.", change.Address, err)
			} else {
				adoptions = append(adoptions, a)
			}
		}
	}
	written, inPatch := x.adopt(adoptions)
	r.noteOtherWorkspaces(x)
	x.baseline = r.recordAdopted(x, written)
	if x.baselineInPatch = x.baseline; len(inPatch) < len(written) {
		x.baselineInPatch = r.recordAdopted(x, inPatch)
	}
	return nil
}

// noteOtherWorkspaces says that an edit of the configuration reaches them too. A variables file is most likely one workspace's own.
func (r request) noteOtherWorkspaces(x *draft) {
	elsewhere, _ := r.root.Store().Elsewhere() // the baseline was read before
	if r.root.Workspace() == "default" && len(elsewhere) == 0 {
		return
	}
	for f := range x.splices {
		if !strings.Contains(filepath.Base(f.Name), ".tfvars") {
			x.note("Other workspaces read the same configuration, and may get the adopted values at their next apply. Plan them before you commit.")
		}
	}
}

func (r request) adoptedDiffs(x *draft) map[model.Address][]*model.Diff {
	causes := map[model.DiffID]bool{}
	for i := range r.root.Diffs {
		for _, id := range r.root.Diffs[i].CausedBy {
			causes[id] = true
		}
	}
	adopted := map[model.Address][]*model.Diff{}
	for i := range r.root.Diffs {
		d := &r.root.Diffs[i]
		var adopts bool
		switch {
		case !isOwnDiff(d):
		case len(r.selectors) > 0:
			adopts = r.selects(d, x) && r.endsByAdopting(d)
		case d.Planned:
			adopts = adoptableByRule(d, x)
		default:
			adopts = r.isReadBackEmpty(d, causes[d.ID] || d.Ruling.Standing == model.Holds)
		}
		if adopts {
			adopted[d.Address] = append(adopted[d.Address], d)
		}
	}
	return adopted
}

// endsByAdopting reports whether writing a diff's live value would change anything.
func (r request) endsByAdopting(d *model.Diff) bool {
	return d.Planned || r.isReadBackEmpty(d, true) || r.stillAsksForPrevious(d)
}

func adoptableByRule(d *model.Diff, x *draft) bool {
	switch standing := d.Ruling.Standing; {
	case standing == model.Holds && d.Event():
		x.note("%s is not adopted: a %s has no live value to write.", d.Address, d.Action)
	case standing == model.Holds, d.Noise():
		return true
	case d.Ruling.Rule == nil || !d.Ruling.Rule.Selector.Matches(d):
	case standing == model.Lapsed:
		x.note("%s is not adopted: that would undo your edit.", d.ID)
	case standing == model.Asks:
		x.note("%s is not adopted: it may be an edit of yours. If it is none, say so with `tfsift rule add --not-edited`.", d.ID)
	}
	return false
}

// isReadBackEmpty reports whether d is an argument that was left out and is read back empty, so that writing it so ends the diff.
// Most such diffs are harmless. So where there are rules, one is written only if it matters: it is asked for, or it causes other diffs.
func (r request) isReadBackEmpty(d *model.Diff, matters bool) bool {
	readBackEmpty := d.Noise() && d.Previous.Unset() && d.Live.Empty() && !d.Sensitive()
	if !readBackEmpty || len(d.Path.Steps()) != 1 || r.root.Config.Setting(d.Address, d.Path).Presence != model.NotWritten {
		return false
	}
	isMapWithoutRules := d.Live.Kind() == model.Map && len(r.root.Rules.Rules) == 0
	isWanted := matters || isMapWithoutRules
	return isWanted && origin.TakesEmpty(r.root.Schemas, d.Address.Type(), d.Path, d.Live)
}

// stillAsksForPrevious reports whether the configuration writes the old value of drift that the plan leaves, as under ignore_changes.
func (r request) stillAsksForPrevious(d *model.Diff) bool {
	written := r.root.Config.Setting(d.Address, d.Path)
	return d.Origin == model.Drift && written.Presence == model.Written && !written.Value.HoldsUnknown() && match.Gives(written.Value, d.Previous)
}

// adoptionOf returns what one attribute must give for its diffs to end.
func (r request) adoptionOf(change *model.Change, diffs []*model.Diff) (adoption, error) {
	name, ids := diffs[0].Path.Attribute(), map[model.DiffID]bool{}
	for _, d := range diffs {
		ids[d.ID] = true
	}
	if !slices.ContainsFunc(diffs, func(d *model.Diff) bool { return d.Planned }) {
		// The plan repeats the live value, so the previous one stands for what is configured.
		configured := *change
		configured.Desired = change.Desired.With(name, change.Previous.Get(name))
		change = &configured
	}
	merged, err := r.root.Classifier.Merge(change, func(id model.DiffID) bool { return ids[id] })
	// A credential is told by what stands around it, such as kind = "Secret".
	return adoption{change.Address, name, credential.Redact(change.Desired).Get(name), credential.Redact(r.root.Plan.Secrets.Mark(merged)).Get(name), diffs}, err
}

// groupBy returns the items that share a key together, in the order in which the keys first occur.
func groupBy[Item any, Key comparable](items []Item, key func(Item) Key) (groups [][]Item) {
	positions := map[Key]int{}
	for _, item := range items {
		at, seen := positions[key(item)]
		if !seen {
			at, groups = len(groups), append(groups, nil)
			positions[key(item)] = at
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}
