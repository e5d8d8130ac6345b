package ui

import (
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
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
