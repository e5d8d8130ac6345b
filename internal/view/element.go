package view

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// Element returns the set element or named item that a diff is a field of, and that element's unchanged fields on
// one line. Those say what the change means, such as which port a new CIDR range opens. For a large item of a list it returns nothing.
func (x *Index) Element(diff int) (path model.Path, unchanged string) {
	const longest = 200
	d := &x.Diffs[diff]
	steps := d.Path.Steps()
	depth := slices.IndexFunc(steps, func(s model.Step) bool { return s.Kind == model.ElementStep }) + 1
	if depth == 0 || depth == len(steps) || steps[len(steps)-1].InDocument {
		return path, ""
	}
	l := x.newLister(diff)
	if len(l.above[diff]) <= depth {
		return path, ""
	}
	list, element := l.above[diff][depth-1], l.above[diff][depth]
	var fields []string
	saysMore := false // set once a field has anything but the element's name
	for _, child := range element.Children {
		if from, to := l.sides(child); from.Equal(to) && !from.Empty() && !child.IsDiff() && !l.leadsToDiff[child] {
			text, _ := textOf(from)
			saysMore = saysMore || text != element.Last().Name
			fields = append(fields, l.key(child.Last().Name)+" = "+from.String())
		}
	}
	unchanged = strings.Join(fields, ", ")
	isLargeItem := len(unchanged) > longest && !list.Shape.Is(model.SetForm)
	if isLargeItem || !saysMore {
		return path, ""
	}
	return element.Path(), unchanged
}
