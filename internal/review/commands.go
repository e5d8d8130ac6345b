package review

import (
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/apply/target"
	"github.com/tfsift/tfsift/internal/runner"
	"github.com/tfsift/tfsift/model"
)

// scriptPlan is the saved plan that a script passes from tfsift to the engine, in the root module.
const scriptPlan = "tfsift.tfplan"

// ScriptOptions says what kind of script to write.
type ScriptOptions struct {
	Shell Shell
	// TargetsOnly asks for one -target command, even where that is not exact.
	TargetsOnly bool
	// Selection is what the choices were made from. If it is nil, the script names each diff.
	Selection *model.Selection
}

// Commands proposes a script for this system's shell that applies the choices.
func (s *Session) Commands(choices model.Choices) (model.Proposal, error) {
	if runtime.GOOS == "windows" {
		return s.Script(choices, ScriptOptions{Shell: PowerShell})
	}
	return s.Script(choices, ScriptOptions{Shell: POSIX})
}

// Script proposes a script that applies the choices: a plain targeted apply if
// that is exact, and else `tfsift plan` with the engine's apply. It needs no engine.
func (s *Session) Script(choices model.Choices, opts ScriptOptions) (model.Proposal, error) {
	d, err := s.decide("a command", choices)
	if err != nil {
		return model.Proposal{}, err
	}
	selection := d.selection(d.schemas)
	plain := selection.Plain()
	w := scriptWriter{decided: d, script: script{comments: selection.Cautions(choices)}, dir: d.dir}
	if s.opts.Dir == "" && !dirHas(d.dir, isConfiguration) {
		w.dir = "."
	}
	switch {
	case selection.AppliesNothing():
		w.say("Nothing is left to apply, so there is no command.")
	case len(plain.Targets) == 0 && opts.TargetsOnly:
		w.say("No resource has anything to apply, so there is no command. Without --targets-only there is one for the rest.")
	case opts.TargetsOnly && len(plain.Flaws) > 0:
		w.say("This command is NOT exact. Without --targets-only, tfsift prints one that is.")
		w.say(plain.Flaws...)
		w.targeted(addressArgs("target", plain.Targets), selection, plain)
	case len(plain.Flaws) > 0 || len(plain.Targets) == 0:
		w.say("Targets alone cannot apply exactly this, so tfsift makes the plan and checks it.")
		w.say(plain.Flaws...)
		w.checked(s.opts, opts.Selection)
	case len(plain.Excludes) > 0 && !opts.TargetsOnly && d.engine.Kind == runner.OpenTofu && d.engineAtLeast(tofuExcludes):
		w.targeted(addressArgs("exclude", plain.Excludes), selection, plain)
	default:
		w.targeted(addressArgs("target", plain.Targets), selection, plain)
	}
	for i, comment := range w.comments {
		w.comments[i] = d.plan.Secrets.Redact(comment)
	}
	return model.Proposal{Text: opts.Shell.format(w.script)}, nil
}

type scriptWriter struct {
	*decided
	script
	// dir is the root module. A directory that only holds the plan's JSON is none.
	dir string
}

func (w *scriptWriter) say(sentences ...string) { w.comments = append(w.comments, sentences...) }

// targeted writes one plain apply, which plans again and asks for approval itself.
func (w *scriptWriter) targeted(scope engineArgs, selection *target.Selection, plain target.Plain) {
	if plain.Unsure {
		w.say("Some dependencies are not in the plan. Read the engine's own plan before you approve it, or name the sources with -C.")
	}
	args := w.withoutSecrets(w.givenArgs(w.engineArgs).without(append([]string{"replace"}, scopeFlags...)...))
	if missing := w.variablesNotGiven(); len(missing) > 0 {
		w.say("Give these variables the values that they had in the reviewed plan: " + strings.Join(missing, ", ") + ".")
	}
	w.applyWith(slices.Concat(args, addressArgs("replace", selection.Replaces()), scope).words()...)
}

// checked writes `tfsift plan`, and the engine's apply of its result.
func (w *scriptWriter) checked(opts Options, selection *model.Selection) {
	words := []string{"tfsift", "plan"}
	if w.file != "" && w.file != stdinArgument {
		words = append(words, notAFlag(w.file))
	}
	if w.dir != "." {
		words = append(words, "-C", w.dir)
	}
	if opts.Engine != "" {
		words = append(words, "--engine", opts.Engine)
	}
	if selection == nil || w.file == stdinArgument {
		selection = w.spelledOut()
	}
	for _, selector := range selection.Accept {
		words = append(words, "--accept", selector.String())
	}
	for _, selector := range selection.Ignore {
		words = append(words, "--ignore", selector.String())
	}
	words = append(words, "--out", filepath.Join(w.dir, scriptPlan))
	args := parseEngineArgs(w.engineArgs)
	if w.file == stdinArgument {
		args = w.givenArgs(w.engineArgs)
		w.say("The plan came from standard input, so tfsift plans anew. Give it the same variables.")
	}
	if args = w.withoutSecrets(args); len(args) > 0 {
		words = slices.Concat(words, []string{"--"}, args.words())
	}
	w.commands = append(w.commands, words)
	saved := scriptPlan
	if w.engine.Kind == runner.Terragrunt {
		saved, _ = filepath.Abs(filepath.Join(w.dir, scriptPlan)) // it fails only without a working directory
	}
	var variables engineArgs
	if w.needsVariablesAtApply() {
		variables = args.only(variableFlags...)
	}
	w.applyWith(append(variables.words(), saved)...)
}

func notAFlag(file string) string {
	if strings.HasPrefix(file, "-") {
		return "." + string(filepath.Separator) + file
	}
	return file
}

func (w *scriptWriter) applyWith(args ...string) {
	words := []string{w.engine.Program}
	switch {
	case w.engine.Kind == runner.Terragrunt:
		words = append(words, "run", "--working-dir", w.dir, "--")
	case w.dir != ".":
		words = append(words, "-chdir="+w.dir)
	}
	w.commands = append(w.commands, slices.Concat(words, []string{"apply"}, args))
	if workspace := w.workspace(); workspace != w.engine.Workspace() {
		w.inWorkspace = workspace
	}
}

// withoutSecrets leaves out each -var that may be a secret, and says so. One that the plan does not list is ephemeral.
func (w *scriptWriter) withoutSecrets(args engineArgs) engineArgs {
	ephemeral := w.sources.Ephemeral()
	return args.where(func(a engineArg) bool {
		name, _ := a.variable()
		value, listed := w.plan.Variables[name]
		switch {
		case a.name == "var" && (!listed || value.HoldsSecret() || slices.Contains(ephemeral, name) || w.plan.Secrets.In(a.value)):
			w.say(fmt.Sprintf("The value of the variable %s is not printed. Set TF_VAR_%[1]s before you run this.", name))
		case w.plan.Secrets.In(a.value):
			w.say(fmt.Sprintf("The value of -%s holds a secret and is not printed. Add that argument again.", a.name))
		default:
			return true
		}
		return false
	})
}

// variablesNotGiven names the variables that a plan made elsewhere did not leave at their defaults.
// Their values are not printed: one that only configures a provider may be a credential with no mark.
func (w *scriptWriter) variablesNotGiven() []string {
	if w.file == "" || w.plan.Outline == nil {
		return nil
	}
	given := map[string]bool{}
	for _, arg := range parseEngineArgs(w.engineArgs) {
		name, _ := arg.variable()
		given[name] = true
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(w.plan.Variables)), func(name string) bool {
		value, standard := w.plan.Variables[name], w.plan.Outline.Variables[name].Default
		return given[name] || value.Equal(standard) || value.Unset() && standard.Unset()
	})
}
