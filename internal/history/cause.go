package history

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/tfconfig/diff"
	"github.com/tfsift/tfsift/model"
)

// maxTrials bounds the edits of one block, list or text that are taken back to see which of them gives a value.
const maxTrials = 100

// cause names the commit of a change, and the line in it that made the difference.
func (t *timeline) cause(change step, d *model.Diff) *model.Cause {
	h := t.h
	if change.commit.cut {
		return nil // a merge brought the value from where a shallow clone ends, and any older commit may have made it
	}
	tried := trial{t, change, change.newer.revision.at(change.commit), d}
	t.read(tried.revision, change.newer.address)
	in, line := tried.changedLine()
	if in == nil {
		return nil
	}
	cause := h.commitOnly(change.commit)
	cause.File, cause.Line, cause.Name = h.printable(in.content.path), line, h.printable(in.id.name)
	if cause.Commit != "" {
		description := h.files.at(change.commit).description
		cause.Author, cause.Subject = h.printable(description.Author), h.printable(description.Subject)
	}
	return cause
}

// commitOnly returns a cause that names no line and no person.
func (h *History) commitOnly(c *commit) *model.Cause {
	return &model.Cause{Commit: string(c.hash), Side: h.graph.sideOf(c)}
}

func (h *History) printable(text string) string {
	return model.Printable(h.in.Plan.Secrets.Redact(text))
}

// trial takes back the edits of a commit one at a time, and evaluates the diff's place without each.
type trial struct {
	*timeline
	change   step
	revision *revision
	about    *model.Diff
}

// edit is an edit in one passage. The zero edit is none.
type edit struct {
	*diff.Edit
	in *passage
}

func (e edit) parts() (parts []edit) {
	for _, part := range e.Parts() {
		parts = append(parts, edit{part, e.in})
	}
	return parts
}

// effect is what taking an edit back does to the value.
type effect uint8

const (
	leavesValue effect = iota
	breaksValue
	changesValue
	restoresValue
)

func (t trial) changedLine() (in *passage, line int) {
	edits, gone := t.h.editsBetween(t.change.older.revision, t.revision)
	if in, line = t.editedLiteral(edits); in != nil {
		return in, line
	}
	chosen := t.strongest(edits)
	switch {
	case chosen.Edit == nil && gone != nil:
		return gone, diff.Between(diff.Piece{}, gone.piece).Line()
	case chosen.Edit == nil && len(edits) == 0:
		return nil, 0
	}
	// Where several edits would each give the value, none shows its effect.
	chosen = cmp.Or(chosen, edits[0])
	// A new block or item that gives a whole instance or object is named by its first line.
	isWhole := t.about.Event() || t.about.Desired.Collection()
	for part := chosen; part.Edit != nil; part = t.strongest(chosen.parts()) {
		if chosen = part; isWhole && chosen.IsAddition() {
			break
		}
	}
	return chosen.in, chosen.Line()
}

// editedLiteral returns where the value itself is written, if the commit wrote that. It also finds a value that moved while it changed.
func (t trial) editedLiteral(edits []edit) (in *passage, line int) {
	if t.about.Event() {
		return nil, 0
	}
	at := t.revision.config.Locate(t.change.newer.address, t.about.Path)
	isLiteral := at.Exact && at.Value.Scalar() && at.Origin.InFile() && !at.Origin.Attribute.File.IsJSON() && len(at.Origin.Syntax.Variables()) == 0
	if !isLiteral || !align.AsString(at.Value).Equal(align.AsString(t.about.Desired)) {
		return nil, 0
	}
	literal := at.Origin.Syntax.Range()
	holdsLiteral := func(e edit) bool {
		return e.in.content.file == at.Origin.Attribute.File && e.Holds(literal)
	}
	for i := slices.IndexFunc(edits, holdsLiteral); i >= 0; i = slices.IndexFunc(edits, holdsLiteral) {
		e := edits[i]
		if edits = e.parts(); len(edits) == 0 {
			return e.in, literal.Start.Line
		}
	}
	return nil, 0
}

// strongest returns the first edit with the greatest effect, if any has one.
func (t trial) strongest(edits []edit) (chosen edit) {
	// In a long map, the instance's own key is tried first.
	if i := slices.IndexFunc(edits, t.isOwnKey); i > 0 && t.effectOf(edits[i]) == restoresValue {
		return edits[i]
	}
	greatest := leavesValue
	for i := 0; i < min(len(edits), maxTrials) && greatest != restoresValue; i++ {
		if effect := t.effectOf(edits[i]); effect > greatest {
			chosen, greatest = edits[i], effect
		}
	}
	return chosen
}

func (t trial) isOwnKey(e edit) bool {
	isKey := func(step model.ModuleStep) bool { return step.Key.Reveal() == e.Name() }
	namesInstance := t.about.Address.Key().Reveal() == e.Name() || slices.ContainsFunc(t.about.Address.ModuleSteps(), isKey)
	return e.Name() != "" && namesInstance
}

func (t trial) effectOf(e edit) effect {
	without := t.h.revisionWithout(e, t.revision)
	switch r := t.read(without, t.change.newer.address); {
	case without.seen.broken != "" || without.seen.lost != nil || r.equal(t.change.newer.reading):
		return leavesValue
	case r.missing && !t.about.Event():
		// The edit gave the whole instance. It counts only if a part of it has the value, and does not just refer to it.
		if part := t.strongest(e.parts()); part.Edit != nil && !part.HasReference() {
			return t.effectOf(part)
		}
		return leavesValue
	case r.equal(t.change.older.reading):
		return restoresValue
	case r.value.Unknown():
		return breaksValue
	}
	return changesValue
}

type trialKey struct {
	edit     *diff.Edit
	revision *revision
}

// revisionWithout returns a revision in which one edit is taken back.
func (h *History) revisionWithout(e edit, v *revision) *revision {
	return h.trials.Get(trialKey{e.Edit, v}, func() *revision {
		tree := *v.tree
		tree.patch = h.files.patched(e.in.content, e.Undone())
		return h.newRevision(v.revisionKey, v.layout, &tree)
	})
}

type passagePair struct{ older, newer *passage }

// editsBetween returns an edit for each declaration or file that the newer revision has read and that changed, wherever it moved.
// It also returns the first one that only the older commit has.
func (h *History) editsBetween(older, newer *revision) (edits []edit, gone *passage) {
	for _, p := range newer.seen.passages {
		before := older.seen.passage(p.id)
		isUnchanged := before != nil && bytes.Equal(before.text, p.text)
		wasOnlyUnread := before == nil && older.tree.has(p)
		if !isUnchanged && !wasOnlyUnread {
			made := h.edits.Get(passagePair{before, p}, func() *diff.Edit { return diff.Between(cmp.Or(before, &passage{}).piece, p.piece) })
			edits = append(edits, edit{made, p})
		}
	}
	for _, p := range slices.Backward(older.seen.passages) {
		if newer.seen.passage(p.id) == nil && !newer.tree.has(p) {
			gone = p
		}
	}
	return edits, gone
}

// has reports whether the tree has a passage of another tree, unchanged.
func (t *tree) has(p *passage) bool {
	at, err := t.find(p.content.path, nil)
	return err == nil && p.isIn(t.content(at.object).raw)
}
