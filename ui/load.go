package ui

import (
	"context"
	"fmt"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/ui/internal/board"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// loadingPage shows the progress of a plan.
type loadingPage struct{ app *app }

func (p loadingPage) keys() []binding {
	return []binding{
		{keys: "esc", hint: "cancel", run: p.app.interrupt},
		{keys: "q", hint: "quit", run: p.app.quit},
	}
}

func (p loadingPage) draw(width, height int) []text.Line {
	j := p.app.job
	if j == nil {
		return nil
	}
	block := min(width-4, 56)
	current := text.Line{text.Gap(2), text.Faint.Of(text.KeepEnd(j.progress.Load().Current, block-2))}
	return text.Centered([]text.Line{j.status().Fit(block), current}, width, height)
}

// load makes the first plan, or a new one.
func (a *app) load() {
	a.page = loadingPage{a}
	refining, first := a.refinement.stop(), a.board == nil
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
	case a.board == nil:
		// There is nothing to go back to, and the terminal is the best place to read the error.
		a.exit.loadErr = err
		a.quit()
	case cancelled:
		a.back()
		a.say(text.Plain, "Cancelled. This is still the earlier plan.")
	default:
		a.exit.loadErr = err
		a.failure("The new plan failed", err)()
	}
}

// index prepares a review that the workflow has just returned.
func (a *app) index(review *model.Review) *board.Index {
	return board.NewIndex(review, a.workflow.Aligners())
}

func (a *app) showFirst(first *board.Index, remembered model.Choices) {
	var restored int
	a.board, restored = board.New(first, remembered)
	a.list = newListPage(a)
	a.back()
	if restored > 0 {
		a.say(text.Plain, fmt.Sprintf("Restored %s from your last review. D clears them.", phrase.Count(restored, "decision")))
	}
	a.refine()
}

func (a *app) showNewPlan(next *board.Index) {
	kept, lost := a.board.Replace(next)
	a.list, a.exit.loadErr = newListPage(a), nil
	a.changed()
	a.back()
	a.say(text.Plain, fmt.Sprintf("New plan: %s, %s kept.", phrase.Count(a.board.Total().Decidable(), "change"), phrase.Count(kept, "decision")))
	if lost > 0 {
		a.say(text.Caution, fmt.Sprintf("Dropped %s whose change is different or gone.", phrase.Count(lost, "decision")))
	}
	a.refine()
}

// showAgain shows another reading of the same plan: with schemas and history, or under other rules.
func (a *app) showAgain(next *board.Index) {
	lost := a.board.Reread(next)
	a.changed()
	if lost > 0 {
		a.say(text.Caution, fmt.Sprintf("A closer reading changed some rows, and %s no longer fit. n finds what is undecided.", phrase.Count(lost, "decision")))
	}
}

// changed must be called after every change of the decisions or of the review.
func (a *app) changed() {
	a.list.previewed, a.exit.commandsStale = board.None, true
	a.save()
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
	a.refinement.cancel, a.refinement.forHistory = cancel, a.board.AwaitsHistory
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
			return func() { a.say(text.Caution, "The schemas and history could not be used: "+err.Error()) }
		}
		next := a.index(review)
		return func() {
			// The first round fetched only the history, so another one fetches the schemas.
			if a.showAgain(next); a.refinement.forHistory {
				a.refine()
			}
		}
	})
}

// save stores the choices in the background. Of several that wait, only the last is written.
func (a *app) save() {
	choices := a.board.Choices(board.NotIgnored)
	if waiting := a.unsaved.Swap(&choices); waiting != nil {
		return
	}
	a.emit(a.calls.add(func() callback {
		err := a.workflow.Remember((*a.unsaved.Swap(nil))())
		news := err != nil && a.exit.saveErr == nil
		a.exit.saveErr = err
		return func() {
			if news {
				a.say(text.Caution, saveFailure(err))
			}
		}
	}))
}

func saveFailure(err error) string {
	return "The decisions could not be saved for next time: " + err.Error()
}
