package baseline

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// tainted is the engines' reason for replacing an object whose create failed half way.
const tainted model.Reason = "replace_because_tainted"

// entry returns the new entry of a leaf, and whether applying it had another result than was planned.
func (h *transition) entry(at place, now model.Leaf) (e entry, surprising bool) {
	was := h.earlierLeaf(at, now)
	v, planned := h.verdict(at)
	wasApplied := planned && v.Applied && h.reached >= applied
	leftAlone := masked(h.now, h.is, now.Path)

	switch inSync := now.Live.Equal(now.Desired); {
	case leftAlone && !h.evaluatesTo(now), inSync && !now.Previous.Equal(now.Live):
		// Desired only repeats live, and says nothing of the configuration.
		e = h.remembered(was)
	case inSync:
		e.Asked = quickPrint(now.Desired)
	case masked(h.before, h.was, now.Path):
		if e = h.remembered(was); e.Asked == unsettled && was.Previous.Equal(now.Desired) {
			e.Asked = quickPrint(now.Desired)
		}
	case wasApplied && h.tookEffect(was, now, v):
		e = rewriting(was, now)
		surprising = e.Rewritten != unsettled
	case !planned:
		e = h.undecided(was)
	case !v.MayBeEdit() && askedPrint(was.Live, was.Desired) != unsettled:
		e = h.unedited(was, v)
	default:
		// A provider may store an edit in state although it failed, or had no effect.
		surprising = wasApplied && now.Previous.Equal(now.Desired)
		e = h.pending(was, v, surprising)
	}
	if e.Stored = quickPrint(now.Previous); h.reached == saved {
		e.Next = expected(e, now, planned && v.Applied && !leftAlone)
	}
	return e, surprising
}

// undecided returns the entry of a leaf that is not in sync, although the review had no diff for it.
func (h *transition) undecided(was model.Leaf) entry {
	e := h.remembered(was)
	if was.Live.Equal(was.Desired) || was.Previous.Equal(was.Desired) && h.old == nil {
		e.Asked = quickPrint(was.Desired)
	}
	return e
}

// unedited returns the entry of an outside change or a respelling that is still there.
func (h *transition) unedited(was model.Leaf, v Decided) entry {
	e := entry{Asked: askedPrint(was.Live, was.Desired), Rewritten: h.remembered(was).Rewritten}
	if v.Origin == model.Normalization && (v.Certain || v.Answer == model.Ignore) {
		e.Rewritten = quickPrint(was.Live)
	}
	return e
}

// pending returns the entry of what may be an edit that is still to be made.
// If it is known to be one, it is an edit of the value that state had.
func (h *transition) pending(was model.Leaf, v Decided, knownEdit bool) entry {
	e := h.remembered(was)
	leftConflict := h.reached >= applied && v.Origin == model.Conflict && v.Ruling.Standing != model.Asks
	if e.Asked == unsettled && (knownEdit || leftConflict || v.Answer == model.Accept) {
		e.Asked = quickPrint(was.Previous)
	}
	return e
}

// earlierLeaf returns the leaf as it was reviewed.
func (h *transition) earlierLeaf(at place, now model.Leaf) model.Leaf {
	if was, found := h.earlier[at]; found {
		return was
	}
	was := model.Leaf{Path: now.Path}
	above, _ := nearestAbove(h.earlier, at)
	if above.Branch {
		return was
	}
	// It was part of a larger leaf, so its value is known only where that one has not changed.
	kept := h.kept[placeOf(above.Path.Steps())]
	part := func(earlier, value model.Value, kept bool) model.Value {
		switch {
		case earlier.Unset():
			return model.Value{}
		case kept:
			return value
		}
		return model.UnknownValue()
	}
	was.Previous, was.Live = part(above.Previous, now.Previous, kept.previous), part(above.Live, now.Live, kept.live)
	was.Desired = part(above.Desired, now.Desired, kept.desired || above.Desired.HoldsUnknown())
	return was
}

// verdict returns the verdict on the planned diff that a place is, or is part of.
func (h *transition) verdict(at place) (Decided, bool) {
	if v, found := h.verdicts[at]; found {
		return v, true
	}
	if v, found := nearestAbove(h.verdicts, at); found {
		return v, true
	}
	v, found := h.verdicts[""]
	return v, found && (v.Action == model.Create || v.Action == model.Delete || v.Action == model.Forget)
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
func (h *transition) evaluatesTo(now model.Leaf) bool {
	return !h.is.DriftOnly && now.Live.Equal(now.Desired) && h.now.Config.Setting(h.is.Address, now.Path).Value.Equal(now.Live)
}

// remembered returns what the old record says was asked for, provided that state had not changed behind it.
func (h *transition) remembered(was model.Leaf) entry {
	if h.old == nil {
		return entry{}
	}
	if old, found := h.old.Leaves[placeOf(was.Path.Steps())]; found {
		if old, found = h.baseline.current(old, quickPrint(was.Previous)); found {
			return entry{Asked: old.Asked, Rewritten: old.Rewritten}
		}
	}
	switch h.baseline.Recall(h.was, &model.Diff{Path: was.Path, Previous: was.Previous, Live: was.Live, Desired: was.Desired}) {
	case model.Unedited, model.Rewritten:
		return entry{Asked: askedPrint(was.Live, was.Desired)}
	case model.Edited:
		return entry{Asked: quickPrint(was.Previous)}
	case model.EditedAgain:
		if was.Desired.Unset() {
			return entry{Asked: quickPrint(was.Previous)}
		}
		return entry{Asked: absent}
	default:
		return entry{}
	}
}

// tookEffect reports whether the remote object took what was applied, although it does not read back as that.
func (h *transition) tookEffect(was, now model.Leaf, v Decided) bool {
	switch {
	case h.is.Reason == tainted, now.Live.Empty() && !was.Desired.Empty():
		return false
	case now.Live.Equal(was.Live) && v.Origin == model.Normalization && h.reached == applied:
		// It looked like a respelling, and the server has now taken it for one.
		return true
	case now.Live.Equal(was.Live):
		// A new object that was made from the value and reads as the old one did shows a
		// respelling. After an edit that holds only where the old value was one too, as with two tags of one image.
		edited := v.Memory == model.Edited || v.Memory == model.EditedAgain
		return h.renewed && (!edited || h.baseline.hasher.is(h.remembered(was).Rewritten, quickPrint(now.Live)))
	}
	// State holds only what the refresh found if the apply never got this far.
	return h.renewed || !now.Previous.Equal(was.Live) && was.Live.Kind() != model.Unknown
}

// rewriting returns the entry of a leaf that was applied. Something that the platform put
// where nothing was asked for is an outside change, unless it is part of a document.
func rewriting(was, now model.Leaf) entry {
	asked := was.Desired
	if asked.HoldsUnknown() && was.Live.Kind() != model.Unknown {
		asked = now.Desired
	}
	e, steps := entry{Asked: quickPrint(asked)}, now.Path.Steps()
	if e.Asked != unsettled && !now.Live.Equal(asked) && !now.Live.Empty() && (!asked.Empty() || steps[len(steps)-1].InDocument) {
		e.Rewritten = quickPrint(now.Live)
	}
	return e
}

// expected returns the entry that will be true once a saved plan has been applied, if it is another.
func expected(e entry, now model.Leaf, applies bool) *entry {
	next := entry{Asked: e.Asked, Stored: quickPrint(now.Live), Rewritten: e.Rewritten}
	if applies {
		next = entry{Asked: quickPrint(now.Desired), Stored: quickPrint(now.Desired)}
	}
	if next.Stored == e.Stored || next.Asked == unsettled {
		return nil
	}
	return &next
}
