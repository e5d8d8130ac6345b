package ui

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/internal/export"
	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// preview shows a proposal, or why there is none.
type preview struct {
	pager
	app      *app
	proposal model.Proposal
	err      error
}

// show sets the content. toneOf says how a line of the proposal's text looks.
func (p *preview) show(intro string, toneOf func(row string) tone) {
	p.content = func(width int) []line {
		s := &sheet{width: width, roomy: true}
		s.add(faint.of(intro))
		s.space()
		if p.err != nil {
			return append(s.rows, paragraphs(caution, p.err.Error(), width)...)
		}
		for _, note := range p.notes() {
			s.rows = append(s.rows, hang(line{caution.of("! ")}, line{plain.of(note)}, width)...)
		}
		s.space()
		for row := range strings.Lines(p.proposal.Text) {
			// A row that goes on is marked, so that nobody takes its first part for a whole command.
			wrapped := line{toneOf(row).of(withoutLayout(row))}.wrap(width - 2)
			for i := range wrapped[:len(wrapped)-1] {
				wrapped[i] = append(wrapped[i], border.of("↩"))
			}
			s.rows = append(s.rows, wrapped...)
		}
		return s.rows
	}
}

// notes returns the notes that the text does not repeat.
func (p *preview) notes() []string {
	var notes []string
	for _, note := range p.proposal.Notes {
		if !strings.Contains(p.proposal.Text, note) {
			notes = append(notes, note)
		}
	}
	return notes
}

// transcript is what stays in the terminal.
func (p *preview) transcript() string {
	if p.err != nil || p.proposal.Text == "" {
		return ""
	}
	var text strings.Builder
	for _, note := range p.notes() {
		text.WriteString("# " + model.Printable(note) + "\n")
	}
	return text.String() + p.proposal.Text
}

func (p *preview) copyKey() binding {
	return binding{"y", "copy", "Copy the text to the clipboard (OSC 52)", func() {
		if p.proposal.Text == "" {
			p.app.say(plain, "There is nothing to copy.")
			return
		}
		p.app.emit(tea.SetClipboard(p.proposal.Text))
		p.app.say(success, "Copied, if your terminal allows it.")
	}}
}

// commandsPage shows the script that applies the decisions.
type commandsPage struct{ preview }

func (a *app) previewCommands() {
	if a.review.questionsBlock() {
		return
	}
	choices := a.review.list.snapshot()
	a.startBrief("Working out the commands", func(context.Context) callback {
		p := &commandsPage{preview{app: a}}
		p.proposal, p.err = a.workflow.Commands(choices())
		p.show("What you accepted or left undecided. It stays in the terminal when you quit.", scriptTone)
		return func() { a.page, a.parting.commands, a.parting.commandsStale = p, p.transcript(), false }
	})
}

func scriptTone(row string) tone {
	if strings.HasPrefix(row, "#") {
		return faint
	}
	return plain
}

func (p *commandsPage) keys() []binding {
	return append(readingKeys(&p.pager), p.copyKey(), p.app.backKey(), p.app.quitKey())
}

func (p *commandsPage) draw(width, height int) []line {
	return p.pager.draw(line{strong.of("Commands")}, width, height, true)
}

// exportPage shows the rules as a patch, in one of the styles.
type exportPage struct {
	preview
	// style is a position in export.Styles.
	style int
}

func (a *app) previewExport() { a.previewExportAs(0) }

func (a *app) previewExportAs(style int) {
	a.startBrief("Working out the export", func(context.Context) callback {
		p := &exportPage{preview{app: a}, style}
		p.proposal, p.err = a.workflow.Export(export.Styles[style].Name)
		if p.err == nil && p.proposal.Text == "" && len(p.proposal.Notes) == 0 {
			p.proposal.Notes = []string{"There is nothing to export in this style. In the review, p saves a rule."}
		}
		p.show("This style "+export.Styles[style].Summary+".", patchTone)
		return func() {
			if a.page = p; p.transcript() != "" {
				a.parting.export = p.transcript()
			}
		}
	})
}

func patchTone(row string) tone {
	switch {
	case strings.HasPrefix(row, "+++ "), strings.HasPrefix(row, "--- "):
		return strong
	case strings.HasPrefix(row, "@@"):
		return accent
	case strings.HasPrefix(row, "+"):
		return added
	case strings.HasPrefix(row, "-"):
		return removed
	}
	return scriptTone(row)
}

func (p *exportPage) keys() []binding {
	turn := func(by int) func() {
		return func() { p.app.previewExportAs((p.style + by + len(export.Styles)) % len(export.Styles)) }
	}
	return append(readingKeys(&p.pager),
		binding{"tab right l", "next style", "Show the next style: " + strings.Join(export.Names(), ", "), turn(1)},
		binding{"shift+tab left h", "", "Show the previous style", turn(-1)},
		p.copyKey(),
		binding{"w", "write", "Write the patch into the files", p.write},
		p.app.backKey(), p.app.quitKey())
}

func (p *exportPage) draw(width, height int) []line {
	title := line{strong.of("Export as ")}
	for i, s := range export.Styles {
		if i == p.style {
			title = append(title, keycap.of("["+string(s.Name)+"]"))
		} else {
			title = append(title, faint.of(" "+string(s.Name)+" "))
		}
	}
	return p.pager.draw(title, width, height, true)
}

func (p *exportPage) write() {
	a := p.app
	if p.err != nil || len(p.proposal.Edits) == 0 {
		a.say(plain, "There is nothing to write.")
		return
	}
	a.startBrief("Writing", func(context.Context) callback {
		if err := a.workflow.Write(p.proposal); err != nil {
			return a.failure("The export could not be written", err)
		}
		return func() {
			a.back()
			a.parting.export = "# This patch was written.\n" + p.transcript()
			a.say(success, "Wrote "+phrase.Count(len(p.proposal.Edits), "file")+".")
			a.say(plain, "R plans again with the new configuration.")
		}
	})
}
