package report

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"unicode"

	"github.com/tfsift/tfsift/model"
)

// output is the one way out for every format. It keeps the first error for Flush.
type output struct {
	*bufio.Writer
}

func newOutput(w io.Writer) *output { return &output{bufio.NewWriterSize(w, 1<<16)} }

// line writes one line, with no CI command left in it.
func (o *output) line(text []byte) {
	_, _ = o.Write(defuse(text))
	_ = o.WriteByte('\n')
}

// lines writes text that may have several.
func (o *output) lines(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		o.line([]byte(line))
	}
}

// Inert returns text as one line that steers neither a terminal nor a CI runner.
func Inert(text string) string { return string(defuse([]byte(model.Printable(text)))) }

// defuse breaks the commands that CI runners obey in a log, such as ::error::,
// ##[group] and ##vso[task.setvariable], by escaping the second character. In
// a JSON string, an address or a printed value the escape means the same.
func defuse(line []byte) []byte {
	line = escapeOpenings(line, "::", `\u003a`, opensColonCommand)
	return escapeOpenings(line, "##", `\u0023`, opensHashCommand)
}

func escapeOpenings(line []byte, opening, escape string, opens func(line []byte, at int) bool) []byte {
	var out []byte
	copied := 0
	for at := 0; ; at++ {
		next := bytes.Index(line[at:], []byte(opening))
		if next < 0 {
			break
		}
		if at += next; opens(line, at) {
			out = append(append(out, line[copied:at+1]...), escape...)
			copied = at + len(opening)
			at++
		}
	}
	if out == nil {
		return line
	}
	return append(out, line[copied:]...)
}

// opensColonCommand spares ARNs, IPv6 addresses and names like AWS::Lambda::Function,
// unless they start the line, where runners take any spelling.
func opensColonCommand(line []byte, at int) bool {
	if len(bytes.TrimRightFunc(line[:at], unicode.IsSpace)) == 0 {
		return true
	}
	name := line[at+len("::"):]
	rest := bytes.TrimLeft(name, "abcdefghijklmnopqrstuvwxyz-")
	hasParameters := bytes.HasPrefix(rest, []byte(" ")) && bytes.Contains(rest, []byte("::"))
	isClosed := hasParameters || bytes.HasPrefix(rest, []byte("::"))
	return len(rest) < len(name) && isClosed
}

func opensHashCommand(line []byte, at int) bool {
	rest := bytes.TrimLeftFunc(line[at+len("##"):], unicode.IsLetter)
	return bytes.HasPrefix(rest, []byte("["))
}
