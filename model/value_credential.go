package model

import "slices"

// MarkCredential returns the string or number v, noted as one that looks like a credential or has one in it.
//
// That is a guess, so it only stops v from being printed. Unlike a sensitive value,
// v is still compared part by part, and goes back to terraform without a mark.
func (v Value) MarkCredential() Value {
	v.holdsCredential = v.kind == String || v.kind == Number
	return v
}

// HoldsCredential reports whether v or any part of it has the mark of [Value.MarkCredential].
func (v Value) HoldsCredential() bool { return v.holdsCredential }

// RedactCredentials returns v with what looks like a credential marked sensitive.
func (v Value) RedactCredentials() Value { return v.replaceCredentials(Value.MarkSensitive) }

// RevealCredentials returns v with what only looks like a credential fit to print. Sensitive parts stay hidden.
func (v Value) RevealCredentials() Value {
	return v.replaceCredentials(func(text Value) Value { return text })
}

// hidden reports whether v prints as a placeholder.
func (v Value) hidden() bool { return v.sensitive || v.holdsCredential && v.Scalar() }

func (v Value) replaceCredentials(replace func(Value) Value) Value {
	if !v.holdsCredential || v.sensitive {
		return v
	}
	if v.Scalar() {
		v.holdsCredential = false
		return replace(v)
	}
	items, entries := slices.Clone(v.Items()), slices.Clone(v.Entries())
	for i := range items {
		items[i] = items[i].replaceCredentials(replace)
	}
	for i := range entries {
		entries[i].Value = entries[i].Value.replaceCredentials(replace)
	}
	if v.kind == List {
		return ListValue(items...)
	}
	return MapValue(entries...)
}
