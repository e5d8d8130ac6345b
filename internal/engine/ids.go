package engine

import (
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// The engines name an object by its id in their lines of progress, as in "a.b: Refreshing state... [id=1]".
const idOpening = `(\.\.\.|complete after \w+) \[\w+=`

var (
	idInText  = regexp.MustCompile(idOpening + `.*`)
	idInEvent = regexp.MustCompile(idOpening + `(?:\\.|[^"\\])*|,"id_(?:key|value)":"(?:\\.|[^"\\])*"`)
)

// HasID reports whether a line of progress, or its event of -json, has the id of an object.
func HasID(line string) bool { return idInEvent.MatchString(line) }

// IDCutter takes the ids out of lines of progress. An id can be a secret, and only a plan that has it can tell.
type IDCutter struct {
	// unclosed counts the open brackets of an id that goes on in the next line.
	unclosed int
}

// Cut returns a whole line without its id, or nothing for a line that only continues one.
func (c *IDCutter) Cut(line string) string {
	switch id := idInText.FindString(line); {
	case strings.HasPrefix(line, `{"@level"`):
		return idInEvent.ReplaceAllString(line, "$1")
	case id != "" && strings.Contains(line, "\x1b"):
		c.unclosed = unclosedBrackets(id)
		return idInText.ReplaceAllString(line, "${1}"+ansi.ResetStyle)
	case id != "":
		c.unclosed = unclosedBrackets(id)
		return idInText.ReplaceAllString(line, "$1")
	case c.InID():
		c.unclosed += unclosedBrackets(line)
		return ""
	}
	return line
}

// InID reports whether the next line continues an id.
func (c *IDCutter) InID() bool { return c.unclosed > 0 }

func unclosedBrackets(text string) int {
	text = ansi.Strip(text)
	return strings.Count(text, "[") - strings.Count(text, "]")
}
