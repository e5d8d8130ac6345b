package apply

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// readBack returns the root module as a plan would now find it. The providers are asked only about
// what was applied, and after a success only about what they have not just reported themselves.
func (p *Plan) readBack(ctx context.Context, failure error, progress io.Writer) (*rootmodule.Root, error) {
	applied := appliedChanges(p.planned.Plan)
	current, unread := []model.Change(nil), applied
	if failure == nil {
		current, unread = p.readWithoutProviders(applied)
	}
	if failure != nil || len(unread) > 0 {
		fmt.Fprintln(progress, "Reading back what was applied, for the baseline.")
		// After a failure, state alone cannot be trusted: a provider may store a change that failed.
		refreshed, err := p.decisions.refresh(ctx, unread, failure != nil)
		if err != nil {
			return nil, err
		}
		isRefreshed := model.ByAddress(refreshed.Plan.Changes)
		current = slices.DeleteFunc(current, func(c model.Change) bool { return isRefreshed[c.Address] != nil })
		current = append(current, refreshed.Plan.Changes...)
	}
	return p.decisions.Root.After(slices.Concat(current, p.untouched(applied, current))), nil
}

// planAfterRefresh returns the root module with what its configuration asks for, which a plan that only refreshes
// does not show. That is how many teams adopt a hotfix. It returns nil after any other apply.
func (p *Plan) planAfterRefresh(ctx context.Context, failure error, output Output) *rootmodule.Root {
	root := p.decisions.Root
	if failure != nil || !root.GivenArgs().On("refresh-only") {
		return nil
	}
	fmt.Fprintln(output.Progress, "Reading what the configuration asks for, for the baseline.")
	isManaged := func(address model.Address) bool { return address.Mode() == model.Managed }
	planned, err := root.PlanToRead(ctx, rootmodule.Replan{Inputs: root.InputsWithoutRefresh(), Keep: isManaged}, func(model.Progress) {})
	if warnUnrecorded(output.Stderr, err); err != nil {
		return nil
	}
	return root.After(planned.Plan.Changes)
}

// ChangesState reports whether applying a change does anything: to an object, or only to state's record of it.
func ChangesState(c model.Change) bool {
	return c.Action != model.NoOp || c.Importing || !c.MovedFrom.IsZero()
}

func appliedChanges(plan *model.Plan) []model.Change {
	return slices.DeleteFunc(slices.Clone(plan.Changes), func(c model.Change) bool {
		return !ChangesState(c) || c.Address.Mode() != model.Managed || c.Deferred != ""
	})
}

func addressesOf(changes []model.Change) []model.Address {
	addresses := make([]model.Address, len(changes))
	for i := range changes {
		addresses[i] = changes[i].Address
	}
	return addresses
}

// untouched returns the reviewed changes that were neither applied nor read back.
// Where the applied plan refreshed an object, state now has its live value.
func (p *Plan) untouched(applied, current []model.Change) (changes []model.Change) {
	settled, refreshed := model.ByAddress(slices.Concat(applied, current)), model.ByAddress(p.planned.Plan.Changes)
	for _, c := range p.decisions.Root.Plan.Changes {
		now := refreshed[c.Address]
		if now != nil {
			c.Previous, c.Live = now.Live, now.Live
		}
		leftState := now != nil && now.DriftOnly && now.Live.Unset()
		if settled[c.Address] == nil && c.Deposed == "" && !leftState {
			changes = append(changes, c)
		}
	}
	return changes
}

// refresh plans only the given instances, or the whole root module if the targeted plan would spare no read or fails.
// With evenIfTurnedOff, it asks the providers also under -refresh=false.
func (d Decisions) refresh(ctx context.Context, applied []model.Change, evenIfTurnedOff bool) (*rootmodule.Root, error) {
	root := d.Root
	in := root.Inputs()
	if in.Args = in.Args.Without("refresh-only"); evenIfTurnedOff {
		in.Args = in.Args.Without("refresh", "minimal-refresh")
	}
	wanted := model.ByAddress(applied)
	whole := rootmodule.Replan{Inputs: in, Keep: func(a model.Address) bool { return wanted[a] != nil }}
	quietly := func(model.Progress) {}
	if targets, worthwhile := d.Selection(root.Schemas).ReadBackTargets(addressesOf(applied)); worthwhile {
		narrow := whole
		narrow.Inputs.Args = slices.Concat(in.Args, targetArgs(targets))
		if refreshed, err := root.PlanToRead(ctx, narrow, quietly); err == nil || errors.Is(err, rootmodule.ErrOtherState) {
			return refreshed, err
		}
	}
	return root.PlanToRead(ctx, whole, quietly)
}

// readWithoutProviders returns what a plan would now have for the objects whose values are known, and the changes of the others.
// An object that is gone is in neither list.
func (p *Plan) readWithoutProviders(applied []model.Change) (current, unread []model.Change) {
	root := p.decisions.Root
	reviewed := model.ByAddress(root.Plan.Changes)
	objects := sync.OnceValue(func() map[model.Address]model.Value {
		if state, err := p.stateAfter(); err == nil && state.Lineage == p.planned.Saved.Lineage {
			return state.Objects()
		}
		return nil
	})
	for _, planned := range applied {
		var live model.Value
		switch shape := root.Schemas[planned.Address.Type()]; {
		case planned.Action == model.Delete || planned.Action == model.Forget:
			continue
		case planned.Action != model.Update || !planned.MovedFrom.IsZero() || planned.Importing || reviewed[planned.Address] == nil:
		case planned.Address.Type() == builtInType:
			live = planned.Desired.With("output", planned.Desired.Get("input"))
		case shape.FromSDK():
			live = storedAsPlanned(planned, root.Plan.Secrets.Mark(objects()[planned.Address]), shape)
		}
		if live.Unset() || live.HoldsUnknown() {
			unread = append(unread, planned)
		} else {
			current = append(current, afterUpdate(*reviewed[planned.Address], planned, live))
		}
	}
	return current, unread
}

// builtInType has no object outside state. An update gives it the planned input, and copies that to its output.
const builtInType = "terraform_data"

// storedAsPlanned returns the planned object with what the provider has computed, or nothing if state has other values than were planned.
// A provider built on the older SDK reads an object right after it has updated it, so what state has then, the object has too.
func storedAsPlanned(planned model.Change, stored model.Value, shape *model.Shape) model.Value {
	if stored.Unset() {
		return stored
	}
	live := planned.Desired
	for _, attribute := range planned.Desired.Entries() {
		name, value := attribute.Key, stored.Get(attribute.Key)
		field := shape.Fields[name]
		switch isComputed := field != nil && field.Computed && !field.Settable; {
		case isComputed && attribute.Value.Unknown() && !value.Collection():
			// State does not say what is sensitive, so the plan's marks stand in.
			live = live.With(name, credential.Mark(name, value).MarkLike(attribute.Value).MarkLike(planned.Live.Get(name)))
		case !attribute.Value.Equal(value):
			return model.Value{}
		}
	}
	return live
}

// afterUpdate returns the reviewed change as a plan would have it once the planned update has left the live value.
func afterUpdate(now, planned model.Change, live model.Value) model.Change {
	now.Previous, now.Live = live, live
	for _, attribute := range planned.Desired.Entries() {
		if attribute.Value.Unknown() {
			now.Desired = now.Desired.With(attribute.Key, live.Get(attribute.Key))
		}
	}
	if now.Live.Equal(now.Desired) {
		now.Action = model.NoOp
	}
	return now
}
