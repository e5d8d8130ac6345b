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

// listPage is the main page: the changes by section, and below them the start of the cursor's detail.
type listPage struct {
	*app
	rows render.List
	// firstRows is how long the list was at first. It places the divider, which then stays.
	firstRows int
	height    int
	// warningsCut is set where the latest drawing had no room for all the warnings.
	warningsCut bool

	// preview is the detail of the node previewed, at the size previewSize.
	preview     []text.Line
	previewed   int
	previewSize [2]int
}

func newListPage(a *app) *listPage {
	rows, _ := a.board.Rows()
	return &listPage{app: a, firstRows: rows, previewed: board.None}
}

func (p *listPage) ScrollBy(rows int) { p.board.MoveBy(rows) }

func (p *listPage) PageRows() int { return p.height }

func (p *listPage) find(typed string) error { return p.board.Find(typed) }

func (p *listPage) keys() []binding {
	keys := slices.Concat(p.decideKeys(), p.lookKeys(), p.finishKeys(), scrollKeys(p))
	if p.warningsCut {
		keys = append(keys, binding{keys: "w", run: p.showWarnings})
	}
	return keys
}

// withRow returns a key's action, which does nothing where no row is shown.
func (a *app) withRow(act func(diff int)) func() {
	return func() {
		if n := a.board.Current(); n != board.None {
			act(a.board.Node(n).Diff)
		}
	}
}

// hintIf returns the hint if its key is of use, and else none.
func hintIf(isOfUse bool, hint string) string {
	if isOfUse {
		return hint
	}
	return ""
}

// current returns the first diff of the cursor's row. It is a zero one on a heading, and where no row is shown.
func (a *app) current() *model.Diff {
	if n := a.board.Current(); n != board.None && a.board.Node(n).Kind != board.Heading {
		return &a.board.Diffs[a.board.Node(n).Diff]
	}
	return &model.Diff{}
}

// mayBeKept reports whether a diff is one that a rule or an export is for.
func mayBeKept(d *model.Diff) bool {
	return d.ID != "" && d.Treatment() != model.AnEdit && d.Origin != model.Edit && !d.KnockOn() && d.Ruling.Standing != model.Holds
}

// rowKeys are those that the list and the detail share. Their hints say what they do to this row.
func (a *app) rowKeys() []binding {
	var accept, ignore string
	if n := a.board.Current(); n != board.None {
		accept, ignore = render.Choices(&a.board.State, n)
	}
	return []binding{
		{"a", hintIf(accept != "", "accept: "+accept), 0, "accept: let the plan do it", func() { a.decide(model.Accept) }},
		{"i", hintIf(ignore != "", "ignore: "+ignore), 0, "ignore: keep it, this time", func() { a.decide(model.Ignore) }},
		{"p", hintIf(mayBeKept(a.current()), "always keep"), 4, "always keep it: save a rule", a.withRow(func(int) { a.newRule() })},
		{"m", hintIf(a.current().Rename != nil, "move instead"), 1, "write moved blocks for renames", a.previewMoves},
		{"d", "", 0, "clear the decision", func() { a.decide(model.Undecided) }},
	}
}

func (p *listPage) decideKeys() []binding {
	all := func(decision model.Decision) func() {
		return func() { p.decided(decision, p.board.DecideShown(decision)) }
	}
	_, canUndo := p.board.LastStep()
	return append(p.rowKeys(),
		binding{"A", hintIf(!p.board.Filter().IsZero(), "accept all"), 6, "accept all that is shown", all(model.Accept)},
		binding{"I", hintIf(!p.board.Filter().IsZero(), "ignore all"), 6, "ignore all that is shown", all(model.Ignore)},
		binding{"D", "", 0, "clear all that is shown", all(model.Undecided)},
		binding{"space", "", 0, "select several rows", p.board.Select},
		binding{"u", hintIf(canUndo, "undo"), 7, "undo", p.undo})
}

func (p *listPage) lookKeys() []binding {
	b, n := p.board, p.board.Current()
	isFolded := n != board.None && b.Node(n).Kind != board.DiffRow && b.IsFolded(n)
	return []binding{
		{"enter", hintIf(p.current().ID != "", "details"), 5, "all about this row", p.withRow(func(int) { p.open() })},
		{"s", "", 0, "show the whole resource", p.withRow(func(diff int) { p.showResource(diff, false) })},
		{"S", "", 0, "the same, with likely secrets", p.withRow(func(diff int) { p.showResource(diff, true) })},
		{"e", "", 0, "open the source in $EDITOR", p.withRow(func(diff int) { p.edit(&b.Diffs[diff]) })},
		{"/", hintIf(n != board.None && b.Filter().IsZero(), "find"), 3, "find any text, or a selector", p.searchList},
		{"esc", "", 0, "drop the selection or the find", p.escape},
		{"right l", hintIf(isFolded, "unfold"), 4, "unfold; ← folds", func() { b.Fold(true) }},
		{"left h", "", 0, "", func() { b.Fold(false) }},
		{"n", "", 0, "next undecided row", func() {
			if !b.ToUndecided() {
				p.say(text.Plain, "No row here is undecided.")
			}
		}},
		{"]", "", 0, "next heading; [ goes back", func() { b.ToHeading(1) }},
		{"[", "", 0, "", func() { b.ToHeading(-1) }},
	}
}

func (p *listPage) finishKeys() []binding {
	total := p.board.Total()
	// Once something is decided, the hint for the command stays longer than those for looking around.
	commandRank := 6
	if total.Accepted+total.Ignored > 0 {
		commandRank = 2
	}
	return []binding{
		{"x", hintIf(mayBeKept(p.current()) && !p.current().Event(), "adopt"), 8, "adopt this, or export the rules", p.previewExport},
		{"c", hintIf(total.Decidable() > 0, "command"), commandRank, "print the command to apply", func() { p.withExtent(commandFor) }},
		{"r", hintIf(total.Decidable() > 0, "apply…"), 0, "apply, after you confirm", func() { p.withExtent(applyFor) }},
		{"R", hintIf(total.Diffs == 0, "plan again"), 0, "plan again", p.load},
		{"P", "", 0, "list, edit or remove rules", func() { p.showRules(0) }},
		{"?", "keys", 0, "", p.showHelp},
		{"q", "quit", 9, "quit; decisions are kept", p.quit},
	}
}

func (p *listPage) open() {
	if n := p.board.Current(); p.board.Node(n).Kind == board.Heading {
		p.board.Fold(p.board.IsFolded(n))
	} else {
		p.showDetail(n)
	}
}

func (p *listPage) escape() {
	if p.board.Selected() > 0 {
		p.board.Unselect()
	} else {
		p.board.SetFilter(model.Selector{})
	}
}

// decide acts on the selection, or else on the cursor's row.
func (a *app) decide(decision model.Decision) {
	d, isSelection := a.current(), a.board.Selected() > 0
	a.back()
	result := a.board.Decide(decision)
	isOverruled := !result.Bulk && result.Overruled > 0
	hadNothingToDecide := d.ID != "" && !isSelection && result == board.Result{Bulk: true}
	switch {
	case hadNothingToDecide && !d.Planned:
		a.say(text.Plain, "The plan does nothing about this, so there is nothing to decide. p saves a rule for it.")
	case isOverruled && d.KnockOn(), hadNothingToDecide && d.KnockOn() && !d.Destroys():
		a.changed()
		cause := a.board.Positions[d.CausedBy[0]]
		a.say(text.Plain, "That follows from "+view.Name(&a.board.Diffs[cause])+". Decide on this.")
		a.board.ToDiff(cause)
	case isOverruled:
		a.changed()
		a.say(text.Plain, "A rule keeps this. a overrides the rule, this time.")
	default:
		a.decided(decision, result)
	}
}

// decided says what a decision on many diffs left out, and moves on.
func (a *app) decided(decision model.Decision, r board.Result) {
	a.changed()
	if r.Bulk {
		done := [...]string{model.Undecided: "Cleared ", model.Accept: "Accepted ", model.Ignore: "Ignored "}[decision]
		a.say(text.Plain, done+phrase.Count(r.Decided, "change")+".")
	}
	if r.Overruled > 0 {
		a.say(text.Caution, "Left "+phrase.Number(r.Overruled)+" to a rule or a cause. Only a on its own row beats a rule.")
	}
	if r.SkippedGuesses > 0 {
		a.say(text.Caution, "Skipped "+phrase.Count(r.SkippedGuesses, "change")+" whose best guess is normalization: it may be a real change.")
	}
	if r.KeptSingle > 0 {
		a.say(text.Caution, "Kept "+phrase.Count(r.KeptSingle, "decision")+" made on a single row; the same key again overrides that.")
	} else if decision != model.Undecided {
		a.advance()
	}
}

// advance moves on to the next undecided row.
func (a *app) advance() {
	if total := a.board.Total(); !a.board.ToUndecided() && total.Undecided == 0 && total.Decidable() > 0 {
		a.say(text.Success, "All decided: r applies, and c prints the command.")
	}
}

func (a *app) showWarnings() {
	a.read(text.Strong.Of("Warnings"), func(width int) []text.Line {
		s := text.Sheet{Width: width}
		for _, warning := range render.Warnings(&a.board.State) {
			s.Add(warning)
			s.Space()
		}
		return s.Rows
	})
}

func (p *listPage) draw(width, height int) []text.Line {
	var filter text.Line
	if !p.board.Filter().IsZero() {
		filter = text.Line{text.Keycap.Of(" / "), text.Plain.Of(p.board.Filter().String())}
	}
	return p.drawWith(filter, width, height)
}

func (p *listPage) drawWith(filter text.Line, width, height int) []text.Line {
	var rows []text.Line
	if len(p.board.Diffs) == 0 {
		rows, p.warningsCut = render.Head(&p.board.State, width, height/2)
		return append(rows, text.Centered(p.emptyMessage(), width, height-len(rows))...)
	}
	rows, p.warningsCut = render.Head(&p.board.State, width, max(height/11, 1))
	// The detail has three rows in 24, and half of each further row. It takes what a short list leaves, up to half of the page.
	previewHeight := max(3, (height-20)/2, min(height/2, height-len(rows)-p.firstRows-3))
	if filter != nil {
		found := text.Line{text.Faint.Of(phrase.Number(int(p.board.Shown().Diffs)) + " found  "), text.Keycap.Of("esc"), text.Faint.Of(" shows all ")}
		rows = append(rows, text.Spread(filter, found, width))
	}
	p.height = height - len(rows) - 1 - previewHeight
	rows = append(rows, p.rows.Draw(&p.board.State, width, p.height)...)
	var remark text.Line
	if p.board.AwaitsHistory {
		remark = text.Line{text.Faint.Of("Reading git history…")}
	}
	return append(rows, p.drawPreview(remark, width, previewHeight)...)
}

func (p *listPage) drawPreview(remark text.Line, width, height int) []text.Line {
	n := p.board.Current()
	if n == board.None {
		return []text.Line{text.Divider(nil, nil, width), {text.Plain.Of(" Nothing matches.")}}
	}
	if size := [2]int{width, height}; n != p.previewed || size != p.previewSize {
		rows := render.Detail(&p.board.State, n, width-2, height)
		p.preview, p.previewed, p.previewSize = text.Indented(rows[:min(len(rows), height)], 1), n, size
	}
	room := width - remark.Width() - 8
	return append([]text.Line{text.Divider(render.DetailTitle(&p.board.State, n, room).Clip(room), remark, width)}, p.preview...)
}

func (p *listPage) emptyMessage() []text.Line {
	if p.board.Errored {
		return []text.Line{{text.Plain.Of("There is nothing to review.")}}
	}
	return []text.Line{
		{text.Success.Of(render.AcceptedMark + " "), text.Strong.Of("No changes.")},
		nil,
		{text.Plain.Of("The plan has nothing to apply, and")},
		{text.Plain.Of("found nothing changed outside.")},
	}
}
