package view

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// Attributes returns the object that an event is about: what is created, or what is lost. It is absent where there is none to show.
func Attributes(d *model.Diff) (Sign, model.Value) {
	switch {
	case !d.Event(), d.Action == model.Move, d.Action == model.Forget:
		return Same, model.Value{}
	case d.Action == model.Import:
		return Same, d.Live
	case d.Action == model.Delete:
		return Remove, d.Live
	case d.Live.Unset() && d.Desired.Unset():
		return Remove, d.Previous
	case d.Live.Unset():
		return Add, d.Desired
	}
	return Same, model.Value{}
}

// objectLines writes an object's attributes, without brackets around them.
func objectLines(sign Sign, object model.Value, diff int) []Line {
	var l layout
	switch at := (Line{Sign: sign, Diff: diff}); {
	case object.Unset():
	case object.Kind() == model.Map && !object.Sensitive():
		l.members(at, object, true)
	default:
		l.value(at, object, true)
	}
	return l.lines
}

// Variants is how the objects of one row differ, where they are created or destroyed.
type Variants struct {
	x *Index
	// Diffs has each object's event, the odd ones first.
	Diffs []int
	// Names has the attributes that the objects do not all share. With none, the objects are alike.
	Names []string
}

// Variants compares the objects of a row. Secrets count as alike, as they would read alike on rows of their own.
func (x *Index) Variants(diffs []int) Variants {
	v := Variants{x: x, Diffs: diffs}
	first, differs := v.object(0), map[string]bool{}
	compare := func(some, other model.Value) {
		for _, entry := range some.Entries() {
			if !differs[entry.Key] && !readAlike(entry.Value, other.Get(entry.Key)) {
				differs[entry.Key], v.Names = true, append(v.Names, entry.Key)
			}
		}
	}
	for i := 1; i < len(diffs); i++ {
		compare(first, v.object(i))
		compare(v.object(i), first)
	}
	slices.Sort(v.Names)
	v.Diffs = v.oddFirst()
	return v
}

func readAlike(a, b model.Value) bool {
	if a.HoldsSecret() || b.HoldsSecret() {
		return a.String() == b.String()
	}
	return a.Equal(b) || a.Unset() && b.Unset()
}

// object is absent where it is sensitive as a whole, so that its keys stay hidden.
func (v Variants) object(i int) model.Value {
	if _, object := Attributes(&v.x.Diffs[v.Diffs[i]]); !object.Sensitive() {
		return object
	}
	return model.Value{}
}

// part returns the attributes of one object that differ, or the others.
func (v Variants) part(i int, differing bool) model.Value {
	return model.MapValue(slices.DeleteFunc(slices.Clone(v.object(i).Entries()), func(e model.Entry) bool {
		return slices.Contains(v.Names, e.Key) != differing
	})...)
}

func (v Variants) sign() Sign {
	sign, _ := Attributes(&v.x.Diffs[v.Diffs[0]])
	return sign
}

// Shared writes the attributes that all the objects have.
func (v Variants) Shared() []Line { return objectLines(v.sign(), v.part(0, false), v.Diffs[0]) }

// Own writes the attributes in which the i-th object is one of a kind. A blank one counts here.
func (v Variants) Own(i int) []Line {
	l := layout{}
	for _, entry := range v.part(i, true).Entries() {
		if !entry.Value.Unset() {
			l.value(Line{Sign: v.sign(), Name: l.key(entry.Key), Diff: v.Diffs[i]}, entry.Value, false)
		}
	}
	return l.lines
}

// oddFirst returns the diffs with those first that break ranks: the one policy of forty that grants more.
// An attribute such as a name, in which every object differs, says nothing about that.
func (v Variants) oddFirst() []int {
	order, peers := make([]int, len(v.Diffs)), make([]int, len(v.Diffs))
	for i := range order {
		order[i], peers[i] = i, len(order)
	}
	for _, name := range v.Names {
		groups := GroupBy(order, func(i int) string { return v.object(i).Get(name).String() })
		for _, same := range groups {
			for _, i := range same {
				if len(groups) < len(order) {
					peers[i] = min(peers[i], len(same))
				}
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return peers[a] - peers[b] })
	for at, i := range order {
		order[at] = v.Diffs[i]
	}
	return order
}

// Gist has the values that tell the i-th object from the most ordinary one, or that one from the oddest.
func (v Variants) Gist(i int) string {
	own, rival := v.part(i, true), v.part(len(v.Diffs)-1, true)
	if readAlike(own, rival) {
		rival = v.part(0, true)
	}
	text := gist(own, rival, v.x.Diffs[v.Diffs[i]].Address.String())
	return strings.TrimSuffix(strings.TrimPrefix(text, "{"), "}")
}

// Differences names the first few attributes that differ, for the row.
func (v Variants) Differences() []string {
	l, names := layout{}, make([]string, len(v.Names))
	for i, name := range v.Names {
		names[i] = l.key(name)
	}
	return names
}
