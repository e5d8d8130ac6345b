package history

import (
	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/history/git"
	"github.com/tfsift/tfsift/model"
)

// Finding is what history shows about a diff whose previous value is not the desired one.
type Finding uint8

// The findings.
const (
	NothingKnown Finding = iota
	// Behind: the base asks for the value in state, in a commit that this checkout lacks.
	Behind
	// BehindAndEdited: the branch is behind, and has edited the place too.
	BehindAndEdited
	// Edited: an earlier commit asked for the value in state, and a later change asks for the desired one.
	Edited
	// EditedOrRolledBack: the same, but state already holds a later edit.
	EditedOrRolledBack
	// NeverAsked: no commit asked for the value in state, and no edit of the place is waiting.
	NeverAsked
	// EditedOverOther: no commit asked for the value in state, and an edit of the place may be waiting.
	EditedOverOther
	// MayHaveFailed: state has the last edit, and the object has what was asked for before it, or before several.
	MayHaveFailed
	// TakenBack: since the last recorded apply, one commit adopted the outside change, and a later change took that back.
	TakenBack
	// ProbablyEdited: what the place reads was edited, and nothing shows whether that was applied.
	ProbablyEdited
	// ModuleUpgraded and ProviderUpgraded: the code that gives the value changed, and git has only its version.
	ModuleUpgraded
	ProviderUpgraded
)

// NamesLine reports whether the finding's cause is known to have given the place its value. Any other cause has only a commit.
func (f Finding) NamesLine() bool { return NothingKnown < f && f < ProbablyEdited }

// Answer is a finding with the change behind it. Cause is nil where there is none to name.
type Answer struct {
	Finding Finding
	Cause   *model.Cause
}

// inquiry is one question that is being answered.
type inquiry struct {
	*place
	*timeline
	// disk is what the files on disk ask for.
	disk *version
}

func (in *inquiry) cause(change step) *model.Cause { return in.timeline.cause(change, in.Diff) }

// inquire returns nil where history has nothing to say.
func (h *History) inquire(q Question) *inquiry {
	if !h.open() {
		return nil
	}
	p := &place{Question: q}
	disk := h.revision(revisionKey{h.graph.disk, q.Diff.Address.Block(), values}, h.start)
	p.now, _ = p.readAsWritten(disk, q.Diff.Address)
	in := &inquiry{place: p, timeline: h.timeline(p.read)}
	in.ignoresMoves = q.Diff.Action == model.Move && q.Diff.Event()
	if in.disk = in.start(h.graph.disk, q.Diff.Address, values); in.disk == nil || !p.isAsPlanned(disk, h.in.Config) {
		return nil
	}
	return in
}

// Explain says whether a diff is an edit, and which change made it.
func (h *History) Explain(q Question) Answer {
	h.mu.Lock()
	defer h.mu.Unlock()
	in := h.inquire(q)
	if in == nil {
		return Answer{}
	}
	if behind := in.behind(); behind.Finding != NothingKnown {
		return behind
	}
	var left, last step
	hasUnknown, wasUnset := in.now.value.HoldsUnknown(), false
	if in.search(in.disk, func(change, newest step) bool {
		older := change.older
		leavesUnset := !older.missing && older.value.Unset()
		hasUnknown, wasUnset = hasUnknown || older.value.HoldsUnknown(), wasUnset || leavesUnset
		left, last = change, newest
		return older.equal(asksPrevious)
	}) {
		return in.edited(in.blame(last), in.blame(left))
	}
	return in.neverAsked(hasUnknown, wasUnset)
}

// edited answers for a place where a commit asked for the value in state. The change named left moved away
// from that value, and the one named edit gave the desired value. They may be the same.
func (in *inquiry) edited(edit, left step) Answer {
	answer := Answer{Finding: Edited}
	// A commit whose parent cannot be evaluated may only have rewritten the value.
	if !edit.older.value.HoldsUnknown() {
		answer.Cause = in.cause(edit)
	}
	if canChangeOutside := in.Node != nil || in.isCreate(); !canChangeOutside {
		return answer
	}
	if in.h.appliedAfter(left.commit) || in.isAppliedToSameObject(left) {
		answer.Finding = EditedOrRolledBack
	}
	return answer
}

// isAppliedToSameObject reports whether state holds another edit that a change made to the same object.
func (in *inquiry) isAppliedToSameObject(change step) bool {
	if in.Node == nil || change.commit.hash == "" {
		return false
	}
	newer, older := in.argumentsAround(change)
	return showsApplied(in.Change.Previous, newer, older)
}

// isWaitingOnSameObject reports whether state still has a value that a change took from the same object.
func (in *inquiry) isWaitingOnSameObject(change step) bool {
	newer, older := in.argumentsAround(change)
	return showsApplied(in.Change.Previous, older, newer) && !showsApplied(in.Change.Previous, newer, older)
}

func (in *inquiry) argumentsAround(change step) (newer, older reading) {
	return readArguments(change.newer.revision.at(change.commit), change.newer.address), readArguments(change.older.revision, change.older.address)
}

// neverAsked answers where no commit is seen to ask for the value in state.
func (in *inquiry) neverAsked(hasUnknown, wasUnset bool) Answer {
	last, waits := in.waitingEdit()
	if !waits {
		if probable := in.probableCause(); probable.Finding != NothingKnown {
			return probable
		}
	}
	// An earlier commit left the argument to the provider, whose default state has.
	firstSet := wasUnset && in.Node != nil && in.Node.IsArgument()
	sawAll := in.sawAll()
	mayHaveBeenAsked := !sawAll && !in.Change.Importing
	switch {
	case waits && firstSet && in.isWaitingOnSameObject(last) && !in.h.appliedSince(last.commit):
		return Answer{Edited, in.cause(last)}
	case waits && hasUnknown, waits && mayHaveBeenAsked:
		return Answer{ProbablyEdited, in.h.commitOnly(last.commit)}
	case waits:
		return Answer{EditedOverOther, in.cause(last)}
	case sawAll && !hasUnknown:
		return Answer{Finding: NeverAsked}
	}
	return Answer{}
}

// UndoesLastEdit is for an outside change that the refresh found. Many providers store an update that
// failed, and the object then has just what was asked for before the edits that were in that update.
func (h *History) UndoesLastEdit(q Question) Answer {
	h.mu.Lock()
	defer h.mu.Unlock()
	in := h.inquire(q)
	if in == nil {
		return Answer{}
	}
	var left, last step
	edits, found := 0, false
	in.search(in.disk, func(change, newest step) bool {
		if edits++; edits == 1 {
			change = in.blame(change)
		}
		left, last, found = change, newest, in.asksLive(change.older)
		return found || edits == fewEdits
	})
	if !found {
		return in.lastEditOfDataSource()
	}
	if last = in.blame(last); edits > 1 && in.wasAppliedBetween(in.blame(left), last, edits) {
		return Answer{}
	}
	return Answer{MayHaveFailed, in.cause(last)}
}

// lastEditOfDataSource looks for a last edit that changed only the arguments of a data source. Git cannot know
// the earlier answer, so the live value may be just that, until state shows that a later commit was applied.
func (in *inquiry) lastEditOfDataSource() Answer {
	formulas := in.h.timeline(in.readFormula)
	now := formulas.start(in.h.graph.disk, in.Diff.Address, trackedValues)
	if now == nil || !now.value.HoldsUnknown() {
		return Answer{}
	}
	edit, found := formulas.lastChange(now)
	if !found || edit.older.missing || in.h.appliedAfter(edit.commit) {
		return Answer{}
	}
	if ofValue, _ := in.lastChange(in.disk); ofValue.commit == edit.commit {
		return Answer{}
	}
	return Answer{MayHaveFailed, in.h.commitOnly(edit.commit)}
}

// asksLive reports whether a version asks for the live value.
func (in *inquiry) asksLive(v *version) bool {
	r, overlay := in.readAsWritten(v.revision, v.address)
	switch {
	case overlay == nil || r.value.HoldsUnknown():
		return false
	case r.value.Unset() && in.Node.IsArgument():
		return overlay.IsDefault(in.Node, align.Live)
	}
	return overlay.Gives(in.Node, align.Live)
}

// wasAppliedBetween reports whether a live object has an edit from the first change on, and from before the last.
// An apply that fails on one object may succeed on others, so those count only where it would have held more than two edits of the place.
func (in *inquiry) wasAppliedBetween(first, last step, edits int) bool {
	if first.commit == last.commit || len(last.commit.parents) == 0 {
		return false
	}
	w := in.h.wholeState()
	w.from, w.object = last.commit.parents[0], func(address model.Address) model.Value { return in.h.state.change(address).Live }
	w.counts = func(address model.Address, _ string) bool { return address == in.Diff.Address || edits > 2 }
	return w.shownAmong(in.h.graph.isSince(first.commit)) != nil
}

// TakesBack is for an outside change that the baseline takes for one, whether or not state has saved it. A commit that
// adopts it needs no apply, and a plain one changes nothing, so only git shows that the next edit is one.
func (h *History) TakesBack(q Question, last *model.Apply) Answer {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.open() {
		return Answer{}
	}
	var recorded []bool
	if last != nil {
		recorded = h.graph.upTo(git.Hash(last.Commit))
	} else if q.Node == nil {
		recorded = make([]bool, len(h.graph.commits)) // a block that was removed and added again is rare enough to ask about
	}
	if recorded == nil || recorded[h.graph.head.index] {
		return Answer{}
	}
	in := h.inquire(q)
	if in == nil {
		return Answer{}
	}
	in.within = func(c *commit) bool { return !recorded[c.index] }
	var edit step
	if !in.search(in.disk, func(change, newest step) bool {
		edit = newest
		isEarlier := !change.newer.equal(in.disk.reading)
		adoptsLive := isEarlier && in.Node != nil && in.asksLive(change.newer)
		return adoptsLive || change.newer.equal(asksPrevious)
	}) {
		return Answer{}
	}
	return Answer{TakenBack, in.cause(in.blame(edit))}
}

// WasLeftToDefault reports whether an apply was made from an earlier commit, in which an instance did not set an argument.
func (h *History) WasLeftToDefault(address model.Address, argument model.Path, apply *model.Apply) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if apply == nil || apply.Dirty || !h.open() {
		return false
	}
	applied := h.graph.find(git.Hash(apply.Commit))
	if applied == nil || applied == h.graph.head {
		return false
	}
	config := h.revision(revisionKey{applied, address.Block(), values}, h.start).config
	return config.Has(address) == model.Written && config.Setting(address, argument).IsLeftToDefault()
}

// waitingEdit returns the place's last edit, unless there is none or state shows that it was applied.
func (in *inquiry) waitingEdit() (last step, waits bool) {
	last, edited := in.lastChange(in.disk)
	if !edited {
		return step{}, false
	}
	// State has the object, so the change that added it was applied.
	wasAdded := last.older.missing && !in.Change.Previous.Unset()
	if wasAdded && !in.Change.Importing {
		return last, false
	}
	return last, !in.Diff.Planned || !in.mayComeFromOutside() || !in.h.appliedSince(last.commit)
}

// mayComeFromOutside reports whether an outside change could give the diff.
func (in *inquiry) mayComeFromOutside() bool {
	isStoredAttribute := in.Node != nil && !in.Change.Importing
	return isStoredAttribute || in.isCreate()
}

// probableCause is for a value that comes from code which git does not have. It looks for an unapplied
// change that steers that code: of a module's or a provider's version, or of a data source's arguments.
func (in *inquiry) probableCause() Answer {
	if !in.isWrittenInGit() {
		if answer := in.waitingChange(ModuleUpgraded, versions, readModuleVersions); answer.Finding != NothingKnown {
			return answer
		}
	}
	if in.Node != nil && in.Node.IsArgument() && in.now.value.Unset() {
		return in.waitingChange(ProviderUpgraded, versions, readProviderVersion(in.Change.Provider))
	}
	return in.waitingChange(ProbablyEdited, trackedValues, in.readFormula)
}

// waitingChange answers with the finding if what read gives has a last change that state does not show to be applied.
func (in *inquiry) waitingChange(finding Finding, about topic, read func(*revision, model.Address) reading) Answer {
	t := in.h.timeline(read)
	now := t.start(in.h.graph.disk, in.Diff.Address, about)
	isAllInGit := now != nil && about == trackedValues && !now.value.HoldsUnknown()
	if now == nil || now.value.Empty() || isAllInGit {
		return Answer{}
	}
	change, found := t.lastChange(now)
	if !found || change.older.missing || in.h.appliedSince(change.commit) {
		return Answer{}
	}
	return Answer{finding, in.h.commitOnly(change.commit)}
}

// isWrittenInGit reports whether the desired value comes from a file that git has, and not from inside an installed module.
func (in *inquiry) isWrittenInGit() bool {
	at := in.disk.revision.config.Locate(in.Diff.Address, in.Diff.Path)
	if at.Origin.InFile() {
		return in.h.isTracked(at.Origin.Location().File)
	}
	return at.Source.File != "" && in.h.isTracked(at.Source.File)
}

// sawAll reports whether git has the place's whole past, and all that its value is made from.
func (in *inquiry) sawAll() bool {
	isPlannedUnknown := in.Node != nil && in.Diff.Desired.HoldsUnknown()
	if !in.isComplete() || isPlannedUnknown || in.now.value.HoldsUnknown() || !in.mayComeFromOutside() {
		return false
	}
	tracked, address := in.trackedHead()
	r, _ := in.readAsWritten(tracked, address)
	return tracked.config.Has(address) == model.Written && !r.value.HoldsUnknown()
}

// isComplete reports whether the searches so far saw all commits, and there is more than one commit, and state is not empty.
func (in *inquiry) isComplete() bool {
	g := in.h.graph
	return !in.incomplete && !g.repo.Checkout().Shallow && len(g.head.parents) > 0 && len(in.h.state.blocks) > 0
}

// trackedHead returns HEAD with all that is not in git unknown, and the instance's address there.
func (in *inquiry) trackedHead() (*revision, model.Address) {
	tracked := in.h.revision(revisionKey{in.h.graph.head, in.Diff.Address.Block(), trackedValues}, in.h.start)
	return tracked, addressIn(tracked, in.Diff.Address, in.disk.revision)
}

// IsUnedited reports whether nothing that a place reads in git has changed since its object was added, and it reads no
// other input. What it reads of other resources does not count. It is for a diff that seems to follow from one of those.
func (h *History) IsUnedited(q Question) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	in := h.inquire(q)
	if in == nil {
		return false
	}
	// That a later commit was applied is not enough here: the apply may have left this edit out.
	in.timeline = h.timeline(in.readFormula)
	now := in.start(h.graph.disk, q.Diff.Address, values)
	edited := in.search(now, func(change, _ step) bool { return !change.older.missing && !change.older.equal(now.reading) })
	if edited || !in.isComplete() || !in.isWrittenInGit() {
		return false
	}
	tracked, address := in.trackedHead()
	return tracked.config.Has(address) == model.Written && in.readFormula(tracked, address).equal(now.reading)
}
