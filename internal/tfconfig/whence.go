package tfconfig

import (
	"io/fs"
	"os"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// maxMentioned is how many inputs of an expression a note names.
const maxMentioned = 4

// whence says where a value is written: the expression's file and line, and those of the variables and locals in it.
func (x *Export) whence(at spot) string {
	var inputs []string
	for queue := []spot{at}; len(queue) > 0 && len(inputs) < maxMentioned; queue = queue[1:] {
		from := queue[0]
		for _, reference := range x.config.usesOf(from.expr).references {
			input, next := x.input(from, reference)
			if input != "" && !slices.Contains(inputs, input) {
				inputs, queue = append(inputs, input), append(queue, next...)
			}
		}
	}
	if len(inputs) == 0 {
		return at.location().String()
	}
	return at.location().String() + ", which uses " + some(inputs)
}

// input describes a reference to a variable, local or resource, and returns the expression that gives its value.
func (x *Export) input(from spot, reference []model.Step) (description string, next []spot) {
	in := from.scope.in
	switch sym, _ := symbolOf(reference); {
	case from.scope.lookup(reference[0].Name) != nil:
	case sym.kind == localSymbol && in.module.written.locals[sym.block.Name] != nil:
		local := in.module.written.locals[sym.block.Name].in(in.top)
		return "local." + sym.block.Name + " (" + local.location().String() + ")", []spot{local}
	case sym.kind == resourceSymbol && in.module.block(sym.block) != nil:
		return sym.block.String() + " (" + in.module.block(sym.block).location().String() + ")", nil
	case sym.kind == variableSymbol:
		if argument, given := x.config.argument(in, sym.block.Name); given {
			return "var." + sym.block.Name + " (" + argument.location().String() + ")", []spot{argument}
		}
		return "var." + sym.block.Name + " (" + x.variableSource(in, sym.block.Name) + ")", nil
	}
	return "", nil
}

// variableSource says where a variable that no module call sets gets its value.
func (x *Export) variableSource(in *moduleInstance, name string) string {
	declared, planned := in.module.variable(name), x.config.plan.Variables[name]
	isPlanned := func(a *attribute) bool {
		return a != nil && (in.parent != nil || gives(fromCty(valueOf(a.expr, nil)), planned))
	}
	text := "declared at " + declared.location().String()
	if in.parent == nil {
		for _, f := range slices.Backward(variableFiles(x.config.sources.modules[""].dir)) {
			if a := f.top.attributes[name]; isPlanned(a) {
				return text + ", set at " + a.location(a.expr).String()
			}
		}
	}
	if a := declared.attributes["default"]; isPlanned(a) {
		return text + ", with its default at " + a.location(a.expr).String()
	}
	return text + ", set by -var, -var-file or TF_VAR_" + name
}

// variableFiles returns the files of variable values that the engines load by themselves. The last one wins.
func variableFiles(dir string) (files []*file) {
	fsys := os.DirFS(dir)
	native, _ := fs.Glob(fsys, "*.auto.tfvars") // fails only on a bad pattern
	inJSON, _ := fs.Glob(fsys, "*.auto.tfvars.json")
	automatic := slices.Sorted(slices.Values(append(native, inJSON...)))
	for _, name := range append([]string{"terraform.tfvars", "terraform.tfvars.json"}, automatic...) {
		if f, err := readFile(fsys, dir, name); err == nil {
			files = append(files, f)
		}
	}
	return files
}
