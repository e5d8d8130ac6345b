package ui

import (
	"context"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/ui/internal/board"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// page is what fills the screen between the title and the key hints.
type page interface {
	keys() []binding
	// draw returns at most height rows.
	draw(width, height int) []text.Line
}

// form is a page that takes text: it gets the input that none of its keys claims.
type form interface {
	page
	typed(tea.Msg)
}

// app routes messages to the page, and runs the workflow's calls.
type app struct {
	ctx      context.Context
	workflow Workflow
	opts     Options
	terminal terminal

	// board and list are nil until the first plan has loaded.
	board *board.Board
	list  *listPage
	page  page
	// notice is shown until the next key.
	notice text.Line

	calls      queue
	job        *job
	typedAhead []tea.Msg
	refinement refinement
	unsaved    atomic.Pointer[func() model.Choices]
	commands   []tea.Cmd

	leaving bool
	exit    exitState
}

func newApp(ctx context.Context, w Workflow, opts Options) *app {
	return &app{ctx: ctx, workflow: w, opts: opts, terminal: newTerminal()}
}

func (a *app) Init() tea.Cmd {
	a.emit(setUpTerminal())
	a.load()
	return a.flush()
}

func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case callback:
		msg()
	case tea.KeyPressMsg:
		a.press(msg)
	case tea.PasteMsg:
		a.typedAhead = append(a.typedAhead, msg)
	default:
		a.terminal.update(msg)
	}
	a.resume()
	return a, a.flush()
}

func (a *app) emit(cmd tea.Cmd) { a.commands = append(a.commands, cmd) }

func (a *app) flush() tea.Cmd {
	commands := a.commands
	a.commands = nil
	return tea.Batch(commands...)
}

func (a *app) press(key tea.KeyPressMsg) {
	_, typing := a.page.(form)
	switch {
	case key.String() == "ctrl+c":
		a.interrupt()
	case key.String() == "ctrl+z" && a.job == nil:
		a.emit(tea.Suspend)
	case key.Mod.Contains(tea.ModAlt) && !typing:
		// That is how esc arrives when another key follows it closely.
		key.Mod &^= tea.ModAlt
		a.typedAhead = append(a.typedAhead, tea.KeyPressMsg{Code: tea.KeyEscape}, key)
	default:
		a.typedAhead = append(a.typedAhead, key)
	}
}

// interrupt stops the job, or with none leaves.
func (a *app) interrupt() {
	a.typedAhead, a.exit.plan = nil, nil
	if a.job == nil {
		a.quit()
	} else {
		a.job.stop()
	}
}

func (a *app) quit() {
	a.leaving = true
	if a.job != nil {
		a.job.stop()
	}
}

// resume handles the keys and the work that were waiting for a job to end.
func (a *app) resume() {
	for len(a.typedAhead) > 0 && !a.leaving && !a.job.holdsKeys() {
		input := a.typedAhead[0]
		a.typedAhead = a.typedAhead[1:]
		a.dispatch(input)
	}
	switch {
	case a.job != nil:
	case a.leaving:
		a.emit(tea.Quit)
	case a.refinement.ready && a.page == a.list && a.board.Selected() == 0:
		a.reclassify()
	}
}

func (a *app) dispatch(input tea.Msg) {
	a.notice = nil
	if key, isKey := input.(tea.KeyPressMsg); isKey {
		for _, b := range a.page.keys() {
			if b.matches(key) {
				b.run()
				return
			}
		}
	}
	if f, takesText := a.page.(form); takesText {
		f.typed(input)
	}
}

func (a *app) back() { a.page = a.list }

// say adds a sentence to the notice.
func (a *app) say(t text.Tone, sentence string) {
	if a.notice != nil {
		a.notice = append(a.notice, text.Gap(1))
	}
	a.notice = append(a.notice, t.Of(sentence))
}

// failure returns the callback that shows an error in full.
func (a *app) failure(title string, err error) callback {
	return func() {
		a.read(text.Danger.Of(title), func(width int) []text.Line { return text.Paragraphs(text.Plain, err.Error(), width) })
	}
}
