package report

import (
	"cmp"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// digest is a review arranged for people. Text and Markdown only lay it out.
type digest struct {
	// destroyed has a row for each object, whose entries are what destroys it.
	destroyed []*row
	undone    []*row
	groups    []group
	// shown counts the diffs that pass the filter, and applied those of them that an apply would make.
	shown, applied int
}

// group is the diffs of one origin.
type group struct {
	origin model.Origin
	count  int
	rows   []*row
}

// row is entries that are shown as one. The embedded entry is the first.
type row struct {
	entry
	entries  []entry
	knockOns rowSet[sameChange]
}

// rowSet makes a row of the entries that share a key, in the order of their first sight.
type rowSet[K comparable] struct {
	rows  []*row
	byKey map[K]*row
}

type sameChange struct {
	likeness model.Likeness
	decision model.Decision
}

type sameObject struct {
	root, deposed string
	address       model.Address
}

func (s *rowSet[K]) add(key K, e entry) *row {
	r := s.byKey[key]
	if r == nil {
		if s.byKey == nil {
			s.byKey = map[K]*row{}
		}
		r = &row{entry: e}
		s.rows, s.byKey[key] = append(s.rows, r), r
	}
	r.entries = append(r.entries, e)
	return r
}

func (e entry) sameChange() sameChange { return sameChange{e.Likeness(), e.decision} }

func (e entry) sameObject() sameObject { return sameObject{e.Root, e.Deposed, e.Address} }

func newDigest(r Report) digest {
	entries := slices.Collect(r.entries())
	d := digest{shown: len(entries)}
	var destroyed rowSet[sameObject]
	counts := map[model.Origin]int{}
	for _, e := range entries {
		counts[e.Origin]++
		if e.applied() {
			d.applied++
		}
		if e.applied() && e.Destroys() {
			destroyed.add(e.sameObject(), e)
		}
	}
	d.destroyed = destroyed.rows

	rows := nest(entries)
	slices.SortStableFunc(rows, func(a, b *row) int {
		return cmp.Or(cmp.Compare(a.Origin, b.Origin), cmp.Compare(a.urgency(), b.urgency()))
	})
	for _, row := range rows {
		if len(d.groups) == 0 || d.groups[len(d.groups)-1].origin != row.Origin {
			d.groups = append(d.groups, group{origin: row.Origin, count: counts[row.Origin]})
		}
		last := &d.groups[len(d.groups)-1]
		last.rows = append(last.rows, row)
		if row.applied() && row.Reverts() {
			d.undone = append(d.undone, row)
		}
	}
	return d
}

// nest makes a row of each change, and puts each knock-on under its first
// cause of the same origin. If none is shown, the knock-on has a row of its own.
func nest(entries []entry) []*row {
	var top rowSet[sameChange]
	rowOf := make(map[model.DiffID]*row, len(entries))
	for _, e := range entries {
		if !e.KnockOn() {
			rowOf[e.ID] = top.add(e.sameChange(), e)
		}
	}
	for _, e := range entries {
		if !e.KnockOn() {
			continue
		}
		under := &top
		for _, id := range e.CausedBy {
			if cause := rowOf[id]; cause != nil && cause.Origin == e.Origin {
				under = &cause.knockOns
				break
			}
		}
		under.add(e.sameChange(), e)
	}
	return top.rows
}

// knockOnLines returns the row's knock-ons. Those that only become unknown on
// one object share a line, since a replacement has dozens of them.
func (r *row) knockOnLines() (lines [][]*row) {
	type recomputed struct {
		object            sameObject
		certain, replaces bool
		decision          model.Decision
	}
	lineOf := map[recomputed]int{}
	for _, k := range r.knockOns.rows {
		at := len(lines)
		if len(k.entries) == 1 && k.Desired.Kind() == model.Unknown && !k.Path.IsWhole() && k.applied() {
			key := recomputed{k.sameObject(), k.Certain, k.ForcesReplacement, k.decision}
			if _, found := lineOf[key]; !found {
				lineOf[key] = at
			}
			at = lineOf[key]
		}
		if at == len(lines) {
			lines = append(lines, nil)
		}
		lines[at] = append(lines[at], k)
	}
	return lines
}

// urgency orders the rows of a group.
type urgency uint8

const (
	destroying urgency = iota
	changing
	heldBack
	unplanned
)

func (e entry) urgency() urgency {
	switch {
	case !e.Planned:
		return unplanned
	case !e.applied():
		return heldBack
	case e.Destroys():
		return destroying
	}
	return changing
}

// urgency is that of the row's change, or of a knock-on that matters more.
func (r *row) urgency() urgency {
	most := r.entry.urgency()
	for _, knockOn := range r.knockOns.rows {
		most = min(most, knockOn.entry.urgency())
	}
	return most
}
