package render

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/ui/internal/board"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// context is the number of unchanged lines around a change. The whole resource has the rest.
const context = 3

// values writes a change's old and new values. The hunks of a document are written as one diff.
func (t *detail) values(change view.Change) {
	if lines := t.hunks(change.Diffs); lines != nil {
		t.Append(t.excerpt(lines).Draw(t.Width)...)
		return
	}
	for _, diff := range change.Diffs[:min(len(change.Diffs), maxListed)] {
		d, lines := &t.Diffs[diff], t.DiffLines(diff)
		if len(change.Diffs) == 1 && isOneLine(d, lines) {
			sides(&t.Sheet, d)
			continue
		}
		t.Append(t.excerpt(view.WithContext(lines, context)).Draw(t.Width)...)
		if view.HasThirdValue(d) {
			t.Space()
			t.Add(text.Strong.Of("Before that, outside Terraform"))
			t.Append(Listing(view.WithContext(view.Compare(d.Path.String(), d.Previous, d.Live), context)).Draw(t.Width)...)
		}
	}
}

// excerpt leaves a compact detail only the lines that say something.
func (t *detail) excerpt(lines []view.Line) Listing {
	if !t.Compact || !slices.ContainsFunc(lines, view.Line.Differs) {
		return lines
	}
	isBracket := func(l view.Line) bool { return strings.Trim(l.Text, " {}[],") == "" && l.Becomes == "" }
	if len(lines) > 1 && lines[1].Depth > 0 && isBracket(lines[0]) {
		lines = lines[1:] // the title has its name
	}
	return slices.DeleteFunc(lines, func(l view.Line) bool { return !l.Differs() || l.Name == "" && isBracket(l) })
}

// hunks returns the parts of a document that some diffs change, or nil if it shows none.
func (t *detail) hunks(diffs []int) []view.Line {
	if _, inside := view.DocumentPath(t.Diffs[diffs[0]].Path); !inside {
		return nil
	}
	lines, has := t.Document(diffs[0]), map[int]bool{}
	for _, diff := range diffs {
		has[diff] = true
	}
	isWanted := func(l view.Line) bool { return l.Changed() && has[l.Diff] }
	if !slices.ContainsFunc(lines, isWanted) {
		return nil
	}
	if t.Compact {
		return slices.DeleteFunc(lines, func(l view.Line) bool { return !isWanted(l) })
	}
	annotate(t.State, lines, func(diff int) bool { return len(diffs) > 1 || !has[diff] })
	return view.Excerpt(lines, context, isWanted)
}

// annotate says the origin and the decision on the first line of each wanted diff.
func annotate(s *board.State, lines []view.Line, wanted func(diff int) bool) {
	seen := map[int]bool{view.None: true}
	for i, l := range lines {
		if seen[l.Diff] || !wanted(l.Diff) || !l.Changed() && s.Diffs[l.Diff].Planned {
			continue
		}
		seen[l.Diff] = true
		d := &s.Diffs[l.Diff]
		notes := []string{l.Note, strings.ToLower(view.OriginSection(d).Title())}
		if !d.Certain {
			notes = append(notes, "unsure")
		}
		if d.Planned {
			notes = append(notes, [...]string{model.Accept: "accepted", model.Ignore: "ignored"}[s.Decision(l.Diff)])
		}
		lines[i].Note = strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), ", ")
	}
}

// Resource writes a diff's whole object, with the origin of each diff. It can show what only looks like a credential.
func Resource(s *board.State, diff int, reveal bool) Listing {
	write := s.Resource
	if reveal {
		write = s.RevealedResource
	}
	lines := write(diff)
	annotate(s, lines, func(int) bool { return true })
	return lines
}

func isOneLine(d *model.Diff, lines []view.Line) bool {
	return !d.Event() && d.Live.Len()+d.Desired.Len() == 0 && len(lines) == 1
}

// Values writes a diff that is in no review, such as a surprise of the check.
func Values(s *text.Sheet, d *model.Diff) {
	if lines := view.DiffLines(d, view.None); isOneLine(d, lines) {
		sides(s, d)
	} else {
		s.Append(Listing(view.WithContext(lines, context)).Draw(s.Width)...)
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
