package view

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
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
	// Diffs has each object's event, the unusual ones first.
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
	v.Diffs = v.unusualFirst()
	return v
}

func readAlike(a, b model.Value) bool {
	if a.HoldsSecret() || b.HoldsSecret() {
		return a.String() == b.String()
	}
	bothUnset := a.Unset() && b.Unset()
	return bothUnset || a.Equal(b)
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

// Lines writes what sets each of the first few resources apart, and then what they all have.
func (v Variants) Lines(most int) []Line {
	var l layout
	sign, _ := Attributes(&v.x.Diffs[v.Diffs[0]])
	for i, diff := range v.Diffs[:min(len(v.Diffs), most)] {
		l.lines = append(l.lines, RemarkLine(ObjectName(&v.x.Diffs[diff])+" has:"))
		for _, entry := range v.part(i, true).Entries() {
			if !entry.Value.Unset() {
				l.value(Line{Sign: sign, Depth: 1, Name: l.key(entry.Key), Diff: diff}, entry.Value, false)
			}
		}
	}
	if len(v.Diffs) > most {
		l.lines = append(l.lines, RemarkLine(phrase.More(len(v.Diffs)-most)))
	}
	if shared := objectLines(sign, v.part(0, false), v.Diffs[0]); len(shared) > 0 {
		return slices.Concat(l.lines, []Line{RemarkLine("All of them have:")}, Indented(1, shared))
	}
	return l.lines
}

// unusualFirst returns the diffs with the unusual ones first, such as the one policy of forty that grants more.
// An attribute such as a name, in which every object differs, says nothing about that.
func (v Variants) unusualFirst() []int {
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

// Gist has the values that tell the i-th object from the most ordinary one, or that one from the most unusual.
func (v Variants) Gist(i int) string {
	own, other := v.part(i, true), v.part(len(v.Diffs)-1, true)
	if readAlike(own, other) {
		other = v.part(0, true)
	}
	text := gist(own, other, v.x.Diffs[v.Diffs[i]].Address.String())
	return strings.TrimSuffix(strings.TrimPrefix(text, "{"), "}")
}

// Notes names the first few attributes that differ, for the row. There is no note where the resources are alike.
func (v Variants) Notes() []string {
	const mostNames = 3
	if len(v.Names) == 0 {
		return nil
	}
	return []string{"they differ in " + phrase.List(mostNames, v.Names, new(layout).key)}
}
