package ui

import (
	"errors"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/model"
)

// field is one line of text that is being typed.
type field struct{ input textinput.Model }

func newField(text string) field {
	input := textinput.New()
	input.SetVirtualCursor(false)
	input.SetValue(text)
	input.Focus()
	return field{input}
}

func (f *field) text() string { return f.input.Value() }

func (f *field) edit(msg tea.Msg) {
	f.input, _ = f.input.Update(msg) // its commands only blink the cursor and read the clipboard
}

// draw shows the part of the text that the caret is in.
func (f *field) draw(placeholder string, width int) line {
	text, at := []rune(f.text()+" "), f.input.Position()
	if len(text) == 1 {
		return line{caret.of(" "), faint.of(placeholder)}.clip(width)
	}
	return line{plain.of(keepEnd(string(text[:at]), width-2)), caret.of(string(text[at])), plain.of(string(text[at+1:]))}.clip(width)
}

// prompt is the row on which a search is typed.
func (f *field) prompt(placeholder string, width int) line {
	return line{keycap.of(" / ")}.with(f.draw(placeholder, width-4)...)
}

// input adds a field of a form. Only the one that has the focus has a caret.
func (s *sheet) input(label string, f *field, placeholder string, focused bool) {
	switch {
	case focused:
		s.rows = append(s.rows, line{keycap.of(label)}.fit(labelWidth).with(f.draw(placeholder, s.width-labelWidth)...))
	case f.text() == "":
		s.field(strong.of(label), faint.of(placeholder))
	default:
		s.field(strong.of(label), plain.of(f.text()))
	}
}

// selectorField is a rule's selector while it is typed, with the diffs that it matches.
type selectorField struct {
	field
	index    *index
	selector model.Selector
	covers   []int
	err      error
}

func newSelectorField(x *index, selector model.Selector) selectorField {
	return selectorField{field: newField(selector.String()), index: x, selector: selector, covers: x.matching(selector)}
}

func (f *selectorField) edit(msg tea.Msg) {
	f.field.edit(msg)
	if f.selector, f.err = model.ParseSelector(f.text()); f.err == nil && f.selector.IsZero() {
		f.err = errors.New("a rule needs a selector, such as address:aws_instance.app path:ami")
	}
	if f.covers = nil; f.err == nil {
		f.covers = f.index.matching(f.selector)
	}
}

// describe says what the selector matches, or what is wrong with it, in at most height rows.
func (f *selectorField) describe(s *sheet, review *reviewPage, height int) {
	switch {
	case f.err != nil:
		s.field(danger.of("Error"), removed.of(f.err.Error()))
	case len(f.covers) == 0:
		s.field(strong.of("Matches"), caution.of("No diff of this plan."))
	default:
		review.listDiffs(s, strong.of("Matches"), f.covers, height)
	}
}
