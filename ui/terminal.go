package ui

import (
	"os"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/tfsift/tfsift/ui/internal/text"
)

// alternateScroll makes the wheel send arrow keys, so the mouse stays free for selecting text.
const alternateScroll = ansi.DECMode(1007)

// terminal is what the terminal has told of itself. Nothing waits for an answer.
type terminal struct {
	width, height int
	profile       colorprofile.Profile
	background    text.Background
	theme         *text.Theme
	// wheelWasOn is set where alternateScroll was on already, and so must stay on.
	wheelWasOn bool
}

func newTerminal() terminal { return terminal{theme: text.NewTheme(text.UnknownBackground, false)} }

// setUpTerminal asks the terminal about itself, and turns the wheel on.
func setUpTerminal() tea.Cmd {
	wheel := ansi.SetMode(alternateScroll)
	if os.Getenv("TERM_PROGRAM") != "Apple_Terminal" { // which would print part of the question
		wheel = ansi.RequestMode(alternateScroll) + wheel
	}
	return tea.Batch(tea.RequestBackgroundColor, tea.Raw(wheel))
}

// resetSequence returns what undoes [setUpTerminal].
func (t *terminal) resetSequence() string {
	if t.wheelWasOn {
		return ""
	}
	return ansi.ResetMode(alternateScroll)
}

func (t *terminal) update(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		t.width, t.height = msg.Width, msg.Height
	case tea.ModeReportMsg:
		if msg.Mode == alternateScroll && msg.Value.IsSet() {
			t.wheelWasOn = true
		}
	case tea.ColorProfileMsg:
		t.profile = msg.Profile
		t.theme = t.newTheme()
	case tea.BackgroundColorMsg:
		t.background = text.LightBackground
		if msg.IsDark() {
			t.background = text.DarkBackground
		}
		t.theme = t.newTheme()
	}
}

func (t *terminal) newTheme() *text.Theme {
	background := t.background
	if t.profile == colorprofile.ANSI {
		background = text.UnknownBackground
	}
	return text.NewTheme(background, t.profile >= colorprofile.ANSI && os.Getenv("NO_COLOR") == "")
}
