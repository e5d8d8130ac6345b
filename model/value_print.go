package model

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"
)

const (
	sensitiveText = "(sensitive)"
	unknownText   = "(known after apply)"
	absentText    = "(absent)"
)

// rendering says how a value is written out.
type rendering struct {
	strictJSON bool // placeholders are JSON strings, and there are no spaces
	reveal     bool
	limit      int // stop after about this many bytes; 0 is no limit
}

// String returns v on one line, masked and escaped.
func (v Value) String() string { return string(rendering{}.appendValue(nil, v)) }

// Brief is [Value.String], cut to at most width characters. Its cost does not grow with v.
func (v Value) Brief(width int) string {
	width = max(width, 1)
	text := rendering{limit: 4*width + 4}.appendValue(make([]byte, 0, 64), v)
	if utf8.RuneCount(text) <= width {
		return string(text)
	}
	return string(bytes.Runes(text)[:width-1]) + "…"
}

// Format prints v as String does under every verb, so that %#v cannot show a secret.
func (v Value) Format(state fmt.State, _ rune) { _, _ = io.WriteString(state, v.String()) }

// AppendJSON appends v to out, with placeholder strings for its sensitive and unknown parts.
func (v Value) AppendJSON(out []byte) []byte { return rendering{strictJSON: true}.appendValue(out, v) }

// MarshalJSON writes v as [Value.AppendJSON] does.
func (v Value) MarshalJSON() ([]byte, error) { return v.AppendJSON(nil), nil }

// RevealJSON returns v as JSON, secrets included. It is for the engine, never for printing.
func (v Value) RevealJSON() string {
	return string(rendering{strictJSON: true, reveal: true}.appendValue(nil, v))
}

func (r rendering) appendValue(out []byte, v Value) []byte {
	switch {
	case v.kind == Absent && !r.strictJSON:
		return append(out, absentText...)
	case v.kind == Unknown:
		return r.appendPlaceholder(out, unknownText)
	case v.Unset():
		return append(out, "null"...)
	case v.Hidden() && !r.reveal:
		if text, _, isDocument := v.WithoutCredentials(); isDocument {
			return r.appendString(out, text)
		}
		return r.appendPlaceholder(out, sensitiveText)
	case v.kind == String:
		return r.appendString(out, v.text)
	case v.kind == List:
		return append(r.appendMembers(append(out, '['), v), ']')
	case v.kind == Map:
		return append(r.appendMembers(append(out, '{'), v), '}')
	}
	return append(out, v.text...)
}

func (r rendering) appendMembers(out []byte, v Value) []byte {
	for i := range v.Len() {
		if r.limit > 0 && len(out) >= r.limit {
			break
		}
		if i > 0 {
			out = r.appendSeparator(out, ',')
		}
		if v.kind == List {
			out = r.appendValue(out, v.members.items[i])
			continue
		}
		entry := v.members.entries[i]
		out = r.appendValue(r.appendSeparator(r.appendString(out, entry.Key), ':'), entry.Value)
	}
	return out
}

func (r rendering) appendSeparator(out []byte, separator byte) []byte {
	if r.strictJSON {
		return append(out, separator)
	}
	return append(out, separator, ' ')
}

func (r rendering) appendPlaceholder(out []byte, placeholder string) []byte {
	if r.strictJSON {
		return appendQuoted(out, placeholder)
	}
	return append(out, placeholder...)
}

func (r rendering) appendString(out []byte, text string) []byte {
	if r.limit > 0 && len(text) > r.limit {
		text = text[:r.limit]
	}
	return appendQuoted(out, text)
}
