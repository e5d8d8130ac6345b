package rootmodule

import (
	"maps"
	"sync"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/history"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// newCheckout returns nil where git is left alone, or only recorded.
func (r *Root) newCheckout() *history.Checkout {
	if opts := r.Options(); opts.NoHistory || opts.Repository != nil {
		return nil
	}
	return history.NewCheckout(r.RulesDir(), r.Sources, sync.OnceValue(func() bool {
		// Terragrunt plans in a copy, to which it adds files.
		canCompare := r.File != "" && r.Sources.Saved && r.Engine.Kind != engine.Terragrunt && HasConfiguration(r.Dir)
		return canCompare && !r.Plan.HasOverrides() && len(r.LoadSources(r.Dir).ChangedSince(r.Sources)) > 0
	}))
}

// Checkout describes what an apply of this root is made from. The result is the same at each call.
func (r *Root) Checkout() *baseline.Checkout { return r.describeCheckout() }

func (r *Root) openCheckout() {
	r.checkout = r.newCheckout()
	r.describeCheckout = sync.OnceValue(func() *baseline.Checkout {
		return &baseline.Checkout{Apply: r.checkout.Apply(r.Options().Now()), Variables: r.givenVariables(), Contains: r.checkout.Contains, IsBehind: r.checkout.IsBehind}
	})
}

// givenVariables returns those that come from outside git.
func (r *Root) givenVariables() map[string]model.Value {
	if r.past == nil || len(r.Plan.Variables) == 0 {
		return nil
	}
	defer r.past.Release()
	return r.past.Untracked()
}

// readsChangedVariable returns the test for a diff that depends on a variable which the last apply was given with another value.
func (r *Root) readsChangedVariable(records *baseline.Baseline) func(*model.Diff) bool {
	withoutThem := sync.OnceValue(func() *eval.Config {
		plan := *r.Plan
		plan.Variables = maps.Clone(plan.Variables)
		for _, name := range records.ChangedVariables(r.givenVariables()) {
			plan.Variables[name] = model.UnknownValue()
		}
		return eval.New(r.Sources, &plan)
	})
	changes := sync.OnceValue(func() map[model.Address]*model.Change { return model.ByAddress(r.Plan.Changes) })
	return func(d *model.Diff) bool {
		if d.Event() {
			return withoutThem().Has(d.Address) != r.Config.Has(d.Address)
		}
		if losesItemAnyway(d, withoutThem(), changes()[d.Address]) {
			return false
		}
		return !withoutThem().Setting(d.Address, d.Path).Value.Equal(r.Config.Setting(d.Address, d.Path).Value)
	}
}

// losesItemAnyway reports whether d removes an item from a list that gets shorter whatever the unknown variables of config are.
func losesItemAnyway(d *model.Diff, config *eval.Config, change *model.Change) bool {
	steps := d.Path.Steps()
	if len(steps) == 0 || !d.Desired.Unset() {
		return false
	}
	parent := steps[:len(steps)-1]
	items := config.Setting(d.Address, model.NewPath(parent...)).Value
	return items.Kind() == model.List && change != nil && items.Len() < change.Previous.At(parent...).Len()
}
