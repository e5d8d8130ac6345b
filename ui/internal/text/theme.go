package text

import (
	"image/color"
	"strings"

	"charm.land/lipgloss/v2"
)

// Tone is what a piece of text is for. The theme says how it looks.
type Tone uint8

// The tones.
const (
	Plain Tone = iota
	Faint
	Strong
	Border
	Accent
	Keycap
	Caret
	Danger
	Caution
	Success
	Removed
	RemovedWord
	Added
	AddedWord
	Alert
	toneCount
)

// Background is what is known of the terminal's background colour.
type Background uint8

// The backgrounds.
const (
	UnknownBackground Background = iota
	DarkBackground
	LightBackground
)

// palette has a theme's colours. A nil one is the terminal's own.
type palette struct {
	red, green, yellow, cyan       color.Color
	grey, border                   color.Color
	cursorTint, redTint, greenTint color.Color
}

var palettes = [...]palette{
	// The user's own sixteen colours suit the user's background, whatever it is.
	UnknownBackground: {
		red: lipgloss.Red, green: lipgloss.Green, yellow: lipgloss.Yellow, cyan: lipgloss.Cyan,
	},
	DarkBackground: {
		red: indexed(210), green: indexed(114), yellow: indexed(179), cyan: indexed(73),
		grey: indexed(246), border: indexed(240), cursorTint: indexed(237), redTint: indexed(52), greenTint: indexed(22),
	},
	LightBackground: {
		red: indexed(160), green: indexed(28), yellow: indexed(130), cyan: indexed(30),
		grey: indexed(242), border: indexed(248), cursorTint: indexed(254), redTint: indexed(224), greenTint: indexed(194),
	},
}

func indexed(n lipgloss.ANSIColor) color.Color { return n }

func (p palette) styles() [toneCount]lipgloss.Style {
	ink := func(c color.Color) lipgloss.Style {
		if c == nil {
			return lipgloss.NewStyle()
		}
		return lipgloss.NewStyle().Foreground(c)
	}
	marker := func(c, tint color.Color) lipgloss.Style {
		if tint == nil {
			return ink(c).Bold(true).Underline(true)
		}
		return ink(c).Bold(true).Background(tint)
	}
	return [toneCount]lipgloss.Style{
		Faint:       ink(p.grey).Faint(p.grey == nil),
		Strong:      ink(nil).Bold(true),
		Border:      ink(p.border).Faint(p.border == nil),
		Accent:      ink(p.cyan),
		Keycap:      ink(p.cyan).Bold(true),
		Caret:       ink(nil).Reverse(true),
		Danger:      ink(p.red).Bold(true),
		Caution:     ink(p.yellow),
		Success:     ink(p.green),
		Removed:     ink(p.red),
		RemovedWord: marker(p.red, p.redTint),
		Added:       ink(p.green),
		AddedWord:   marker(p.green, p.greenTint),
		Alert:       ink(p.yellow).Bold(true),
	}
}

// Theme has the escape sequences of each tone, off and on the cursor's row.
// They are worked out once, as a frame has hundreds of spans.
type Theme struct{ unlit, lit [toneCount]sequences }

type sequences struct{ before, after string }

// NewTheme returns the theme for a background. One with no colours has only bold, faint and reverse text.
func NewTheme(background Background, colours bool) *Theme {
	var p palette
	if colours {
		p = palettes[background]
	}
	var t Theme
	for tone, style := range p.styles() {
		lit := lipgloss.NewStyle().Reverse(true).Bold(style.GetBold())
		if p.cursorTint != nil {
			lit = style.Background(p.cursorTint)
		}
		t.unlit[tone], t.lit[tone] = sequencesOf(style), sequencesOf(lit)
	}
	return &t
}

func sequencesOf(style lipgloss.Style) sequences {
	before, after, _ := strings.Cut(style.Render("x"), "x")
	return sequences{before, after}
}

// Render returns rows with their escape sequences.
func (t *Theme) Render(rows []Line) string {
	var out strings.Builder
	for i, row := range rows {
		if i > 0 {
			out.WriteByte('\n')
		}
		for _, s := range row {
			style := t.unlit[s.tone]
			if s.lit {
				style = t.lit[s.tone]
			}
			out.WriteString(style.before)
			out.WriteString(s.text)
			out.WriteString(style.after)
		}
	}
	return out.String()
}
