package script

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// harmless knows which values of variables may be printed. To have no mark is not enough: a
// secret has none if it goes only into a provider's settings, a write-only argument or jsonencode.
type harmless struct {
	root      *rootmodule.Root
	clearText func() string
}

func harmlessIn(root *rootmodule.Root) harmless {
	return harmless{root, sync.OnceValue(func() string { return clearText(root) })}
}

// tooPlain matches nothing at all, a bool, and a number that is too short for a PIN.
var tooPlain = regexp.MustCompile(`^(true|false|-?\d{1,5}(\.\d{1,3})?)?$`)

// variable judges the text of a -var, which a later flag may have overridden. One that the plan does not list is ephemeral.
func (h harmless) variable(name, text string) bool {
	planned, isListed := h.root.Plan.Variables[name]
	isSecret := planned.HoldsSecret() || planned.HoldsCredential() || h.root.Plan.Secrets.In(text)
	if !isListed || isSecret || slices.Contains(h.root.Sources.Ephemeral(), name) {
		return false
	}
	if h.isShown(text) || h.isPlace(name) && planned.Reveal() == text {
		return true
	}
	value := parsed(text)
	isKnownCollection := value.Collection() && !value.HoldsUnknown()
	return isKnownCollection && !slices.ContainsFunc(clearParts(value), func(part string) bool { return !h.isShown(part) })
}

// parsed returns the value of a -var's text as an expression, or unknown if it is none.
func parsed(text string) model.Value {
	expr, mistakes := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if mistakes.HasErrors() {
		return model.UnknownValue()
	}
	return eval.Constant(expr)
}

func (h harmless) isShown(text string) bool {
	return tooPlain.MatchString(text) || strings.Contains(h.clearText(), text)
}

// placeSettings say where a provider works. A plan does not have their values.
var placeSettings = []string{"region", "zone", "location", "project", "profile"}

// isPlace reports whether a variable is all of such a setting, as in `region = var.region`.
func (h harmless) isPlace(variable string) bool {
	for _, provider := range h.root.Sources.Root().Providers {
		for _, setting := range placeSettings {
			if a := provider.Attributes[setting]; a != nil && a.TextOf(a.Expr) == "var."+variable {
				return true
			}
		}
	}
	return false
}

// clearText has the addresses and the unmarked values of the planned resources and outputs.
// Data sources are left out: a plan does not print them, and a header or a query has no mark.
func clearText(root *rootmodule.Root) string {
	parts := []string{root.Workspace()}
	add := func(address model.Address, object model.Value) {
		if address.Mode() != model.Data {
			parts = append(parts, credential.ShownAddress(address, root.Plan).String())
			parts = append(parts, clearParts(credential.Mark("", object))...)
		}
	}
	for _, change := range root.Plan.Changes {
		if change.Desired.Unset() {
			add(change.Address, change.Previous)
		} else {
			add(change.Address, change.Desired)
		}
	}
	for _, address := range root.Plan.Unchanged {
		change, _ := root.Plan.UnchangedObject(address) // it has no values if they are not at hand
		add(address, change.Desired)
	}
	return strings.Join(parts, "\x00")
}

// clearParts returns the keys and scalars of a value, but for the hidden ones.
func clearParts(v model.Value) (parts []string) {
	if v.Hidden() {
		return nil
	}
	if v.Scalar() {
		return []string{v.Reveal()}
	}
	for _, entry := range v.Entries() {
		parts = append(parts, entry.Key)
	}
	for _, member := range v.Members() {
		parts = append(parts, clearParts(member)...)
	}
	return parts
}
