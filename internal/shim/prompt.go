package shim

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"github.com/tfsift/tfsift/internal/engine"
)

// The words that the engines put around a plan. Tools wait for them and search for them, so they are the same here.
const (
	promptEnd = "Enter a value: "
	rule      = "─────────────────────────────────────────────────────────────────────────────"

	proseWidth = 77

	bold, grey, reset = "\x1b[1m", "\x1b[90m", "\x1b[0m"
)

var productNames = map[engine.Kind]string{engine.Terraform: "Terraform", engine.OpenTofu: "OpenTofu"}

func (s *shimRun) styled(style, text string) string {
	if s.dialect == coloured {
		return style + text + reset
	}
	return text
}

// nextStep returns what the engine says after a plan with changes.
func (s *shimRun) nextStep() string {
	if s.dialect == events || os.Getenv("TF_IN_AUTOMATION") != "" {
		return ""
	}
	text := s.styled(grey, "\n"+rule) + "\n\n"
	if file := s.call.flags.Last("generate-config-out"); s.Engine == engine.Terraform && strings.Contains(s.first.changes, "(config will be generated)") {
		text += ansi.Wordwrap("Terraform has generated configuration and written it to "+file+
			". Please review the configuration and edit it as necessary before adding it to version control.", proseWidth, "") + "\n\n"
	}
	if out := s.call.out(); out != "" {
		return text + fmt.Sprintf("Saved the plan to: %[1]s\n\nTo perform exactly these actions, run the following command to apply:\n    %[2]s apply %[1]q\n",
			out, s.Engine)
	}
	return text + fmt.Sprintf("Note: You didn't use the -out option to save this plan, so %s can't\n"+
		"guarantee to take exactly these actions if you run \"%s apply\" now.\n", productNames[s.Engine], s.Engine)
}

// approve asks as the engine does, even with -input=false, and fails unless the answer is yes.
func (s *shimRun) approve(ctx context.Context, workspace string) error {
	product, where := productNames[s.Engine], ""
	if workspace != "default" {
		where = fmt.Sprintf(" in workspace %q", workspace)
	}
	question, refusal := "Do you want to perform these actions"+where+"?", "Apply cancelled."
	effect := product + " will perform the actions described above.\n  Only 'yes' will be accepted to approve."
	const noUndo = "\n  There is no undo. Only 'yes' will be accepted to confirm."
	switch {
	case s.call.destroys():
		question, refusal = "Do you really want to destroy all resources"+where+"?", "Destroy cancelled."
		effect = product + " will destroy all your managed infrastructure, as shown above." + noUndo
	case s.call.flags.On("refresh-only"):
		question = "Would you like to update the " + product + " state" + strings.Replace(where, " in workspace", " for", 1) + " to reflect these detected changes?"
		effect = product + " will write these changes to the state without modifying any real infrastructure." + noUndo
	}
	if s.questions != nil {
		s.print("\n" + s.questions.BeforeApproval() + "\n" + flagsAdvice + ".\n")
	}
	s.print(s.styled(bold, "\n"+question) + "\n  " + effect + "\n\n  " + s.styled(bold, strings.TrimSpace(promptEnd)) + " ")
	answer, err := s.readAnswer(ctx, false)
	s.print("\n")
	switch {
	case err != nil:
		return fmt.Errorf("error asking for approval: %w", err)
	case answer != "yes":
		s.print(refusal + "\n")
		return alreadyReported{exitError}
	}
	return nil
}

// atTerminal reports which of the streams are a terminal.
func atTerminal(streams engine.Streams) (stdin, stdout bool) {
	in, _ := streams.Stdin.(*os.File)
	out, _ := streams.Stdout.(*os.File)
	return term.IsTerminal(in.Fd()), term.IsTerminal(out.Fd())
}

// readAnswer reads a line, or gives up when ctx ends. A terminal does not show a secret one.
func (s *shimRun) readAnswer(ctx context.Context, secret bool) (string, error) {
	read := func() ([]byte, error) { return s.answers.ReadBytes('\n') }
	if keyboard, isFile := s.Stdin.(*os.File); secret && isFile {
		if state, err := term.GetState(keyboard.Fd()); err == nil {
			defer term.Restore(keyboard.Fd(), state) //nolint:errcheck // only an interrupted read needs it, and nothing more can be done
			defer s.print("\n")
			read = func() ([]byte, error) { return term.ReadPassword(keyboard.Fd()) }
		}
	}
	return engine.ReadLine(ctx, read)
}
