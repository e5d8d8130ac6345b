package script

import (
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/engine"
)

// flags returns the words for the engine's flags. A value that cannot be printed comes from the environment.
// Its flag keeps its place, because that decides what it overrides: TF_VAR_x alone would lose to terraform.tfvars.
func (w *writer) flags(args engine.Args) []word {
	words := make([]word, len(args))
	for i, arg := range args {
		name, value := arg.Variable()
		_, isPiped, _ := w.root.Engine.Piped(arg) // one that cannot be read is no less spent
		switch {
		case arg.Name == "var" && !hclsyntax.ValidIdentifier(name): // a slip such as -var conn:SECRET
			words[i] = w.unprinted(arg, "is not NAME=VALUE", "that")
		case arg.Name == "var" && !w.harmless.variable(name, value):
			words[i] = word{text: "-var=" + name + "=", variable: environmentName(name)}
			w.sayOnce(fmt.Sprintf("The value of the variable %s may be a secret, and is not printed. Set %s before you run this.", name, words[i].variable))
		case isPiped && arg.Value != os.DevNull:
			words[i] = w.unprinted(arg, "was a pipe, which can be read only once", "the path of a file with the same content")
		case w.root.Plan.Secrets.In(arg.Value):
			words[i] = w.unprinted(arg, "holds a secret, and is not printed", "that value")
		default:
			words[i] = word{text: arg.String()}
		}
	}
	return words
}

// unprinted returns a flag whose whole value comes from the environment. Such flags are numbered in their order.
func (w *writer) unprinted(arg engine.Arg, why, what string) word {
	if !slices.Contains(w.numbered, arg) {
		w.numbered = append(w.numbered, arg)
	}
	variable := fmt.Sprint("TFSIFT_VALUE_", slices.Index(w.numbered, arg)+1)
	w.sayOnce(fmt.Sprintf("The value of -%s %s. Set %s to %s before you run this.", arg.Name, why, variable, what))
	return word{text: "-" + arg.Name + "=", variable: variable}
}

var notInShellName = regexp.MustCompile(`\W`)

// environmentName returns TF_VAR_name if a shell can read that. Otherwise it spells out
// what a shell cannot, so that db-pass (TFSIFT_VAR_db_2D_pass) is not taken for db_pass.
func environmentName(variable string) string {
	if !notInShellName.MatchString(variable) {
		return "TF_VAR_" + variable
	}
	return "TFSIFT_VAR_" + notInShellName.ReplaceAllStringFunc(variable, func(letter string) string { return fmt.Sprintf("_%X_", letter) })
}
