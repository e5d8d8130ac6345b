package credential

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// MarkInDocument passes the mark of a string on to the document that was parsed from it.
// If no field stands out, the string was marked for its name, and every field is a credential.
func MarkInDocument(text, parsed model.Value) model.Value {
	if !text.HoldsCredential() {
		return parsed
	}
	if marked := Mark("", parsed); marked.HoldsCredential() {
		return marked
	}
	return eachString(ordinary, parsed, func(_ nameKind, field model.Value) model.Value { return field.MarkCredential() })
}

// Lines knows the credentials in some texts, for a caller that shows the texts line by line.
type Lines struct{ redactor *strings.Replacer }

// LinesOf finds the credentials in the marked ones among texts. As in [MarkInDocument], that may be every line.
func LinesOf(texts ...model.Value) Lines {
	var lines []string
	for _, text := range texts {
		if !text.HoldsCredential() {
			continue
		}
		found := Find(text)
		if len(found) == 0 {
			found = []string{text.Reveal()}
		}
		for line := range strings.Lines(strings.Join(found, "\n")) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	slices.Sort(lines)
	var replacements []string
	for _, line := range slices.Backward(slices.Compact(lines)) { // the longer of two that start alike comes first
		if line != "" {
			replacements = append(replacements, line, "(sensitive)")
		}
	}
	return Lines{strings.NewReplacer(replacements...)}
}

// Mark returns a part of the texts, marked if it has one of the credentials.
func (l Lines) Mark(part model.Value) model.Value {
	if l.Redact(part.Reveal()) != part.Reveal() {
		return part.MarkCredential()
	}
	return part
}

// Redact returns a part of the texts with a placeholder for each credential.
func (l Lines) Redact(part string) string { return l.redactor.Replace(part) }
