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
	parting, err := show(ctx, w, opts)
	parting.print(opts.Output)
	if err = cmp.Or(err, parting.loadErr); err != nil || parting.plan == nil {
		return err
	}
	return w.Apply(ctx, parting.plan, opts.Output, opts.Output)
}

func show(ctx context.Context, w Workflow, opts Options) (*parting, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	options := []tea.ProgramOption{tea.WithContext(ctx), tea.WithOutput(opts.Output)}
	if opts.Input != nil {
		options = append(options, tea.WithInput(opts.Input))
	}
	a := newApp(ctx, w, opts.Title)
	_, err := tea.NewProgram(a, options...).Run()
	if !a.leaving && (err == nil || ctx.Err() != nil || errors.Is(err, tea.ErrInterrupted)) {
		err = errors.New("the review was interrupted, and nothing was applied")
	}
	fmt.Fprint(opts.Output, a.terminal.farewell())
	cancel()
	a.calls.wait()
	a.refinement.queue.wait()
	return &a.parting, err
}

// parting is what is left to do once the screen has closed.
type parting struct {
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

func (p *parting) print(out io.Writer) {
	texts := []string{p.export, p.commands}
	switch {
	case p.plan != nil:
		texts[1] = p.summary
	case p.commandsStale && p.commands != "":
		texts[1] = "# Out of date: the plan or the decisions changed after this preview.\n" + p.commands
	}
	if p.saveErr != nil {
		texts = append(texts, saveFailure(p.saveErr))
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
