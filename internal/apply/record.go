package apply

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/persist"
	"github.com/tfsift/tfsift/model"
)

// recording returns the review with its decisions. Only a choice
// that was made for one diff answers a rule's question about it.
func (p *Plan) recording(applies bool) baseline.Recording {
	recording := persist.Recording(p.decisions.Root, p.decisions.Root.Rules)
	recording.Reviewed = p.decisions.Root.Baseline
	for i := range recording.Diffs {
		v := &recording.Diffs[i]
		v.Applied = applies && p.decisions.Of[i] != model.Ignore
		if choice := p.decisions.Choices[v.ID]; v.Ruling.Standing == model.Asks && !choice.Bulk {
			v.Answer = choice.Decision
		}
	}
	return recording
}

// recordSaved notes the answers that went into the plan, and
// what state will hold once the engine applies it, so that this raises no question.
func (p *Plan) recordSaved(stderr io.Writer) []model.FileEdit {
	edit, err := p.decisions.Root.Store().UpdateFile(func(b *baseline.Baseline) { b.Expect(p.recording(true)) })
	if warnUnrecorded(stderr, err); err != nil {
		return nil
	}
	return []model.FileEdit{edit}
}

// recordUnapplied updates the baseline with the answers, and with state as it was reviewed.
func (p *Plan) recordUnapplied(stderr io.Writer) {
	recording := p.recording(false)
	warnUnrecorded(stderr, persist.EditBaseline(p.decisions.Root, func(b *baseline.Baseline) { b.RecordApply(recording, recording.View, nil) }))
}

// recordApply updates the baseline from a new plan, because only the provider
// can say what an apply really did. Without one, the baseline goes stale, which is safe.
func (p *Plan) recordApply(ctx context.Context, failure error, output Output) {
	root := p.decisions.Root
	nothingToForget := root.GivenArgs().On("destroy") && root.Baseline.Len() == 0
	if ctx.Err() != nil || nothingToForget {
		return
	}
	after, err := p.readBack(ctx, failure, output.Progress)
	if err == nil {
		err = persist.EditBaseline(p.decisions.Root, func(b *baseline.Baseline) { b.RecordApply(p.recording(true), after, failure) })
	}
	warnUnrecorded(output.Stderr, err)
}

// warnUnrecorded is no error, because the work itself is done.
func warnUnrecorded(stderr io.Writer, err error) {
	if err != nil {
		cause := model.Printable(strings.Join(strings.Fields(err.Error()), " "))
		fmt.Fprintln(stderr, "Warning: the baseline was not updated, so a rule may ask about what changed:", cause)
	}
}

// neverStarted matches the engines' errors for an apply that was refused before it changed anything.
var neverStarted = regexp.MustCompile(`Saved plan is stale|Error acquiring the state lock`)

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
