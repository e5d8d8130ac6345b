package model

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"slices"
	"strings"
)

// minSecretLen is the shortest secret whose copies are masked. Shorter ones, such as "true", occur by chance.
const minSecretLen = 8

// Secrets finds copies of sensitive values, which plans hold unmarked. The zero Secrets, and nil, hold none.
type Secrets struct {
	known   map[string]bool
	lengths map[opening][]int // longest first
	filter  [1 << 14]uint64   // a bit for each opening's hash, to skip most lookups
}

// Add remembers the sensitive parts of v, also as they read in JSON and base64.
func (s *Secrets) Add(v Value) {
	if !v.holdsSecret {
		return
	}
	for _, item := range v.Items() {
		s.Add(item)
	}
	for _, entry := range v.Entries() {
		s.Add(entry.Value)
	}
	if len(v.text) < minSecretLen || s.known[v.text] {
		return
	}
	escaped, _ := json.Marshal(v.text) // a string always marshals
	quoted := appendQuoted(nil, v.text)
	s.add(v.text)
	s.add(strings.TrimSpace(v.text))
	s.add(string(escaped[1 : len(escaped)-1]))
	s.add(string(quoted[1 : len(quoted)-1]))
	s.add(base64.RawStdEncoding.EncodeToString([]byte(v.text)))
}

func (s *Secrets) add(secret string) {
	if len(secret) < minSecretLen || s.known[secret] {
		return
	}
	if s.known == nil {
		s.known, s.lengths = map[string]bool{}, map[opening][]int{}
	}
	prefix := openingOf(secret)
	word, bit := prefix.hash()
	s.known[secret], s.filter[word] = true, s.filter[word]|bit
	if at, found := slices.BinarySearchFunc(s.lengths[prefix], len(secret), func(a, b int) int { return b - a }); !found {
		s.lengths[prefix] = slices.Insert(s.lengths[prefix], at, len(secret))
	}
}

// opening is the first minSecretLen bytes of a text.
type opening uint64

func openingOf(text string) opening {
	return opening(binary.LittleEndian.Uint64([]byte(text[:minSecretLen])))
}

func (o opening) hash() (word, bit uint64) {
	const goldenRatio = 0x9e3779b97f4a7c15
	mixed := uint64(o) * goldenRatio >> 44
	return mixed / 64, 1 << (mixed % 64)
}

func (s *Secrets) mayStart(text string) bool {
	word, bit := openingOf(text).hash()
	return s.filter[word]&bit != 0
}

// lenAt returns the length of the longest secret that text starts with, or 0.
func (s *Secrets) lenAt(text string) int {
	if len(text) < minSecretLen || !s.mayStart(text) {
		return 0
	}
	for _, n := range s.lengths[openingOf(text)] {
		if n <= len(text) && s.known[text[:n]] {
			return n
		}
	}
	return 0
}

func (s *Secrets) none() bool { return s == nil || s.known == nil }

// In reports whether text holds a secret.
func (s *Secrets) In(text string) bool {
	for i := 0; !s.none() && i+minSecretLen <= len(text); i++ {
		if s.mayStart(text[i:]) && s.lenAt(text[i:]) > 0 {
			return true
		}
	}
	return false
}

// Redact returns text with a placeholder for each secret.
func (s *Secrets) Redact(text string) string {
	if !s.In(text) {
		return text
	}
	var out strings.Builder
	hiddenUntil := 0
	for i := range len(text) {
		n := s.lenAt(text[i:])
		switch {
		case i < hiddenUntil:
		case n > 0:
			out.WriteString(sensitiveText)
		default:
			out.WriteByte(text[i])
		}
		hiddenUntil = max(hiddenUntil, i+n)
	}
	return out.String()
}

// ByLine returns the secrets of s and others, with each of their lines as one more, for text that is redacted a line at a time.
func (s *Secrets) ByLine(others ...*Secrets) *Secrets {
	lines := &Secrets{}
	for _, secrets := range append(others, s) {
		if secrets.none() {
			continue
		}
		for secret := range secrets.known {
			for line := range strings.Lines(secret) {
				lines.add(strings.TrimSpace(line))
			}
		}
	}
	return lines
}

// Mark returns v with each scalar that holds a secret marked sensitive, and
// each map that has one in a key.
func (s *Secrets) Mark(v Value) Value {
	marked, _ := s.mark(v)
	return marked
}

func (s *Secrets) mark(v Value) (marked Value, changed bool) {
	switch {
	case s.none() || v.sensitive:
		return v, false
	case s.In(v.text):
		return v.MarkSensitive(), true
	case v.members == nil:
		return v, false
	}
	var items []Value
	for i, item := range v.Items() {
		if item, changed := s.mark(item); changed {
			if items == nil {
				items = slices.Clone(v.Items())
			}
			items[i] = item
		}
	}
	if items != nil {
		return ListValue(items...), true
	}
	return s.markEntries(v)
}

func (s *Secrets) markEntries(v Value) (marked Value, changed bool) {
	var entries []Entry
	for i, entry := range v.Entries() {
		if s.In(entry.Key) {
			return v.MarkSensitive(), true
		}
		if value, changed := s.mark(entry.Value); changed {
			if entries == nil {
				entries = slices.Clone(v.Entries())
			}
			entries[i].Value = value
		}
	}
	if entries != nil {
		return MapValue(entries...), true
	}
	return v, false
}
