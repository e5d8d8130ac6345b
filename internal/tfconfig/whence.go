package tfconfig

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// maxMentioned is how many inputs of an expression a note names.
const maxMentioned = 4

// describeSource says where a value is written: the expression's file and line, and those of the variables and locals in it.
func (x *Export) describeSource(at Expr) string {
	var inputs []string
	for queue := []Expr{at}; len(queue) > 0 && len(inputs) < maxMentioned; queue = queue[1:] {
		for _, input := range queue[0].Inputs() {
			text := input.Name + " (" + x.describeInput(input, queue[0].Module()) + ")"
			if slices.Contains(inputs, text) {
				continue
			}
			if inputs = append(inputs, text); input.Given.Syntax != nil {
				queue = append(queue, input.Given)
			}
		}
	}
	if len(inputs) == 0 {
		return at.Location().String()
	}
	return at.Location().String() + ", which uses " + some(inputs)
}

func (x *Export) describeInput(input Input, in model.ModulePath) string {
	name, isVariable := strings.CutPrefix(input.Name, "var.")
	switch {
	case input.Given.Syntax != nil:
		return input.Given.Location().String()
	case isVariable:
		return x.variableSource(name, input.Declaration, in == "")
	}
	return input.Declaration.location().String()
}

// variableSource says where a variable that no module call sets gets its value.
func (x *Export) variableSource(name string, declared *block, inRoot bool) string {
	isPlanned := func(a *attribute) bool {
		return a != nil && (!inRoot || gives(Constant(a.expr), x.plan.Variables[name]))
	}
	text := "declared at " + declared.location().String()
	if inRoot {
		for _, f := range slices.Backward(x.sources.VariableFiles()) {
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

// VariableFiles returns the files of variable values that the engines load by themselves. The last one wins.
func (s *Sources) VariableFiles() (files []*file) {
	root := s.Root()
	native, _ := fs.Glob(root.Directory, "*.auto.tfvars") // fails only on a bad pattern
	inJSON, _ := fs.Glob(root.Directory, "*.auto.tfvars.json")
	automatic := slices.Sorted(slices.Values(append(native, inJSON...)))
	for _, name := range append([]string{"terraform.tfvars", "terraform.tfvars.json"}, automatic...) {
		if f, err := readFile(root.Directory, root.dir, name); err == nil {
			files = append(files, f)
		}
	}
	return files
}
