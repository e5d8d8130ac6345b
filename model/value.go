package model

import (
	"slices"
	"strconv"
	"strings"
)

// Kind is the sort of a [Value].
type Kind uint8

// The kinds of value. Plan JSON writes sets and tuples as lists, and objects as maps.
const (
	Absent Kind = iota
	Null
	Unknown
	Bool
	Number
	String
	List
	Map
)

// Value is an immutable Terraform value. The zero Value is absent.
type Value struct {
	kind         Kind
	sensitive    bool
	holdsSecret  bool
	holdsUnknown bool
	// holdsCredential is set on a string by MarkCredential, and on the lists and maps around it.
	holdsCredential bool
	// holdsShortSecret is set beside it on a string that has a copy of a marked secret, and so is never revealed.
	holdsShortSecret bool
	text             string
	members          *members
}

type members struct {
	items   []Value
	entries []Entry
	// credentials is for a string of which only these parts are hidden.
	credentials []string
}

// Entry is one key of a map, with its value.
type Entry struct {
	Key   string
	Value Value
}

// NullValue returns null.
func NullValue() Value { return Value{kind: Null} }

// UnknownValue returns a value that is known only after apply.
func UnknownValue() Value { return Value{kind: Unknown, holdsUnknown: true} }

// BoolValue returns true or false.
func BoolValue(b bool) Value { return Value{kind: Bool, text: strconv.FormatBool(b)} }

// NumberValue returns the number written as the given JSON literal, which is kept exactly.
func NumberValue(literal string) Value { return Value{kind: Number, text: literal} }

// StringValue returns a string.
func StringValue(s string) Value { return Value{kind: String, text: s} }

// ListValue returns a list that takes ownership of items.
func ListValue(items ...Value) Value {
	list := Value{kind: List}
	if len(items) > 0 {
		list.members = &members{items: items}
	}
	for _, item := range items {
		list.inherit(item)
	}
	return list
}

// MapValue returns a map that takes ownership of entries. Absent values are
// dropped, and of two entries with one key the later wins.
func MapValue(entries ...Entry) Value {
	byKey := func(a, b Entry) int { return strings.Compare(a.Key, b.Key) }
	if !slices.IsSortedFunc(entries, byKey) {
		slices.SortStableFunc(entries, byKey)
	}
	m, kept := Value{kind: Map}, entries[:0]
	for i, entry := range entries {
		superseded := i+1 < len(entries) && entries[i+1].Key == entry.Key
		if !superseded && entry.Value.kind != Absent {
			kept = append(kept, entry)
			m.inherit(entry.Value)
		}
	}
	if len(kept) > 0 {
		m.members = &members{entries: kept}
	}
	return m
}

func (v *Value) inherit(member Value) {
	v.holdsSecret = v.holdsSecret || member.holdsSecret
	v.holdsUnknown = v.holdsUnknown || member.holdsUnknown
	v.holdsCredential = v.holdsCredential || member.holdsCredential
}

// Kind returns the sort of value.
func (v Value) Kind() Kind { return v.kind }

// MarkSensitive returns v, sensitive as a whole. Its members inherit the mark.
func (v Value) MarkSensitive() Value {
	v.sensitive, v.holdsSecret, v.holdsCredential = true, true, false
	return v
}

// RevealWhole returns v without the mark on it as a whole. It is for comparing its parts, never for printing.
func (v Value) RevealWhole() Value {
	v.sensitive = false
	return v
}

// Sensitive reports whether v is sensitive as a whole.
func (v Value) Sensitive() bool { return v.sensitive }

// HoldsSecret reports whether v or any part of it is sensitive.
func (v Value) HoldsSecret() bool { return v.holdsSecret }

// HoldsUnknown reports whether v or any part of it is unknown.
func (v Value) HoldsUnknown() bool { return v.holdsUnknown }

// Unset reports whether v is absent or null.
func (v Value) Unset() bool { return v.kind == Absent || v.kind == Null }

// Empty reports whether v is unset, or a string, list or map with nothing in it.
func (v Value) Empty() bool {
	return v.kind != Unknown && v.text == "" && v.members == nil
}

// Zero reports whether v is empty, false or 0: all that many providers store for "not set".
func (v Value) Zero() bool {
	switch v.kind {
	case Bool:
		return v.text == "false"
	case Number:
		return strings.Trim(v.text, "-0.") == ""
	default:
		return v.Empty()
	}
}

// Scalar reports whether v is a string, a number or a bool.
func (v Value) Scalar() bool { return v.kind == String || v.kind == Number || v.kind == Bool }

// Collection reports whether v is a list or a map.
func (v Value) Collection() bool { return v.kind == List || v.kind == Map }

// Unknown reports whether v as a whole is known only after apply.
func (v Value) Unknown() bool { return v.kind == Unknown }

// Reveal returns a scalar's text, sensitive or not. It is for comparing, never for printing.
func (v Value) Reveal() string { return v.text }

// Len returns the number of a list's items or a map's entries.
func (v Value) Len() int {
	if v.members == nil {
		return 0
	}
	return len(v.members.items) + len(v.members.entries)
}

// Items returns a list's items. The caller must not change the slice.
func (v Value) Items() []Value {
	if v.members == nil {
		return nil
	}
	if !v.sensitive {
		return v.members.items
	}
	marked := slices.Clone(v.members.items)
	for i := range marked {
		marked[i] = marked[i].MarkSensitive()
	}
	return marked
}

// Entries returns a map's entries, sorted by key. The caller must not change
// the slice, nor print the keys of a sensitive map.
func (v Value) Entries() []Entry {
	if v.members == nil {
		return nil
	}
	if !v.sensitive {
		return v.members.entries
	}
	marked := slices.Clone(v.members.entries)
	for i := range marked {
		marked[i].Value = marked[i].Value.MarkSensitive()
	}
	return marked
}

// Get returns a map's value for key. A member of an unknown value is unknown.
func (v Value) Get(key string) Value {
	if v.members == nil {
		return v.member(Value{})
	}
	// Written out, because the copying in slices.BinarySearchFunc slows this hot path.
	for entries := v.members.entries; len(entries) > 0; {
		middle := len(entries) / 2
		switch order := strings.Compare(entries[middle].Key, key); {
		case order < 0:
			entries = entries[middle+1:]
		case order > 0:
			entries = entries[:middle]
		default:
			return v.member(entries[middle].Value)
		}
	}
	return v.member(Value{})
}

// Item returns a list's item at index. A member of an unknown value is unknown.
func (v Value) Item(index int) Value {
	if v.members == nil || index < 0 || index >= len(v.members.items) {
		return v.member(Value{})
	}
	return v.member(v.members.items[index])
}

// At returns the part of v that the steps of a path lead to: an item by its index, and anything else by its name.
func (v Value) At(steps ...Step) Value {
	for _, step := range steps {
		if step.Kind == IndexStep {
			v = v.Item(step.Index)
		} else {
			v = v.Get(step.Name)
		}
	}
	return v
}

func (v Value) member(member Value) Value {
	switch {
	case v.kind == Unknown:
		return v
	case v.sensitive:
		return member.MarkSensitive()
	}
	return member
}

// With returns a copy of the map v in which key has the given value. An absent value removes the key.
func (v Value) With(key string, value Value) Value {
	changed := MapValue(append(slices.Clone(v.Entries()), Entry{key, value})...)
	if v.sensitive {
		return changed.MarkSensitive()
	}
	return changed
}

// Members returns a list's items or a map's values. The caller must not change the slice.
func (v Value) Members() []Value {
	if v.kind != Map {
		return v.Items()
	}
	values := make([]Value, v.Len())
	for i, entry := range v.Entries() {
		values[i] = entry.Value
	}
	return values
}

// MapMembers returns a list or map with each member changed, or v itself if none changes. The step to a map's member is a [KeyStep].
func (v Value) MapMembers(change func(Step, Value) Value) Value {
	var items []Value
	for i, item := range v.Items() {
		if changed := change(Step{Kind: IndexStep, Index: i}, item); changed != item {
			if items == nil {
				items = slices.Clone(v.Items())
			}
			items[i] = changed
		}
	}
	var entries []Entry
	for i, entry := range v.Entries() {
		if changed := change(Step{Kind: KeyStep, Name: entry.Key}, entry.Value); changed != entry.Value {
			if entries == nil {
				entries = slices.Clone(v.Entries())
			}
			entries[i].Value = changed
		}
	}
	switch {
	case items != nil:
		return ListValue(items...)
	case entries != nil:
		return MapValue(entries...)
	}
	return v
}
