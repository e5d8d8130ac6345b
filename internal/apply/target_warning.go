package apply

import (
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfsift/tfsift/internal/apply/overlay"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/rootmodule"
)

const targetedWarning = "Applied changes may be incomplete"

var (
	warningBegins        = regexp.MustCompile(`^(╷|Warning: |Warnings:)`)
	workBegins           = regexp.MustCompile(`^\S.*: \w+ing\.\.\.`)
	targetedWarningEvent = regexp.MustCompile(`^\{.*"@message":"Warning: ` + targetedWarning + `"`)
	// targetedWarningText matches that warning in a frame, without colours, and with -compact-warnings: alone or among others.
	targetedWarningText = regexp.MustCompile(`(?m)^.*╷.*\n.*` + targetedWarning + `.*\n(.*│.*\n)*.*╵.*\n` +
		`|^Warning: ` + targetedWarning + `\n(?s:.*?)error\smessage\.\n\n?` +
		`|^.*Warnings:.*\n.*\n.*- ` + targetedWarning + `\n\n.*-compact-warnings.*\n((\x1b\[\d+m)*\n)?` +
		`|^- ` + targetedWarning + `\n`)
)

// withoutOurTargets returns the standard output for an apply. Unless the operator has targeted the reviewed plan, it lacks the engine's
// warning about targets, which would send them to a plain plan that undoes what was kept. Call flush when the engine has ended.
func withoutOurTargets(stdout io.Writer, reviewed *rootmodule.Root) (_ io.Writer, flush func()) {
	savedByUs := reviewed.Saved != nil && slices.Contains(reviewed.Saved.Targets, overlay.Anchor)
	if reviewed.GivenArgs().On(engine.ScopeFlags...) && !savedByUs {
		return stdout, func() {}
	}
	f := &targetWarningFilter{to: stdout}
	return f, f.flush
}

// targetWarningFilter takes whole lines.
type targetWarningFilter struct {
	to io.Writer
	// held has the lines from a warning on, which can only be judged whole.
	held strings.Builder
}

func (f *targetWarningFilter) Write(lines []byte) (int, error) {
	for line := range strings.Lines(string(lines)) {
		message := ansi.Strip(line)
		if targetedWarningEvent.MatchString(message) {
			continue
		}
		holds := f.held.Len() > 0 || warningBegins.MatchString(message)
		if f.held.WriteString(line); !holds || workBegins.MatchString(message) {
			f.flush()
		}
	}
	return len(lines), nil
}

func (f *targetWarningFilter) flush() {
	_, _ = io.WriteString(f.to, targetedWarningText.ReplaceAllString(f.held.String(), "")) // a closed output is no reason to stop an apply
	f.held.Reset()
}
