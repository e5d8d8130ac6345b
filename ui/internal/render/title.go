package render

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/ui/internal/board"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// Title has the place, the verdict and Terraform's totals. Where it is narrow, the totals shrink and then go.
func Title(dir, workspace string, s view.Summary, width int) text.Line {
	line := text.Line{text.Gap(1), text.Strong.Of(text.KeepEnd(dir, width/4))}
	if workspace != "" {
		line = append(line, text.Keycap.Of(" ("+view.Shorten(workspace, width/4)+")"))
	}
	verdict := s.Verdict()
	if line.Width()+view.Width(verdict)+len(s.Totals.Short())+5 > width {
		verdict = s.ShortVerdict()
	}
	line = append(line, text.Gap(2))
	for i, part := range strings.Split(verdict, " · ") {
		if i > 0 {
			line = append(line, text.Faint.Of(" · "))
		}
		line = append(line, verdictTone(s, part).Of(part))
	}
	return WithTotals(line, s.Totals, width)
}

func verdictTone(s view.Summary, part string) text.Tone {
	switch {
	case strings.Contains(part, "outside"):
		return text.Alert
	case s.Behind+s.Totals.Destroy > 0:
		return text.Danger
	}
	return text.Plain
}

// WithTotals puts Terraform's totals at the end of a line, in the longest form that fits.
func WithTotals(line text.Line, totals view.Totals, width int) text.Line {
	for _, form := range []string{totals.String(), totals.Short()} {
		if right := (text.Line{text.Plain.Of(form), text.Gap(1)}); line.Width()+right.Width()+2 <= width {
			return text.Spread(line, right, width)
		}
	}
	return line.Clip(width)
}

// Warnings returns what belongs above the list: a checkout that is behind, the plans that failed, and then the others.
func Warnings(s *board.State) (warnings []text.Span) {
	if note := s.BehindNote(s.Summary()); note != "" {
		warnings = append(warnings, text.Danger.Of(note))
	}
	for i, warning := range s.Warnings {
		if i < s.FailedPlans {
			warnings = append(warnings, text.Danger.Of(warning))
		} else {
			warnings = append(warnings, text.Caution.Of(warning))
		}
	}
	return warnings
}

// Head draws the warnings in at most height rows, and the last apply. It reports whether it cut any warning.
func Head(s *board.State, width, height int) (rows []text.Line, isCut bool) {
	warnings := Warnings(s)
	for _, warning := range warnings[:min(len(warnings), height+1)] {
		rows = append(rows, text.Indented(text.Line{warning}.Wrap(width-2), 1)...)
	}
	if isCut = len(rows) > height; isCut {
		more := text.Line{text.Keycap.Of("w"), text.Faint.Of(" reads " + phrase.ForCount(len(warnings), "it", "all "+phrase.Number(len(warnings))) + " ")}
		rows = append(rows[:height-1], text.Spread(rows[height-1].With(text.Faint.Of("…")), more, width))
	}
	if note := s.LastApplyNote(); note != "" {
		rows = append(rows, text.Line{text.Gap(1), text.Faint.Of(note)}.Clip(width))
	}
	return rows, isCut
}

// Choices says what accepting and ignoring do to a node: "remove" and "keep". Each is empty where the key does nothing.
func Choices(s *board.State, n int) (accept, ignore string) {
	node := s.Node(n)
	d := &s.Diffs[node.Diff]
	switch {
	case s.Selected() > 0:
		return "apply " + phrase.Count(s.Selected(), "row"), "keep"
	case !d.Planned && s.TallyOf(n).Decidable() == 0, node.Follows && node.Kind == board.Folded:
		return "", ""
	case node.Kind == board.Heading:
		verb := [view.SectionCount]string{view.Behind: "undo", view.Destroy: "destroy", view.Conflicts: "overwrite", view.Drift: "undo"}[node.Section]
		if verb == "" {
			return "apply all", "skip all"
		}
		return verb + " all", "keep all"
	case d.Replaces():
		return "replace", "keep it"
	case d.Destroys():
		return "destroy", "keep it"
	case node.Kind == board.Folded && len(node.Row[0].Diffs) > 1:
		return "apply all", "keep"
	}
	accept, ignore = effect(d, model.Accept), effect(d, model.Ignore)
	if count := len(destroyedBy(s, node.Diff)); count > 0 {
		accept += ", and destroy " + phrase.Number(count)
	}
	return accept, ignore
}

// effect says in two or three words what a decision on a diff does. It has the value where that is short.
func effect(d *model.Diff, decision model.Decision) string {
	const longest = 12
	words, value := d.EffectParts(decision)
	switch {
	case value == nil && decision == model.Ignore && d.Event():
		return "skip"
	case value == nil:
		return strings.Replace(words, " it", "", 1)
	case value.Scalar() && !value.Hidden() && !d.Desired.Unset() && view.Width(value.Brief(2*longest)) <= longest:
		return words + " " + value.String()
	case words == "set to" && d.Origin == model.Conflict:
		return "overwrite"
	case words == "set to":
		return "change"
	}
	return strings.TrimSuffix(words, " to")
}

// destroyedBy returns one knock-on of a diff for each resource that is destroyed because of it.
func destroyedBy(s *board.State, diff int) []int {
	destroying := slices.DeleteFunc(s.Followers(diff), func(follower int) bool {
		isDestroyedAnyway := s.Objects[follower] == s.Objects[diff] && s.Diffs[diff].Destroys()
		return isDestroyedAnyway || !s.Diffs[follower].Destroys()
	})
	return s.OtherResources(destroying)
}
