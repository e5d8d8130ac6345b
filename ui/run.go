package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/model"
)

// Run shows the review until the operator quits or applies. It returns the
// error of the last plan or of the apply, and leaves no call to w running.
func Run(ctx context.Context, w Workflow, opts Options) error {
	if opts.Output == nil {
		opts.Output = os.Stdout
	}
	exit, err := show(ctx, w, opts)
	exit.print(opts.Output)
	if err = cmp.Or(err, exit.loadErr); err != nil || exit.plan == nil {
		return err
	}
	return w.Apply(ctx, exit.plan, opts.Output, opts.Output)
}

func show(ctx context.Context, w Workflow, opts Options) (*exitState, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	options := []tea.ProgramOption{tea.WithContext(ctx), tea.WithOutput(opts.Output)}
	if opts.Input != nil {
		options = append(options, tea.WithInput(opts.Input))
	}
	a := newApp(ctx, w, opts)
	_, err := tea.NewProgram(a, options...).Run()
	wasStopped := err == nil || ctx.Err() != nil || errors.Is(err, tea.ErrInterrupted)
	if wasStopped && !a.leaving {
		err = errors.New("the review was interrupted, and nothing was applied")
	}
	fmt.Fprint(opts.Output, a.terminal.resetSequence())
	cancel()
	a.calls.wait()
	a.refinement.queue.wait()
	return &a.exit, err
}

// exitState is what is left to do once the screen has closed.
type exitState struct {
	// commands and export are the latest previews.
	commands, export string
	// commandsStale is set where the decisions changed after the preview.
	commandsStale bool
	// plan is the plan to apply, and summary says what it does.
	plan    *model.CheckedPlan
	summary string

	loadErr error
	// saveErr belongs to the calls' goroutine until they have ended.
	saveErr error
}

func (e *exitState) print(out io.Writer) {
	texts := []string{e.export, e.commands}
	switch {
	case e.plan != nil:
		texts[1] = e.summary
	case e.commandsStale && e.commands != "":
		texts[1] = "# Out of date: the plan or the decisions changed after this preview.\n" + e.commands
	}
	if e.saveErr != nil {
		texts = append(texts, saveFailure(e.saveErr))
	}
	for _, text := range texts {
		for row := range strings.Lines(text) {
			// A patch needs its tabs.
			cells := strings.Split(strings.TrimRight(row, "\r\n"), "\t")
			for i := range cells {
				cells[i] = model.Printable(cells[i])
			}
			fmt.Fprintln(out, strings.Join(cells, "\t"))
		}
	}
}
