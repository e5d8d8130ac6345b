package baseline

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// tainted is the engines' reason for replacing an object whose create failed half way.
const tainted model.Reason = "replace_because_tainted"

// entry returns the new entry of a leaf, and whether applying it had another result than was planned.
func (t *transition) entry(at place, now model.Leaf) (e entry, surprising bool) {
	was := t.earlierLeaf(at, now)
	d, planned := t.diffAt(at)
	wasApplied := planned && d.Applied && t.reached >= applied
	leftAlone := masked(t.now, t.is, now.Path)

	switch inSync := now.Live.Equal(now.Desired); {
	case planned && d.Adopted:
		e.asked = quickPrint(now.Live)
	case leftAlone && !t.evaluatesTo(now), inSync && !now.Previous.Equal(now.Live):
		// Desired only repeats live, and says nothing of the configuration.
		e = t.remembered(was)
	case inSync:
		e.asked = quickPrint(now.Desired)
	case masked(t.before, t.was, now.Path):
		if e = t.remembered(was); e.asked == unsettled && was.Previous.Equal(now.Desired) {
			e.asked = quickPrint(now.Desired)
		}
	case wasApplied && t.tookEffect(was, now, d):
		e = rewriting(was, now)
		surprising = e.rewritten != unsettled
	case !planned:
		e = t.undecided(was)
	case !d.MayBeEdit() && askedPrint(was.Live, was.Desired) != unsettled:
		e = t.unedited(was, d)
	default:
		// A provider may store an edit in state although it failed, or had no effect.
		surprising = wasApplied && now.Previous.Equal(now.Desired)
		e = t.pending(was, d, surprising)
	}
	e.stored = quickPrint(now.Previous)
	return e, surprising
}

// undecided returns the entry of a leaf that is not in sync, although the review had no diff for it.
func (t *transition) undecided(was model.Leaf) entry {
	e := t.remembered(was)
	if was.Live.Equal(was.Desired) || was.Previous.Equal(was.Desired) && len(t.old) == 0 {
		e.asked = quickPrint(was.Desired)
	}
	return e
}

// unedited returns the entry of an outside change or normalization that is still there.
func (t *transition) unedited(was model.Leaf, d Decided) entry {
	e := entry{asked: askedPrint(was.Live, was.Desired), rewritten: t.remembered(was).rewritten}
	if d.Origin == model.Normalization && (d.Certain || d.Answer == model.Ignore) {
		e.rewritten = quickPrint(was.Live)
	}
	return e
}

// pending returns the entry of what may be an edit that is still to be made.
// If it is known to be one, it is an edit of the value that state had.
func (t *transition) pending(was model.Leaf, d Decided, knownEdit bool) entry {
	e := t.remembered(was)
	// Behind an unknown value, drift may be a conflict too.
	mayConflict := d.Origin == model.Conflict || d.Desired.HoldsUnknown() && !d.Previous.Equal(d.Live)
	leftConflict := t.reached >= saved && mayConflict && d.Ruling.Standing != model.Asks
	switch {
	case e.asked.known(), !knownEdit && !leftConflict && d.Answer != model.Accept:
	case was.Previous.Equal(was.Desired) && !d.Desired.Unknown():
		e.asked = quickPrint(was.Live) // state has the edit already, and the object does not
	default:
		e.asked = quickPrint(was.Previous)
	}
	return e
}

// earlierLeaf returns the leaf as it was reviewed.
func (t *transition) earlierLeaf(at place, now model.Leaf) model.Leaf {
	at = t.renamed.former(at)
	if was, found := t.earlier[at]; found {
		return was
	}
	was := model.Leaf{Path: now.Path}
	above, _ := nearestAbove(t.earlier, at)
	if above.Branch {
		return was
	}
	// It was part of a larger leaf, so its value is known only where that one has not changed, or has it under a key.
	kept, below := t.kept[placeOf(above.Path)], now.Path.Steps()[len(above.Path.Steps()):]
	part := func(earlier, value model.Value, kept bool) model.Value {
		switch {
		case earlier.Unset():
			return model.Value{}
		case kept:
			return value
		case earlier.Kind() == model.Map && len(below) == 1:
			return earlier.Get(below[0].Name)
		}
		return model.UnknownValue()
	}
	was.Previous, was.Live = part(above.Previous, now.Previous, kept.previous), part(above.Live, now.Live, kept.live)
	was.Desired = part(above.Desired, now.Desired, kept.desired || above.Desired.HoldsUnknown())
	return was
}

// diffAt returns the planned diff that a place is, or is part of.
func (t *transition) diffAt(at place) (Decided, bool) {
	at = t.renamed.former(at)
	if d, found := t.planned[at]; found {
		return d, true
	}
	if d, found := nearestAbove(t.planned, at); found {
		return d, true
	}
	d, found := t.planned[wholeObject]
	return d, found && (d.Action == model.Create || d.Action == model.Delete || d.Action == model.Forget)
}

// masked reports whether the plan leaves a leaf alone whatever the configuration says about it.
func masked(s View, change *model.Change, path model.Path) bool {
	if change.DriftOnly || s.Config == nil {
		return change.DriftOnly
	}
	declared, _ := s.Config.Declaration(change.Address.Block())
	ignored := declared.IgnoreAll || slices.ContainsFunc(declared.IgnoreChanges, func(p model.Path) bool { return p.Reaches(path) })
	return ignored && change.Action != model.Create && change.Action != model.Replace
}

// evaluatesTo reports whether the configuration is seen to ask for a masked leaf's value, which lets the audit prove a later edit.
func (t *transition) evaluatesTo(now model.Leaf) bool {
	return !t.is.DriftOnly && now.Live.Equal(now.Desired) && t.now.Config.Setting(t.is.Address, now.Path).Value.Equal(now.Live)
}

// remembered returns what the old record says was asked for, provided that state had not changed behind it.
func (t *transition) remembered(was model.Leaf) entry {
	a := t.known.recall(t.was, &model.Diff{Path: was.Path, Previous: was.Previous, Live: was.Live, Desired: was.Desired})
	if a.entry != nil {
		return entry{asked: a.entry.asked, rewritten: a.entry.rewritten}
	}
	switch a.memory {
	case MaybeFailed:
		return entry{asked: doubted}
	case Unedited, Rewritten:
		return entry{asked: askedPrint(was.Live, was.Desired)}
	case Edited:
		return entry{asked: quickPrint(was.Previous)}
	case EditedAgain:
		if was.Desired.Unset() {
			return entry{asked: quickPrint(was.Previous)}
		}
		return entry{asked: absent}
	default:
		return entry{}
	}
}

// tookEffect reports whether the remote object took what was applied, although it does not read back as that.
func (t *transition) tookEffect(was, now model.Leaf, d Decided) bool {
	switch {
	case t.is.Reason == tainted:
		return false
	case now.Live.Empty() && !was.Desired.Empty():
		// An object that was made from the value and lacks it shows that the server drops it.
		return t.renewed && t.reached == applied
	case now.Live.Equal(was.Live) && d.Origin == model.Normalization && t.reached == applied:
		// It looked like normalization, and the server has now taken it for that.
		return true
	case now.Live.Equal(was.Live):
		// A new object that was made from the value and reads as the old one did shows
		// normalization. After an edit that is so only where the old value was normalized too, as with two tags of one image.
		edited := d.Origin.IsEdit() && d.Certain
		return t.renewed && (!edited || t.remembered(was).rewritten.is(now.Live))
	}
	// State holds only what the refresh found if the apply never got this far.
	return t.renewed || !now.Previous.Equal(was.Live) && was.Live.Kind() != model.Unknown
}

// rewriting returns the entry of a leaf that was applied. Something that the platform put
// where nothing was asked for is an outside change, unless it is part of a document.
func rewriting(was, now model.Leaf) entry {
	asked := was.Desired
	if asked.HoldsUnknown() && was.Live.Kind() != model.Unknown {
		asked = now.Desired
	}
	e := entry{asked: quickPrint(asked)}
	readsAsAsked := now.Live.Equal(asked) || now.Live.Empty() && asked.Empty()
	addedByPlatform := asked.Empty() && !inDocument(now.Path)
	if e.asked != unsettled && !readsAsAsked && !addedByPlatform {
		e.rewritten = quickPrint(now.Live)
	}
	return e
}
