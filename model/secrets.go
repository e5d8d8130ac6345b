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
}

// ValuesVariable is the variable in which tfsift gives kept values to the engine. It is declared sensitive whatever they are.
const ValuesVariable = "tfsift_values"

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

// PublishAddresses is [Secrets.Publish] for each address in a plan.
func (s *Secrets) PublishAddresses(plan *Plan) {
	for _, address := range plan.Unchanged {
		s.Publish(address.String())
	}
	for i := range plan.Changes {
		s.Publish(plan.Changes[i].Address.String())
	}
}

// In reports whether text holds a secret.
func (s *Secrets) In(text string) (holds bool) {
	if s != nil {
		s.index.each(text, func(_ span, found secret) { holds = holds || found.kind > quotation })
	}
	return holds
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
