// Package script prints the commands that apply a selection, for a person or a pipeline to run.
package script

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/apply"
	"github.com/tfsift/tfsift/internal/apply/exact"
	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// scriptPlan is the saved plan that a script passes from tfsift to the engine, in the root module.
const scriptPlan = "tfsift.tfplan"

// Options says what kind of script to write.
type Options struct {
	Shell Shell
	// TargetsOnly asks for one -target command, even where that is not exact.
	TargetsOnly bool
	// Selection is what the choices were made from. If it is nil, the script works one out.
	Selection *model.Selection
}

// NativeShell is the shell of the system that tfsift runs on.
func NativeShell() Shell {
	if runtime.GOOS == "windows" {
		return PowerShell
	}
	return POSIX
}

// Propose returns a script that applies the decisions: a plain targeted apply if
// that is exact, and else `tfsift plan` with the engine's apply. It needs no engine.
func Propose(d apply.Decisions, opts Options) model.Proposal {
	root := d.Root
	selection := d.Selection(root.Schemas)
	plain := selection.Plain()
	w := writer{root: root, harmless: harmlessIn(root), script: script{comments: slices.Concat(d.GuessNotes(), d.Notes, selection.Cautions(d.Choices))}, dir: root.Dir}
	if root.Options().Dir == "" && !rootmodule.HasConfiguration(root.Dir) {
		w.dir = "."
	}
	isOurs := root.File != "" && (apply.IsExact(root) || apply.SavedByTfsift(root))
	if isOurs {
		plain.Flaws = append(plain.Flaws, "A plain apply plans anew, and so would undo any value that tfsift has kept in this plan.")
	} else {
		plain.Flaws = append(plain.Flaws, changedInputs(root)...)
	}
	isReadyToApply := isOurs && selection.IgnoresNothing() && root.Saved != nil && root.File != rootmodule.Stdin
	hasSecretKey := func(a model.Address) bool { return credential.ShownAddress(a, root.Plan) != a }
	switch {
	case selection.AppliesNothing():
		w.say("Nothing is left to apply, so there is no command.")
	case isReadyToApply && !opts.TargetsOnly:
		w.say("This applies the saved plan itself, so any value that tfsift has kept in it stays.")
		w.applySaved(root.File, engine.ParseArgs(root.Options().EngineArgs))
	case len(plain.Targets) == 0 && opts.TargetsOnly:
		w.say("No resource has anything to apply, so there is no command. Without --targets-only there is one for the rest.")
	case slices.ContainsFunc(slices.Concat(plain.Targets, plain.Excludes, selection.Replaces()), hasSecretKey):
		w.say("A target would have a secret in its key, so tfsift makes the plan and checks it.")
		w.checked(w.selection(d, opts.Selection))
	case opts.TargetsOnly && len(plain.Flaws) > 0:
		w.say("This command is NOT exact. Without --targets-only, tfsift prints one that is.")
		w.say(plain.Flaws...)
		w.targeted(engine.AddressArgs("target", plain.Targets), selection)
	case len(plain.Flaws) > 0 || len(plain.Targets) == 0:
		w.say("Targets alone cannot apply exactly this, so tfsift makes the plan and checks it.")
		w.say(plain.Flaws...)
		w.checked(w.selection(d, opts.Selection))
	case len(plain.Excludes) > 0 && !opts.TargetsOnly && root.SupportsExclude():
		w.targeted(engine.AddressArgs("exclude", plain.Excludes), selection)
	default:
		w.targeted(engine.AddressArgs("target", plain.Targets), selection)
	}
	for i, comment := range w.comments {
		w.comments[i] = root.Plan.Secrets.Redact(comment)
	}
	return model.Proposal{Text: opts.Shell.format(w.script)}
}

// mayBeDestroyPlan reports whether a plan that came as JSON only deletes, and not just because blocks are gone.
func mayBeDestroyPlan(root *rootmodule.Root) (may bool) {
	if root.File == "" || root.Saved != nil || root.GivenArgs().On("destroy") {
		return false
	}
	for _, change := range root.Plan.Changes {
		switch change.Action {
		case model.Create, model.Update, model.Replace:
			return false
		case model.Delete:
			hasNoReason := change.Address.Mode() == model.Managed && change.Reason == "" && change.Deposed == ""
			may = may || hasNoReason
		}
	}
	return may
}

type writer struct {
	script
	root *rootmodule.Root
	// dir is the root module. A directory that only holds the plan's JSON is none.
	dir      string
	harmless harmless
	// numbered has the flags whose whole value comes from the environment.
	numbered engine.Args
}

func (w *writer) say(sentences ...string) { w.comments = append(w.comments, sentences...) }

func (w *writer) sayOnce(sentence string) {
	if !slices.Contains(w.comments, sentence) {
		w.say(sentence)
	}
}

// selection returns the selectors for `tfsift plan`. Where that plans anew, a short selector could take in a diff that nobody has seen.
func (w *writer) selection(d apply.Decisions, given *model.Selection) *model.Selection {
	switch {
	case w.root.File == rootmodule.Stdin:
		return selectorsFor(d)
	case given != nil:
		return given
	case w.root.File == "":
		w.say("This plans anew, so it names each accepted change, and ignores any that is new. For a plan in a file, the selection is shorter.")
		return selectorsFor(d)
	}
	return shortestSelection(d)
}

// targeted writes one plain apply, which plans again and asks for approval itself.
func (w *writer) targeted(scope engine.Args, selection *exact.Selection) {
	args := w.flags(w.root.GivenArgs().Without(append([]string{"replace"}, engine.ScopeFlags...)...))
	w.applyWith(slices.Concat(args, literal(engine.AddressArgs("replace", selection.Replaces()).Words()...), literal(scope.Words()...)))
}

// checked writes `tfsift plan`, and the engine's apply of its result.
func (w *writer) checked(selection *model.Selection) {
	words := []string{"tfsift", "plan"}
	file, out, place := w.root.File, filepath.Join(w.dir, scriptPlan), []string{"-C", w.dir}
	if w.root.Options().Chdir {
		out, place = scriptPlan, []string{"-chdir=" + w.dir}
		if file != "" {
			file = w.root.Options().Plans[0]
		}
	}
	if file != "" && file != rootmodule.Stdin {
		words = append(words, notAFlag(file))
	}
	if w.dir != "." {
		words = append(words, place...)
	}
	if named := w.root.Options().Engine; named != "" {
		words = append(words, "--engine", named)
	}
	for _, selector := range selection.Accept {
		words = append(words, "--accept", selector.String())
	}
	for _, selector := range selection.Ignore {
		words = append(words, "--ignore", selector.String())
	}
	words = append(words, "--out", out)
	args := engine.ParseArgs(w.root.Options().EngineArgs)
	var required []word
	if w.root.File == rootmodule.Stdin {
		args = w.root.GivenArgs()
		w.say("The plan came from standard input, so tfsift plans anew.")
		for _, name := range changedVariables(w.root) {
			required = append(required, word{text: "-var=" + name + "=", variable: environmentName(name)})
			w.say("Set " + environmentName(name) + " to the value that " + name + " had in the reviewed plan.")
		}
	}
	if len(args)+len(required) > 0 {
		words = append(words, "--")
	}
	w.commands = append(w.commands, slices.Concat(literal(words...), w.flags(args), required))
	w.applySaved(filepath.Join(w.dir, scriptPlan), args)
}

// applySaved writes the engine's apply of a saved plan that was made with args. The engine looks for it from the root module.
func (w *writer) applySaved(file string, args engine.Args) {
	saved := filepath.Base(file)
	if isElsewhere := filepath.Dir(file) != filepath.Clean(w.dir); isElsewhere || w.root.Engine.Kind == engine.Terragrunt {
		saved, _ = filepath.Abs(file) // it fails only without a working directory
	}
	var variables engine.Args
	if w.root.NeedsVariablesAtApply() {
		variables = args.Only(engine.VariableFlags...)
	}
	w.applyWith(append(w.flags(variables), literal(notAFlag(saved))...))
}

func notAFlag(file string) string {
	if strings.HasPrefix(file, "-") {
		return "." + string(filepath.Separator) + file
	}
	return file
}

func (w *writer) applyWith(args []word) {
	words := []string{w.root.Engine.Program}
	switch {
	case w.root.Engine.Kind == engine.Terragrunt:
		words = append(words, "run", "--working-dir", w.dir, "--")
	case w.dir != ".":
		words = append(words, "-chdir="+w.dir)
	}
	w.commands = append(w.commands, slices.Concat(literal(words...), literal("apply"), args))
	if workspace := w.root.Workspace(); workspace != w.root.Engine.Workspace() {
		w.inWorkspace = workspace
	}
}
