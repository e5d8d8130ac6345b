package ui

import (
	"context"
	"fmt"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// loadingPage shows the progress of a plan.
type loadingPage struct{ app *app }

func (p loadingPage) keys() []binding {
	return []binding{
		{"esc", "cancel", "Stop the work, and wait for Terraform to end", p.app.interrupt},
		p.app.quitKey(),
	}
}

func (p loadingPage) draw(width, height int) []line {
	j := p.app.job
	if j == nil {
		return nil
	}
	block := min(width-4, 56)
	current := line{gap(2), faint.of(keepEnd(j.progress.Load().Current, block-2))}
	return centered([]line{j.status().fit(block), current}, width, height)
}

// load makes the first plan, or a new one.
func (a *app) load() {
	a.page = loadingPage{a}
	refining, first := a.refinement.stop(), a.review == nil
	a.start("Loading the plan", func(ctx context.Context, j *job) callback {
		refining.wait()
		review, err := a.workflow.Load(ctx, j.report)
		if err != nil {
			return func() { a.loadFailed(err, j.stopping) }
		}
		next := a.index(review)
		if first {
			remembered := a.workflow.Remembered()
			return func() { a.showFirst(next, remembered) }
		}
		return func() { a.showNewPlan(next) }
	})
}

func (a *app) loadFailed(err error, cancelled bool) {
	switch {
	case a.leaving:
	case a.review == nil:
		// There is nothing to go back to, and the terminal is the best place to read the error.
		a.parting.loadErr = err
		a.quit()
	case cancelled:
		a.back()
		a.say(plain, "Cancelled. This is still the earlier plan.")
	default:
		a.parting.loadErr = err
		a.failure("The new plan failed", err)()
	}
}

func (a *app) showFirst(first *index, remembered model.Choices) {
	l, restored := newLedger(first, remembered)
	a.review = newReviewPage(a, l)
	a.home = a.review
	a.back()
	if restored > 0 {
		a.say(plain, fmt.Sprintf("Restored %s from your last review. D clears them.", phrase.Count(restored, "decision")))
	}
	a.refine()
}

func (a *app) showNewPlan(next *index) {
	list := a.review.list
	newIndexes := list.unchangedIn(next)
	kept, lost := newIndexes.tally(list.choices)
	list.replace(next, newIndexes)
	a.review.changed()
	a.parting.loadErr = nil
	a.back()
	a.say(plain, fmt.Sprintf("New plan: %s, %s kept.", phrase.Count(next.decidableCount(), "diff"), phrase.Count(kept, "decision")))
	if lost > 0 {
		a.say(caution, fmt.Sprintf("Dropped %s whose diff changed or is gone.", phrase.Count(lost, "decision")))
	}
	a.refine()
}

// showAgain shows another reading of the same plan: with schemas and history, or under other rules.
func (a *app) showAgain(next *index) {
	newIndexes, lost := a.review.list.regroupedIn(next)
	a.review.list.replace(next, newIndexes)
	a.review.changed()
	if lost > 0 {
		a.say(caution, fmt.Sprintf("A closer reading changed some diffs, and %s no longer fit. n finds what is undecided.", phrase.Count(lost, "decision")))
	}
}

// refinement is the fetching of schemas and history, which goes on beside everything else.
type refinement struct {
	queue  queue
	cancel context.CancelFunc
	// ready is set while the review does not use what was fetched yet.
	ready bool
	// forHistory is set where the review awaited history when the fetching began.
	forHistory bool
}

// stop cancels the fetching, and returns what to wait for.
func (r *refinement) stop() queue {
	if r.cancel != nil {
		r.cancel()
	}
	r.ready = false
	return r.queue
}

func (a *app) refine() {
	ctx, cancel := context.WithCancel(a.ctx)
	a.refinement.cancel, a.refinement.forHistory = cancel, a.review.list.AwaitsHistory
	a.emit(a.refinement.queue.add(func() callback {
		found := a.workflow.Refine(ctx)
		return func() { a.refinement.ready = found && ctx.Err() == nil }
	}))
}

func (a *app) reclassify() {
	a.refinement.ready = false
	a.startBrief("Reading the plan again with schemas and history", func(context.Context) callback {
		review, err := a.workflow.Reclassify()
		if err != nil {
			return func() { a.say(caution, "The schemas and history could not be used: "+err.Error()) }
		}
		next := a.index(review)
		return func() {
			// History comes before what the engine has to add.
			if a.showAgain(next); a.refinement.forHistory {
				a.refine()
			}
		}
	})
}

// save stores the choices in the background. Of several that wait, only the last is written.
func (a *app) save() {
	choices := a.review.list.snapshot()
	if waiting := a.unsaved.Swap(&choices); waiting != nil {
		return
	}
	a.emit(a.calls.add(func() callback {
		err := a.workflow.Remember((*a.unsaved.Swap(nil))())
		news := err != nil && a.parting.saveErr == nil
		a.parting.saveErr = err
		return func() {
			if news {
				a.say(caution, saveFailure(err))
			}
		}
	}))
}

func saveFailure(err error) string {
	return "The decisions could not be saved for next time: " + err.Error()
}
