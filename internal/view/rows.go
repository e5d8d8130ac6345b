package view

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// ChangeKind says why diffs read as one change.
type ChangeKind uint8

// The kinds of change.
const (
	Single ChangeKind = iota
	// Hunks are the diffs inside one document.
	Hunks
	// Resets only come with a replacement: the new object starts blank, or with values that are not known yet.
	Resets
	// Reasons are the diffs that force one replacement.
	Reasons
)

// Change is diffs of one object that read as one.
type Change struct {
	Kind  ChangeKind
	Diffs []int
}

// Row is one change, or the same change on several objects. Objects that are created
// or destroyed share a row by their block alone, so a view must show their [Index.Variants].
type Row []Change

// Firsts returns one diff of each of the row's objects.
func (r Row) Firsts() []int {
	firsts := make([]int, len(r))
	for i, change := range r {
		firsts[i] = change.Diffs[0]
	}
	return firsts
}

// Diffs returns all the diffs of the row.
func (r Row) Diffs() (diffs []int) {
	for _, change := range r {
		diffs = append(diffs, change.Diffs...)
	}
	return diffs
}

// minAlike is how many objects must have the same change for it to become one row.
const minAlike = 3

// Rows folds diffs into rows, which are in the order of their first diffs.
func (x *Index) Rows(diffs []int) []Row { return x.fold(x.Changes(diffs)) }

func (x *Index) fold(changes []Change) (rows []Row) {
	// A change has any number of diffs, so those after the first stand in its key as numbers.
	type key struct {
		kind  ChangeKind
		first likeness
		rest  string
	}
	numbers := map[likeness]int{}
	keyOf := func(c Change) key {
		var rest []byte
		for _, diff := range c.Diffs[1:] {
			l := x.likenessOf(diff)
			numbers[l] = cmp.Or(numbers[l], len(numbers)+1)
			rest = fmt.Append(rest, numbers[l], " ")
		}
		return key{c.Kind, x.likenessOf(c.Diffs[0]), string(rest)}
	}
	for _, alike := range GroupBy(changes, keyOf) {
		if len(alike) >= minAlike {
			rows = append(rows, alike)
		} else {
			rows = slices.AppendSeq(rows, slices.Chunk(Row(alike), 1))
		}
	}
	slices.SortFunc(rows, func(a, b Row) int { return a[0].Diffs[0] - b[0].Diffs[0] })
	return rows
}

// likeness is equal for diffs that read the same but for their address.
type likeness struct {
	model.Likeness
	hint, why, commit string
	decision          model.Decision
}

func (x *Index) likenessOf(diff int) likeness {
	d := &x.Diffs[diff]
	return likeness{d.Likeness(), d.Hint, d.Ruling.Why, cmp.Or(d.Cause, &model.Cause{}).Commit, x.ruled[diff]}
}

// Changes gathers the hunks of each document, and the resets of each replaced object.
func (x *Index) Changes(diffs []int) []Change {
	type key struct {
		object   int
		kind     ChangeKind
		document string
	}
	changes, places := make([]Change, 0, len(diffs)), map[key]int{}
	for i, diff := range diffs {
		d, k := &x.Diffs[diff], key{object: x.Objects[diff]}
		if document, inside := DocumentPath(d.Path); inside {
			k.kind, k.document = Hunks, document.String()
		} else if isReset(d) {
			k.kind = Resets
		}
		if place, seen := places[k]; seen {
			changes[place].Diffs = append(changes[place].Diffs, diff)
			continue
		}
		if k.kind != Single {
			places[k] = len(changes)
		}
		changes = append(changes, Change{k.kind, diffs[i : i+1 : i+1]})
	}
	return changes
}

// DocumentPath returns the path of the string that holds the document into which a path leads.
func DocumentPath(path model.Path) (document model.Path, inside bool) {
	steps := path.Steps()
	if at := slices.IndexFunc(steps, func(s model.Step) bool { return s.InDocument }); at >= 0 {
		return model.NewPath(steps[:at]...), true
	}
	return model.Path{}, false
}

func isReset(d *model.Diff) bool {
	comesWithReplacement := d.Planned && d.Action == model.Replace && !d.Replaces()
	recomputed := d.KnockOn() && d.Desired.Unknown()
	if !comesWithReplacement || d.MayHideEdit {
		return false
	}
	return recomputed || onlyBlanks(d)
}

// onlyBlanks reports whether the provider merely trades one blank for another, such as "" for null.
func onlyBlanks(d *model.Diff) bool {
	incidental := d.KnockOn() || d.Origin == model.Normalization
	endsBlank := d.Desired.Zero() || d.Desired.Unknown()
	return incidental && !d.Sensitive() && d.Live.Zero() && endsBlank
}

// InText reports whether a diff is lines of a text. Its path then ends in a label made of those lines, which is no name for people.
func InText(d *model.Diff) bool {
	steps := d.Path.Steps()
	if len(steps) < 2 {
		return false
	}
	last := steps[len(steps)-1]
	return last.Kind == model.ElementStep && last.InDocument && !steps[len(steps)-2].InDocument && !d.Live.Collection() && !d.Desired.Collection()
}
