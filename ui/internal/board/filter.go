package board

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// SetFilter shows only the diffs that match. A bare word is looked for in all that a diff can show.
func (b *Board) SetFilter(filter model.Selector) {
	if filter.String() == b.filter.String() {
		return
	}
	at := b.bookmark()
	b.filter, b.hidden = filter, b.hiddenBy(filter)
	b.recount()
	b.unfold()
	if b.toFirstChange(); filter.IsZero() {
		b.returnTo(at)
	}
}

// Find filters by what is being typed. With an error, the list follows the terms before the last, which is probably unfinished.
func (b *Board) Find(typed string) error {
	filter, err := model.ParseSelector(typed)
	if err == nil {
		b.SetFilter(filter)
		return nil
	}
	// What is no selector, such as arn:aws:iam, may still be a text on the screen.
	if literal, err := model.ParseSelector(model.StringValue(typed).String()); err == nil && slices.Contains(b.hiddenBy(literal), false) {
		b.SetFilter(literal)
		return nil
	}
	if start, err := model.ParseSelector(typed[:strings.LastIndexByte(typed, ' ')+1]); err == nil {
		b.SetFilter(start)
	}
	return err
}

// PrepareSearch does the slow part of the first search. Nothing else may use the index meanwhile, except to draw.
func (x *Index) PrepareSearch() {
	if x.texts == nil {
		x.texts = newSearchTexts(x.Index)
	}
}

// cachedTerm is a term of a filter, and the diffs that it or an earlier term leaves out.
type cachedTerm struct {
	term   string
	hidden []bool
}

// hiddenBy marks the diffs that a filter leaves out, in a slice that must not be changed.
// A keystroke changes one term, so the work for those before it is kept, which halves the time for three terms.
func (x *Index) hiddenBy(filter model.Selector) []bool {
	hidden := make([]bool, len(x.Diffs))
	for i, term := range filter.Terms() {
		if i == len(x.filters) || x.filters[i].term != term.String() {
			x.filters = append(x.filters[:i], cachedTerm{term.String(), x.hideMore(term, hidden)})
		}
		hidden = x.filters[i].hidden
	}
	return hidden
}

// hideMore marks, beside those that are hidden already, the diffs for which a term does not hold.
func (x *Index) hideMore(term model.Selector, already []bool) []bool {
	holds, hidden := func(diff int) bool { return term.Matches(&x.Diffs[diff]) }, slices.Clone(already)
	if words := term.Words(); len(words) > 0 {
		x.PrepareSearch()
		has := x.texts.finder(words[0])
		holds = func(diff int) bool { return has(diff) != words[0].Negated }
	}
	for diff := range hidden {
		hidden[diff] = hidden[diff] || !holds(diff)
	}
	return hidden
}
