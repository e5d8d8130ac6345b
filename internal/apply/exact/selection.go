// Package exact works out how an engine can be made to apply some of a plan's
// diffs and not the others, and checks that a new plan does so. It is pure.
//
// A [Recipe] has overrides that keep ignored attributes, and targets that keep
// whole resources out. Either may fall short. [Selection.Check] is the
// guarantee: it relies on neither.
package exact

import (
	"slices"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// Input is a reviewed plan with its decisions.
type Input struct {
	Plan  *model.Plan
	Diffs []model.Diff
	// Decisions has one for each diff.
	Decisions []model.Decision
	// Choices has the decisions that the operator made, as opposed to those that follow from rules or causes.
	Choices model.Choices
	Config  model.Config
	// Schemas may be nil where only [Selection.Plain] is used.
	Schemas model.Schemas
	// Destroying and RefreshOnly are set for plans in those modes, and Restricted for one with targets or excludes.
	Destroying, RefreshOnly, Restricted bool
	// OldAnswers returns what state has of the data sources. It may be nil.
	OldAnswers func() map[model.Address]model.Value
	// Aligner is the one that the diffs were read from.
	Aligner *align.Aligner
}

// Selection is a plan's changes, each with the diffs that are applied and those that are ignored.
type Selection struct {
	in Input
	// objects has the changes that have a planned diff, in the plan's order.
	objects     []*object
	byKey       map[objectKey]*object
	invocations map[model.DiffID]*object
	byID        map[model.DiffID]*model.Diff
	ignored     map[model.DiffID]bool
	graph       graph
}

type objectKey struct {
	address model.Address
	deposed string
	// trigger tells the invocations of one action apart.
	trigger string
}

func keyOf(change *model.Change) objectKey {
	return objectKey{change.Address, change.Deposed, change.TriggeredBy.String() + change.TriggerEvent}
}

// object is one instance, deposed object or output.
type object struct {
	*model.Change
	block            model.Block
	applied, ignored []*model.Diff
}

// New sorts the planned diffs by their decisions. Reads are left out: they change nothing.
func New(in Input) *Selection {
	s := &Selection{
		in: in, graph: newGraph(in.Config), byKey: make(map[objectKey]*object, len(in.Plan.Changes)),
		byID: make(map[model.DiffID]*model.Diff, len(in.Diffs)), ignored: map[model.DiffID]bool{}, invocations: map[model.DiffID]*object{},
	}
	all := make([]*object, len(in.Plan.Changes))
	for i := range in.Plan.Changes {
		change := &in.Plan.Changes[i]
		all[i] = &object{Change: change, block: change.Address.Block()}
		s.byKey[keyOf(change)] = all[i]
		if change.Action == model.Invoke {
			s.invocations[in.Aligner.ID(change, model.Path{})] = all[i]
		}
	}
	for i := range in.Diffs {
		d := &in.Diffs[i]
		s.byID[d.ID] = d
		switch o := s.objectOf(d); {
		case o == nil || !d.Planned || inert(o.Change):
		case in.Decisions[i] == model.Ignore:
			o.ignored, s.ignored[d.ID] = append(o.ignored, d), true
		default:
			o.applied = append(o.applied, d)
		}
	}
	s.objects = slices.DeleteFunc(all, func(o *object) bool { return len(o.applied)+len(o.ignored) == 0 })
	return s
}

func (s *Selection) objectOf(d *model.Diff) *object {
	if d.Action == model.Invoke {
		return s.invocations[d.ID]
	}
	return s.byKey[objectKey{address: d.Address, deposed: d.Deposed}]
}

// inert reports whether a change does nothing to any object in this apply.
func inert(change *model.Change) bool {
	mode := change.Address.Mode()
	return mode == model.Data || mode == model.Ephemeral || change.Deferred != ""
}

// AppliesNothing reports whether no planned diff is left to apply.
func (s *Selection) AppliesNothing() bool { return !slices.ContainsFunc(s.objects, (*object).applies) }

// IgnoresNothing reports whether the reviewed plan can be applied as it is.
func (s *Selection) IgnoresNothing() bool { return len(s.ignored) == 0 }

// Replaces returns the instances whose replacement was asked for with -replace, and still is.
func (s *Selection) Replaces() []model.Address {
	var addresses []model.Address
	for _, o := range s.objects {
		if o.Reason == byRequest && o.expectedAction() == model.Replace {
			addresses = append(addresses, o.Address)
		}
	}
	return addresses
}

const (
	byRequest  model.Reason = "replace_by_request"
	byTriggers model.Reason = "replace_by_triggers"
	// noModule is the reason of a delete in a module instance that is gone. The
	// engines plan it whenever its block is in the plan, whatever instances are targeted.
	noModule model.Reason = "delete_because_no_module"
)

func (o *object) applies() bool    { return len(o.applied) > 0 }
func (o *object) isOutput() bool   { return o.Address.Mode() == model.Output }
func (o *object) isResource() bool { return o.Address.Mode() == model.Managed }

func (o *object) deletedOutside() bool { return o.Action == model.Create && !o.Previous.Unset() }

// hasLeaves reports whether the object is there before and after, and so has values to keep.
func (o *object) hasLeaves() bool { return hasLeaves(o.Action) }

func hasLeaves(action model.Action) bool { return action == model.Update || action == model.Replace }

func removes(action model.Action) bool { return action == model.Delete || action == model.Forget }

// expectedAction is what is left of the reviewed action.
func (o *object) expectedAction() model.Action {
	switch {
	case !slices.ContainsFunc(o.applied, changesObject):
		return model.NoOp
	case o.Action == model.Replace && !slices.ContainsFunc(o.applied, (*model.Diff).Replaces):
		return model.Update
	}
	return o.Action
}

// changesObject is false for the events that only touch state's records.
func changesObject(d *model.Diff) bool { return d.Action != model.Move && d.Action != model.Import }

// event returns the diff that is the given whole-resource event, or nil.
func event(diffs []*model.Diff, action model.Action) *model.Diff {
	for _, d := range diffs {
		if d.Event() && d.Action == action {
			return d
		}
	}
	return nil
}

// goesAway reports whether d goes away by itself, because all its causes are ignored.
func (s *Selection) goesAway(d *model.Diff) bool {
	return d.KnockOn() && !slices.ContainsFunc(d.CausedBy, func(id model.DiffID) bool { return !s.ignored[id] })
}

// leftToEngine reports whether d is kept out of the second plan by its causes alone. An override on d
// itself would also mask an edit of its expression, which that plan must be free to show.
func (s *Selection) leftToEngine(d *model.Diff) bool {
	keptForItself := s.ignoredByName(d) || d.Ruling.Standing == model.Holds || !d.Previous.Equal(d.Live)
	return s.goesAway(d) && !s.follows(d) && !keptForItself
}

func (s *Selection) ignoredByName(d *model.Diff) bool {
	return s.in.Choices[d.ID] == model.Choice{Decision: model.Ignore}
}

// NeedsProof reports whether only a second plan can show that no edit is left out along with a knock-on.
func (s *Selection) NeedsProof() bool {
	return slices.ContainsFunc(s.objects, func(o *object) bool {
		return slices.ContainsFunc(o.ignored, func(d *model.Diff) bool { return mayHideEdit(d) && s.leftToEngine(d) })
	})
}

func mayHideEdit(d *model.Diff) bool { return d.MayHideEdit }

func (s *Selection) shape(address model.Address) *model.Shape { return s.in.Schemas[address.Type()] }

// providerOwns reports whether the provider alone decides the value at a place.
func (s *Selection) providerOwns(address model.Address, path model.Path) bool {
	shape := s.shape(address)
	for _, step := range path.Steps() {
		parent := shape
		if shape = shape.Member(step); shape != nil && parent.Is(model.ObjectForm) && shape.Computed && !shape.Settable {
			return true
		}
	}
	return false
}

// providerFills reports whether the provider decides the value at a place, if only because the configuration does not.
func (s *Selection) providerFills(address model.Address, path model.Path) bool {
	if s.providerOwns(address, path) {
		return true
	}
	shape := s.shape(address)
	for i, step := range path.Steps() {
		if shape = shape.Member(step); shape != nil && shape.Computed &&
			s.in.Config.Setting(address, model.NewPath(path.Steps()[:i+1]...)).Presence == model.NotWritten {
			return true
		}
	}
	return false
}

// providerDerives reports whether d is what the provider makes of other diffs, as tags_all is of tags.
func (s *Selection) providerDerives(d *model.Diff) bool {
	return d.KnockOn() && s.providerFills(d.Address, d.Path)
}
