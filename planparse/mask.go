package planparse

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// mask picks places in a value: those that are sensitive, or those that are unknown. Nil picks none.
type mask struct {
	whole  bool
	fields map[string]*mask
	items  []*mask
}

var wholeMask = &mask{whole: true}

// mayPick is a quick test of a mask's text. Most masks pick nothing.
func mayPick(text []byte) bool { return bytes.Contains(text, []byte("true")) }

func (r *valueReader) parseMask(text []byte) *mask {
	if !mayPick(text) {
		return nil
	}
	r.reset(text)
	return r.mask()
}

func (r *valueReader) mask() (m *mask) {
	switch r.peek() {
	case '{':
		for key := range r.members() {
			name := r.intern(key)
			m = m.withField(name, r.mask())
		}
	case '[':
		for i := range r.items() {
			m = m.withItem(i, r.mask())
		}
	case 't':
		r.skip()
		return wholeMask
	default:
		r.skip()
	}
	return m
}

// parsePicked is parse that leaves out the attributes in which neither mask picks anything.
func (r *valueReader) parsePicked(text []byte, picked masks) model.Value {
	a, b := picked.beforeMask, picked.afterMask
	if at(text, 0) != '{' || !a.picksByField() || !b.picksByField() {
		return r.parse(text, model.Value{})
	}
	var entries []model.Entry
	for key := range r.reset(text).members() {
		if a.field(string(key)) != nil || b.field(string(key)) != nil {
			name := r.intern(key)
			entries = append(entries, model.Entry{Key: name, Value: r.value()})
		}
	}
	return model.MapValue(entries...)
}

func (m *mask) picksByField() bool { return m == nil || m.fields != nil }

// maskWhere returns the mask of the places in v that pick accepts. It is given each place's nearest key.
func maskWhere(v model.Value, key string, pick func(key string, v model.Value) bool) (m *mask) {
	if pick(key, v) {
		return wholeMask
	}
	for _, entry := range v.Entries() {
		m = m.withField(entry.Key, maskWhere(entry.Value, entry.Key, pick))
	}
	for i, item := range v.Items() {
		m = m.withItem(i, maskWhere(item, key, pick))
	}
	return m
}

func (m *mask) withField(name string, field *mask) *mask {
	if field == nil {
		return m
	}
	if m == nil {
		m = &mask{fields: map[string]*mask{}}
	}
	m.fields[name] = field
	return m
}

// withItem must be called in the order of the items.
func (m *mask) withItem(index int, item *mask) *mask {
	if item == nil {
		return m
	}
	if m == nil {
		m = &mask{}
	}
	m.items = append(append(m.items, make([]*mask, index-len(m.items))...), item)
	return m
}

func (m *mask) field(name string) *mask {
	if m == nil {
		return nil
	}
	return m.fields[name]
}

func (m *mask) equal(other *mask) bool {
	if m == nil || other == nil {
		return m == other
	}
	return m.whole == other.whole &&
		maps.EqualFunc(m.fields, other.fields, (*mask).equal) && slices.EqualFunc(m.items, other.items, (*mask).equal)
}

func (m *mask) item(index int) *mask {
	if m == nil || index >= len(m.items) {
		return nil
	}
	return m.items[index]
}

// withUnknowns returns v, unknown wherever m picks. The engine leaves those places out, or null.
func withUnknowns(v model.Value, m *mask) model.Value {
	mayBe := func(kind model.Kind) bool { return v.Kind() == kind || v.Unset() }
	switch {
	case m == nil:
		return v
	case m.fields != nil && mayBe(model.Map):
		entries := append(make([]model.Entry, 0, v.Len()+len(m.fields)), v.Entries()...)
		for name, field := range m.fields {
			entries = append(entries, model.Entry{Key: name, Value: withUnknowns(v.Get(name), field)})
		}
		return model.MapValue(entries...)
	case m.items != nil && mayBe(model.List):
		items := slices.Clone(v.Items())
		for i, item := range m.items {
			if i == len(items) {
				items = append(items, model.NullValue())
			}
			items[i] = withUnknowns(items[i], item)
		}
		return model.ListValue(items...)
	}
	return model.UnknownValue()
}

// differingFields returns, in order, the names of the fields in which two masks pick other places.
func differingFields(a, b *mask) (names []string) {
	if a == b {
		return nil
	}
	first, second := cmp.Or(a, &mask{}).fields, cmp.Or(b, &mask{}).fields
	for _, name := range slices.Concat(slices.Collect(maps.Keys(first)), slices.Collect(maps.Keys(second))) {
		if !first[name].equal(second[name]) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
