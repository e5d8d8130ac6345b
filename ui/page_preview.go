package ui

import (
	"context"
	"math"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/internal/export"
	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/ui/internal/board"
	"github.com/tfsift/tfsift/ui/internal/render"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// previewCommands shows the commands first, then what they destroy, and then the script's comments.
func (a *app) previewCommands(extent board.Extent) {
	choices, outcome := a.board.Choices(extent), a.board.Outcome(a.board.Decisions(extent))
	a.startBrief("Working out the command", func(context.Context) callback {
		proposal, err := a.workflow.Commands(choices())
		if err != nil {
			return a.failure("There is no command", err)
		}
		commands, notes := "", proposal.Notes
		for row := range strings.Lines(proposal.Text) {
			if comment, isComment := strings.CutPrefix(row, "# "); isComment && commands == "" {
				notes = append(notes, strings.TrimSpace(comment))
			} else {
				commands += row
			}
		}
		describe := func(width int) []text.Line {
			s := text.Sheet{Width: width}
			addCode(&s, commands, func(string) text.Tone { return text.Strong })
			if destroys, _ := render.Outcome(outcome, width); commands != "" {
				s.Space()
				s.Append(destroys...)
			}
			s.Space()
			for _, note := range notes {
				s.Add(text.Faint.Of(note))
			}
			return s.Rows
		}
		if destroyed := render.Destroyed(outcome, math.MaxInt); destroyed != "" && commands != "" {
			proposal.Notes = append(slices.Clip(proposal.Notes), destroyed)
		}
		return func() {
			a.read(text.Strong.Of("Command; it stays in the terminal when you quit"), describe, a.copyKey(commands))
			a.exit.commands, a.exit.commandsStale = transcript(proposal), false
		}
	})
}

// addCode adds a script or a patch. A row that goes on is marked, so that nobody takes its first part for the whole.
func addCode(s *text.Sheet, code string, toneOf func(row string) text.Tone) {
	for row := range strings.Lines(code) {
		wrapped := text.Line{toneOf(row).Of(text.WithoutLayout(row))}.Wrap(s.Width - 1)
		for i := range wrapped[:len(wrapped)-1] {
			wrapped[i] = append(wrapped[i], text.Border.Of("↩"))
		}
		s.Append(wrapped...)
	}
}

// transcript is what stays in the terminal of a proposal.
func transcript(p model.Proposal) (out string) {
	if p.Text == "" {
		return ""
	}
	for _, note := range p.Notes {
		out += "# " + model.Printable(note) + "\n"
	}
	return out + p.Text
}

func (a *app) copyKey(code string) binding {
	return binding{keys: "y", hint: hintIf(code != "", "copy"), run: func() {
		if code == "" {
			a.say(text.Plain, "There is nothing to copy.")
			return
		}
		a.emit(tea.SetClipboard(code))
		a.say(text.Success, "Copied, if your terminal allows it.")
	}}
}

// exportTab is one thing that x can write.
type exportTab struct {
	label string
	style export.Style
	// selectors pick the diffs. Without any, the tab is about the rules.
	selectors []model.Selector
}

// previewExport offers to adopt the cursor's outside change, and the rules in each style. Just after a rule was saved, the rules come first.
func (a *app) previewExport() {
	const mostAdopted = 1000
	var selectors []model.Selector
	for _, diff := range a.board.OwnTargets() {
		if d := &a.board.Diffs[diff]; mayBeKept(d) && !d.Event() && len(selectors) < mostAdopted {
			selectors = append(selectors, d.Selector())
		}
	}
	var tabs, own []exportTab
	for _, style := range export.Styles {
		if style.Name == model.AsAdopt && len(selectors) > 0 {
			own = []exportTab{{"Adopt " + phrase.ForCount(len(selectors), "this", "these"), style, selectors}}
		}
		if style.Name != model.AsMoved {
			tabs = append(tabs, exportTab{label: "Rules as " + string(style.Name), style: style})
		}
	}
	first := 0
	if rule, _ := a.board.LastStep(); rule != nil {
		first = len(own)
	}
	a.showExport(append(own, tabs...), first)
}

func (a *app) showExport(tabs []exportTab, at int) {
	turn := func(by int) func() { return func() { a.showExport(tabs, (at+by+len(tabs))%len(tabs)) } }
	a.startBrief("Working out the export", func(context.Context) callback {
		proposal, err := a.workflow.Export(tabs[at].style.Name, tabs[at].selectors...)
		return func() {
			a.showPatch(tabs[at].label, "This "+tabs[at].style.Summary+".", proposal, err,
				binding{keys: "tab right l", hint: strings.ToLower(tabs[(at+1)%len(tabs)].label), run: turn(1)},
				binding{keys: "shift+tab left h", run: turn(-1)})
		}
	})
}

// previewMoves shows the moved blocks for all the plan's renames.
func (a *app) previewMoves() {
	if !slices.ContainsFunc(a.board.Diffs, func(d model.Diff) bool { return d.Rename != nil }) {
		a.say(text.Plain, "tfsift found no rename in this plan, so there is no moved block to write.")
		return
	}
	a.page = loadingPage{a}
	a.start("Checking the moved blocks", func(ctx context.Context, j *job) callback {
		proposal, err := a.workflow.Moves(ctx, j.report)
		return func() {
			if a.back(); !j.stopping {
				a.showPatch("Move instead of destroying", "Moved blocks keep the resources that were only renamed.", proposal, err)
			}
		}
	})
}

// showPatch shows a proposal's edits, or why there are none.
func (a *app) showPatch(title, intro string, proposal model.Proposal, err error, own ...binding) {
	if err != nil {
		proposal = model.Proposal{Notes: strings.Split(err.Error(), "\n")}
	}
	describe := func(width int) []text.Line {
		s := text.Sheet{Width: width}
		s.Add(text.Faint.Of(intro))
		for _, note := range proposal.Notes {
			s.Add(text.Caution.Of(note))
		}
		if s.Space(); proposal.Text == "" {
			s.Add(text.Plain.Of("There is nothing to write."))
		}
		addCode(&s, proposal.Text, patchTone)
		return s.Rows
	}
	write := binding{keys: "w", hint: hintIf(len(proposal.Edits) > 0, "write the files"), run: func() { a.write(proposal) }}
	a.read(text.Strong.Of(title+"; it stays in the terminal when you quit"), describe, append([]binding{write, a.copyKey(proposal.Text)}, own...)...)
	if proposal.Text != "" {
		a.exit.export = transcript(proposal)
	}
}

func patchTone(row string) text.Tone {
	switch {
	case strings.HasPrefix(row, "+++ "), strings.HasPrefix(row, "--- "):
		return text.Strong
	case strings.HasPrefix(row, "@@"):
		return text.Accent
	case strings.HasPrefix(row, "+"):
		return text.Added
	case strings.HasPrefix(row, "-"):
		return text.Removed
	}
	return text.Plain
}

func (a *app) write(proposal model.Proposal) {
	if len(proposal.Edits) == 0 {
		a.say(text.Plain, "There is nothing to write.")
		return
	}
	a.startBrief("Writing", func(context.Context) callback {
		if err := a.workflow.Write(proposal); err != nil {
			return a.failure("The files could not be written", err)
		}
		return func() {
			a.back()
			a.exit.export = "# This patch was written.\n" + transcript(proposal)
			a.say(text.Success, "Wrote "+phrase.Count(len(proposal.Edits), "file")+".")
			a.say(text.Plain, "R plans again with the new configuration.")
		}
	})
}
