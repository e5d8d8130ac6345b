package align

import (
	"fmt"
	"slices"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

// Merge returns the change's desired value with the live value kept at each held
// diff. It asks held only about planned diffs. Holding none gives Desired, and all Live.
func (a *Aligner) Merge(change *model.Change, held func(model.DiffID) bool) (model.Value, error) {
	if !HasAttributeDiffs(change) {
		if held(a.ID(change, model.Path{})) {
			return change.Live, nil
		}
		return change.Desired, nil
	}
	root := a.builder(change).tree(ValuesOf(change))
	originals := MirrorsIn(root)
	m := merger{held: func(n *Node) bool {
		if original := originals[n]; original != nil && Repeats(n, original) {
			n = original
		}
		return held(a.ID(change, n.Path()))
	}}
	merged := m.merge(root)
	if m.err != nil {
		return model.Value{}, fmt.Errorf("cannot keep part of %s: %w", change.Address, m.err)
	}
	return merged.value, nil
}

type merger struct {
	held func(*Node) bool
	err  error
}

// merged is a node's value after the decisions, and which decisions went into it.
type merged struct {
	value         model.Value
	kept, applied bool
}

func (m *merger) merge(n *Node) merged {
	result := merged{value: n.Values[Desired]}
	if !n.Differs[Planned] {
		return result
	}
	order := Desired
	if !n.Likeness.Identical(Planned) {
		if result.kept = m.held(n); result.kept {
			order = Live
		}
		result.applied = !result.kept
	}
	values := make(map[*Node]model.Value, len(n.Children))
	for _, child := range n.Children {
		part := m.merge(child)
		values[child], result.kept, result.applied = part.value, result.kept || part.kept, result.applied || part.applied
	}
	switch {
	case result.kept && result.applied:
		result.value = m.encode(n, assemble(n, values, order))
	case result.kept:
		result.value = n.Values[Live]
	}
	return result
}

// assemble puts the children's values together, a list's in the given side's order.
func assemble(n *Node, values map[*Node]model.Value, order Side) model.Value {
	switch n.Form {
	case MapForm:
		entries := slices.Clone(n.Parts[Desired].Entries())
		for _, child := range n.Children {
			entries = append(entries, model.Entry{Key: child.Last().Name, Value: values[child]})
		}
		return model.MapValue(entries...)
	case ListForm:
		return model.ListValue(present(interleave(n.Children, values, order), values)...)
	default:
		var lines []string
		for _, run := range present(n.Children, values) {
			lines = append(lines, run.Reveal())
		}
		return joinLines(lines)
	}
}

func present(children []*Node, values map[*Node]model.Value) (kept []model.Value) {
	for _, child := range children {
		if v := values[child]; v.Kind() != model.Absent {
			kept = append(kept, v)
		}
	}
	return kept
}

// interleave orders items as the leading side does. One that only the other side has stays behind
// its predecessor there, or behind what replaces that: [a, b, x] with b edited to c gives [a, c, x].
func interleave(items []*Node, values map[*Node]model.Value, leading Side) []*Node {
	other := Live
	if leading == Live {
		other = Desired
	}
	isPresent := func(item *Node) bool { return values[item].Kind() != model.Absent }
	isDropped := func(item *Node) bool { return !isPresent(item) }
	added, dropped := runs(inOrderOf(leading, items), other, isPresent), runs(inOrderOf(other, items), leading, isDropped)
	behind := map[*Node][]*Node{}
	var shared, predecessor *Node
	for _, item := range inOrderOf(other, items) {
		switch {
		case item.Row.Has(leading):
			shared, predecessor = item, item
		case isPresent(item):
			behind[predecessor] = append(behind[predecessor], item)
		case len(added[shared]) > 0:
			// Each dropped item gives its place to one that is added, and the last to all the rest.
			count := 1
			if dropped[shared] = dropped[shared][1:]; len(dropped[shared]) == 0 {
				count = len(added[shared])
			}
			predecessor, added[shared] = added[shared][count-1], added[shared][count:]
		}
	}
	ordered := behind[nil]
	for _, item := range inOrderOf(leading, items) {
		ordered = append(append(ordered, item), behind[item]...)
	}
	return ordered
}

// runs files the wanted items of one side under the last item before them that side s has too.
func runs(items []*Node, s Side, isWanted func(*Node) bool) map[*Node][]*Node {
	byShared := map[*Node][]*Node{}
	var shared *Node
	for _, item := range items {
		if item.Row.Has(s) {
			shared = item
		} else if isWanted(item) {
			byShared[shared] = append(byShared[shared], item)
		}
	}
	return byShared
}

func (m *merger) encode(n *Node, v model.Value) model.Value {
	if n.Format == 0 {
		return v
	}
	text, err := document.Encode(v, n.Format)
	if err != nil {
		m.err = fmt.Errorf("%s: %w", n.Path(), err)
	}
	if v.HoldsSecret() {
		return model.StringValue(text).MarkSensitive()
	}
	return model.StringValue(text)
}
