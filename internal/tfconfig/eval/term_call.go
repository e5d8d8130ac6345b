package eval

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// inputFunctions has the functions whose result does not follow from their arguments.
var inputFunctions = map[string]model.InputKind{
	"timestamp": model.Function, "plantimestamp": model.Function, "uuid": model.Function, "bcrypt": model.Function,
	"abspath": model.Machine, "pathexpand": model.Machine,
}

// DiffersInEachRun reports whether a function never gives the same result twice.
func DiffersInEachRun(function string) bool { return inputFunctions[function] == model.Function }

func inputTerm(input model.InputRead, t term) term {
	t.inputs = append(slices.Clip(t.inputs), input)
	return t
}

// fromFiles returns the term of what is read from files. Where the checkout lies only helps to find them.
func fromFiles(t term) term {
	t.inputs = slices.DeleteFunc(slices.Clone(t.inputs), func(input model.InputRead) bool { return input.Kind == model.Machine })
	t.partial = true
	return t
}

func readsFiles(function string) bool {
	return strings.HasPrefix(function, "file") || function == "templatefile"
}

func (c *Config) callTerm(s spot, e *hclsyntax.FunctionCallExpr) term {
	name, args := strings.TrimPrefix(e.Name, "core::"), c.termsOf(s, e.Args...)
	t := combine(name+"("+strconv.FormatBool(e.ExpandFinal), args...)
	switch {
	case name == "templatefile" && len(args) == 2:
		return combine(name, c.templateTerm(s.at(e.Args[0])), args[1])
	case readsFiles(name):
		return fromFiles(t)
	}
	return withCall(name, t)
}

// withCall adds a function to a term, if it is an input.
func withCall(function string, t term) term {
	if inputFunctions[function] == "" {
		return t
	}
	t.secret = t.secret || function == "bcrypt"
	return inputTerm(model.InputRead{Kind: inputFunctions[function], Source: function + "()", IsPlanTime: function == "plantimestamp"}, t)
}

// templateTerm stands for the text of a template file, and for what the functions in it read.
func (c *Config) templateTerm(path spot) term {
	text, found := c.library.Read(fromCty(c.fixedValue(path)).Reveal())
	if !found || tfconfig.NestsTooDeeply(text) {
		return fromFiles(c.term(path))
	}
	t := combine(string(text))
	t.secret = c.plan.Secrets.In(string(text))
	if template, diags := hclsyntax.ParseTemplate(text, "", hcl.InitialPos); !diags.HasErrors() {
		for _, function := range tfconfig.FunctionsIn(template) {
			t = withCall(function, t)
			t.partial = t.partial || readsFiles(function)
		}
	}
	return t
}
