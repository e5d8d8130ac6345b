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

// Lines has the credentials in some texts, cut at their line ends, for a caller that shows the texts line by line.
type Lines []string

// LinesOf returns the credentials in the marked ones among texts. As in [MarkInDocument], that may be every line.
func LinesOf(texts ...model.Value) (lines Lines) {
	for _, text := range texts {
		if !text.HoldsCredential() {
			continue
		}
		found := Find(text)
		if len(found) == 0 {
			found = []string{text.Reveal()}
		}
		for line := range strings.Lines(strings.Join(found, "\n")) {
			if line = strings.TrimSpace(line); line != "" {
				lines = append(lines, line)
			}
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// Mark returns a part of the texts, marked if it has one of the credentials.
func (l Lines) Mark(part model.Value) model.Value {
	if slices.ContainsFunc(l, func(line string) bool { return strings.Contains(part.Reveal(), line) }) {
		return part.MarkCredential()
	}
	return part
}

// Redact returns a line with a placeholder for each credential.
func (l Lines) Redact(line string) string {
	for _, found := range slices.Backward(l) { // the longer of two that start alike comes first
		line = strings.ReplaceAll(line, found, "(sensitive)")
	}
	return line
}
