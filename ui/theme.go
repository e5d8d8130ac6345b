package ui

import (
	"image/color"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/tfsift/tfsift/internal/view"
)

// tone is what a piece of text is for. The theme says how it looks.
type tone uint8

const (
	plain tone = iota
	faint
	strong
	border
	accent
	keycap
	caret
	danger
	caution
	success
	removed
	removedWord
	added
	addedWord
	conflictTone
	editTone
	inputTone
	driftTone
	normalizationTone
	toneCount
)

func sectionTone(section view.Section) tone {
	if section == view.Behind {
		return danger
	}
	return conflictTone + tone(section.Origin())
}

func signTone(sign view.Sign) tone {
	switch sign {
	case view.Add:
		return added
	case view.Remove, view.Replace, view.CreateFirst:
		return danger
	case view.Update:
		return caution
	}
	return accent
}

// background is what is known of the terminal's background colour.
type background uint8

const (
	unknownBackground background = iota
	darkBackground
	lightBackground
)

// palette has a theme's colours. A nil one is the terminal's own.
type palette struct {
	red, green, yellow, blue, magenta, cyan color.Color
	grey, border                            color.Color
	cursorTint, redTint, greenTint          color.Color
}

var palettes = [...]palette{
	// The user's own sixteen colours suit the user's background, whatever it is.
	unknownBackground: {
		red: lipgloss.Red, green: lipgloss.Green, yellow: lipgloss.Yellow,
		blue: lipgloss.Blue, magenta: lipgloss.Magenta, cyan: lipgloss.Cyan,
	},
	darkBackground: {
		red: indexed(210), green: indexed(114), yellow: indexed(179), blue: indexed(111), magenta: indexed(176), cyan: indexed(73),
		grey: indexed(246), border: indexed(240), cursorTint: indexed(237), redTint: indexed(52), greenTint: indexed(22),
	},
	lightBackground: {
		red: indexed(160), green: indexed(28), yellow: indexed(130), blue: indexed(26), magenta: indexed(127), cyan: indexed(30),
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
		faint:             ink(p.grey).Faint(p.grey == nil),
		strong:            ink(nil).Bold(true),
		border:            ink(p.border).Faint(p.border == nil),
		accent:            ink(p.cyan),
		keycap:            ink(p.cyan).Bold(true),
		caret:             ink(nil).Reverse(true),
		danger:            ink(p.red).Bold(true),
		caution:           ink(p.yellow),
		success:           ink(p.green),
		removed:           ink(p.red),
		removedWord:       marker(p.red, p.redTint),
		added:             ink(p.green),
		addedWord:         marker(p.green, p.greenTint),
		conflictTone:      ink(p.magenta).Bold(true),
		editTone:          ink(p.blue).Bold(true),
		inputTone:         ink(p.blue).Bold(true),
		driftTone:         ink(p.yellow).Bold(true),
		normalizationTone: ink(p.cyan).Bold(true),
	}
}

// theme has the escape sequences of each tone, off and on the cursor's row.
// They are worked out once, as a frame has hundreds of spans.
type theme struct{ unlit, lit [toneCount]sequences }

type sequences struct{ before, after string }

func newTheme(p palette) *theme {
	var t theme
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

func (t *theme) render(rows []line) string {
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
