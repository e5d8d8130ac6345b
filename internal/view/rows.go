package view

import (
	"cmp"
	"slices"

	"github.com/tfsift/tfsift/internal/phrase"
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

// minAlike is how many objects must have the same change for it to become one row.
const minAlike = 3

// Rows folds diffs. The rows of several objects come first, and the others keep their order.
func (x *Index) Rows(diffs []int) []Row { return x.fold(x.Changes(diffs)) }

func (x *Index) fold(changes []Change) (rows []Row) {
	folded := map[int]bool{}
	if len(changes) >= minAlike {
		for _, alike := range GroupBy(changes, x.likenessOf) {
			for _, row := range x.exactlyAlike(alike) {
				rows = append(rows, row)
				for _, change := range row {
					folded[change.Diffs[0]] = true
				}
			}
		}
	}
	for i, change := range changes {
		if !folded[change.Diffs[0]] {
			rows = append(rows, changes[i:i+1:i+1])
		}
	}
	return rows
}

// likeness is equal for diffs that read the same but for their address.
type likeness struct {
	model.Likeness
	hint, why, commit string
	decision          model.Decision
}

func (x *Index) likenessOfDiff(diff int) likeness {
	d := &x.Diffs[diff]
	return likeness{d.Likeness(), d.Hint, d.Ruling.Why, cmp.Or(d.Cause, &model.Cause{}).Commit, x.ruled[diff]}
}

// likenessOf goes by a change's first diff alone, which is all that most changes have.
func (x *Index) likenessOf(c Change) likeness { return x.likenessOfDiff(c.Diffs[0]) }

// exactlyAlike returns the rows among changes that start alike.
func (x *Index) exactlyAlike(changes []Change) (rows []Row) {
	if len(changes) < minAlike {
		return nil
	}
	numbers := map[likeness]rune{}
	rest := func(c Change) string {
		key := []rune{rune(c.Kind)}
		for _, diff := range c.Diffs[1:] {
			l := x.likenessOfDiff(diff)
			if _, seen := numbers[l]; !seen {
				numbers[l] = rune(len(numbers))
			}
			key = append(key, numbers[l]>>12, numbers[l]&0xfff)
		}
		return string(key)
	}
	for _, same := range GroupBy(changes, rest) {
		if len(same) >= minAlike {
			rows = append(rows, same)
		}
	}
	return rows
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
	// Resets come after the other changes of their object.
	for i := 1; i < len(changes); i++ {
		if before := changes[i-1]; before.Kind == Resets && x.Objects[before.Diffs[0]] == x.Objects[changes[i].Diffs[0]] {
			changes[i-1], changes[i] = changes[i], before
		}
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
	return comesWithReplacement && !d.MayHideEdit && (recomputed || onlyBlanks(d))
}

// onlyBlanks reports whether the provider merely trades one blank for another, such as "" for null.
func onlyBlanks(d *model.Diff) bool {
	incidental := d.KnockOn() || d.Origin == model.Normalization
	return incidental && !d.Sensitive() && d.Live.Zero() && (d.Desired.Zero() || d.Desired.Unknown())
}

// ResetsTitle stands for a change of the kind [Resets].
func ResetsTitle(n int) string { return phrase.Count(n, "attribute") + " reset by the replacement" }

// InText reports whether a diff is lines of a text. Its path then ends in a label made of those lines, which is no name for people.
func InText(d *model.Diff) bool {
	steps := d.Path.Steps()
	if len(steps) < 2 {
		return false
	}
	last := steps[len(steps)-1]
	return last.Kind == model.ElementStep && last.InDocument && !steps[len(steps)-2].InDocument && !d.Live.Collection() && !d.Desired.Collection()
}
