package history

import (
	"errors"
	"slices"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// maxRevisions bounds the evaluations of old commits.
const maxRevisions = 100_000

// reading is what one commit asks for at some place.
type reading struct {
	// missing is set where the commit lacks the instance, or the block in it that holds the place.
	missing bool
	value   model.Value
	// formula tells unknown values apart.
	formula model.Digest
}

func (r reading) equal(other reading) bool {
	return r.missing == other.missing && r.formula == other.formula && r.value.Equal(other.value)
}

// edge leads from a commit to one of its parents.
type edge struct{ commit, parent *commit }

// stretch is the commits that a revision stands for: its own, and the ancestors up to those that touch its footprint.
type stretch struct {
	// exits lead to the parents that may ask for something else.
	exits []edge
	// cut is set where ancestors are missing.
	cut bool
}

// isTouched reports whether a parent of a commit that v stands for may ask for something else.
func (v *revision) isTouched(c *commit, parent int) bool {
	if c.hash == "" {
		return true
	}
	changes, known := v.h.graph.changesOf(c, parent)
	for _, change := range changes {
		if v.seen.touchedBy(change, v.h.files) {
			return true
		}
	}
	return !known
}

func (v *revision) coverFootprint() {
	if v.commit.hash != "" {
		for _, dir := range v.seen.dirs() {
			v.h.graph.cover(dir)
		}
	}
}

// stretchWithin returns the revision's stretch, without the parents of commits that within, if given, rejects.
func (v *revision) stretchWithin(within func(*commit) bool) *stretch {
	if within == nil && v.stretch != nil && v.stretchSize == v.seen.size() {
		return v.stretch
	}
	v.coverFootprint()
	s := &stretch{}
	v.h.graph.walkWhile(v.commit, func(c *commit, parent int) bool {
		if within != nil && !within(c) {
			return false
		}
		touched := v.isTouched(c, parent)
		if touched {
			s.exits = append(s.exits, edge{c, c.parents[parent]})
		}
		return !touched
	}, func(c *commit) { s.cut = s.cut || c.cut })
	if within == nil {
		v.stretch, v.stretchSize = s, v.seen.size()
	}
	return s
}

// timeline follows what the commits ask for at one place of one instance.
type timeline struct {
	h    *History
	read func(*revision, model.Address) reading
	// within, if set, ends the search at the commits that it rejects.
	within func(*commit) bool
	// ignoresMoves makes an instance that moved count as a new one.
	ignoresMoves bool

	versions map[*commit]*version
	// incomplete is set once an ancestor was out of reach.
	incomplete bool
}

// version is a reading, with the revision and the address that gave it.
type version struct {
	reading
	revision *revision
	address  model.Address
}

// step is a commit that asks for one version, with a parent that asks for another.
type step struct {
	commit       *commit
	newer, older *version
}

func (h *History) timeline(read func(*revision, model.Address) reading) *timeline {
	return &timeline{h: h, read: read, versions: map[*commit]*version{}}
}

// start returns what the files on disk, HEAD or the base ask for, or nil if they cannot be read.
func (t *timeline) start(c *commit, address model.Address, about topic) *version {
	v := t.h.revision(revisionKey{c, address.Block(), about}, t.h.start)
	if !c.onHead {
		address = addressIn(v, address, t.h.revision(revisionKey{commit: t.h.graph.disk, topic: versions}, t.h.start))
	}
	first := &version{t.read(v, address), v, address}
	if v.seen.lost != nil || v.seen.broken != "" || len(v.root.sources.names) == 0 {
		return nil
	}
	return first
}

// across returns what a commit's parent asks for, where newer stands for the commit. A parent
// that does not parse cannot have been applied, so its own parents answer for it.
func (t *timeline) across(e edge, newer *version, passed map[*commit]bool) (older []*version) {
	found := t.versions[e.parent]
	if found == nil {
		if t.h.revisions.Len() > maxRevisions {
			return t.lose(errTooMuch)
		}
		found = &version{revision: newer.revision.revisionOfParent(e.commit, e.parent), address: newer.address}
		if !t.ignoresMoves && found.revision.config.Has(found.address) == model.NotWritten {
			now := t.h.revision(revisionKey{commit: t.h.graph.disk, topic: versions}, t.h.start)
			found.address = addressIn(found.revision, newer.address, now, newer.revision.at(e.commit))
		}
		found.reading = t.read(found.revision, found.address)
		t.versions[e.parent] = found
	}
	switch seen := &found.revision.seen; {
	case seen.lost != nil:
		return t.lose(seen.lost)
	case seen.broken == "":
		return []*version{found}
	case passed[e.parent]:
		return nil
	case passed == nil:
		passed = map[*commit]bool{}
	}
	passed[e.parent] = true
	t.h.note(model.Printable(found.revision.seen.broken) + " does not parse in an old commit, which was passed over")
	for _, exit := range t.exits(found) {
		older = append(older, t.across(exit, found, passed)...)
	}
	return older
}

// at returns the revision of a commit that v stands for.
func (v *revision) at(c *commit) *revision {
	return v.h.revision(revisionKey{c, v.block, v.topic}, v.layout)
}

func (t *timeline) lose(reason error) []*version {
	t.incomplete = true
	switch {
	case errors.Is(reason, errTooMuch):
		t.h.note("the oldest commits were left out, because there is too much to evaluate")
	case errors.Is(reason, errFiltered):
		t.h.note("the old versions of a file behind a git filter, such as LFS or git-crypt, cannot be read")
	default:
		t.h.note("this clone lacks the files of old commits, as one made with --filter does")
	}
	return nil
}

func (t *timeline) exits(v *version) []edge {
	if len(v.revision.root.sources.names) == 0 {
		return nil // the root module begins here
	}
	s := v.revision.stretchWithin(t.within)
	if s.cut && t.within == nil {
		t.incomplete = true
		if t.h.graph.repo.Checkout().Shallow {
			t.h.note("this clone is shallow, which `git fetch --unshallow` mends")
		} else {
			t.h.note("only the newest " + phrase.Count(maxCommits, "commit") + " were read")
		}
	}
	return s.exits
}

// search visits the changes on the way back from a version, until visit returns true. A line of
// commits comes in order, newest first. With each change, visit gets the last one on the way that led to it.
func (t *timeline) search(from *version, visit func(change, last step) (stop bool)) (stopped bool) {
	type pending struct{ step, last step }
	entered := map[*version]bool{}
	for stack := []pending{{step: step{older: from}}}; len(stack) > 0; {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if s := next.step; s.newer != nil && !s.newer.equal(s.older.reading) {
			if next.last.commit == nil {
				next.last = s
			}
			if visit(s, next.last) {
				return true
			}
		}
		if current := next.step.older; !entered[current] {
			entered[current] = true
			for _, exit := range slices.Backward(t.exits(current)) {
				for _, older := range t.across(exit, current, nil) {
					stack = append(stack, pending{step{exit.commit, current, older}, next.last})
				}
			}
		}
	}
	return false
}

// blame returns the commit that made a change. That is the step's own, unless it is a merge that took the value from another parent.
func (t *timeline) blame(s step) step {
	for {
		s.newer.revision.coverFootprint()
		earlier, moved := t.earlierWithSameValue(&s)
		if !moved {
			return s
		}
		s = earlier
	}
}

// earlierWithSameValue moves a step on to a parent that asks for the same. If there is none, it sets what the first parent asks for.
func (t *timeline) earlierWithSameValue(s *step) (earlier step, moved bool) {
	for i, parent := range s.commit.parents {
		if !s.newer.revision.isTouched(s.commit, i) {
			return step{parent, s.newer, s.older}, true
		}
	}
	var differing []*version
	for _, parent := range s.commit.parents {
		for _, older := range t.across(edge{s.commit, parent}, s.newer, nil) {
			if older.equal(s.newer.reading) {
				return step{older.revision.commit, older, s.older}, true
			}
			differing = append(differing, older)
		}
	}
	if len(differing) > 0 {
		s.older = differing[0]
	}
	return step{}, false
}

// lastChange returns the newest change that led to a version, if any.
func (t *timeline) lastChange(from *version) (change step, found bool) {
	if !t.search(from, func(s, _ step) bool { change = s; return true }) {
		return step{}, false
	}
	return t.blame(change), true
}
