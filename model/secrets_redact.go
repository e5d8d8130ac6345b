package model

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Redact returns free text, such as the engine's output, with a placeholder for each secret. The events of -json stay valid JSON.
func (s *Secrets) Redact(text string) string {
	if s == nil {
		return text
	}
	var out, plain strings.Builder
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, `{"@`) || !json.Valid([]byte(line)) {
			plain.WriteString(line)
			continue
		}
		out.WriteString(s.redactPlain(plain.String()) + s.redactEvent(line))
		plain.Reset()
	}
	return out.String() + s.redactPlain(plain.String())
}

func (s *Secrets) redactPlain(text string) string {
	// A guess says nothing about the document that it stands in.
	var marked, guesses []span
	take := func(found secret, spans ...span) {
		if found.kind >= shortMarked {
			marked = append(marked, spans...)
		} else {
			guesses = append(guesses, spans...)
		}
	}
	s.each(text, func(at span, found secret) { take(found, at) })
	if s.index.known != nil && strings.ContainsAny(text, "\n\x1b") {
		flat := unwrap(text)
		s.each(flat.text, func(at span, found secret) { take(found, flat.within(text, at)...) })
		marked = append(marked, s.partsInCopies(text, marked)...)
	}
	spans := s.outsideOwnWords(text, append(marked, guesses...))
	if text = hideSpans(text, spans); s.Guesser != nil {
		return s.Guesser.Hide(text)
	}
	return text
}

// ownPlace matches the places in an event that have the engine's own words and numbers, on which its readers rely.
var ownPlace = regexp.MustCompile(`^/(@level|@module|@timestamp|type|changes/.*|(hook|change)/(action|reason|elapsed_seconds)|outputs/[^/]*/(action|type.*)|` +
	`diagnostic/(severity|range/(start|end)/.*|snippet/(start_line|highlight_.*))|` +
	`(hook|change)/(previous_)?resource/(implied_provider|resource_type|resource_name))$`)

// ownKey matches the places of the keys that the engine chooses.
var ownKey = regexp.MustCompile(`^/([^/]*$|(hook|changes?|diagnostic)/)`)

// redactEvent redacts each string and number by itself, and hides those that only their place gives away, such as an output's value.
func (s *Secrets) redactEvent(line string) string {
	var byPlace []string
	if s.Guesser != nil {
		byPlace = s.Guesser.Find(line)
	}
	var out []byte
	done := 0
	event := jsontext.NewDecoder(strings.NewReader(line), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for start := 0; ; start = int(event.InputOffset()) {
		token, err := event.ReadToken()
		if err != nil { // the end, since the line is valid
			return string(out) + line[done:]
		}
		if token.Kind() != '"' && token.Kind() != '0' {
			continue
		}
		text, end := token.String(), int(event.InputOffset())
		literal, redacted := strings.TrimLeft(line[start:end], ",: \t"), s.redactPlain(text)
		switch isKey, place := strings.HasPrefix(line[end:], ":"), string(event.StackPointer()); {
		case isKey && !s.inKey(text), isKey && ownKey.MatchString(place), !isKey && ownPlace.MatchString(place):
			continue
		case slices.Contains(byPlace, text), s.index.known[literal].kind == quotation:
			redacted = sensitiveText
		}
		if redacted != text {
			quoted, _ := json.Marshal(redacted) // a string always marshals
			out, done = append(append(out, line[done:end-len(literal)]...), quoted...), end
		}
	}
}

// hideSpans puts one placeholder for each run of spans that overlap.
func hideSpans(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, at := range spans {
		if at.start >= done {
			out.WriteString(text[done:at.start] + sensitiveText)
		}
		done = max(done, at.end)
	}
	return out.String() + text[done:]
}
