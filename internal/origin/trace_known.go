package origin

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// traceKnown links a known value to the changes that it reads.
func (f *finding) traceKnown(found []upstream) {
	if len(found) == 0 {
		return
	}
	if causes := explaining(f.node, found); len(causes) > 0 && !f.changedOutside() {
		f.follow(causes...)
		f.link = likelyLink
		if slices.ContainsFunc(causes, func(cause *finding) bool { return cause.passesInto(f.node, len(f.node.Steps) == 1) }) {
			f.link = exactLink
		}
		return
	}
	switch {
	case len(f.follows) > 0:
	case f.Origin == model.Conflict:
		f.follows, f.link = findingsOf(found), conflictLink
	case f.Origin == model.Edit && !f.changedOutside():
		f.follows, f.link = findingsOf(found), possibleLink
		if !slices.ContainsFunc(found, func(u upstream) bool { return !f.mayDeriveFrom(u) }) {
			f.link = likelyLink
		}
	}
}

// passesInto reports whether n plainly is f's value, read as it is. Two settings can both go from
// false to true by chance, so n must be all of an expression's value, or a field of the same name.
func (f *finding) passesInto(n *align.Node, whole bool) bool {
	sameChange := align.AsString(f.Previous).Equal(align.AsString(n.Values[align.Live])) && align.AsString(f.Desired).Equal(align.AsString(n.Values[align.Desired]))
	isNoCoincidence := whole || f.node.Last().Name == n.Last().Name
	return sameChange && !f.Desired.HoldsUnknown() && isNoCoincidence
}

func findingsOf(found []upstream) []*finding {
	findings := make([]*finding, len(found))
	for i, u := range found {
		findings[i] = u.finding
	}
	return findings
}

// takesNewValue reports whether a reader gets another known value than it last did.
func (u upstream) takesNewValue() bool {
	return !u.Event() && !u.Desired.Unknown() && !u.Previous.Equal(u.Desired)
}

// isAdopted reports whether the configuration asks for a value that has changed outside. What reads it then changes by that edit.
func (u upstream) isAdopted() bool {
	return !u.Planned && !u.Event() && u.Origin == model.Drift && u.resource.adopts(u.Path) && !u.ignored() && !u.endsKeptChange
}

// mayDeriveFrom reports whether f may be a function, such as a hash, of an edit upstream. Its origin is
// the same either way. Where either of the edit's values shows in f, what else differs is an edit of f's own.
func (f *finding) mayDeriveFrom(u upstream) bool {
	shows := func(whole, part model.Value) bool {
		return part.Reveal() != "" && strings.Contains(whole.Reveal(), part.Reveal())
	}
	areHashes := isDigest(f.Live) && isDigest(f.Desired)
	showsNeitherValue := !shows(f.Live, u.Previous) && !shows(f.Desired, u.Desired)
	mayBeFunction := areHashes || showsNeitherValue
	return u.Origin == model.Edit && u.Planned && u.attribute != "" && f.Live.Scalar() && f.Desired.Scalar() && mayBeFunction
}

// isDigest reports whether v is a hexadecimal hash, in which a short value shows by chance.
func isDigest(v model.Value) bool {
	const shortest = 32
	return len(v.Reveal()) >= shortest && strings.Trim(v.Reveal(), "0123456789abcdef") == ""
}

// explaining returns the findings whose changes turn a leaf's live value into its desired one, or nothing.
func explaining(n *align.Node, found []upstream) (sources []*finding) {
	before, after := align.AsString(n.Values[align.Live]), align.AsString(n.Values[align.Desired])
	for _, u := range found {
		from, to := before.Equal(align.AsString(u.Previous)), after.Equal(align.AsString(u.Desired))
		// In a set, a changed element is one removed and one added.
		isElement := n.IsItem() && u.Previous.Scalar() && u.Desired.Scalar()
		replaced, removed, added := from && to, isElement && from && after.Unset(), isElement && to && before.Unset()
		if passesOn := replaced || removed || added; passesOn && u.takesNewValue() {
			sources = append(sources, u.finding)
		}
	}
	if len(sources) > 0 || before.Kind() != model.String || after.Kind() != model.String {
		return sources
	}
	var substitutions []string
	for _, u := range found {
		if old := u.Previous.Reveal(); u.takesNewValue() && old != "" && u.Desired.Scalar() && strings.Contains(before.Reveal(), old) {
			substitutions, sources = append(substitutions, old, u.Desired.Reveal()), append(sources, u.finding)
		}
	}
	if len(sources) == 0 || !substitutes(before.Reveal(), after.Reveal(), substitutions) {
		return nil
	}
	return sources
}

// substitutes reports whether after is before with some occurrences of each old text replaced by its new one.
func substitutes(before, after string, oldAndNew []string) bool {
next:
	for before != "" {
		for pair := range slices.Chunk(oldAndNew, 2) {
			if strings.HasPrefix(before, pair[0]) && strings.HasPrefix(after, pair[1]) {
				before, after = before[len(pair[0]):], after[len(pair[1]):]
				continue next
			}
		}
		if after == "" || before[0] != after[0] {
			return false
		}
		before, after = before[1:], after[1:]
	}
	return after == ""
}
