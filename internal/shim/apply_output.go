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
	// targetsAreOurs is set where only tfsift targeted the plan, to leave out what a rule keeps.
	targetsAreOurs bool

	// held has the lines from a warning on, which can only be judged whole.
	held  strings.Builder
	ended bool
}

const targetedWarning = "Applied changes may be incomplete"

var (
	repeatedEvents = []eventType{versionEvent, driftEvent, changeEvent, actionEvent}
	applySummary   = regexp.MustCompile(`Apply complete! Resources: (\d+ \w+, )*?(\d+ destroyed)`)
	workBegins     = regexp.MustCompile(`^\S.*: \w+ing\.\.\.`)
	// targetedWarningText matches that warning in a frame, without colours, and with -compact-warnings: alone or among others.
	targetedWarningText = regexp.MustCompile(`(?m)^.*╷.*\n.*` + targetedWarning + `.*\n(.*│.*\n)*.*╵.*\n` +
		`|^Warning: ` + targetedWarning + `\n(?s:.*?)error\smessage\.\n\n?` +
		`|^.*Warnings:.*\n.*\n.*- ` + targetedWarning + `\n\n.*-compact-warnings.*\n((\x1b\[\d+m)*\n)?` +
		`|^- ` + targetedWarning + `\n`)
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
	message := f.dialect.message(line)
	mayOpenTargetedWarning := f.targetsAreOurs && f.dialect != events && diagnosticsOpening.MatchString(message)
	holds := f.held.Len() > 0 || mayOpenTargetedWarning
	if f.held.WriteString(line); !holds || workBegins.MatchString(message) {
		f.flush()
	}
}

func (f *applyFilter) dropsEvent(line string) bool {
	if f.dialect != events {
		return false
	}
	e := parseEvent(line)
	isRepeated := f.planShown && slices.Contains(repeatedEvents, e.Type)
	warnsOfOurTargets := f.targetsAreOurs && e.Diagnostic.Summary == targetedWarning
	return isRepeated || warnsOfOurTargets
}

func (f *applyFilter) flush() {
	text := f.held.String()
	if f.targetsAreOurs {
		text = targetedWarningText.ReplaceAllString(text, "")
	}
	_, _ = io.WriteString(f.to, text) // a closed output is no reason to stop an apply
	f.held.Reset()
}
