package model

import (
	"encoding/base64"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// Secrets finds copies of sensitive values and of credentials, which plans hold unmarked. The zero Secrets, and nil, hold none.
type Secrets struct {
	// HideCredentials, if set, lets Redact also hide what looks like a credential and is in no plan.
	HideCredentials func(text string) string

	index secretIndex
}

// secretKind says what a copy of a secret leads to, from least to most.
type secretKind uint8

const (
	quotation   secretKind = iota + 1 // it is hidden in free text, and means nothing in a value
	guessed                           // a value with a copy has the mark of a credential
	shortMarked                       // the same, and nothing reveals it
	longMarked                        // a value with a copy is sensitive
)

// commonplace matches the short secrets that stand all over any plan: one or two characters, a small number, or a switch.
var commonplace = regexp.MustCompile(`^(?is:.{0,2}|-?\d{1,3}|true|false|yes|off|none|null|enabled)$`)

// Add remembers the sensitive parts of v, also as they read in JSON and base64.
// It takes a short secret only if that is all of v, since most short members of a sensitive object are a port or a size.
func (s *Secrets) Add(v Value) {
	if text := strings.TrimSpace(v.text); v.sensitive && len(text) < minSecretLen && !commonplace.MatchString(text) {
		s.addForms(text, shortMarked)
	}
	s.addLong(v)
}

func (s *Secrets) addLong(v Value) {
	if !v.holdsSecret {
		return
	}
	for _, member := range v.Members() {
		s.addLong(member)
	}
	if len(v.text) >= minSecretLen {
		s.addForms(v.text, longMarked)
	}
}

// AddCredential remembers what only looks like a secret, so that its copies are hidden too.
func (s *Secrets) AddCredential(text string) { s.addForms(text, guessed) }

// AddQuotation remembers how the engine prints a credential that is too plain to be looked for by itself, such as "postgres" in its quotes.
func (s *Secrets) AddQuotation(text string) { s.index.add(text, secret{quotation, text}) }

func (s *Secrets) addForms(text string, kind secretKind) {
	if s.index.known[text].kind >= kind {
		return
	}
	escaped, _ := json.Marshal(text) // a string always marshals
	quoted := appendQuoted(nil, text)
	for _, form := range [...]string{
		text, strings.TrimSpace(text), string(escaped[1 : len(escaped)-1]), string(quoted[1 : len(quoted)-1]),
		base64.RawStdEncoding.EncodeToString([]byte(text)),
	} {
		if kind != longMarked || len(form) >= minSecretLen {
			s.index.add(form, secret{kind, text})
		}
	}
}

// Publish forgets the short secrets that are words of a text which is printed anyway, such as an address.
// To hide "web" in aws_instance.web would only give the secret away.
func (s *Secrets) Publish(text string) {
	if s == nil || !s.index.hasShort {
		return
	}
	s.index.each(text, func(at span, found secret) {
		if found.kind == shortMarked {
			delete(s.index.known, text[at.start:at.end])
		}
	})
}

// In reports whether text holds a secret.
func (s *Secrets) In(text string) (holds bool) {
	if s != nil {
		s.index.each(text, func(_ span, found secret) { holds = holds || found.kind > quotation })
	}
	return holds
}

// ByLine returns the secrets of s and others, with each of their lines as one more, for text that is redacted a line at a time.
func (s *Secrets) ByLine(others ...*Secrets) *Secrets {
	lines := &Secrets{}
	for _, secrets := range append(others, s) {
		if secrets == nil {
			continue
		}
		if secrets.HideCredentials != nil {
			lines.HideCredentials = secrets.HideCredentials
		}
		for form, found := range secrets.index.known {
			for _, line := range linesOf(form) {
				if line == form || len(line) >= minSecretLen {
					lines.index.add(line, found)
				}
			}
		}
	}
	return lines
}

// Mark returns v with a mark on each scalar that holds a secret, and on each map that has one in a key.
func (s *Secrets) Mark(v Value) Value {
	switch {
	case s == nil, s.index.known == nil, v.sensitive && !v.holdsCredential:
		return v
	case v.Scalar():
		return s.markScalar(v)
	case slices.ContainsFunc(v.Entries(), func(e Entry) bool { return s.inKey(e.Key) }):
		return v.MarkSensitive()
	}
	return v.MapMembers(func(_ Step, member Value) Value { return s.Mark(member) })
}

func (s *Secrets) markScalar(v Value) Value {
	var most secretKind
	var copies []string
	s.index.each(v.text, func(at span, found secret) {
		if most = max(most, found.kind); found.kind > quotation {
			copies = append(copies, v.text[at.start:at.end], found.text)
		}
	})
	if most == longMarked {
		return v.MarkSensitive()
	}
	v = v.MarkCredentials(copies...)
	v.holdsShortSecret = v.holdsShortSecret || most == shortMarked
	return v
}

// inKey passes over a short secret that is a plain word. A secret "name" must not hide every object that has a name.
func (s *Secrets) inKey(key string) (holds bool) {
	s.index.each(key, func(_ span, found secret) {
		isPlainWord := found.kind == shortMarked && strings.Trim(found.text, "abcdefghijklmnopqrstuvwxyz") == ""
		if found.kind > quotation && !isPlainWord {
			holds = true
		}
	})
	return holds
}
