package model

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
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
	var spans []span
	s.index.each(text, func(at span, _ secret) { spans = append(spans, at) })
	if text = hideSpans(text, spans); s.HideCredentials != nil {
		return s.HideCredentials(text)
	}
	return text
}

// jsonScalar matches a string with the colon that makes it a key, if any, or a number.
var jsonScalar = regexp.MustCompile(`"(?:[^"\\]|\\.)*":?|-?\d[\d.eE+-]*`)

// redactEvent redacts each string by itself, and hides the strings that only their place gives away, such as an output's value.
func (s *Secrets) redactEvent(line string) string {
	byPlace := line
	if s.HideCredentials != nil {
		byPlace = s.HideCredentials(line)
	}
	if !json.Valid([]byte(byPlace)) {
		byPlace = line
	}
	return jsonScalar.ReplaceAllStringFunc(byPlace, func(scalar string) string {
		literal, isKey := strings.CutSuffix(scalar, ":")
		var text string
		if json.Unmarshal([]byte(literal), &text) != nil { // a number
			if s.In(literal) {
				return `"` + sensitiveText + `"`
			}
			return scalar
		}
		redacted := s.redactPlain(text)
		if s.index.known[literal].kind == quotation {
			redacted = sensitiveText
		}
		if isHarmlessKey := isKey && !s.inKey(text); redacted == text || isHarmlessKey {
			return scalar
		}
		quoted, _ := json.Marshal(redacted) // a string always marshals
		return string(quoted) + scalar[len(literal):]
	})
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
