package edit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/userfile"
)

// span is a range of bytes in a file's text.
type span struct{ start, end int }

func spanOf(r hcl.Range) span { return span{r.Start.Byte, r.End.Byte} }

// Splice replaces a span of a file. Files are edited this way, and never
// printed again, so that every other byte stays as its author left it.
type Splice struct {
	File *tfconfig.File
	span
	text string
}

// Replace puts text in place of a range.
func Replace(f *tfconfig.File, old hcl.Range, text string) Splice {
	return Splice{f, spanOf(old), text}
}

// String tells a splice from all others.
func (s Splice) String() string {
	return fmt.Sprintf("%s:%d-%d:%q", s.File.Name, s.start, s.end, s.text)
}

// Line returns the number of the line on which the splice starts, counted from 0.
func (s Splice) Line() int { return bytes.Count(s.File.Text[:s.start], []byte("\n")) }

func insert(f *tfconfig.File, at int, text string) Splice { return Splice{f, span{at, at}, text} }

// InsertLines puts whole lines above the line that holds an offset.
func InsertLines(f *tfconfig.File, at int, lines string) Splice {
	return insert(f, lineStart(f, at), lines)
}

// RemoveLines removes the lines that a range stands on. If it shares them with more than a line comment, only the range goes.
func RemoveLines(f *tfconfig.File, r hcl.Range) Splice {
	rest, _, _ := bytes.Cut(f.Text[r.End.Byte:], []byte("\n"))
	if endsLine := isBlank(rest) || isLineComment(rest); !endsLine || !startsLine(f, r.Start.Byte) {
		return Replace(f, r, "")
	}
	return Splice{f, span{lineStart(f, r.Start.Byte), min(r.End.Byte+len(rest)+1, len(f.Text))}, ""}
}

// RemoveBlock removes a top-level block with the line comments right above it, and with one of the
// blank lines around those. A comment that opens the file is about all of it, and stays.
func RemoveBlock(f *tfconfig.File, block hcl.Range) Splice {
	s := RemoveLines(f, block)
	for top := s.start; top > 0; top = lineStart(f, top-1) {
		above := f.Text[lineStart(f, top-1):top]
		if isLineComment(above) && !bytes.Contains(above, []byte("*/")) {
			continue
		}
		below, _, _ := bytes.Cut(f.Text[s.end:], []byte("\n"))
		if s.start = top; isBlank(above) && isBlank(below) {
			s.start -= len(above)
		}
		break
	}
	return s
}

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

func isLineComment(text []byte) bool {
	text = bytes.TrimSpace(text)
	return bytes.HasPrefix(text, []byte("#")) || bytes.HasPrefix(text, []byte("//"))
}

// Append puts top-level blocks at the end of a file in native syntax, after a blank line.
func Append(f *tfconfig.File, blocks string) Splice {
	switch {
	case bytes.HasSuffix(f.Text, []byte("\n")):
		blocks = "\n" + blocks
	case len(f.Text) > 0:
		blocks = "\n\n" + blocks
	}
	return insert(f, len(f.Text), blocks+"\n")
}

// Apply returns the file with the splices made, parsed again. Insertions at one place keep their order.
func Apply(f *tfconfig.File, splices []Splice) (*tfconfig.File, error) {
	slices.SortStableFunc(splices, func(a, b Splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var text []byte
	copied := 0
	for _, s := range splices {
		if s.start < copied {
			return nil, errors.New("two edits overlap")
		}
		text = append(text, f.Text[copied:s.start]...)
		text = append(text, strings.NewReplacer("\r\n", "\r\n", "\n", lineEnding(f, s.start)).Replace(s.text)...)
		copied = s.end
	}
	raw, err := userfile.EncodeLike(f.Raw, append(text, f.Text[copied:]...))
	if err != nil {
		return nil, err
	}
	return tfconfig.ParseFile(f.Name, raw)
}

// lineEnding returns the ending of the line at an offset, or of the line before if it has none.
func lineEnding(f *tfconfig.File, at int) string {
	end := bytes.IndexByte(f.Text[at:], '\n') + at
	if end < at {
		end = bytes.LastIndexByte(f.Text[:at], '\n')
	}
	if end > 0 && f.Text[end-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

func lineStart(f *tfconfig.File, at int) int { return bytes.LastIndexByte(f.Text[:at], '\n') + 1 }

// skipBlanks returns the first offset from at on that holds neither a space nor a tab.
func skipBlanks(f *tfconfig.File, at int) int {
	return len(f.Text) - len(bytes.TrimLeft(f.Text[at:], " \t"))
}

// skipBlanksBack returns the offset at which the spaces and tabs before at start.
func skipBlanksBack(f *tfconfig.File, at int) int { return len(bytes.TrimRight(f.Text[:at], " \t")) }

// IndentAt returns the indentation of the line at an offset.
func IndentAt(f *tfconfig.File, at int) string {
	start := lineStart(f, at)
	return string(f.Text[start:skipBlanks(f, start)])
}

func startsLine(f *tfconfig.File, at int) bool { return skipBlanksBack(f, at) == lineStart(f, at) }

// IndentUnit returns what the file indents each level by.
func IndentUnit(f *tfconfig.File) string {
	previous := []byte{}
	for line := range bytes.Lines(f.Text) {
		if indent := line[:len(line)-len(bytes.TrimLeft(line, " \t"))]; len(indent) > 0 && bytes.HasSuffix(previous, []byte("{")) {
			return string(indent)
		}
		previous = bytes.TrimSpace(line)
	}
	return "  "
}
