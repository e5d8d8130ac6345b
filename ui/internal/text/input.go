package text

import (
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
)

// Input is one line of text that is being typed.
type Input struct{ model textinput.Model }

// NewInput returns an input with the caret after the text.
func NewInput(text string) Input {
	model := textinput.New()
	model.SetVirtualCursor(false)
	model.SetValue(text)
	model.Focus()
	return Input{model}
}

// Text returns what was typed, without spaces around it.
func (in *Input) Text() string { return strings.TrimSpace(in.model.Value()) }

// Edit takes a key or a paste.
func (in *Input) Edit(msg tea.Msg) {
	in.model, _ = in.model.Update(msg) // its commands only blink the cursor and read the clipboard
}

// Draw shows the part of the text that the caret is in.
func (in *Input) Draw(placeholder string, width int) Line {
	text, at := []rune(in.model.Value()+" "), in.model.Position()
	if len(text) == 1 {
		return Line{Caret.Of(" "), Faint.Of(placeholder)}.Clip(width)
	}
	return Line{Plain.Of(KeepEnd(string(text[:at]), width-2)), Caret.Of(string(text[at])), Plain.Of(string(text[at+1:]))}.Clip(width)
}

// Input adds a field of a form. Only the one that has the focus has a caret.
func (s *Sheet) Input(label string, in *Input, placeholder string, focused bool) {
	switch {
	case focused:
		s.Append(Line{Keycap.Of(label)}.Fit(LabelWidth).With(in.Draw(placeholder, s.Width-LabelWidth)...))
	case in.Text() == "":
		s.Field(Strong.Of(label), Faint.Of(placeholder))
	default:
		s.Field(Strong.Of(label), Plain.Of(in.Text()))
	}
}
