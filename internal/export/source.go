package export

import (
	"cmp"
	"slices"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// maxMentioned is how many inputs of an expression a note names.
const maxMentioned = 4

// describeSource says where a value is written: the expression's file and line, and those of the variables and locals in it.
func (x *draft) describeSource(at eval.Expr) string {
	var inputs []string
	for queue := []eval.Expr{at}; len(queue) > 0 && len(inputs) < maxMentioned; queue = queue[1:] {
		for _, input := range queue[0].Inputs() {
			text := input.Name.String() + " (" + x.describeInput(input, queue[0].Module()) + ")"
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
	return at.Location().String() + ", which uses " + phrase.Names(listed, inputs)
}

func (x *draft) describeInput(input eval.Input, in model.ModulePath) string {
	switch {
	case input.Given.Syntax != nil:
		return input.Given.Location().String()
	case input.Name.Kind == tfconfig.VariableKey:
		return x.variableSource(input.Name.Block.Name, input.Declaration, in == "")
	}
	return input.Declaration.Location().String()
}

// variableSource says where a variable that no module call sets gets its value.
func (x *draft) variableSource(name string, declared *tfconfig.Block, inRoot bool) string {
	text, a := "declared at "+declared.Location().String(), declared.Attributes["default"]
	if inRoot {
		a = x.assignments[name]
	}
	switch a {
	case nil:
		return text + ", " + cmp.Or(x.unassigned[name], "set elsewhere")
	case declared.Attributes["default"]:
		return text + ", with its default at " + a.Location(a.Expr).String()
	}
	return text + ", set at " + a.Location(a.Expr).String()
}
