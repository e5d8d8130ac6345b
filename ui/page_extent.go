package ui

import (
	"slices"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/ui/internal/board"
	"github.com/tfsift/tfsift/ui/internal/render"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// purpose is what the decisions are wanted for.
type purpose uint8

const (
	applyFor purpose = iota
	commandFor
)

// withExtent goes on to the apply or the command. Where some changes are accepted and others undecided, it asks which are meant.
func (a *app) withExtent(p purpose) {
	switch total := a.board.Total(); {
	case a.board.Errored && p == applyFor:
		a.say(text.Danger, "The plan failed, so it cannot be applied. Fix the error; R then plans again.")
	case total.Accepted > 0 && total.Undecided > 0:
		a.page = newExtentPage(a, p)
	default:
		a.proceed(p, board.NotIgnored)
	}
}

// proceed goes on to the apply or the command, unless a question is still open: then it goes to that question's row.
func (a *app) proceed(p purpose, extent board.Extent) {
	switch questions := a.board.Questions(a.board.Choices(extent)()); {
	case len(questions) > 0:
		a.back()
		a.board.ToDiff(a.board.Positions[questions[0].ID])
		a.say(text.Caution, "First answer "+phrase.Count(len(questions), "question")+" with a or i.")
	case p == applyFor:
		a.prepare(extent, nil)
	default:
		a.previewCommands(extent)
	}
}

// question is the title of the pages that lead to an apply.
func (a *app) question(p purpose, totals view.Totals, width int) text.Line {
	line := text.Line{text.Strong.Of([...]string{applyFor: " Apply to ", commandFor: " A command for "}[p] + text.KeepEnd(a.opts.Title, width/3))}
	if workspace := a.board.Workspace; workspace != "" {
		line = append(line, text.Strong.Of(", workspace "), text.Keycap.Of(workspace))
	}
	return render.WithTotals(append(line, text.Strong.Of("?")), totals, width)
}

// extentPage asks whether the undecided changes are meant too.
type extentPage struct {
	*app
	text.Pager
	purpose purpose
	chosen  board.Extent
	totals  [2]view.Totals
}

func newExtentPage(a *app, purpose purpose) *extentPage {
	b := a.board
	p := &extentPage{app: a, purpose: purpose, chosen: board.OnlyAccepted}
	only := b.Decisions(board.OnlyAccepted)
	p.totals = [2]view.Totals{board.OnlyAccepted: b.SummaryOf(only).Totals, board.NotIgnored: b.Summary().Totals}
	var accepted, undecided []int
	for diff, traits := range b.Traits {
		switch {
		case !traits.Has(view.Decidable | view.Destroying), b.Decision(diff) == model.Ignore:
		case only[diff] == model.Ignore:
			undecided = append(undecided, diff)
		default:
			accepted = append(accepted, diff)
		}
	}
	var following []int
	for _, diff := range undecided {
		following = append(following, b.OtherResources(b.Followers(diff), diff)...)
	}
	slices.Sort(following)
	following = slices.Compact(following)
	p.Content = func(width int) []text.Line {
		s, columns := text.Sheet{Width: width}, render.ColumnsFor(width, b.DiffsAt(slices.Concat(accepted, undecided, following)))
		list := func(title string, diffs []int, limit int) {
			slices.SortStableFunc(diffs, func(i, j int) int { return int(view.SectionOf(&b.Diffs[i])) - int(view.SectionOf(&b.Diffs[j])) })
			s.Add(text.Strong.Of(title + phrase.Number(len(diffs))))
			s.Append(columns.Entries(b.DiffsAt(diffs), model.Undecided, limit)...)
			s.Space()
		}
		list("You accepted ", accepted, max(a.terminal.height/4, a.terminal.height-10-len(undecided)))
		list("You did not decide on ", undecided, 1000)
		if len(following) > 0 {
			list("Changing only because of those: ", following, 1000)
		}
		return s.Rows
	}
	return p
}

func (p *extentPage) title(width int) text.Line {
	return p.question(p.purpose, p.totals[p.chosen], width)
}

func (p *extentPage) keys() []binding {
	return append([]binding{
		{keys: "down j", hint: "everything", run: func() { p.chosen = board.NotIgnored }},
		{keys: "up k", hint: "only accepted", run: func() { p.chosen = board.OnlyAccepted }},
		{keys: "enter", hint: "continue", run: func() { p.proceed(p.purpose, p.chosen) }},
		p.backKey(),
	}, scrollKeys(p)...)
}

func (p *extentPage) draw(width, height int) []text.Line {
	option := func(extent board.Extent, words string) text.Line {
		tone := text.Plain
		if p.totals[extent].Destroy > 0 {
			tone = text.Danger
		}
		row := text.Line{text.Gap(1), text.Gap(1), text.Strong.Of(words)}.Fit(32).With(tone.Of(p.totals[extent].String())).Clip(width)
		if extent == p.chosen {
			return render.Cursor(row, width)
		}
		return row
	}
	return append(p.Draw(nil, width, height-3), text.Divider(nil, nil, width),
		option(board.OnlyAccepted, "Only what I accepted"), option(board.NotIgnored, "Everything not ignored"))
}
