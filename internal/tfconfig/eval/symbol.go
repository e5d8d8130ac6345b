package eval

import (
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// symbol is what a reference names within its module.
type symbol struct {
	kind symbolKind
	// block has only a Name, unless the symbol is a resource.
	block model.Block
}

type symbolKind uint8

const (
	// otherSymbol is what no block declares, such as path.module and each.key.
	otherSymbol symbolKind = iota
	variableSymbol
	localSymbol
	moduleSymbol
	resourceSymbol
	outputSymbol
	providerSymbol
	// callSymbol is what decides whether a module's instances exist.
	callSymbol
)

var symbolKinds = map[string]symbolKind{
	"var": variableSymbol, "local": localSymbol, "module": moduleSymbol,
	"each": otherSymbol, "count": otherSymbol, "self": otherSymbol, "path": otherSymbol, "terraform": otherSymbol, "tofu": otherSymbol,
}

func named(kind symbolKind, name string) symbol { return symbol{kind, model.Block{Name: name}} }

// symbolOf returns what a reference starts with, and the steps that follow.
func symbolOf(steps []model.Step) (symbol, []model.Step) {
	mode, prefixed := tfconfig.ResourceModes[steps[0].Name]
	switch kind, builtIn := symbolKinds[steps[0].Name]; {
	case prefixed && len(steps) >= 3:
		return symbol{resourceSymbol, model.Block{Mode: mode, Type: steps[1].Name, Name: steps[2].Name}}, steps[3:]
	case prefixed || len(steps) < 2:
		return symbol{}, nil
	case builtIn:
		return named(kind, steps[1].Name), steps[2:]
	}
	return symbol{resourceSymbol, model.Block{Type: steps[0].Name, Name: steps[1].Name}}, steps[2:]
}
