package origin

import (
	"fmt"
	"slices"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

// Merge returns the change's desired value with the live value kept at each held
// diff. It asks held only about planned diffs. Holding none gives Desired, and all Live.
func (c *Classifier) Merge(change *model.Change, held func(model.DiffID) bool) (model.Value, error) {
	if !hasAttributeDiffs(change) {
		if held(c.id(change, model.Path{})) {
			return change.Live, nil
		}
		return change.Desired, nil
	}
	root := c.aligner(change).tree(tripleOf(change))
	originals := mirrorsIn(root)
	m := merger{held: func(n *node) bool {
		if original := originals[n]; original != nil && repeats(n, original) {
			n = original
		}
		return held(c.id(change, n.path()))
	}}
	merged := m.merge(root)
	if m.err != nil {
		return model.Value{}, fmt.Errorf("cannot keep part of %s: %w", change.Address, m.err)
	}
	return merged.value, nil
}

type merger struct {
	held func(*node) bool
	err  error
}

// merged is a node's value after the decisions, and which decisions went into it.
type merged struct {
	value         model.Value
	kept, applied bool
}

func (m *merger) merge(n *node) merged {
	result := merged{value: n.values[desired]}
	if !n.differs[planned] {
		return result
	}
	order := desired
	if !n.likeness.identical(planned) {
		if result.kept = m.held(n); result.kept {
			order = live
		}
		result.applied = !result.kept
	}
	values := make(map[*node]model.Value, len(n.children))
	for _, child := range n.children {
		part := m.merge(child)
		values[child], result.kept, result.applied = part.value, result.kept || part.kept, result.applied || part.applied
	}
	switch {
	case result.kept && result.applied:
		result.value = m.encode(n, assemble(n, values, order))
	case result.kept:
		result.value = n.values[live]
	}
	return result
}

// assemble puts the children's values together, a list's in the given side's order.
func assemble(n *node, values map[*node]model.Value, order side) model.Value {
	switch n.form {
	case mapForm:
		entries := slices.Clone(n.parts[desired].Entries())
		for _, child := range n.children {
			entries = append(entries, model.Entry{Key: child.last().Name, Value: values[child]})
		}
		return model.MapValue(entries...)
	case listForm:
		return model.ListValue(present(interleave(n.children, order), values)...)
	default:
		var lines []string
		for _, run := range present(n.children, values) {
			lines = append(lines, run.Reveal())
		}
		return joinLines(lines)
	}
}

func present(children []*node, values map[*node]model.Value) (kept []model.Value) {
	for _, child := range children {
		if v := values[child]; v.Kind() != model.Absent {
			kept = append(kept, v)
		}
	}
	return kept
}

// interleave orders items as the leading side does. One that only the other side has stays behind its predecessor there.
func interleave(items []*node, leading side) []*node {
	other := live
	if leading == live {
		other = desired
	}
	behind := map[*node][]*node{}
	var predecessor *node
	for _, item := range inOrderOf(other, items) {
		if item.row.has(leading) {
			predecessor = item
		} else {
			behind[predecessor] = append(behind[predecessor], item)
		}
	}
	ordered := behind[nil]
	for _, item := range inOrderOf(leading, items) {
		ordered = append(append(ordered, item), behind[item]...)
	}
	return ordered
}

func (m *merger) encode(n *node, v model.Value) model.Value {
	if n.format == 0 {
		return v
	}
	text, err := document.Encode(v, n.format)
	if err != nil {
		m.err = fmt.Errorf("%s: %w", n.path(), err)
	}
	if v.HoldsSecret() {
		return model.StringValue(text).MarkSensitive()
	}
	return model.StringValue(text)
}
