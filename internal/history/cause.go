package history

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/textfile"
	"github.com/tfsift/tfsift/model"
)

// maxTrials bounds the hunks that are taken back, one at a time, to see which of them gives a value.
const maxTrials = 24

// hint is what helps to pick one of a commit's changed lines.
type hint struct {
	// literal is where the value itself is written, if it is known.
	literal model.Location
	// values are the desired and the previous one, and names those on the way to them. They are likely to stand on the line.
	values, names []string
}

// likelihood says how well some text fits the hint.
func (h hint) likelihood(text string) int {
	count := func(words []string) (found int) {
		for _, word := range words {
			if word != "" && strings.Contains(text, word) {
				found++
			}
		}
		return found
	}
	return count(h.values)*(len(h.names)+1) + count(h.names)
}

func (in *inquiry) cause(change step) *model.Cause { return in.timeline.cause(change, in.hint(change)) }

func (in *inquiry) hint(change step) (h hint) {
	d := in.Diff
	if in.Node != nil {
		h.names = []string{in.Node.Last().Name}
		for _, s := range [...]align.Side{align.Desired, align.Previous} {
			firstLine, _, _ := strings.Cut(in.Node.Values[s].Reveal(), "\n")
			h.values = append(h.values, firstLine)
		}
	}
	h.names = append(h.names, d.Address.Key().Reveal())
	for _, step := range d.Address.ModuleSteps() {
		h.names = append(h.names, step.Key.Reveal())
	}
	if d.Event() {
		return h
	}
	at := change.newer.view.at(change.commit).config.Locate(change.newer.address, d.Path)
	if at.Exact && at.Value.Scalar() && at.Origin.InFile() && len(at.Origin.Syntax.Variables()) == 0 {
		if lines := at.Origin.Syntax.Range(); lines.Start.Line == lines.End.Line && !strings.Contains(at.Origin.Attribute.TextOf(at.Origin.Syntax), "file") {
			h.literal = at.Origin.Location()
		}
	}
	return h
}

// hunk is some changed lines of a passage.
type hunk struct {
	in *passage
	// line is the number of the first added line, or of the one that follows the removed ones.
	line           int
	added, removed []string
	// gone is set where the commit removed the whole passage, which is then the parent's.
	gone bool
}

// cause names the commit of a change, and the line in it that made the difference.
func (t *timeline) cause(change step, likely hint) *model.Cause {
	h := t.h
	if change.commit.cut {
		return nil // a merge brought the value from where a shallow clone ends, and any older commit may have made it
	}
	newer := change.newer.view.at(change.commit)
	t.read(newer, change.newer.address)
	hunks := h.hunksBetween(change.older.view, newer)
	if len(hunks) == 0 {
		return nil
	}
	chosen := t.decisive(hunks, newer, change, likely)
	cause := &model.Cause{
		File: h.printable(chosen.in.in.path), Line: chosen.bestLine(likely), Name: h.printable(chosen.in.id.name),
		Commit: string(change.commit.hash), Side: h.graph.sideOf(change.commit),
	}
	if cause.Commit != "" {
		description := h.files.at(change.commit).description
		cause.Author, cause.Subject = h.printable(description.Author), h.printable(description.Subject)
	}
	return cause
}

func (h *History) printable(text string) string {
	return model.Printable(h.in.Plan.Secrets.Redact(text))
}

// decisive returns the hunk without which the commit would ask for what its parent does.
func (t *timeline) decisive(hunks []*hunk, newer *view, change step, likely hint) *hunk {
	if i := slices.IndexFunc(hunks, func(k *hunk) bool { return k.has(likely.literal) }); i >= 0 || len(hunks) == 1 {
		return hunks[max(i, 0)]
	}
	hunks = slices.Clone(hunks)
	slices.SortStableFunc(hunks, func(a, b *hunk) int { return cmp.Compare(b.likelihood(likely), a.likelihood(likely)) })
	if change.older.missing && len(likely.values) > 0 {
		return hunks[0] // taking back what added the instance would find that line, and not the value's
	}
	var gone, matters *hunk
	for _, k := range hunks[:min(len(hunks), maxTrials)] {
		if k.gone {
			gone = cmp.Or(gone, k)
			continue
		}
		without := t.h.viewWithout(k, newer)
		switch r := t.read(without, change.newer.address); {
		case without.seen.broken != "" || r.equal(change.newer.reading):
		case r.equal(change.older.reading):
			return k
		case matters == nil || !r.value.HoldsUnknown():
			matters = k
		}
	}
	return cmp.Or(matters, gone, hunks[0])
}

type trialKey struct {
	hunk *hunk
	view *view
}

// viewWithout returns a view in which one hunk is taken back.
func (h *History) viewWithout(k *hunk, v *view) *view {
	without := h.trials[trialKey{k, v}]
	if without == nil {
		file := k.in.in
		lines := slices.Replace(linesOf(file.raw), k.line-1, k.line-1+len(k.added), k.removed...)
		tree := *v.tree
		tree.patch = h.files.patched(file, []byte(strings.Join(lines, "")))
		without = h.newView(v.viewKey, v.layout, &tree)
		h.trials[trialKey{k, v}] = without
	}
	return without
}

func linesOf(raw []byte) []string { return slices.Collect(strings.Lines(string(textfile.Decode(raw)))) }

func (k *hunk) has(at model.Location) bool {
	if k.gone || at.File != k.in.in.path || at.Line < k.line || at.Line >= k.line+len(k.added) {
		return false
	}
	return !slices.ContainsFunc(k.removed, func(line string) bool { return squeezed(line) == squeezed(k.added[at.Line-k.line]) })
}

func (k *hunk) likelihood(likely hint) int {
	return likely.likelihood(strings.Join(k.added, "") + strings.Join(k.removed, ""))
}

func (k *hunk) bestLine(likely hint) int {
	if k.has(likely.literal) {
		return likely.literal.Line
	}
	best, most := 0, -1
	for i, line := range k.added {
		if found := likely.likelihood(line); squeezed(line) != "" && found > most {
			best, most = i, found
		}
	}
	return k.line + best
}

// squeezed returns a line without its layout. A line that is only a comment is empty.
func squeezed(line string) string {
	if line = strings.Join(strings.Fields(line), ""); strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") {
		return ""
	}
	return line
}

// hunksBetween returns the changed lines in what two views have read. A declaration is compared with itself wherever it moved.
func (h *History) hunksBetween(older, newer *view) (hunks []*hunk) {
	for _, p := range newer.seen.passages {
		before := older.seen.passage(p.id)
		if before != nil || !older.tree.has(p) {
			hunks = append(hunks, h.hunksOf(before, p)...)
		}
	}
	for _, p := range older.seen.passages {
		if newer.seen.passage(p.id) == nil && !newer.tree.has(p) {
			hunks = append(hunks, &hunk{in: p, line: p.line, removed: linesOf(p.text), gone: true})
		}
	}
	return hunks
}

// has reports whether the tree has a passage of another tree, unchanged.
func (t *tree) has(p *passage) bool {
	at, err := t.find(p.in.path, nil)
	return err == nil && p.isIn(t.content(at.object).raw)
}

type passagePair struct{ before, after *passage }

// hunksOf compares two versions of a passage. The first is nil for a new one.
func (h *History) hunksOf(before, after *passage) (hunks []*hunk) {
	if before != nil && bytes.Equal(before.text, after.text) {
		return nil
	}
	if hunks, compared := h.hunks[passagePair{before, after}]; compared {
		return hunks
	}
	var old []string
	if before != nil {
		old = linesOf(before.text)
	}
	lines := linesOf(after.text)
	for _, edit := range lcs.DiffLines(unaligned(after, old), unaligned(after, lines)) {
		whole := hunk{in: after, line: after.line + edit.ReplStart, added: lines[edit.ReplStart:edit.ReplEnd], removed: old[edit.Start:edit.End]}
		if len(whole.added) != len(whole.removed) {
			hunks = append(hunks, &whole)
			continue
		}
		// Neighbouring lines that each have a new value are changes of their own.
		for i := range whole.added {
			hunks = append(hunks, &hunk{in: after, line: whole.line + i, added: whole.added[i : i+1], removed: whole.removed[i : i+1]})
		}
	}
	h.hunks[passagePair{before, after}] = hunks
	return hunks
}

// alignment matches the spaces that `terraform fmt` changes in the lines beside an edit.
var alignment = regexp.MustCompile(` +=`)

func unaligned(p *passage, lines []string) []string {
	if p.id.name == "" {
		return lines
	}
	plain := make([]string, len(lines))
	for i, line := range lines {
		plain[i] = alignment.ReplaceAllString(line, " =")
	}
	return plain
}
