package credential

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// MarkInDocument passes the marks of a string on to the document that was parsed from it.
func MarkInDocument(text, parsed model.Value) model.Value {
	if !text.HoldsCredential() {
		return parsed
	}
	return eachString(ordinary, Mark("", parsed), func(_ nameKind, field model.Value) model.Value { return text.MarkPart(field) })
}

// Lines knows the credentials in some texts, for a caller that shows the texts line by line.
type Lines struct {
	texts    []model.Value
	redactor *strings.Replacer
}

// LinesOf takes the credentials of the marked ones among texts. Where one cannot be placed, that is every line.
func LinesOf(texts ...model.Value) (l Lines) {
	var lines []string
	for _, text := range texts {
		if !text.HoldsCredential() {
			continue
		}
		if _, _, placed := text.WithoutCredentials(); !placed && strings.Contains(strings.TrimSpace(text.Reveal()), "\n") {
			text = text.MarkCredential()
		}
		l.texts, lines = append(l.texts, text), append(lines, text.Credentials()...)
	}
	slices.Sort(lines)
	var replacements []string
	for _, line := range slices.Backward(slices.Compact(lines)) { // the longer of two that start alike comes first
		replacements = append(replacements, line, placeholder)
	}
	l.redactor = strings.NewReplacer(replacements...)
	return l
}

// Mark returns a part of the texts, marked if it has one of the credentials.
func (l Lines) Mark(part model.Value) model.Value {
	for _, text := range l.texts {
		part = text.MarkPart(part)
	}
	return part
}

// Redact returns a part of the texts with a placeholder for each credential.
func (l Lines) Redact(part string) string {
	if !l.Mark(model.StringValue(part)).HoldsCredential() {
		return part
	}
	return l.redactor.Replace(part)
}
