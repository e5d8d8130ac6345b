package shim

import (
	"encoding/json"
	"regexp"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// dialect is the format in which the engine writes to standard output.
type dialect uint8

const (
	coloured dialect = iota
	plain            // -no-color
	events           // -json, one event a line
)

func dialectOf(c call) dialect {
	switch {
	case c.flags.On("json"):
		return events
	case len(c.flags.Only("no-color")) > 0:
		return plain
	}
	return coloured
}

// message returns what a line says, without colours or JSON around it.
func (d dialect) message(line string) string {
	if d == events {
		return parseEvent(line).Message
	}
	return strings.TrimSuffix(ansi.Strip(line), "\n")
}

// part is a part of what plan prints.
type part uint8

const (
	progress part = iota // prompts and refreshes
	changes
	diagnostics
)

// The lines that open each part of the text. All that a plan holds is indented, so none of it can look like one.
var (
	promptOpening  = regexp.MustCompile(`^((?:var|provider)\.\S+)( \(\w+\))?$`) // "var.token (ephemeral)"
	changesOpening = regexp.MustCompile(`^(\w+ (used the selected providers|(will \w+|planned) the following)|` +
		`No changes\.|Changes to Outputs:|Note: Objects have changed|Planning failed\.|  # )`)
	diagnosticsOpening = regexp.MustCompile(`^(╷|Warning: |Warnings:)`)
)

// partOf returns the part that a line is in, given that of the line before.
func (d dialect) partOf(line string, before part) part {
	if d == events {
		return eventParts[parseEvent(line).Type]
	}
	switch message := d.message(line); {
	case promptOpening.MatchString(message):
		return progress
	case changesOpening.MatchString(message):
		return changes
	case diagnosticsOpening.MatchString(message):
		return diagnostics
	}
	return before
}

// eventType is the type of a line of -json.
type eventType string

const (
	versionEvent    eventType = "version"
	noteEvent       eventType = "log"
	driftEvent      eventType = "resource_drift"
	changeEvent     eventType = "planned_change"
	actionEvent     eventType = "planned_action_invocation"
	summaryEvent    eventType = "change_summary"
	outputsEvent    eventType = "outputs"
	diagnosticEvent eventType = "diagnostic"
)

var eventParts = map[eventType]part{
	changeEvent: changes, actionEvent: changes, summaryEvent: changes, outputsEvent: changes, diagnosticEvent: diagnostics,
}

type event struct {
	Level      string     `json:"@level"`
	Message    string     `json:"@message"`
	Module     string     `json:"@module"`
	Timestamp  string     `json:"@timestamp"`
	Diagnostic diagnostic `json:"diagnostic,omitzero"`
	Type       eventType  `json:"type"`
}

type diagnostic struct {
	Severity string `json:"severity"`
	Summary  string `json:"summary"`
	Detail   string `json:"detail"`
}

// parseEvent returns the zero event for a line that is none.
func parseEvent(line string) (e event) {
	_ = json.Unmarshal([]byte(line), &e)
	return e
}

func (e event) line() string {
	e.Module, e.Timestamp = "tfsift", time.Now().Format("2006-01-02T15:04:05.000000Z07:00")
	line, _ := json.Marshal(e) // strings always marshal
	return string(line) + "\n"
}

func logEvent(text string) string {
	return event{Level: "info", Message: "tfsift: " + text, Type: noteEvent}.line()
}

func errorEvent(text string) string {
	summary, detail, _ := strings.Cut("tfsift: "+text, "\n")
	return event{Level: "error", Message: "Error: " + summary, Diagnostic: diagnostic{"error", summary, detail}, Type: diagnosticEvent}.line()
}
