package apply

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// readBack returns the root module as a plan would now find it. Only what was applied is asked about.
func (p *Plan) readBack(ctx context.Context, failure error, progress io.Writer) (*rootmodule.Root, error) {
	root, applied := p.decisions.Root, appliedChanges(p.planned.Plan)
	var current []model.Change
	known := false
	if failure == nil {
		current, known = p.readFromState(ctx, applied)
	}
	if !known {
		fmt.Fprintln(progress, "Reading back what was applied, for the baseline.")
		refreshed, err := p.refresh(ctx, applied, failure)
		if err != nil {
			return nil, err
		}
		current = refreshed.Plan.Changes
	}
	return root.After(slices.Concat(current, p.untouched(applied, current))), nil
}

func appliedChanges(plan *model.Plan) []model.Change {
	return slices.DeleteFunc(slices.Clone(plan.Changes), func(c model.Change) bool {
		idle := c.Action == model.NoOp && c.MovedFrom.IsZero() && !c.Importing
		return idle || c.Address.Mode() != model.Managed || c.Deferred != ""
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

// refresh plans the applied instances, or the whole root module if targets will not do.
func (p *Plan) refresh(ctx context.Context, applied []model.Change, failure error) (*rootmodule.Root, error) {
	root := p.decisions.Root
	in := root.Inputs()
	if in.Args = in.Args.Without("refresh-only"); failure != nil {
		// State alone cannot be trusted now: a provider may store a change that failed.
		in.Args = in.Args.Without("refresh")
	}
	wanted := model.ByAddress(applied)
	whole := rootmodule.Replan{Inputs: in, Keep: func(a model.Address) bool { return wanted[a] != nil }}
	quietly := func(model.Progress) {}
	if targets, worthwhile := p.decisions.Selection(root.Schemas).ReadBackTargets(addressesOf(applied)); worthwhile {
		narrow := whole
		narrow.Inputs.Args = slices.Concat(in.Args, targetArgs(targets))
		if refreshed, err := root.PlanToRead(ctx, narrow, quietly); err == nil || errors.Is(err, rootmodule.ErrOtherState) {
			return refreshed, err
		}
	}
	return root.PlanToRead(ctx, whole, quietly)
}

// readFromState saves starting the providers twice more, where that would bring nothing. A provider built on the
// older SDK reads an object right after it has updated it, so if state has the planned values, the object has them.
func (p *Plan) readFromState(ctx context.Context, applied []model.Change) (current []model.Change, known bool) {
	root := p.decisions.Root
	applied = slices.DeleteFunc(slices.Clone(applied), func(c model.Change) bool { return c.Action == model.Delete || c.Action == model.Forget })
	if len(applied) == 0 {
		return nil, true
	}
	needsProvider := func(c model.Change) bool {
		return c.Action != model.Update || !c.MovedFrom.IsZero() || c.Importing || !root.Schemas[c.Address.Type()].FromSDK()
	}
	if slices.ContainsFunc(applied, needsProvider) {
		return nil, false
	}
	state, err := root.Engine.State(ctx, root.Inputs().Env)
	if err != nil || state.Lineage != p.planned.Saved.Lineage {
		return nil, false
	}
	reviewed := model.ByAddress(root.Plan.Changes)
	for _, planned := range applied {
		stored, _, _ := document.Parse(string(state.Attributes[planned.Address]))
		now, asPlanned := storedAsPlanned(planned, reviewed[planned.Address], root.Plan.Secrets.Mark(stored), root.Schemas[planned.Address.Type()])
		if !asPlanned {
			return nil, false
		}
		current = append(current, now)
	}
	return current, true
}

// storedAsPlanned returns the change that a plan would now have for an updated object, unless state has other values than were planned.
func storedAsPlanned(planned model.Change, reviewed *model.Change, stored model.Value, shape *model.Shape) (now model.Change, asPlanned bool) {
	if reviewed == nil || stored.Kind() != model.Map {
		return now, false
	}
	now = *reviewed
	now.Live = planned.Desired
	for _, attribute := range planned.Desired.Entries() {
		name, value := attribute.Key, stored.Get(attribute.Key)
		field := shape.Fields[name]
		switch isComputed := field != nil && field.Computed && !field.Settable; {
		case isComputed && attribute.Value.Unknown() && !value.Collection():
			// State does not say what is sensitive, so the plan's marks stand in.
			value = credential.Mark(name, value).MarkLike(attribute.Value).MarkLike(planned.Live.Get(name))
			now.Live, now.Desired = now.Live.With(name, value), now.Desired.With(name, value)
		case !attribute.Value.Equal(value):
			return now, false
		}
	}
	if now.Previous = now.Live; now.Live.Equal(now.Desired) {
		now.Action = model.NoOp
	}
	return now, true
}
