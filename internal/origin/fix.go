package origin

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/tfconfig/match"
	"github.com/tfsift/tfsift/internal/twin"
	"github.com/tfsift/tfsift/model"
)

// maxQuotedLen is the longest value that a sentence quotes.
const maxQuotedLen = 100

// suggestFixes says how to end each normalization that has an effect: the plan acts on it, or it reaches an output.
// Advice on one that is only likely could undo an edit, so there is none.
func (c *Classifier) suggestFixes(diffs []model.Diff) {
	reachesOutput := map[model.DiffID]bool{}
	for i := range diffs {
		if d := &diffs[i]; d.Address.Mode() == model.Output {
			for _, cause := range d.CausedBy {
				reachesOutput[cause] = true
			}
		}
	}
	for i := range diffs {
		d := &diffs[i]
		switch {
		case !d.Noise() || d.KnockOn() || d.Path.IsWhole() || d.Address.Mode() != model.Managed:
		case d.Planned:
			d.Fix = c.plannedFix(d)
		case reachesOutput[d.ID]:
			d.Fix = c.outputFix(d)
		}
	}
}

func (c *Classifier) plannedFix(d *model.Diff) string {
	resource := c.in.Schemas[d.Address.Type()]
	shape, isWritten := resource.At(d.Path), c.setting(d.Address, d.Path).Presence == model.Written
	isRequired := shape != nil && shape.Required
	switch {
	case isReadOnly(resource, d.Path), model.IsMirror(d.Path.Attribute()), twin.Has(d.Address, d.Path.Attribute()):
		return ""
	case d.Live.Unset() && isWritten && !isRequired:
		return "Leave " + d.Path.String() + " out of the configuration, as the provider does not store it."
	case d.Live.Empty():
		// Providers store empty values that they refuse as arguments.
		if d.Live.Kind() == model.Map && TakesEmpty(c.in.Schemas, d.Address.Type(), d.Path, d.Live) {
			return "Write " + assignment(d) + ", as the provider stores it."
		}
		return ""
	case d.Desired.Unset() && d.Live.Zero():
		return ""
	case !isQuotable(d.Live, shape):
		return "Write " + d.Path.String() + " as the provider stores it, which is the live value."
	}
	return "Write " + assignment(d) + ", as the provider stores it."
}

func (c *Classifier) outputFix(d *model.Diff) string {
	if d.Sensitive() || !d.Previous.Unset() || !TakesEmpty(c.in.Schemas, d.Address.Type(), d.Path, d.Live) {
		return "Any apply, also with -refresh-only, stores the new form."
	}
	advice := "Write " + assignment(d) + " in the configuration, or let any apply store it for this one resource."
	if d.Live.Kind() == model.List {
		advice += " Validate it: a few arguments take no empty list, and schemas do not say which."
	}
	return advice
}

//go:embed refuses_empty.txt
var refusesEmpty string

// TakesEmpty reports whether an empty map or list can be written at a place in a resource, as far as is known.
// Without a schema, only a top-level map or labels can: few are read-only, whereas a list often is, or stands for blocks.
func TakesEmpty(schemas model.Schemas, resourceType string, path model.Path, empty model.Value) bool {
	resource, isRefused := schemas[resourceType], strings.Contains(refusesEmpty, "\n"+resourceType+"."+path.String()+"\n")
	if !empty.Collection() || !empty.Empty() || isRefused || model.IsMirror(path.Attribute()) {
		return false
	}
	if resource == nil {
		isPlaceOfMap := len(path.Steps()) == 1 || match.IsMapByName(path.Steps()[len(path.Steps())-1].Name)
		return empty.Kind() == model.Map && isPlaceOfMap
	}
	shape := resource.At(path)
	fits := shape.Is(model.MapForm)
	if empty.Kind() == model.List {
		fits = shape.Is(model.ListForm) || shape.Is(model.SetForm)
	}
	return fits && !shape.Block && !isReadOnly(resource, path)
}

// isReadOnly reports whether the schema says that only the provider sets a place, or one above it.
func isReadOnly(resource *model.Shape, path model.Path) bool {
	for shape, steps := resource, path.Steps(); len(steps) > 0; steps = steps[1:] {
		isField := shape.Is(model.ObjectForm)
		if shape = shape.Member(steps[0]); isField && shape != nil && shape.Computed && !shape.Settable {
			return true
		}
	}
	return false
}

// isQuotable reports whether a value, as it is printed, is also an argument that gives it. Objects may be blocks, or have read-only fields.
func isQuotable(v model.Value, shape *model.Shape) bool {
	printed := v.Brief(maxQuotedLen + 1)
	isBlock := shape != nil && shape.Block
	hasObjects := isBlock || shape.Is(model.ObjectForm) || slices.ContainsFunc(v.Items(), model.Value.Collection)
	isTemplate := strings.Contains(printed, "${") || strings.Contains(printed, "%{")
	return !v.HoldsSecret() && len(printed) <= maxQuotedLen && !hasObjects && !isTemplate && !strings.Contains(printed, `\x`)
}

func assignment(d *model.Diff) string {
	value := d.Live.Brief(maxQuotedLen)
	if step := d.Path.Steps()[len(d.Path.Steps())-1]; step.Kind == model.FieldStep && !step.InDocument {
		if len(d.Path.Steps()) > 1 {
			return step.Name + " = " + value + " in " + model.NewPath(d.Path.Steps()[:len(d.Path.Steps())-1]...).String()
		}
		return d.Path.String() + " = " + value
	}
	return value + " for " + d.Path.String()
}
