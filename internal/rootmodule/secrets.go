package rootmodule

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/internal/userfile"
	"github.com/tfsift/tfsift/model"
)

// Secrets returns what to hide in the engine's output: the secrets of the plan, those of the configuration that no plan has, and the others.
func (r *Root) Secrets(others ...*model.Secrets) *model.Secrets {
	unplanned := credential.NewSecrets()
	addUnplannedSecrets(unplanned, r.Engine, r.Sources, r.Engine.PlanArgs, *r.Plan, false)
	all := r.Plan.Secrets.ByLine(append(others, unplanned)...)
	r.publishClearText(all)
	return all
}

// AddGivenSecrets adds the secrets that are known without a plan: what the configuration
// marks, given the values of its variables, and the credentials among those values.
func AddGivenSecrets(secrets *model.Secrets, e engine.Engine, sources *tfconfig.Sources, args engine.Args) {
	addUnplannedSecrets(secrets, e, sources, args, model.Plan{}, false)
}

// AddUnplannedSecrets adds to a plan's secrets those of the configuration that none of its values has, such as one that only a provisioner uses.
func (r *Root) AddUnplannedSecrets(plan *model.Plan) {
	addUnplannedSecrets(plan.Secrets, r.Engine, r.Sources, r.Engine.PlanArgs, *plan, true)
}

func addUnplannedSecrets(secrets *model.Secrets, e engine.Engine, sources *tfconfig.Sources, args engine.Args, plan model.Plan, skipsPlanned bool) {
	given := givenVariables{secrets: secrets, sources: sources, values: map[string]model.Value{}}
	given.read(e, args)
	addSecretsOfUnreadableFiles(secrets, sources)
	for name, value := range plan.Variables {
		// Of an ephemeral variable, a plan has only the default.
		if declared := sources.Root().Variables[name]; declared != nil && !declared.IsSet("ephemeral") {
			given.values[name] = value
		}
	}
	delete(given.values, model.ValuesVariable)
	plan.Variables = given.values
	eval.Secrets(sources, plan, skipsPlanned, given.remember)
}

// givenVariables gathers the values of the root module's variables, and remembers the secrets among them, also those that are overridden.
type givenVariables struct {
	secrets *model.Secrets
	sources *tfconfig.Sources
	values  map[string]model.Value
}

// read goes by the engines' order of precedence.
func (g givenVariables) read(e engine.Engine, args engine.Args) {
	root := g.sources.Root()
	for name, declared := range root.Variables {
		if a := declared.Attributes["default"]; a != nil {
			g.set(name, eval.Constant(a.Expr))
		}
	}
	for _, setting := range os.Environ() {
		if assignment, isVariable := strings.CutPrefix(setting, "TF_VAR_"); isVariable {
			name, text, _ := strings.Cut(assignment, "=")
			g.setText(name, text)
		}
	}
	for _, name := range tfconfig.VariableFileNames(g.sources.Open(".")) {
		g.readFile(name, regularFile(filepath.Join(root.Dir, name)))
	}
	for _, arg := range args.Only(engine.VariableFlags...) {
		if arg.Name == "var" {
			g.readArg(arg)
		} else if content, isPiped, _ := e.Piped(arg); isPiped {
			g.readFile(arg.Value, content)
		} else {
			g.readFile(arg.Value, regularFile(tfconfig.Within(e.Dir, arg.Value)))
		}
	}
}

// regularFile returns nothing for a file that cannot be read, of which the engine complains, or that may never end.
func regularFile(path string) (content []byte) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		content, _ = os.ReadFile(path)
	}
	return content
}

func (g givenVariables) remember(name string, value model.Value) {
	credential.RememberMarked(g.secrets, value)
	credential.Remember(g.secrets, credential.Mark(name, value))
}

func (g givenVariables) set(name string, value model.Value) {
	if g.values[name] = value; g.sources.SensitiveVariable(name) {
		value = value.MarkSensitive()
	}
	g.remember(name, value)
}

// setText takes the value of a -var or a TF_VAR_, which the engine parses if the variable's type is a collection.
func (g givenVariables) setText(name, text string) {
	g.set(name, model.StringValue(text))
	declared := g.sources.Root().Variables[name]
	if declared == nil || strings.IndexAny(strings.TrimSpace(text), "{[") != 0 {
		return
	}
	if constraint := declared.Attributes["type"]; constraint != nil && constraint.TextOf(constraint.Expr) != "string" {
		g.readFile("", []byte(name+" = "+text))
	}
}

func (g givenVariables) readArg(arg engine.Arg) {
	name, text := arg.Variable()
	name = strings.TrimSpace(name)
	g.setText(name, text)
	// The engine repeats a slip such as -var conn:SECRET, up to any equals sign.
	isAssignment := hclsyntax.ValidIdentifier(name) && text != ""
	if !isAssignment && g.sources.Root().Variables[name] == nil {
		g.secrets.AddQuotation(model.StringValue(name).String())
	}
}

func (g givenVariables) readFile(name string, content []byte) {
	if bytes.HasPrefix(bytes.TrimSpace(content), []byte("{")) {
		name += ".json" // a pipe has no extension
	}
	f, err := tfconfig.ParseFile(name, content)
	hasMistake := err != nil || len(f.Top.Blocks) > 0
	if err == nil {
		for variable, a := range f.Top.Attributes {
			value := eval.Constant(a.Expr)
			g.set(variable, value)
			hasMistake = hasMistake || value.HoldsUnknown()
		}
	}
	if hasMistake {
		g.hideLines(string(userfile.Decode(content)))
	}
}
