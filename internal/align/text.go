package align

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/model"
)

// splitText splits strings of several lines into the lines that all three share and the runs between them.
func (b *builder) splitText(n *Node, inside Place) {
	// A key or certificate stays whole, because a mix of the lines of two would be neither.
	isPEM := func(v model.Value) bool { return strings.HasPrefix(strings.TrimSpace(v.Reveal()), "-----BEGIN ") }
	if !n.Values.some(isText) || n.Values.some(isPEM) || n.Values.some(model.Value.Empty) || n.Values[Live].Sensitive() {
		return
	}
	runs := alignLines(n.Values)
	if !slices.ContainsFunc(runs, isShared) {
		return
	}
	n.Form = TextForm
	credentials := credential.LinesOf(n.Values[:]...)
	shown := make([]string, len(runs))
	for i, run := range runs {
		shown[i] = credentials.Redact(namingValue(run).Reveal())
	}
	for i, step := range lineSteps(shown) {
		run := runs[i]
		child := &Node{Place: inside.child(step), Values: run.each(credentials.Mark)}
		for _, p := range pairs {
			if from, to := p.sides(); run[from].Equal(run[to]) {
				child.Likeness[p] = same
			} else {
				child.Likeness[p] = atMostLikely(n.Likeness[p])
			}
		}
		child.dropExplained()
		n.Children = append(n.Children, child)
	}
}

// lineSteps returns a distinct step for each run of lines. Runs with the same key are told apart by their
// order, so a rule needs their headings too, as in "[debug] enabled".
func lineSteps(runs []string) []model.Step {
	steps, long := make([]model.Step, len(runs)), keysWithHeadings(runs)
	taken, keyUses, longUses := make(labels, len(runs)), labels{}, labels{}
	for i, run := range runs {
		keyUses[cut(lineKey(run))]++
		longUses[long[i]]++
	}
	for i, run := range runs {
		key := cut(lineKey(run))
		step := model.Step{Kind: model.ElementStep, Name: taken.distinct(key), Index: Missing}
		label := model.Label{Identity: model.StringValue(step.Name), Key: step, Numbered: keyUses[key] > 1}
		// A line has its alias also while its key is unique, so that a rule outlasts the other lines.
		if longUses[long[i]] == 1 && keyUses[long[i]] == 0 {
			label.Aliases = []model.Step{{Kind: model.ElementStep, Name: long[i], Index: Missing}}
		}
		if steps[i] = step; label.Numbered || label.Aliases != nil {
			steps[i].Label = new(label)
		}
	}
	return steps
}

// keysWithHeadings returns the key of each run after those of the lines that it stands under: a [section], and lines that are less indented.
func keysWithHeadings(runs []string) []string {
	type heading struct {
		depth int
		keys  string
	}
	long, above := make([]string, len(runs)), []heading{{depth: -2}}
	for i, run := range runs {
		text := strings.TrimLeft(run, " \t")
		depth := len(run) - len(text)
		if strings.HasPrefix(run, "[") {
			depth = -1
		}
		if strings.TrimSpace(text) == "" || text[0] == '#' {
			long[i] = cut(lineKey(run))
			continue
		}
		for above[len(above)-1].depth >= depth {
			above = above[:len(above)-1]
		}
		long[i] = cut(strings.TrimSpace(above[len(above)-1].keys + " " + lineKey(run)))
		above = append(above, heading{depth, strings.TrimRight(long[i], " {:")})
	}
	return long
}

func isText(v model.Value) bool { return strings.Contains(strings.TrimSpace(v.Reveal()), "\n") }

func isShared(run Triple) bool {
	return strings.TrimSpace(run[Live].Reveal()) != "" && run[Previous].Equal(run[Live]) && run[Live].Equal(run[Desired])
}

// isRewritten reports whether texts share no line to split them by, and have no comment that only lines would keep.
func isRewritten(texts Triple) bool {
	commented := func(v model.Value) bool { return strings.Contains(v.Reveal(), "#") }
	return texts.some(isText) && !texts.some(commented) && !slices.ContainsFunc(alignLines(texts), isShared)
}

// lineKey returns what a line is about: the name that it sets, or else all of it.
func lineKey(lines string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(lines), "\n")
	for _, separator := range [...]string{"=", ": "} {
		if key, _, found := strings.Cut(line, separator); found && key != "" {
			line = key
		}
	}
	if line = strings.TrimSpace(line); line == "" {
		return "(blank line)"
	}
	return line
}

// hunk replaces the previous text's lines from start to end on one side.
type hunk struct {
	side       Side
	start, end int
	lines      []string
}

// alignLines is a three-way merge's view of three texts: single shared lines, and
// runs that one side or both have changed. A side with no line in a run is absent.
func alignLines(texts Triple) (runs []Triple) {
	base := strings.Split(texts[Previous].Reveal(), "\n")
	hunks := append(hunksOf(base, texts, Live), hunksOf(base, texts, Desired)...)
	slices.SortStableFunc(hunks, func(a, b hunk) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	for at := 0; at < len(base) || len(hunks) > 0; {
		if len(hunks) == 0 || at < hunks[0].start {
			line := model.StringValue(base[at])
			runs, at = append(runs, Triple{line, line, line}), at+1
			continue
		}
		count, end := overlapping(hunks)
		var run Triple
		for _, s := range sides {
			run[s] = patched(base, at, end, s, hunks[:count])
		}
		runs, at, hunks = append(runs, run), end, hunks[count:]
	}
	return runs
}

func hunksOf(base []string, texts Triple, s Side) (hunks []hunk) {
	lines := strings.Split(texts[s].Reveal(), "\n")
	for _, edit := range lcs.DiffLines(base, lines) {
		removed, added := base[edit.Start:edit.End], lines[edit.ReplStart:edit.ReplEnd]
		if !slices.EqualFunc(removed, added, func(a, b string) bool { return lineKey(a) == lineKey(b) }) {
			hunks = append(hunks, hunk{s, edit.Start, edit.End, added})
			continue
		}
		// Neighbouring settings that each have a new value are changes of their own.
		for i := range added {
			hunks = append(hunks, hunk{s, edit.Start + i, edit.Start + i + 1, added[i : i+1]})
		}
	}
	return hunks
}

// overlapping returns how many of the first hunks touch the same lines, and where those end.
// Two insertions at one point overlap only if they are about the same thing.
func overlapping(hunks []hunk) (count, end int) {
	first := hunks[0]
	for count, end = 1, first.end; count < len(hunks); count++ {
		next := hunks[count]
		rivals := first.start == end && next.end == end && lineKey(first.lines[0]) == lineKey(next.lines[0])
		if next.start >= end && !rivals {
			break
		}
		end = max(end, next.end)
	}
	return count, end
}

// patched returns the base's lines from start to end as one side has them.
func patched(base []string, start, end int, s Side, hunks []hunk) model.Value {
	var lines []string
	for _, h := range hunks {
		if h.side == s {
			lines, start = append(append(lines, base[start:h.start]...), h.lines...), h.end
		}
	}
	return joinLines(append(lines, base[start:end]...))
}

func joinLines(lines []string) model.Value {
	if len(lines) == 0 {
		return model.Value{}
	}
	return model.StringValue(strings.Join(lines, "\n"))
}
