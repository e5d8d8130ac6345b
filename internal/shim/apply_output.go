package shim

import (
	"io"
	"regexp"
	"slices"
	"strings"
)

// applyFilter takes whole lines from the apply of the exact plan, and makes them read as those of the command that was typed.
type applyFilter struct {
	to      io.Writer
	dialect dialect
	// planShown is set where the command has planned too, and destroys for the destroy command.
	planShown, destroys bool
	ended               bool
}

var (
	repeatedEvents = []eventType{versionEvent, driftEvent, changeEvent, actionEvent}
	applySummary   = regexp.MustCompile(`Apply complete! Resources: (\d+ \w+, )*?(\d+ destroyed)`)
)

func (f *applyFilter) Write(lines []byte) (int, error) {
	for line := range strings.Lines(string(lines)) {
		f.take(line)
	}
	return len(lines), nil
}

func (f *applyFilter) take(line string) {
	if f.ended || f.dropsEvent(line) {
		return
	}
	if f.destroys && applySummary.MatchString(line) {
		line = applySummary.ReplaceAllString(line, "Destroy complete! Resources: $2")
		line = strings.Replace(line, `"operation":"apply"`, `"operation":"destroy"`, 1)
		f.ended = true // destroy prints no outputs
	}
	_, _ = io.WriteString(f.to, line) // a closed output is no reason to stop an apply
}

func (f *applyFilter) dropsEvent(line string) bool {
	return f.dialect == events && f.planShown && slices.Contains(repeatedEvents, parseEvent(line).Type)
}
