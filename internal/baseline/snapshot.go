package baseline

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// maxListedEdits is how many edits of one attribute a plan's result lists. Beyond that, the whole attribute is unverified.
const maxListedEdits = 24

// maxKeptChanges is how many changes inside attributes a baseline lists, in about 70 kB.
// Until a plan has succeeded, all but its proven edits count too. Beyond that, an attribute with more than fewChanges has one entry for them all.
const maxKeptChanges, fewChanges = 5000, 2

// draft is a snapshot in the making.
type draft struct {
	*snapshot
	// side says what state has: the previous value, the live one, or the desired one as far as it is applied.
	side align.Side
	// waiting has the places that hold something of which the desired value is not the asked one.
	waiting map[place]bool
	// edits has the applied ones, by attribute.
	edits map[place]map[place]entry
}

// object returns the snapshot of an object that state has with the given value.
func (r *recorder) object(stored model.Value, side align.Side) *snapshot {
	s := &draft{
		snapshot: &snapshot{id: r.idOf(stored), leaves: map[place]entry{}, complete: true, by: r.owner(), madeUnseen: r.staysUnseen()},
		side:     side, waiting: map[place]bool{}, edits: map[place]map[place]entry{},
	}
	isRenewed := side == align.Desired && r.renews()
	if !isRenewed {
		r.keepMasked(s)
		r.keepOpenChanges(s)
	}
	for _, d := range r.diffs {
		switch {
		case d.Path.IsWhole():
		case d.Planned && d.Applied && side == align.Desired:
			r.addApplied(s, d, isRenewed)
		case d.Planned || d.Adopted:
			r.addUnapplied(s, d)
		case !isRenewed:
			r.addUnplanned(s, d)
		}
	}
	if r.isCrowded {
		r.joinKeptChanges(s, stored)
	}
	holdsEntries := map[place]bool{}
	for at := range s.leaves {
		holdsEntries[at.attribute()] = holdsEntries[at.attribute()] || at != at.attribute()
	}
	for _, attribute := range stored.Entries() {
		r.addAttribute(s, attribute, holdsEntries[attributePlace(attribute.Key)])
	}
	for at, e := range s.leaves {
		if e.branch && s.waiting[at] && e.stored == anyValue && e.asked != unsettled {
			e.asked = mixed // its fingerprint has edits in it that were not applied
			s.leaves[at] = e
		}
	}
	r.addFormulas(s.snapshot, side)
	r.addLostCopies(s.snapshot, stored)
	return s.snapshot
}

// joinKeptChanges gives up telling which keys of a map are edited, once one of them is. That costs questions, and not the state.
func (r *recorder) joinKeptChanges(s *draft, stored model.Value) {
	for _, attribute := range stored.Entries() {
		at, desired := attributePlace(attribute.Key), r.change.Desired.Get(attribute.Key)
		kept := entriesBelow(s.leaves, at)
		if maps.DeleteFunc(kept, func(_ place, e entry) bool { return e.isOpen() || e.rewritten != unsettled }); len(kept) <= fewChanges {
			continue
		}
		joined := entry{asked: quickPrint(desired), since: r.firstSeen(entry{})}
		for p, e := range kept {
			joined.since = min(joined.since, r.firstSeen(e))
			if s.waiting[p] || e.unverified {
				joined.asked = unsettled
			}
			delete(s.leaves, p)
		}
		s.leaves[at] = joined
	}
}

// storedAt returns what state has at a place that is not applied.
func (s *draft) storedAt(d *model.Diff) model.Value {
	if s.side == align.Previous {
		return d.Previous
	}
	return d.Live
}

// add files the entry of a diff. One that is in step needs none.
func (r *recorder) add(s *draft, d *model.Diff, e entry) {
	at, stored := placeOf(d.Path), s.storedAt(d)
	if e.stored != mixed {
		e.stored = quickPrint(stored)
	}
	// An older fingerprint of a secret may have another salt.
	if e.asked.is(stored) {
		e.asked = quickPrint(stored)
	}
	if !stillAsks(e.asked, d) {
		s.waiting[at] = true
		for above := range at.enclosing() {
			s.waiting[above] = true
		}
	}
	// An attribute with an unknown part has no fingerprint, which would show that an edit in it still waits.
	waitsUnseen := s.side == align.Desired && s.waiting[at] && r.change.Desired.Get(d.Path.Attribute()).HoldsUnknown()
	if e.isPlain() && !waitsUnseen {
		delete(s.leaves, at)
		return
	}
	s.leaves[at] = r.concealed(e, d.Previous, d.Live, d.Desired)
}

// addUnapplied notes a diff that is still there.
func (r *recorder) addUnapplied(s *draft, d Decided) {
	old := r.recall(d.Diff)
	e := r.stillThere(d, old)
	if d.Origin == model.Drift || d.Answer == model.Ignore || old.since != 0 {
		e.since = r.firstSeen(old.entry)
	}
	if d.KnockOn() || e.asked.is(d.Live) || d.Origin == model.Normalization || d.Adopted {
		e.since = 0
	}
	if e.since != 0 && r.Config != nil {
		awaitsAnswer := old.unwritten && !d.isNoEdit()
		e.unwritten = awaitsAnswer || r.Config.Setting(d.Address, d.Path.Argument()).IsLeftToDefault()
	}
	// An apply ends git's doubt, because only later commits count then.
	answersGit := d.isDoubtedByGit(old) && d.Answer == model.Ignore
	appliesNothing := r.Checkout == nil || r.After == Unseen
	if isVouchedFor := answersGit || old.vouched.is(d.Live); isVouchedFor && appliesNothing {
		e.vouched = quickPrint(d.Live)
	}
	at := placeOf(d.Path)
	// Where all three values have parts, those have diffs of their own, and this one is about their order.
	isOrder := min(d.Previous.Len(), d.Live.Len(), d.Desired.Len()) > 0 && !d.Sensitive()
	isRespelled := d.Origin == model.Normalization && d.isNoEdit()
	if partsAgree := d.AsksForLive || isRespelled; old.from != nil && !isOrder && !partsAgree {
		// A map that has turned unknown is one diff, and what is known of its keys still holds.
		inside := entriesBelow(r.survey(old.from, d.Path).entries, at)
		isItemized := old.fact.Knows()
		if isItemized && !d.Previous.Equal(s.storedAt(d.Diff)) {
			isItemized = r.addChangedKeys(inside, d, old.entry)
		}
		maps.Copy(s.leaves, inside)
		e.branch = len(inside) > 0 && isItemized
	}
	if old.fact.IsEdited() && old.from != nil {
		r.keepEnclosing(s, old.from, d.Path)
	}
	e.branch = e.branch || isOrder
	r.add(s, d.Diff, e)
	if kept, listed := s.leaves[at]; listed && isOrder && at != at.attribute() {
		kept.stored = anyValue
		s.leaves[at] = kept
	}
}

// addChangedKeys notes the keys of an unknown map that have just changed outside, and reports whether it could.
func (r *recorder) addChangedKeys(entries map[place]entry, d Decided, old entry) bool {
	isUnknownMap := d.Desired.Unknown() && d.Previous.Kind() == model.Map && d.Live.Kind() == model.Map
	if !isUnknownMap || !old.speaksForParts() || d.Sensitive() || len(d.Path.Steps()) != 1 {
		return false
	}
	object := func(v model.Value) model.Value { return model.MapValue(model.Entry{Key: d.Path.Attribute(), Value: v}) }
	for _, step := range r.aligner.Differences(r.change, object(d.Previous), object(d.Live)) {
		e, listed := entries[placeOf(step.Path)]
		if !listed {
			e.asked = quickPrint(step.From)
		}
		e.stored, e.since = quickPrint(step.To), r.firstSeen(e)
		entries[placeOf(step.Path)] = r.concealed(e, step.From, step.To)
	}
	return true
}

// keepEnclosing carries on the record of a whole item that was added outside, while an edit that adds it too waits.
// The plan then has diffs in its fields, and none for the item.
func (r *recorder) keepEnclosing(s *draft, old *snapshot, path model.Path) {
	for above := range placeOf(path).enclosing() {
		e, listed := r.survey(old, path).entries[above]
		isApplied := func(d Decided) bool { return d.Applied && s.side == align.Desired && placeOf(d.Path).isBelow(above) }
		if !listed || e.branch || e.inStep() || slices.ContainsFunc(r.diffs, isApplied) {
			continue
		}
		if leaf, exists := r.allLeaves()[above]; exists {
			r.add(s, diffAt(leaf), entry{asked: e.asked, since: e.since})
		}
	}
}

// stillThere returns what was asked at the place of a diff that is not applied.
func (r *recorder) stillThere(d Decided, old answer) entry {
	desired := askedPrint(d.Live, d.Desired)
	if e, isResult := r.readBack(d, old); isResult {
		return e
	}
	isProvenEdit := d.Origin.IsEdit() && d.Certain
	isEdit := isProvenEdit || d.Answer == model.Accept
	switch {
	case d.Adopted:
		return entry{asked: quickPrint(d.Live)}
	case d.isInput():
		// What was asked for stays the old answer, so that the new one is no outside change.
		if !old.fact.Knows() {
			return entry{asked: quickPrint(d.Previous)}
		}
		return entry{asked: old.asked, rewritten: old.rewritten}
	case d.isNoEdit() && desired != unsettled:
		e := entry{asked: desired, followed: r.followedValue(d, old)}
		if old.fact.IsUnedited() {
			e.rewritten = old.rewritten
		}
		if isSettled := d.Certain || d.Answer == model.Ignore; isSettled && d.Origin == model.Normalization {
			e.rewritten = quickPrint(d.Live)
		}
		return e
	case d.Answer == model.Ignore && d.isNoEdit() && r.givesPrevious(d):
		return entry{asked: quickPrint(d.Previous)}
	case d.isDoubtedByGit(old) && d.Answer == model.Undecided:
		return entry{asked: desired, stored: mixed}
	case old.fact.IsEdited() && d.mayBeRolledBack():
		return entry{} // the old record would prove the edit, now that the baseline has caught up with state
	case old.fact.IsEdited(), old.fact.Knows() && d.Answer != model.Accept:
		if old.unverified && !old.asked.is(d.Live) {
			return entry{asked: old.asked, unverified: true, prior: old.prior}
		}
		return entry{asked: old.asked, rewritten: old.rewritten}
	case isEdit && d.Previous.Equal(d.Desired):
		return entry{asked: quickPrint(d.Live)} // state has the edit already, and the object does not
	case isEdit, d.KnockOn() && !d.MayHideEdit:
		return entry{asked: quickPrint(d.Previous)}
	case d.Certain && d.Origin == model.Drift && !d.Previous.Equal(d.Live):
		return entry{asked: quickPrint(d.Previous)} // the new value is unknown, and the expression is shown to have given this one
	case old.fact == StaleUnedited:
		return entry{asked: desired, stored: mixed}
	case d.Treatment() == model.Suspected && d.Previous.Equal(d.Desired):
		return entry{asked: desired, unverified: true}
	}
	return entry{}
}

// givesPrevious reports whether the expression of a diff gives the value in state, were nothing else to change.
func (r *recorder) givesPrevious(d Decided) bool {
	return r.Config != nil && !d.KnockOn() && r.configOnState().Setting(d.Address, d.Path).Value.Equal(d.Previous)
}

// addApplied notes an edit that the plan makes. Until it is read back, state may have it although the object does not.
func (r *recorder) addApplied(s *draft, d Decided, renewed bool) {
	e, old := inStepWith(quickPrint(d.Desired)), r.recall(d.Diff)
	isProvenEdit := d.Origin.IsEdit() && d.Certain
	switch {
	case d.Desired.HoldsUnknown():
	case d.Origin == model.Normalization, renewed && d.ForcesReplacement && !isProvenEdit:
		e.rewritten = quickPrint(d.Live) // if it comes back, that is what the provider makes of the value
	case renewed && old.rewritten.is(d.Live):
		e.rewritten = old.rewritten // two tags may name one image
	}
	// A revert that fails still is drift. A reader that fails to follow it is not.
	followsRevert := d.KnockOn() && d.Origin == model.Drift && !renewed && !r.isReadOnly(d.Path.Attribute())
	if e.unverified = !d.isNoEdit() || d.Origin == model.Input || d.Answer == model.Accept || followsRevert; e.unverified {
		if e.was = quickPrint(d.Live); old.fact.IsEdited() {
			e.prior = old.asked
		}
	}
	if at := placeOf(d.Path); e.unverified || e.rewritten != unsettled {
		if s.edits[at.attribute()] == nil {
			s.edits[at.attribute()] = map[place]entry{}
		}
		s.edits[at.attribute()][at] = r.concealed(e, d.Previous, d.Live, d.Desired)
	}
}

// addUnplanned notes an outside change that the plan leaves alone.
func (r *recorder) addUnplanned(s *draft, d Decided) {
	isNew := !d.Previous.Equal(d.Live)
	if !isNew || d.Noise() || d.Bookkeeping {
		return
	}
	old := r.recall(d.Diff)
	e := entry{asked: quickPrint(d.Live)}
	if r.mayBeMasked(d.Path) {
		if e.asked = unsettled; old.fact.Knows() {
			e.asked = old.asked
		}
	}
	switch {
	case d.Answer == model.Ignore && !d.KnockOn(), d.DealtWith && r.DealtWith(d.Diff):
		if s.side == align.Previous {
			e.vouched = quickPrint(d.Live)
		}
	case !r.staysOpen(s, d):
	case old.isOpen():
		e.was, e.since = old.was, old.since
	default:
		e.was, e.since = quickPrint(d.Previous), r.firstSeen(old.entry)
	}
	r.add(s, d.Diff, e)
}

// staysOpen reports whether an outside change that the plan leaves alone is one that nobody has dealt with.
func (r *recorder) staysOpen(s *draft, d Decided) bool {
	overwrites := func(edit Decided) bool { return edit.Applied && slices.Contains(d.CausedBy, edit.ID) }
	if d.Open && d.KnockOn() && s.side == align.Desired && slices.ContainsFunc(r.diffs, overwrites) {
		return false
	}
	// A rule that keeps a rotation needs the record, since a later edit would send the old secret again.
	isRuledForGood := d.Ruling.Standing == model.Holds && d.Ruling.Rule.Expires.IsZero() && !d.MarksContent
	return d.Open && d.Answer != model.Ignore && !isRuledForGood
}

// keepOpenChanges carries on those that are still open.
func (r *recorder) keepOpenChanges(s *draft) {
	open := map[place]bool{}
	for _, d := range r.diffs {
		if !d.Planned && d.Previous.Equal(d.Live) && r.staysOpen(s, d) {
			open[placeOf(d.Path)] = true
		}
	}
	for _, change := range r.OpenChanges() {
		stillMissing := change.Direction == model.Removed && !change.Previous.Equal(change.Live)
		if open[placeOf(change.Path)] || stillMissing {
			// An item that was added outside is found again by its value, which may have changed once more.
			if change.since = r.firstSeen(change.entry); change.Direction != model.Removed {
				stored := quickPrint(s.storedAt(diffAt(change.Leaf)))
				if isLeftAlone := !r.mayBeMasked(change.Path); isLeftAlone || change.asked == change.stored {
					change.asked = stored
				}
				change.stored = stored
			}
			s.leaves[change.at] = r.concealed(change.entry, change.Previous, change.Live)
		}
	}
}

func (r *recorder) firstSeen(old entry) int64 { return cmp.Or(old.since, r.Now.Unix()) }

// addAttribute adds the entry that shows whether state still has the attribute as it was recorded.
func (r *recorder) addAttribute(s *draft, attribute model.Entry, holdsEntries bool) {
	at, stored := attributePlace(attribute.Key), quickPrint(attribute.Value)
	e, hasOwn := s.leaves[at]
	edits := s.edits[at]
	if own, isEdited := edits[at]; isEdited {
		e, hasOwn = own, true
	}
	delete(edits, at)
	staysBlank := !hasOwn && stored.blank() && len(edits) == 0
	isProvidersOwn := e.stored == unsettled && r.isReadOnly(attribute.Key)
	hasReader := attribute.Key != "id" && r.isReadValue(attribute.Key)
	if needsNoEntry := staysBlank || isProvidersOwn; needsNoEntry && !holdsEntries && !hasReader {
		return
	}
	e.unread = hasReader && r.isUnread(attribute.Key, s.side)
	desired := r.change.Desired.Get(attribute.Key)
	partWaits := e.branch && s.waitsInside(at)
	desiredIsNotAsked := s.waiting[at] || desired.HoldsUnknown()
	switch {
	case hasOwn && !partWaits:
	case hasOwn, holdsEntries && desiredIsNotAsked:
		e.asked, e.branch = mixed, true
	case holdsEntries:
		e.asked, e.branch = quickPrint(desired), true
	default:
		e.asked = stored
	}
	if e.stored != mixed {
		e.stored = stored
	}
	if editsAreUnknown := len(edits) > 0 && stored == unsettled; editsAreUnknown || len(edits) > maxListedEdits {
		e.unverified = true
	}
	if len(edits) <= maxListedEdits {
		maps.Copy(s.leaves, edits)
	}
	s.leaves[at] = r.concealed(e, r.change.Previous.Get(attribute.Key), attribute.Value, desired)
}

// waitsInside reports whether a place below an attribute has another desired value than the asked one.
func (s *draft) waitsInside(at place) bool {
	for p := range s.waiting {
		if p.isBelow(at) {
			return true
		}
	}
	return false
}

// isReadOnly reports whether only the provider sets an attribute. The plugin SDK calls id settable, though it is not.
func (r *recorder) isReadOnly(name string) bool {
	resource := r.aligner.Shape(r.change)
	shape := resource.Member(model.Step{Kind: model.FieldStep, Name: name})
	if name == "id" && resource.FromSDK() {
		return true
	}
	return shape != nil && shape.Computed && !shape.Settable
}
