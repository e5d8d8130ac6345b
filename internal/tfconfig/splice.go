package tfconfig

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsift/tfsift/internal/textfile"
)

// span is a range of bytes in a file's text.
type span struct{ start, end int }

func spanOf(r hcl.Range) span { return span{r.Start.Byte, r.End.Byte} }

// splice replaces a span of a file. Files are edited this way, and never
// printed again, so that every other byte stays as its author left it.
type splice struct {
	file *file
	span
	text string
}

// Replace puts text in place of a range.
func Replace(f *file, old hcl.Range, text string) splice { return splice{f, spanOf(old), text} }

func (f *file) insert(at int, text string) splice { return splice{f, span{at, at}, text} }

// spliced returns the file with the splices made, parsed again. Insertions at one place keep their order.
func (f *file) spliced(splices []splice) (*file, error) {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var text []byte
	copied := 0
	for _, s := range splices {
		if s.start < copied {
			return nil, errors.New("two edits overlap")
		}
		text = append(text, f.text[copied:s.start]...)
		text = append(text, strings.NewReplacer("\r\n", "\r\n", "\n", f.lineEnding(s.start)).Replace(s.text)...)
		copied = s.end
	}
	raw, err := textfile.EncodeLike(f.raw, append(text, f.text[copied:]...))
	if err != nil {
		return nil, err
	}
	return parseFile(f.name, raw)
}

// lineEnding returns the ending of the line at an offset, or of the line before if it has none.
func (f *file) lineEnding(at int) string {
	end := bytes.IndexByte(f.text[at:], '\n') + at
	if end < at {
		end = bytes.LastIndexByte(f.text[:at], '\n')
	}
	if end > 0 && f.text[end-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

func (f *file) lineStart(at int) int { return bytes.LastIndexByte(f.text[:at], '\n') + 1 }

// skipBlanks returns the first offset from at on that holds neither a space nor a tab.
func (f *file) skipBlanks(at int) int { return len(f.text) - len(bytes.TrimLeft(f.text[at:], " \t")) }

// skipBlanksBack returns the offset at which the spaces and tabs before at start.
func (f *file) skipBlanksBack(at int) int { return len(bytes.TrimRight(f.text[:at], " \t")) }

// indentAt returns the indentation of the line at an offset.
func (f *file) indentAt(at int) string {
	start := f.lineStart(at)
	return string(f.text[start:f.skipBlanks(start)])
}

func (f *file) startsLine(at int) bool { return f.skipBlanksBack(at) == f.lineStart(at) }

// indentUnit returns what the file indents each level by.
func (f *file) indentUnit() string {
	previous := []byte{}
	for line := range bytes.Lines(f.text) {
		if indent := line[:len(line)-len(bytes.TrimLeft(line, " \t"))]; len(indent) > 0 && bytes.HasSuffix(previous, []byte("{")) {
			return string(indent)
		}
		previous = bytes.TrimSpace(line)
	}
	return "  "
}
