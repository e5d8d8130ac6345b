package apply

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/model"
)

// recording returns the review with its decisions. Only a choice
// that was made for one diff answers a rule's question about it.
func (d Decisions) recording(applies bool) baseline.Recording {
	recording := d.Root.Recording()
	recording.Reviewed, recording.Checkout = d.Root.Baseline, d.Root.Checkout()
	for i := range recording.Diffs {
		v := &recording.Diffs[i]
		v.Applied = applies && d.Of[i] != model.Ignore
		if choice := d.Choices[v.ID]; answers(choice, v.Diff) {
			v.Answer, v.LeavesInputs = choice.Decision, choice.LeavesInputs
		}
	}
	if applies {
		d.askForKeptValues(recording.Diffs)
	}
	return recording
}

// skipsBaseline is true of a plan that tfsift made earlier, and of a destroy that takes the baseline with it or finds none.
func (p *Plan) skipsBaseline() bool {
	root := p.decisions.Root
	destroysWithoutBaseline := root.GivenArgs().On("destroy") && root.Baseline.Len() == 0
	return IsExact(root) || p.decisions.removesBaseline() || destroysWithoutBaseline
}

// removesBaseline reports whether the plan destroys everything. Only such a plan removes the baseline's resource.
func (d Decisions) removesBaseline() bool {
	return d.Root.GivenArgs().On("destroy") && d.Root.Plan.Baseline.Action == model.Delete && !slices.Contains(d.Of, model.Ignore)
}

// store returns where the baseline is kept. It takes the lineage from the plan that is applied, since a reviewed one in JSON has none.
func (p *Plan) store() baseline.Store {
	store := p.decisions.Root.Store()
	if p.planned != nil {
		store.Lineage = p.planned.Store().Lineage
	}
	return store
}

// recordSaved notes in the file each state that applying the plan can lead to, unless the plan carries that.
func (p *Plan) recordSaved(stderr io.Writer) []model.FileEdit {
	if p.carried.text != "" || p.skipsBaseline() {
		return nil
	}
	edit, err := p.store().UpdateFile(func(b *baseline.Baseline) { b.Expect(p.decisions.recording(true), false) })
	if warnUnrecorded(stderr, err); err != nil {
		return nil
	}
	return []model.FileEdit{edit}
}

// recordUnapplied updates the baseline with the answers, and with state as it was reviewed.
func (p *Plan) recordUnapplied(ctx context.Context, stderr io.Writer) {
	if !p.skipsBaseline() {
		recording := p.decisions.recording(false)
		warnUnrecorded(stderr, p.update(ctx, p.store(), func(b *baseline.Baseline) { b.RecordEmptyApply(recording) }))
	}
}

// recordApply updates the baseline from what the objects are now, because only the
// provider can say what an apply really did. If that fails, the baseline keeps each outcome that the plan could have.
func (p *Plan) recordApply(ctx context.Context, failure error, output Output) (isStored bool) {
	if ctx.Err() != nil || p.skipsBaseline() {
		return false
	}
	after, err := p.readBack(ctx, failure, output.Progress)
	if err == nil && failure != nil && p.takeFailureOutOfState(ctx, after, output.Stderr) {
		after, err = p.readBack(ctx, failure, io.Discard)
	}
	if err != nil {
		warnUnrecorded(output.Stderr, err)
		p.warnOfStoredFailure(failure, output.Stderr)
		return false
	}
	store, asked := p.store(), p.planAfterRefresh(ctx, failure, output)
	if !store.InState() && store.Plan.StateIsEmpty() {
		// The apply has just given the state its lineage.
		state, _ := p.stateAfter()
		store.Plan, store.Lineage = after.Plan, state.Lineage
	}
	err = p.update(ctx, store, func(b *baseline.Baseline) {
		if p.carried.text == "" {
			b.Expect(p.decisions.recording(true), true)
		}
		outcome := baseline.Failed
		if failure == nil {
			outcome = baseline.Succeeded
			b.Succeed(addressesOf(appliedChanges(p.planned.Plan)))
		}
		b.Record(after.ReadBack(b, outcome))
		if asked != nil {
			recording := asked.ReadBack(b, baseline.NotReadBack)
			recording.Checkout = asked.Checkout()
			b.Record(recording)
		}
	})
	warnUnrecorded(output.Stderr, err)
	return err == nil
}

// update changes the baseline where it lives.
func (p *Plan) update(ctx context.Context, store baseline.Store, edit func(*baseline.Baseline)) (err error) {
	if !store.InState() {
		_, err = store.UpdateFile(edit)
		return err
	}
	root, current := p.decisions.Root, p.carried
	if current.text == "" {
		current.text = root.Plan.Baseline.Stored
		if current.baseline, err = store.Load(); err != nil {
			return err
		}
	}
	edit(current.baseline)
	if err := storeBaseline(ctx, root, p.stateAfter, current.baseline, current.text); err != nil {
		return err
	}
	return store.RetireFile()
}

// warnUnrecorded reports a failure to update the baseline. That is only a warning, because the apply itself is done.
func warnUnrecorded(stderr io.Writer, err error) {
	if err != nil {
		cause := model.Printable(strings.Join(strings.Fields(err.Error()), " "))
		fmt.Fprintln(stderr, "Warning: the baseline was not updated, so a rule may ask about what changed:", cause)
	}
}

// neverStarted matches the engines' errors for an apply that was refused before it changed anything.
var neverStarted = regexp.MustCompile(`Saved plan is stale|Error acquiring the state lock|Can't \w+ variables? when applying a saved plan|Mismatch between input and plan variable`)

// refusalWatch passes whole lines of the engine's errors on, and notes whether it refused to start.
// State may then have changed by another's hand, which must not be recorded as our doing.
type refusalWatch struct {
	io.Writer
	refused bool
}

func (w *refusalWatch) Write(lines []byte) (int, error) {
	w.refused = w.refused || neverStarted.Match(lines)
	return w.Writer.Write(lines)
}

// answers reports whether a choice says that an unproven diff is an edit, or is none.
func answers(choice model.Choice, d *model.Diff) bool {
	answersRule := d.Ruling.Standing == model.Asks && !choice.Bulk
	isAnswer := choice.Answers || answersRule
	inputMayBeDrift := d.Origin == model.Input && d.Or.Has(model.Drift)
	isOpen := !d.Certain || inputMayBeDrift
	return isOpen && isAnswer && !choice.LeavesEdits
}
