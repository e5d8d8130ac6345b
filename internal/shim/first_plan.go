package shim

import (
	"context"
	"errors"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// transcript is what the engine printed of a plan, and has not been passed on.
type transcript struct {
	progress, changes, diagnostics, stderr string
	// events is what it wrote for -json-into.
	events []byte
	// hasChanges is the engine's own judgement, as -detailed-exitcode gives it. A wrapper may have lost that.
	hasChanges bool
}

// errorOpening matches the start of an error, or of a crash, which Go ends with the exit code of a plan that has changes.
var errorOpening = regexp.MustCompile(`(?m)^((│ )?Error: |goroutine \d+ .*:$)`)

// endOfSettingsProblems follows what the engines say of their own settings, such as a missing plugin cache. None of that stops them.
const endOfSettingsProblems = "As a result of the above problems"

// reportsError reports whether the engine printed an error. The exit code does not tell: Terraform 1.15
// reports a variables file that it cannot read, plans with the defaults, and exits with 0.
func (t transcript) reportsError() bool {
	parts := strings.Split(ansi.Strip(t.stderr), endOfSettingsProblems)
	return errorOpening.MatchString(parts[len(parts)-1]) || slices.ContainsFunc(strings.Split(t.diagnostics, "\n"), isErrorEvent)
}

// withoutErrors drops the errors of a plan that prevent_destroy stopped, because the exact plan does not have them.
func (t transcript) withoutErrors() transcript {
	kept := slices.DeleteFunc(slices.Collect(strings.Lines(t.diagnostics)), isErrorEvent)
	t.diagnostics, t.stderr = strings.Join(kept, ""), ""
	return t
}

func isErrorEvent(line string) bool { return parseEvent(line).Diagnostic.Severity == "error" }

// planAsTyped makes the plan that the call asks for. Its progress and prompts pass
// through, and its changes are held back, because they may not be those of the exact plan.
func (s *shimRun) planAsTyped(ctx context.Context, e engine.Engine, out string) error {
	stdin, typed, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdin.Close()
	defer typed.Close()
	given := credential.NewSecrets()
	rootmodule.AddGivenSecrets(given, e, tfconfig.Load(s.dir, tfconfig.Options{OpenTofu: s.Engine == engine.OpenTofu}), s.call.planFlags())
	stdout := &planSplitter{dialect: s.dialect, live: s.out, secrets: given.ByLine(), answer: func(subject string) { s.answerEngine(ctx, subject, typed) }}
	stdout.holdsIDs = !s.writesTerminal
	var stderr strings.Builder
	flags := slices.Concat(engine.Args{{Name: "detailed-exitcode"}, engine.ValueArg("out", out)}, s.call.planFlags())
	eventsFile := out + ".events"
	if s.call.flags.On(jsonIntoFlag) {
		flags = append(flags, engine.ValueArg(jsonIntoFlag, eventsFile))
	}
	err = e.Run(ctx, engine.Streams{Stdin: stdin, Stdout: stdout, Stderr: &stderr}, "plan", flags)
	stdout.flush()
	s.first = transcript{
		progress: stdout.held[progress].String(), changes: stdout.held[changes].String(),
		diagnostics: stdout.held[diagnostics].String(), stderr: stderr.String(),
	}
	s.first.events, _ = os.ReadFile(eventsFile) // there is none without the flag

	var failure *engine.Failure
	if errors.As(err, &failure) && failure.ExitCode == exitChanges {
		s.first.hasChanges, err = true, nil
	}
	switch {
	case errors.Is(err, engine.ErrInterrupted), err == nil && s.first.reportsError():
		failure = e.Failure("plan")
	case !errors.As(err, &failure):
		return err
	}
	// The loader redacts these.
	failure.Stdout, failure.Output = s.first.ofFailure(s.dialect), s.first.stderr
	s.firstFailure = failure
	return failure
}

// ofFailure returns what to print of a failed plan. That leaves out the changes that it got to, because the rules have
// not been applied to them, and the ids, because there may be no plan to tell which of them are secret.
func (t transcript) ofFailure(d dialect) string {
	var text strings.Builder
	var ids engine.IDCutter
	for line := range strings.Lines(t.progress) {
		text.WriteString(ids.Cut(line))
	}
	if strings.HasPrefix(strings.TrimSpace(d.message(t.changes)), "Planning failed.") {
		text.WriteString(t.changes)
	}
	return text.String() + t.diagnostics
}

// answerEngine passes the operator's answer on to the engine. A variable's value is kept for
// the later runs, because a saved plan does not carry one that is ephemeral or that opens the plan.
func (s *shimRun) answerEngine(ctx context.Context, subject string, to io.WriteCloser) {
	name, isVariable := strings.CutPrefix(subject, "var.")
	sources := tfconfig.Load(s.dir, tfconfig.Options{OpenTofu: s.Engine == engine.OpenTofu})
	answer, err := s.readAnswer(ctx, !isVariable || sources.SensitiveVariable(name))
	if err == nil && isVariable {
		err = os.Setenv("TF_VAR_"+name, answer)
	}
	if err == nil {
		_, _ = io.WriteString(to, answer+"\n") // an engine that has ended says why
	} else if ctx.Err() == nil {
		_ = to.Close()
	}
}

// planSplitter takes what plan prints. It passes the progress on as it comes, and holds the other parts.
type planSplitter struct {
	dialect dialect
	live    io.Writer
	// secrets are those that are known before the plan is. An id in the progress may hold one.
	secrets *model.Secrets
	// holdsIDs is set where nobody watches. From the first id on, the progress then waits until the
	// plan shows which ids are secret. Otherwise it is passed on at once, without its ids.
	holdsIDs bool
	ids      engine.IDCutter
	// answer is called when the engine waits at a prompt, with what it asks for, such as var.region.
	answer func(subject string)

	held [diagnostics + 1]strings.Builder
	part part
	// blanks are empty lines, which go with the line that follows. partial is a line that has not ended.
	blanks, partial string
	subject         string
	// endsPrompt is set until the line of a prompt has ended, which looks like an empty one.
	endsPrompt bool
}

func (s *planSplitter) Write(chunk []byte) (int, error) {
	for piece := range strings.Lines(string(chunk)) {
		if s.partial += piece; strings.HasSuffix(piece, "\n") {
			s.takeLine()
		}
	}
	// Any prompt counts, also one whose opening we do not know, or the engine would wait unseen for ever.
	if s.part != changes && s.isPrompting() {
		s.part = progress
		s.flush()
		s.answer(s.subject)
		s.subject, s.endsPrompt = "", true
	}
	return len(chunk), nil
}

func (s *planSplitter) takeLine() {
	message := s.dialect.message(s.partial)
	if s.dialect != events && message == "" && !s.endsPrompt {
		s.blanks, s.partial = s.blanks+s.partial, ""
		return
	}
	if opening := promptOpening.FindStringSubmatch(message); opening != nil {
		s.subject = opening[1]
	}
	s.part, s.endsPrompt = s.dialect.partOf(s.partial, s.part), false
	s.flush()
}

func (s *planSplitter) isPrompting() bool { return s.dialect.message(s.partial) == "  "+promptEnd }

func (s *planSplitter) flush() {
	var to io.Writer = &s.held[s.part]
	if s.part == progress {
		subject, _, _ := strings.Cut(s.dialect.message(s.partial), ": ")
		if address, err := model.ParseAddress(subject); err == nil {
			s.secrets.PublishAddress(address)
		}
		followsID := s.held[progress].Len() > 0 || engine.HasID(s.partial)
		switch {
		case s.isPrompting():
			to = s.live
		case !s.holdsIDs || !followsID:
			to, s.partial = s.live, s.ids.Cut(s.partial)
		}
		s.partial = s.secrets.Redact(s.partial)
	}
	_, _ = io.WriteString(to, s.blanks+s.partial) // a closed output is no reason to stop an engine
	s.blanks, s.partial = "", ""
}
