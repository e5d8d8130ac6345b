package ui

import (
	"context"
	"sync/atomic"
	"time"

	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// job is the work that the operator is waiting for. There is at most one.
type job struct {
	started  time.Time
	progress atomic.Pointer[model.Progress]
	cancel   context.CancelFunc
	stopping bool
	// brief is set where keys wait for the job's end, so that typing ahead loses none.
	brief bool
}

func (j *job) report(p model.Progress) { j.progress.Store(&p) }

// holdsKeys reports whether there is a job that keys must wait for.
func (j *job) holdsKeys() bool { return j != nil && j.brief }

func (j *job) stop() {
	j.stopping = true
	j.cancel()
}

// start runs work in the background, and then its callback.
func (a *app) start(step string, work func(context.Context, *job) callback) {
	ctx, cancel := context.WithCancel(a.ctx)
	j := &job{started: time.Now(), cancel: cancel}
	j.report(model.Progress{Step: step})
	a.job = j
	a.emit(a.calls.add(func() callback {
		defer cancel()
		rest := work(ctx, j)
		return func() {
			a.job = nil
			rest()
		}
	}))
	a.animate(j)
}

// startBrief is start for work that usually ends at once.
func (a *app) startBrief(step string, work func(context.Context) callback) {
	a.start(step, func(ctx context.Context, _ *job) callback { return work(ctx) })
	a.job.brief = true
}

// animate draws the screen again and again for as long as j runs.
func (a *app) animate(j *job) {
	if a.job == j {
		a.emit(tea.Tick(spinner.Line.FPS, func(time.Time) tea.Msg { return callback(func() { a.animate(j) }) }))
	}
}

// status says how far the job has come.
func (j *job) status() text.Line {
	p, elapsed := j.progress.Load(), time.Since(j.started)
	frames := spinner.Line.Frames
	status := text.Line{text.Keycap.Of(frames[int(elapsed/spinner.Line.FPS)%len(frames)] + " "), text.Strong.Of(p.Step)}
	if j.stopping {
		status[1] = text.Caution.Of("Stopping, and waiting for the work to end")
	}
	if p.Resources > 0 {
		status = append(status, text.Faint.Of(" · "), text.Plain.Of(phrase.Count(p.Resources, "resource")))
	}
	return append(status, text.Faint.Of(" · "), text.Plain.Of(elapsed.Truncate(time.Second).String()))
}
