package render

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/ui/internal/board"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// values writes a change's old and new values. The hunks of a document are written as one diff.
func (t *detail) values(change view.Change) {
	if len(change.Diffs) == 1 {
		change = t.Changes(change.Diffs)[0]
	}
	if d := &t.Diffs[change.Diffs[0]]; len(change.Diffs) == 1 && change.Kind != view.Hunks && isOneLine(d) {
		sides(&t.Sheet, d)
		return
	}
	if t.Compact {
		t.Append(essentials(t.ChangeLines(view.Row{change}, 0, 0)).Draw(t.Width)...)
	} else {
		t.Append(Listing(t.ChangeLines(view.Row{change}, view.ContextLines, 0)).Draw(t.Width)...)
	}
}

// essentials leaves out the unchanged lines and the brackets, for a pane of a few rows.
func essentials(lines []view.Line) Listing {
	if !slices.ContainsFunc(lines, view.Line.Differs) {
		return lines
	}
	isBracket := func(l view.Line) bool { return strings.Trim(l.Text, " {}[],") == "" && l.Becomes == "" }
	if len(lines) > 1 && lines[1].Depth > 0 && isBracket(lines[0]) {
		lines = lines[1:] // the title has its name
	}
	return slices.DeleteFunc(lines, func(l view.Line) bool {
		isBareBracket := l.Name == "" && isBracket(l)
		return isBareBracket || !l.Differs()
	})
}

// Resource writes a diff's whole resource, with the origin and the decision on the first line of each diff.
// It can show what only looks like a credential.
func Resource(s *board.State, diff int, reveal bool) Listing {
	lines, seen := s.Resource(diff, reveal), map[int]bool{view.None: true}
	for i, l := range lines {
		if seen[l.Diff] {
			continue
		}
		d := &s.Diffs[l.Diff]
		if d.Planned && !l.Changed() {
			continue // it only opens the value that changes
		}
		notes := []string{l.Note, strings.ToLower(view.OriginSection(d).Title())}
		if !d.Certain {
			notes = append(notes, view.GuessNote)
		}
		if d.Planned {
			notes = append(notes, [...]string{model.Accept: "accepted", model.Ignore: "ignored"}[s.Decision(l.Diff)])
		}
		lines[i].Note, seen[l.Diff] = strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), ", "), true
	}
	return lines
}

func isOneLine(d *model.Diff) bool {
	return !d.Event() && d.Live.Len()+d.Desired.Len() == 0 && len(view.DiffLines(d, view.None)) == 1
}

// Values writes a diff that is in no review, such as a surprise of the check.
func Values(s *text.Sheet, d *model.Diff) {
	if isOneLine(d) {
		sides(s, d)
	} else {
		s.Append(Listing(view.WithContext(view.DiffLines(d, view.None), view.ContextLines)).Draw(s.Width)...)
	}
}

// sides writes short values one below the other. The last applied one has a line only where it is a third one.
func sides(s *text.Sheet, d *model.Diff) {
	add := func(tone text.Tone, label string, value text.Line) {
		s.Append(text.Hang(text.Line{tone.Of(label[:2]), text.Faint.Of(label[2:])}.Fit(len("  last applied  ")), foldWords(value, s.Width), s.Width)...)
	}
	shown := func(v model.Value) string {
		if v.Kind() == model.Absent {
			return "(not set)"
		}
		return v.String()
	}
	if !d.Planned {
		g := view.GistOf(d)
		if g.From != "" {
			add(text.Plain, "  before", text.Line{text.Plain.Of(g.From)})
		}
		add(text.Plain, "  live now", text.Line{text.Plain.Of(shown(d.Live))})
		return
	}
	third := text.Line{text.Plain.Of(shown(d.Previous))}
	if view.HasThirdValue(d) && !s.Compact {
		add(text.Plain, "  last applied", third)
	}
	live, desired := markWords(shown(d.Live), shown(d.Desired))
	add(text.Removed, "- live now", live)
	add(text.Added, "+ after apply", desired)
	if view.HasThirdValue(d) && s.Compact {
		add(text.Plain, "  last applied", third)
	}
}
