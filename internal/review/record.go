package review

import (
	"context"
	"errors"
	"slices"

	"github.com/tfsift/tfsift/internal/apply"
	"github.com/tfsift/tfsift/internal/audit"
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/persist"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// RecordOptions says which diffs the operator marks as changes made outside Terraform.
type RecordOptions struct {
	// NotEdited is set where no diff that Select matches is an edit, unless there is evidence of one. With no selector, all match.
	NotEdited bool
	Select    []model.Selector
	Progress  func(model.Progress)
}

// Recorded is what [Session.Record] did in one root.
type Recorded struct {
	// File is empty where the baseline went into state.
	File      string
	Instances int
	// NextApplyStores is set where state has a place for the baseline, and no engine was at hand to write to it.
	NextApplyStores bool
	// NotEdited has the diffs that are now recorded as no edits, Unproven those that could be, and Edits those with evidence of an edit.
	// They include what ignore_changes masks.
	NotEdited, Unproven, Edits []*model.Diff
	// Open has the outside changes that the plan leaves alone, and that nobody has dealt with.
	Open []*model.Diff
	// HasOpen is also set by one that a rule covers, which is open again once the rule expires.
	HasOpen bool
}

// Record writes each root's baseline for everything that is in sync, and for what the operator marks as not edited.
func (s *Session) Record(ctx context.Context, opts RecordOptions) (results []Recorded, err error) {
	if s.review.Errored {
		return nil, errors.New("the plan failed, so nothing was recorded; fix the error and plan again")
	}
	for _, root := range s.roots {
		result, err := record(ctx, root, opts)
		if err != nil {
			return results, err
		}
		results = append(results, result)
	}
	return results, nil
}

func record(ctx context.Context, root *rootmodule.Root, opts RecordOptions) (result Recorded, err error) {
	if apply.IsExact(root) {
		return result, errors.New("tfsift made this plan, so it does not show what the configuration asks for; record from a plain plan, or give none")
	}
	planned := root.Recording()
	planned.After = baseline.Unseen
	if checkout := root.Checkout(); checkout.Commit != "" {
		planned.Checkout = checkout
	}
	masked, err := audit.Recording(ctx, root, opts.NotEdited, opts.Progress)
	if err != nil {
		return result, err
	}
	for i := range planned.Diffs {
		result.sort(&planned.Diffs[i], opts)
	}
	for _, d := range masked.Suspects {
		result.sort(d, opts)
	}
	edit := func(b *baseline.Baseline) {
		if b.Record(planned); opts.NotEdited && masked.Plan != nil {
			b.Record(masked.Recording)
		}
		result.Instances = b.Len()
	}
	store := root.Store()
	isInitialised := root.SavedFile != "" || root.Initialised()
	canWriteState := isInitialised && root.Engine.Installed() == nil
	if !store.InState() || !canWriteState {
		result.File, result.NextApplyStores = store.File(), store.InState()
		_, err = store.UpdateFile(edit)
		return result, err
	}
	b, err := store.Load()
	if err != nil {
		return result, err
	}
	edit(b)
	opts.Progress(model.Progress{Step: "Storing the baseline in state"})
	return result, apply.StoreBaseline(ctx, root, b)
}

// sort puts a diff that may be an edit on one of the lists, and records it as no edit if the operator says so.
func (r *Recorded) sort(d *baseline.Decided, opts RecordOptions) {
	picking := slices.DeleteFunc(slices.Clone(opts.Select), func(s model.Selector) bool { return !s.Picks(d.Diff) })
	mayBeNewResource := d.Event() && d.Previous.Unset()
	isPicked := len(picking) > 0 || len(opts.Select) == 0 && !mayBeNewResource
	isMarked := opts.NotEdited && isPicked
	isNamed := isMarked && !d.Behind() && slices.ContainsFunc(picking, func(s model.Selector) bool { return s.Has(model.PathFacet) })
	switch treatment := d.Treatment(); {
	case d.Open && isMarked:
		d.Answer, r.NotEdited = model.Ignore, append(r.NotEdited, d.Diff)
	case d.Open:
		if r.HasOpen = true; d.Ruling.Standing != model.Holds {
			r.Open = append(r.Open, d.Diff)
		}
	case treatment == model.NotAnEdit || !hasLiveValueToKeep(d.Diff):
	case treatment == model.AnEdit, treatment == model.Suspected && !isNamed:
		r.Edits = append(r.Edits, d.Diff)
	case isMarked:
		d.Answer, r.NotEdited = model.Ignore, append(r.NotEdited, d.Diff)
	default:
		r.Unproven = append(r.Unproven, d.Diff)
	}
}

// hasLiveValueToKeep is false for a knock-on, a resource that is surely new, an output, and an unknown value that is not made from an input.
func hasLiveValueToKeep(d *model.Diff) bool {
	isKnownOrInput := !d.Desired.Unknown() || d.Origin == model.Input
	mayHaveBeenDeleted := d.Event() && d.Action == model.Create && d.MayBe(model.Drift)
	hadValue := !d.Path.IsWhole() || d.DeletedOutside() || mayHaveBeenDeleted
	return !d.KnockOn() && isKnownOrInput && hadValue
}

// recordMasked records as no edits the differences that ignore_changes hides and a new rule's selector matches.
// A replacement drops ignore_changes, and the rule must then know what was asked for.
func (s *Session) recordMasked(ctx context.Context, selector model.Selector, added *persist.AddedRule) error {
	for _, root := range s.roots {
		masked, err := audit.Recording(ctx, root, false, nil)
		var result Recorded
		for _, d := range masked.Suspects {
			result.sort(d, RecordOptions{NotEdited: true, Select: []model.Selector{selector}})
		}
		// A diff that needs no such record today, because state still has the configured value, will after an edit.
		if slices.ContainsFunc(masked.Diffs, func(d baseline.Decided) bool { return selector.Matches(d.Diff) }) {
			err = added.Record(root, masked.Recording)
		}
		if err != nil {
			return errors.Join(err, added.Undo())
		}
	}
	return nil
}
