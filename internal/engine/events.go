package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// eventLog reads the stream that `plan -json` prints, one event a line.
type eventLog struct {
	onResource func(address string)
	onEvent    func(line string)
	onWarning  func(Diagnostic)
	partial    []byte
	problems   strings.Builder
	// failed is set once the engine has reported an error.
	failed bool
}

type event struct {
	Type         string
	Hook, Change struct{ Resource struct{ Addr string } }
	Diagnostic   Diagnostic
}

// Diagnostic is an error or a warning of the engine. It may repeat a secret.
type Diagnostic struct {
	Severity, Summary, Detail, Address string
	Range                              struct {
		Filename string
		Start    struct{ Line int }
	}
}

func (l *eventLog) Write(chunk []byte) (int, error) {
	for line := range bytes.Lines(chunk) {
		l.partial = append(l.partial, line...)
		if bytes.HasSuffix(line, []byte("\n")) {
			l.take(l.partial)
			l.partial = l.partial[:0]
		}
	}
	return len(chunk), nil
}

func (l *eventLog) take(line []byte) {
	var e event
	if json.Unmarshal(line, &e) != nil {
		// Wrappers, and errors in the command line, print plain text.
		l.problems.Write(line)
		return
	}
	if l.onEvent != nil {
		l.onEvent(string(line))
	}
	if e.Type == "version" {
		l.failed = false // Terragrunt may try again, and each try starts so
	}
	if e.Diagnostic.Severity == "error" {
		l.failed = true
		l.problems.WriteString("Error: " + e.Diagnostic.String())
	}
	if e.Diagnostic.Severity == "warning" && l.onWarning != nil {
		l.onWarning(e.Diagnostic)
	}
	if address := e.Hook.Resource.Addr + e.Change.Resource.Addr; address != "" && l.onResource != nil {
		l.onResource(address)
	}
}

// errors returns the errors that the stream has reported.
func (l *eventLog) errors() string { return l.problems.String() + string(l.partial) }

// String names the line of source but does not quote it, because it may hold a secret.
func (d Diagnostic) String() string {
	text := d.Summary + "\n"
	if d.Address != "" {
		text += "  with " + d.Address + "\n"
	}
	if d.Range.Filename != "" {
		text += fmt.Sprintf("  on %s line %d\n", d.Range.Filename, d.Range.Start.Line)
	}
	if d.Detail != "" {
		text += "\n" + d.Detail + "\n"
	}
	return text + "\n"
}
