package ui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/ui/internal/text"
)

// binding is one row of a key table, which drives dispatch, the footer and the help.
type binding struct {
	// keys has the names of the keys, with spaces between.
	keys string
	// hint is the words in the footer. Where that is too narrow, the hints with the highest rank are left out first.
	hint string
	rank int
	// help is the words on the help page.
	help string
	run  func()
}

func (b binding) matches(key tea.KeyPressMsg) bool {
	return slices.Contains(strings.Fields(b.keys), key.String())
}

var arrows = strings.NewReplacer("up", "↑", "down", "↓", "left", "←", "right", "→")

// label names the first of the keys.
func (b binding) label() string { return arrows.Replace(strings.Fields(b.keys)[0]) }

func footer(bindings []binding, width int) text.Line {
	bindings = slices.DeleteFunc(bindings, func(b binding) bool { return b.hint == "" })
	for {
		var line text.Line
		for i, b := range bindings {
			verb, effect, hasEffect := strings.Cut(b.hint, ":")
			line = append(line, text.Gap(min(i+1, 2)), text.Keycap.Of(b.label()), text.Faint.Of(" "+verb))
			if hasEffect {
				line = append(line, text.Faint.Of(":"), text.Plain.Of(effect))
			}
		}
		if line.Width() <= width || len(bindings) == 1 {
			return line.Clip(width)
		}
		last := slices.MaxFunc(bindings, func(a, b binding) int { return a.rank - b.rank })
		bindings = slices.DeleteFunc(bindings, func(b binding) bool { return b.keys == last.keys })
	}
}

// backKey goes back to the list from a page that takes no text. Only on the list does q quit.
func (a *app) backKey() binding { return binding{keys: "esc q", hint: "back", run: a.back} }

// scroller is a pane that has more rows than fit.
type scroller interface {
	ScrollBy(rows int)
	PageRows() int
}

func scrollKeys(s scroller) []binding {
	const far = 1 << 30
	return append(formScrollKeys(s),
		binding{keys: "j", run: func() { s.ScrollBy(1) }},
		binding{keys: "k", run: func() { s.ScrollBy(-1) }},
		binding{keys: "ctrl+d", run: func() { s.ScrollBy(max(s.PageRows()/2, 1)) }},
		binding{keys: "ctrl+u", run: func() { s.ScrollBy(-max(s.PageRows()/2, 1)) }},
		binding{keys: "home g", run: func() { s.ScrollBy(-far) }},
		binding{keys: "end G", run: func() { s.ScrollBy(far) }})
}

// formScrollKeys are those that type nothing.
func formScrollKeys(s scroller) []binding {
	return []binding{
		{keys: "down", run: func() { s.ScrollBy(1) }},
		{keys: "up", run: func() { s.ScrollBy(-1) }},
		{keys: "pgdown", run: func() { s.ScrollBy(s.PageRows()) }},
		{keys: "pgup", run: func() { s.ScrollBy(-s.PageRows()) }},
	}
}
