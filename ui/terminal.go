package ui

import (
	"os"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// alternateScroll makes the wheel send arrow keys, so the mouse stays free for selecting text.
const alternateScroll = ansi.DECMode(1007)

// terminal is what the terminal has told of itself. Nothing waits for an answer.
type terminal struct {
	width, height int
	profile       colorprofile.Profile
	background    background
	theme         *theme
	// scrolledBefore is set where alternateScroll was on already, and so must stay on.
	scrolledBefore bool
	capturesMouse  bool
}

func newTerminal() terminal { return terminal{theme: newTheme(palette{})} }

// greet asks the terminal about itself, and turns the wheel on.
func greet() tea.Cmd {
	wheel := ansi.SetMode(alternateScroll)
	if os.Getenv("TERM_PROGRAM") != "Apple_Terminal" { // which would print part of the question
		wheel = ansi.RequestMode(alternateScroll) + wheel
	}
	return tea.Batch(tea.RequestBackgroundColor, tea.Raw(wheel))
}

// farewell returns what undoes [greet].
func (t *terminal) farewell() string {
	if t.scrolledBefore {
		return ""
	}
	return ansi.ResetMode(alternateScroll)
}

func (t *terminal) hear(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		t.width, t.height = msg.Width, msg.Height
	case tea.ModeReportMsg:
		t.scrolledBefore = t.scrolledBefore || msg.Mode == alternateScroll && msg.Value.IsSet()
	case tea.ColorProfileMsg:
		t.profile = msg.Profile
		t.theme = newTheme(t.palette())
	case tea.BackgroundColorMsg:
		t.background = lightBackground
		if msg.IsDark() {
			t.background = darkBackground
		}
		t.theme = newTheme(t.palette())
	}
}

func (t *terminal) palette() palette {
	switch {
	case t.profile < colorprofile.ANSI, os.Getenv("NO_COLOR") != "":
		return palette{}
	case t.profile == colorprofile.ANSI:
		return palettes[unknownBackground]
	}
	return palettes[t.background]
}
