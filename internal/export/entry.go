package export

import (
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/match"
	"github.com/tfsift/tfsift/model"
)

// entry is as much of a path as ignore_changes can name. The punctuation matters:
// a dot on a map silently ignores nothing, and brackets on an object all of it.
type entry struct {
	path model.Path
	// whole says what the entry stops at, if it stops short of the path.
	whole string
	// guessed is set where a step was chosen without a schema, and a wrong choice is possible.
	guessed bool
}

func (e entry) String() string { return tfconfig.TraversalOf(e.path.Steps()) }

// level is what is known of a value on the way down a path.
type level struct {
	shape         *model.Shape
	live, desired model.Value
	// dynamic is set below an attribute of no fixed type, which has the type of its expression.
	dynamic bool
	// item is set for an item of a list, and block for what the configuration writes as blocks.
	item, block bool
	name        string

	// What follows is filled in on demand, because a large value may have a diff in each member.
	members             tfconfig.Cache[model.Step, *level]
	liveIDs, desiredIDs *match.Identities
	uniform             func() bool
}

// untypedResources have attributes of no fixed type, which matters where there is no schema to say so.
var untypedResources = []string{"terraform_data", "kubernetes_manifest"}

func (x *draft) entryFor(address model.Address, b *tfconfig.Block, path model.Path) entry {
	var e entry
	name := path.Attribute()
	at := x.levels.Get(attributeOf{address, name}, func() *level { return x.topLevel(address, b, name) })
	steps := []model.Step{{Kind: model.FieldStep, Name: name}}
	for _, step := range path.Steps()[1:] {
		form := at.form(step, address.Type())
		if at.dynamic && form != model.ScalarForm {
			form = x.config.Locate(address, model.NewPath(steps...)).Form
		}
		next, nameable := at.step(form, step)
		if !nameable {
			e.whole = formNames[form]
			break
		}
		e.guessed = e.guessed || !at.isFormCertain()
		steps, at = append(steps, next), at.below(next)
	}
	e.path = model.NewPath(steps...)
	return e
}

type attributeOf struct {
	address model.Address
	name    string
}

func (x *draft) topLevel(address model.Address, b *tfconfig.Block, name string) *level {
	resource := level{shape: x.schemas[address.Type()]}
	if change := x.changes[address]; change != nil {
		resource.live, resource.desired = change.Live, change.Desired
	}
	at := resource.below(model.Step{Kind: model.FieldStep, Name: name})
	at.block = len(b.Nested(name)) > 0
	if at.live.Kind() == model.Absent {
		at.live = x.config.Locate(address, model.AttributePath(name)).Value
		at.desired = at.live
	}
	if at.shape == nil && !at.block {
		at.dynamic = slices.Contains(untypedResources, address.Type())
	}
	return at
}

var formNames = map[model.Form]string{
	model.DynamicForm: "value", model.ScalarForm: "string", model.ObjectForm: "object",
	model.MapForm: "map", model.ListForm: "list", model.SetForm: "set",
}

func (l *level) below(step model.Step) *level {
	return l.members.Get(step, func() *level {
		next := &level{shape: l.shape.Member(step), name: step.Name, live: l.live.At(step), desired: l.desired.At(step)}
		next.item, next.dynamic = step.Kind == model.IndexStep, l.dynamic || next.shape.Is(model.DynamicForm)
		next.uniform = sync.OnceValue(func() bool { return match.IsUniform(next.value()) })
		return next
	})
}

func (l *level) value() model.Value {
	if l.live.Empty() {
		return l.desired
	}
	return l.live
}

func (l *level) isFormCertain() bool { return l.shape != nil || l.dynamic || l.item || l.isMapByName() }

// hasOrderedBlocks reports whether a value is blocks of the Kubernetes provider, which makes lists of them, not sets.
func hasOrderedBlocks(resourceType string, v model.Value) bool {
	return strings.HasPrefix(resourceType, "kubernetes_") && v.Item(0).Kind() == model.Map
}

func (l *level) isMapByName() bool { return !l.block && match.IsMapByName(l.name) }

// form returns what the value is, in order to take a step into it: by the schema, or else by its looks.
func (l *level) form(step model.Step, resourceType string) model.Form {
	switch value := l.value(); {
	case step.InDocument || value.Kind() == model.String:
		return model.ScalarForm
	case l.shape != nil:
		return l.shape.Form
	case value.Kind() == model.List && step.Kind == model.IndexStep, hasOrderedBlocks(resourceType, value):
		return model.ListForm
	case value.Kind() == model.List:
		// It may be a list, but an index into a set is an error.
		return model.SetForm
	case l.item || l.block:
		return model.ObjectForm
	case l.isMapByName(), value.Kind() == model.Map && l.uniform():
		return model.MapForm
	case value.Kind() == model.Map:
		return model.ObjectForm
	}
	return model.DynamicForm
}

// step returns a step as an entry must write it, if it can.
func (l *level) step(form model.Form, step model.Step) (model.Step, bool) {
	switch form {
	case model.MapForm:
		return model.Step{Kind: model.KeyStep, Name: step.Name}, step.Kind != model.IndexStep
	case model.ObjectForm:
		// An entry can replace a field, but neither add nor remove one.
		comesOrGoes := l.live.Get(step.Name).Kind() == model.Absent || l.desired.Get(step.Name).Kind() == model.Absent
		changesType := l.dynamic && comesOrGoes
		return model.Step{Kind: model.FieldStep, Name: step.Name}, hclsyntax.ValidIdentifier(step.Name) && !changesType
	case model.ListForm:
		// An entry goes by position, so an item that is added, removed or moved takes the whole list.
		position := l.position(step)
		return model.Step{Kind: model.IndexStep, Index: position}, position >= 0 && position < l.live.Len() && l.live.Len() == l.desired.Len()
	}
	return step, false
}

// position returns where the item that a step picks is in both lists, or -1.
func (l *level) position(step model.Step) int {
	if step.Kind == model.IndexStep {
		return step.Index
	}
	if l.liveIDs == nil {
		l.liveIDs, l.desiredIDs = match.Identify(l.live.Items()), match.Identify(l.desired.Items())
	}
	live, _ := l.liveIDs.Find(step)
	if desired, _ := l.desiredIDs.Find(step); desired != live {
		return -1
	}
	return live
}
