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
	// Guesser, if set, lets Redact also hide what no plan marks.
	Guesser Guesser

	index secretIndex
	// parts has the fields and lines of the marked secrets. Only [Secrets.ByLine] fills it.
	parts map[string]PartKind
	// public has the texts that are shown, unless they are more than incidental secrets.
	public map[string]bool
	// names has those parts of addresses in which a secret occurs.
	names secretIndex
}

// ValuesVariable is the variable in which tfsift gives kept values to the engine. It is declared sensitive whatever they are.
const ValuesVariable = "tfsift_values"

// HasOverrides reports whether tfsift made the plan with overrides. Plan JSON shows no ignore_changes, so all of them declare [ValuesVariable].
func (p *Plan) HasOverrides() bool {
	_, isDeclared := p.Variables[ValuesVariable]
	return isDeclared
}

// Guesser recognises secrets by their names and shapes.
type Guesser interface {
	// Hide returns free text with a placeholder for each credential.
	Hide(text string) string
	// Find returns the credentials in a document.
	Find(document string) []string
	// Parts visits the lines and fields of a secret, and the credentials in it.
	Parts(secret string, visit func(part string, kind PartKind))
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
	if !v.holdsSecret {
		return
	}
	s.addMarked(v.text, false)
	for _, member := range v.Members() {
		if member.Collection() || !IsShortSecret(member.text) {
			s.Add(member)
		}
	}
}

// AddWord remembers an ordinary word that is marked only as a member of something, such as a log level. It is hidden until it is published.
func (s *Secrets) AddWord(word string) { s.addMarked(word, true) }

func (s *Secrets) addMarked(text string, isIncidental bool) {
	if trimmed := strings.TrimSpace(text); IsShortSecret(trimmed) && !commonplace.MatchString(trimmed) {
		s.addForms(secret{shortMarked, trimmed, isIncidental})
	}
	if !IsShortSecret(text) {
		s.addForms(secret{longMarked, text, isIncidental})
	}
}

// AddCredential remembers what only looks like a secret, so that its copies are hidden too.
func (s *Secrets) AddCredential(text string) { s.addForms(secret{kind: guessed, text: text}) }

// AddQuotation remembers how the engine prints a credential that is too plain to be looked for by itself, such as "postgres" in its quotes.
func (s *Secrets) AddQuotation(text string) { s.index.add(text, secret{kind: quotation, text: text}) }

func (s *Secrets) addForms(found secret) {
	text := found.text
	if s.index.known[text].covers(found) {
		return
	}
	escaped, _ := json.Marshal(text) // a string always marshals
	quoted := appendQuoted(nil, text)
	for _, form := range [...]string{
		text, strings.TrimSpace(text), string(escaped[1 : len(escaped)-1]), string(quoted[1 : len(quoted)-1]),
		base64.RawStdEncoding.EncodeToString([]byte(text)),
	} {
		if found.kind != longMarked || len(form) >= minSecretLen {
			s.index.add(form, found)
		}
	}
}

// In reports whether text holds a secret.
func (s *Secrets) In(text string) bool {
	if s == nil {
		return false
	}
	var spans []span
	s.each(text, func(at span, found secret) {
		if found.kind > quotation {
			spans = append(spans, at)
		}
	})
	return len(s.outsideOwnWords(text, spans)) > 0
}

// HasMostly reports whether text makes up at least half of a secret. A name's suffix in a connection string does not.
func (s *Secrets) HasMostly(text string) bool {
	for form, found := range s.index.known {
		if !found.isIncidental && len(form) <= 2*len(text) && strings.Contains(form, text) {
			return true
		}
	}
	return false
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
	s.each(v.text, func(at span, found secret) {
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
	s.each(key, func(_ span, found secret) {
		isPlainWord := found.kind == shortMarked && strings.Trim(found.text, "abcdefghijklmnopqrstuvwxyz") == ""
		if found.kind > quotation && !isPlainWord {
			holds = true
		}
	})
	return holds
}
