// Package rename finds the objects that a plan destroys or overwrites although the configuration still
// wants them at another address: after a rename, a move into a module, count turned into for_each, or a count shift.
//
// What it finds is only said. It changes no origin and no decision.
package rename

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// Input is a plan, and what helps to read it.
type Input struct {
	Plan    *model.Plan
	Schemas model.Schemas
	// Configure returns the configuration as it evaluates on a plan.
	Configure func(*model.Plan) model.Config
}

// Found has a plan's renames and shifts, by the address of each instance that takes part.
type Found struct {
	renames map[model.Address]*model.Rename
	shifts  map[model.Address]*model.Shift
	desired map[model.Address]model.Value
}

// Find looks for renames and shifts. It needs no diffs, so it can run while they are classified.
func Find(in Input) Found {
	objects, places := candidates(in.Plan)
	if len(places) == 0 {
		return Found{}
	}
	pair(objects, places, in)
	found := Found{renamesOf(places), shiftsOf(objects, places, in.Schemas), map[model.Address]model.Value{}}
	for _, p := range places {
		found.desired[p.Address] = p.Desired
	}
	return found
}

// Mark sets Rename, Shift and Hint on the plan's diffs.
func (f Found) Mark(diffs []model.Diff) {
	hinted := map[*model.Shift]*model.Diff{}
	for i := range diffs {
		d := &diffs[i]
		if !d.Planned || d.Deposed != "" {
			continue
		}
		if d.Rename = f.renames[d.Address]; d.Rename != nil {
			addHint(d, renameHint(d, f.desired[d.Rename.To]))
		}
		// One diff of each shift gets the hint: a create or a delete if there is one, and else the first.
		d.Shift = f.shifts[d.Address]
		isBest := hinted[d.Shift] == nil || d.Event()
		if d.Shift != nil && isBest {
			hinted[d.Shift] = d
		}
	}
	for shift, d := range hinted {
		addHint(d, shiftHint(shift))
	}
}

func addHint(d *model.Diff, hint string) { d.Hint = strings.TrimSpace(hint + " " + d.Hint) }

// renamesOf has each rename under both its addresses.
func renamesOf(places []*place) map[model.Address]*model.Rename {
	renames := map[model.Address]*model.Rename{}
	for _, p := range places {
		if p.isRename() {
			r := &model.Rename{From: p.takes.Address, To: p.Address, Edited: p.edited}
			renames[r.From], renames[r.To] = r, r
		}
	}
	return renames
}

const named = 3

func renameHint(d *model.Diff, desired model.Value) string {
	if d.Address == d.Rename.To {
		return "It looks like " + d.Rename.From.String() + ", renamed."
	}
	// The value of an argument that the new block leaves out may be the server's default, which the old block did not set either.
	written := slices.DeleteFunc(slices.Clone(d.Rename.Edited), func(name string) bool { return desired.Get(name).Unset() })
	var how string
	switch {
	case len(d.Rename.Edited) == 0:
		how = ", with the same arguments"
	case len(written) > 0:
		how = ", with a difference in " + model.Printable(phrase.Names(named, written))
	}
	return "It looks renamed to " + d.Rename.To.String() + how + ". To keep it, add a moved block: `tfsift export --as moved --write`."
}

// shiftsOf has each shift under the addresses of its instances.
func shiftsOf(objects []*object, places []*place, schemas model.Schemas) map[model.Address]*model.Shift {
	byBlock, naming := map[model.Block]*model.Shift{}, map[model.Block]string{}
	shifts := map[model.Address]*model.Shift{}
	shown := func(c *model.Change) align.Triple { return align.ValuesOf(c).Redacted(schemas[c.Address.Type()]) }
	for _, p := range places {
		if p.takes == nil || p.takes.Change == p.Change || p.isRename() {
			continue
		}
		block := p.Address.Block()
		if byBlock[block] == nil {
			byBlock[block] = &model.Shift{Block: block}
			changed := p.Change
			if !inPlace(changed) {
				changed = p.takes.Change
			}
			naming[block] = shortestChange(shown(changed))
		}
		byBlock[block].Moved++
		shifts[p.Address], shifts[p.takes.Address] = byBlock[block], byBlock[block]
	}
	// What is left over is the items that went and came. A place that waits for an unknown value may be neither.
	for _, p := range places {
		if block := p.Address.Block(); len(p.waiting) > 0 && p.takes == nil {
			delete(byBlock, block)
		} else if s := byBlock[block]; s != nil && p.takes == nil {
			s.Added, shifts[p.Address] = append(s.Added, shown(p.Change)[align.Desired].Get(naming[block])), s
		}
	}
	for _, o := range objects {
		if block := o.Address.Block(); byBlock[block] != nil && !o.taken {
			s := byBlock[block]
			s.Removed, shifts[o.Address] = append(s.Removed, shown(o.Change)[align.Live].Get(naming[block])), s
		}
	}
	maps.DeleteFunc(shifts, func(_ model.Address, s *model.Shift) bool { return byBlock[s.Block] == nil })
	return shifts
}

const itemWidth = 60

// shortestChange returns the attribute that best names an instance's item. One with a secret is the last resort.
func shortestChange(values align.Triple) (attribute string) {
	least := math.MaxInt
	for _, e := range values[align.Desired].Entries() {
		length := len(e.Value.Brief(itemWidth))
		if e.Value.HoldsSecret() {
			length += itemWidth
		}
		changes := !e.Value.HoldsUnknown() && !e.Value.Zero() && !e.Value.Equal(values[align.Live].Get(e.Key))
		if changes && length < least {
			attribute, least = e.Key, length
		}
	}
	return attribute
}

func shiftHint(s *model.Shift) string {
	var events []string
	add := func(items []model.Value, verb string) {
		var names []string
		for _, item := range items {
			names = append(names, item.Brief(itemWidth))
		}
		if slices.Sort(names); len(names) > 0 {
			events = append(events, phrase.Names(named, slices.Compact(names))+" "+verb)
		}
	}
	add(s.Removed, "left")
	add(s.Added, "joined")
	cause := "The list behind count was reordered"
	if len(events) > 0 {
		cause = strings.Join(events, " and ") + " the list behind count"
	}
	return cause + ", so " + phrase.Count(s.Moved, "other instance") + " only " + phrase.ForCount(s.Moved, "shifts", "shift") +
		" to another index. To avoid that, change count to for_each, and run `tfsift export --as moved --write`."
}
