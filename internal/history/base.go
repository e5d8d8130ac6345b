package history

// behind answers for a diff that would undo a change which the base has and this checkout lacks.
func (in *inquiry) behind() Answer {
	g := in.h.graph
	if !g.related || g.base.onHead {
		return Answer{}
	}
	t := in.h.timeline(in.place.read)
	t.within, t.ignoresMoves = func(c *commit) bool { return !c.onHead }, in.ignoresMoves
	tip := t.start(g.base, in.Diff.Address, values)
	var made step
	if tip == nil || !t.search(tip, func(change, _ step) bool {
		if change.newer.equal(asksPrevious) {
			made = t.blame(change)
		}
		return made.commit != nil && !made.commit.onHead
	}) {
		return Answer{}
	}
	edited, asksToo := in.onBranch()
	switch {
	case asksToo:
		return Answer{} // as after a squash or a cherry-pick: the branch has the change, under another hash
	case edited:
		return Answer{BehindAndEdited, t.cause(made, in.Diff)}
	}
	return Answer{Behind, t.cause(made, in.Diff)}
}

// onBranch reports whether the branch's own changes edit the place, and whether one of them asked for the value in state.
func (in *inquiry) onBranch() (edited, askedPrevious bool) {
	t := in.h.timeline(in.place.read)
	t.within, t.ignoresMoves = func(c *commit) bool { return !c.onBase }, in.ignoresMoves
	askedPrevious = t.search(in.disk, func(change, _ step) bool {
		if t.blame(change).commit.onBase {
			return false
		}
		edited = edited || change.newer.equal(in.now)
		return change.newer.equal(asksPrevious)
	})
	return edited, askedPrevious
}
