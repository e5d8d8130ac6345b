package view

import (
	"regexp"
	"strings"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

func isMultiline(text string) bool { return strings.Contains(strings.TrimSpace(text), "\n") }

// isDocument reports whether a string reads better as lines than in quotes.
func isDocument(text string) bool {
	if isMultiline(text) {
		return true
	}
	v, isJSON := parseJSON(text)
	if isJSON {
		return v.Len() > 0
	}
	return len(text) > inlineWidth && isXML(text)
}

func parseJSON(text string) (model.Value, bool) {
	if opening := strings.TrimSpace(text); !strings.HasPrefix(opening, "{") && !strings.HasPrefix(opening, "[") {
		return model.Value{}, false
	}
	v, format, parsed := document.Parse(text)
	return v, parsed && format == document.JSON
}

func isXML(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "<") && strings.HasSuffix(text, ">") && betweenTags.MatchString(text)
}

// layOutText returns a string's lines. JSON, and XML that is all on one line, are indented first.
func layOutText(text string) (lines []Line, isJSON bool) {
	if v, isJSON := parseJSON(text); isJSON {
		l := layout{json: true}
		l.value(Line{}, v, false)
		return flattenJSON(l.lines), true
	}
	if !isMultiline(text) && isXML(text) {
		text = indentXML(text)
	}
	return textLines(strings.TrimSuffix(text, "\n")), false
}

// textLines shows tabs as spaces, and leaves line ends out.
func textLines(text string) []Line {
	lines := make([]Line, 0, strings.Count(text, "\n")+1)
	for line := range strings.SplitSeq(text, "\n") {
		lines = append(lines, Line{Text: model.Printable(strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "    "))})
	}
	return lines
}

// flattenJSON moves the indents into the text, and adds the commas.
func flattenJSON(lines []Line) []Line {
	// A comma is due where the next line of the same side is as deep: one that opens or closes a block is not.
	nextOld, nextNew := -1, -1
	for i := len(lines) - 1; i >= 0; i-- {
		l, next := &lines[i], nextNew
		if l.Sign == Remove {
			next = nextOld
		}
		if l.Sign != Add {
			nextOld = l.Depth
		}
		if l.Sign != Remove {
			nextNew = l.Depth
		}
		if next == l.Depth && !l.inString && !strings.HasSuffix(l.Text, "[") && !strings.HasSuffix(l.Text, "{") {
			l.Text += ","
		}
		l.Text, l.Depth = strings.Repeat("  ", l.Depth)+l.Text, 0
	}
	return lines
}

var betweenTags = regexp.MustCompile(`>\s*<`)

// indentXML gives each element a line of its own.
func indentXML(text string) string {
	var out strings.Builder
	depth := 0
	for line := range strings.SplitSeq(betweenTags.ReplaceAllString(strings.TrimSpace(text), ">\n<"), "\n") {
		closes := strings.HasPrefix(line, "</")
		complete := strings.Contains(line, "</") || strings.HasSuffix(line, "/>") || strings.HasPrefix(line, "<!") || strings.HasPrefix(line, "<?")
		if closes {
			depth = max(depth-1, 0)
		}
		out.WriteString(strings.Repeat("  ", min(depth, document.MaxDepth)) + line + "\n")
		if !complete {
			depth++
		}
	}
	return out.String()
}

// numbered gives the lines of one document their numbers. JSON gets none, since it is laid out anew and they would match no file.
func numbered(lines []Line) []Line {
	old, next := 0, 0
	for i := range lines {
		if lines[i].Sign != Add {
			old++
			lines[i].Number = old
		}
		if lines[i].Sign != Remove {
			next++
			lines[i].Number = next
		}
	}
	return lines
}
