package audit

import (
	"context"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// Unmasked is the root's plan as it would be without ignore_changes, for the baseline to learn from.
type Unmasked struct {
	// Recording has no plan where nothing is masked.
	baseline.Recording
	// Suspects are its masked diffs that are edits, or may be.
	Suspects []*baseline.Decided
}

// Recording finds the configured values by evaluation, and with askEngine also by a throwaway plan.
func Recording(ctx context.Context, r *rootmodule.Root, askEngine bool, progress func(model.Progress)) (Unmasked, error) {
	found, err := unmask(r, nil)
	if err != nil || found.Plan == nil {
		return Unmasked{}, err
	}
	// A report evaluates and an audit plans. A value on which the two differ, such as a provider's default, is not vouched for.
	evaluated := map[model.DiffID]model.Value{}
	for _, d := range found.Diffs {
		evaluated[d.ID] = d.Desired
	}
	if askEngine {
		planned, _ := planUnmasked(ctx, r, progress) // without it, evaluation stands
		if ctx.Err() != nil {
			return Unmasked{}, engine.ErrInterrupted
		}
		if found, err = unmask(r, planned); err != nil {
			return Unmasked{}, err
		}
	}
	result := Unmasked{Recording: found}
	for i := range found.Diffs {
		d := &found.Diffs[i]
		value, wasEvaluated := evaluated[d.ID]
		agrees := !wasEvaluated || value.HoldsUnknown() || value.Equal(d.Desired)
		if m, isMasked := explain(r, *d.Diff); isMasked && m.Masking <= MaybeEdit && agrees {
			result.Suspects = append(result.Suspects, d)
		}
	}
	return result, nil
}
