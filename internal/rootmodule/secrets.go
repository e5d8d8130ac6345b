package rootmodule

import (
	"os"
	"strings"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// AddGivenSecrets adds the secrets that are known without a plan: the values given for
// sensitive variables, and the credentials given for others.
func AddGivenSecrets(secrets *model.Secrets, e engine.Engine, sources *tfconfig.Sources, args engine.Args) {
	add := func(name string, value model.Value) {
		if sources.SensitiveVariable(name) {
			secrets.Add(value.MarkSensitive())
		} else {
			credential.Remember(secrets, credential.Mark(name, value))
		}
	}
	for _, setting := range os.Environ() {
		if assignment, isVariable := strings.CutPrefix(setting, "TF_VAR_"); isVariable {
			name, value, _ := strings.Cut(assignment, "=")
			add(name, model.StringValue(value))
		}
	}
	files := sources.VariableFiles()
	for _, arg := range args.Only(engine.VariableFlags...) {
		if name, value := arg.Variable(); name != "" {
			add(name, model.StringValue(value))
		} else if f, err := variablesFile(e, arg); err == nil { // the engine complains of one that cannot be read
			files = append(files, f)
		}
	}
	for _, f := range files {
		for name, a := range f.Top.Attributes {
			add(name, eval.Constant(a.Expr))
		}
	}
	for name, declared := range sources.Root().Variables {
		if a := declared.Attributes["default"]; a != nil {
			add(name, eval.Constant(a.Expr))
		}
	}
}

func variablesFile(e engine.Engine, arg engine.Arg) (*tfconfig.File, error) {
	if content, isPiped, _ := e.Piped(arg); isPiped {
		return tfconfig.ParseFile(arg.Value, content)
	}
	return tfconfig.ReadVariables(e.Dir, arg.Value)
}
