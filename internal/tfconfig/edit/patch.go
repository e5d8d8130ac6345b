package edit

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

const contextLines = 3

// lineEdit replaces the old lines from start up to end, counted from 0.
type lineEdit struct {
	span
	added []string
}

// Patch is a unified diff of one file. Its context stops short of the lines that may not be shown.
type Patch struct {
	old    []string
	edits  []lineEdit
	hidden func(line int) bool
}

// NewPatch compares two texts. hidden tests a line of before, counted from 0.
func NewPatch(before, after string, hidden func(line int) bool) Patch {
	p := Patch{old: slices.Collect(strings.Lines(before)), hidden: hidden}
	starts := make([]int, len(p.old))
	for i := 1; i < len(starts); i++ {
		starts[i] = starts[i-1] + len(p.old[i-1])
	}
	for _, e := range udiff.Lines(before, after) {
		p.edits = append(p.edits, lineEdit{
			span{sort.SearchInts(starts, e.Start), sort.SearchInts(starts, e.End)}, slices.Collect(strings.Lines(e.New)),
		})
	}
	return p
}

// Showable reports whether every line that the patch removes may be shown, and every new one passes the test.
func (p Patch) Showable(test func(line string) bool) bool {
	return !slices.ContainsFunc(p.edits, func(e lineEdit) bool {
		return p.shown(e.start, 1, e.end-e.start) < e.end-e.start || slices.ContainsFunc(e.added, func(line string) bool { return !test(line) })
	})
}

// shown counts the lines that may be shown in a row, from one on and in a direction, up to a limit.
func (p Patch) shown(from, direction, limit int) (n int) {
	for line := from; n < limit && line >= 0 && line < len(p.old) && !p.hidden(line); line += direction {
		n++
	}
	return n
}

// Format returns the patch, and whether a hunk lacks the context that `git apply` asks for by default.
func (p Patch) Format(name string) (text string, bare bool) {
	var out strings.Builder
	tab := ""
	if strings.Contains(name, " ") {
		tab = "\t" // tells patch where the name ends
	}
	old := "a/" + name + tab
	if len(p.old) == 0 {
		old = "/dev/null" // a new file
	}
	fmt.Fprintf(&out, "--- %s\n+++ b/%s%s\n", old, name, tab)
	done, shift := 0, 0
	for edits := p.edits; len(edits) > 0; {
		n := 1
		for n < len(edits) && p.adjoin(edits[n-1], edits[n]) {
			n++
		}
		first, last := edits[0].start, edits[n-1].end
		above, below := p.shown(first-1, -1, min(contextLines, first-done)), p.shown(last, 1, contextLines)
		if last+below < len(p.old) {
			// Both tools take a hunk with less context below than above to be at the end of the file.
			above, bare = min(above, below), bare || below == 0
		}
		done = last + below
		shift += p.writeHunk(&out, span{first - above, done}, edits[:n], shift)
		edits = edits[n:]
	}
	return out.String(), bare
}

func (p Patch) adjoin(a, b lineEdit) bool { return p.shown(a.end, 1, 2*contextLines) >= b.start-a.end }

// writeHunk returns by how many lines the hunk grows the file.
func (p Patch) writeHunk(out *strings.Builder, lines span, edits []lineEdit, shift int) (growth int) {
	var body strings.Builder
	write := func(sign string, lines []string) {
		for _, line := range lines {
			if body.WriteString(sign + line); !strings.HasSuffix(line, "\n") {
				body.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	at := lines.start
	for _, e := range edits {
		write(" ", p.old[at:e.start])
		write("-", p.old[e.start:e.end])
		write("+", e.added)
		at, growth = e.end, growth+len(e.added)-(e.end-e.start)
	}
	write(" ", p.old[at:lines.end])
	count := lines.end - lines.start
	fmt.Fprintf(out, "@@ -%s +%s @@\n%s", hunkRange(lines.start, count), hunkRange(lines.start+shift, count+growth), body.String())
	return growth
}

// hunkRange names an empty range by the line before it.
func hunkRange(start, count int) string { return fmt.Sprintf("%d,%d", start+min(count, 1), count) }
