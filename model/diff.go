package model

import (
	"cmp"
	"time"
)

// DiffID names a diff within a [Review].
type DiffID string

// NewDiffID returns address:path. With several plans the root comes first. A
// qualifier, such as "deposed 00a1", tells two events on one address apart.
func NewDiffID(root string, address Address, qualifier string, path Path) DiffID {
	id := address.text
	if qualifier != "" {
		id += " (" + Printable(qualifier) + ")"
	}
	if root != "" {
		id = Printable(root) + ":" + id
	}
	return DiffID(id + ":" + path.text)
}

// Diff is one leaf of one resource instance, one whole-resource event, or one output.
// Its sentences are printable and hold no secret.
type Diff struct {
	ID DiffID
	// Root names the plan, where several are reviewed together.
	Root      string
	Workspace string
	Address   Address
	// Placeholder is set where Address has a secret in an instance key. It stands for it in ID and in print, and selectors take both.
	Placeholder *Address
	// Deposed is the key of the deposed object that the diff is about, if any.
	Deposed string
	Path    Path
	// Action is the plan's action on the resource, or Move or Import for those events.
	Action Action

	Verdict
	// Planned is false where the plan does nothing about the diff.
	Planned           bool
	ForcesReplacement bool
	// Replacement says what becomes of the old object, where the action is Replace.
	Replacement Replacement
	// Bookkeeping marks a counter or timestamp that the server keeps for itself.
	Bookkeeping bool

	// If one of the three values is sensitive, all are.
	Previous, Live, Desired Value

	// CausedBy lists the causes of a knock-on. A cause is never a knock-on itself.
	CausedBy []DiffID
	// OfReplacement is set on a knock-on that only the replacement of its own resource brings about, such as a new id.
	OfReplacement bool
	// AsksForLive is set on an unknown value whose expression would give the live value, were nothing else to change.
	AsksForLive bool
	// CatchesUp is set on a value that undoes no outside change, and takes up one of something that it reads.
	CatchesUp bool
	// Hint names a likeness that is too weak to change the origin.
	Hint string
	// Fix says how to end a normalization for good.
	Fix    string
	Source Location
	Ruling Ruling
	// Cause is the change behind the diff, where history shows one. A knock-on has that of its first cause.
	Cause *Cause
	// EditedOnBranch is set where this branch edits the place, but is not shown to be the cause.
	EditedOnBranch bool
	// Input is set where the origin is, or may be, a changed input. A knock-on has that of its first cause.
	Input *ChangedInput
	// Undoes is the apply whose work the diff would undo, because this checkout does not contain it.
	Undoes *Apply
	// Rename and Shift are set where the object is still wanted at another address. Hint says so, for a shift on one diff only.
	Rename *Rename
	Shift  *Shift

	// Since is when an earlier run first saw the outside change. It is zero for a new one.
	Since time.Time
	// Open is set on an outside change that the plan leaves alone and that nobody has dealt with.
	// DealtWith is set on one that reverts such a change, is in the configuration or its ignore_changes, or is vouched for.
	Open, DealtWith bool
	// MarksContent is set on an open change of a version or hash, which is all that shows that content was replaced outside.
	MarksContent bool
	// Saved says what was done outside, where an apply has saved an open change into state and the old value is lost.
	Saved Direction
}

// ShownAddress returns the diff's address as it may be printed.
func (d *Diff) ShownAddress() Address { return *cmp.Or(d.Placeholder, &d.Address) }

// Sensitive reports whether the diff's values are hidden as a whole.
func (d *Diff) Sensitive() bool {
	return d.Previous.sensitive || d.Live.sensitive || d.Desired.sensitive
}

// KnockOn reports whether the diff only follows from others.
func (d *Diff) KnockOn() bool { return len(d.CausedBy) > 0 }

// Noise reports whether the diff is proven to be a normalization.
func (d *Diff) Noise() bool { return d.Origin == Normalization && d.Certain }

// Event reports whether the diff is about a whole resource.
func (d *Diff) Event() bool { return d.Path.IsWhole() && d.Address.mode != Output }

// DeletedOutside reports whether the diff creates an object again that state still has.
func (d *Diff) DeletedOutside() bool { return d.Event() && d.Action == Create && !d.Previous.Unset() }

// Replaces reports whether the diff is a reason for replacing its object.
func (d *Diff) Replaces() bool {
	isReplacement := d.Event() && d.Action == Replace
	isReason := d.ForcesReplacement || isReplacement
	return d.Planned && isReason
}

// Destroys reports whether applying the diff deletes an object, alone or to replace it.
func (d *Diff) Destroys() bool {
	deletes := d.Planned && d.Event() && d.Action == Delete
	deletesOldObject := d.Replaces() && d.Replacement != CreateAndForget
	return deletes || deletesOldObject
}

// Reverts reports whether applying the diff undoes or overwrites an outside change.
func (d *Diff) Reverts() bool {
	isInputOverDrift := d.Origin == Input && d.Certain && d.Or.Has(Drift)
	overwrites := d.Origin == Drift || d.Origin == Conflict || isInputOverDrift
	return d.Planned && !d.KnockOn() && !d.CatchesUp && d.Address.mode != Output && overwrites
}

// Direction says what was done to a leaf outside.
type Direction string

// The directions. A leaf that nobody touched outside has the empty one.
const (
	Added   Direction = "added"
	Removed Direction = "removed"
	Changed Direction = "changed"
)

// Outside returns what was done to the leaf outside.
func (d *Diff) Outside() Direction {
	before := d.Previous
	if d.Origin == Drift && d.Planned && !d.KnockOn() && !d.Desired.Unknown() {
		// Once the change is saved into state, only the configuration still has the old value.
		before = d.Desired
	}
	switch {
	case d.Saved != "":
		return d.Saved
	case before.Equal(d.Live), d.Noise() && before.Empty() && d.Live.Empty():
		return ""
	case before.Unset():
		return Added
	case d.Live.Unset():
		return Removed
	}
	return Changed
}

// Effect says in a few words what a decision does, such as "revert to 3" or
// "keep 8". Values are cut to width characters. Undecided diffs are applied.
func (d *Diff) Effect(decision Decision, width int) string {
	words, value := d.EffectParts(decision)
	if value == nil {
		return words
	}
	return words + " " + value.Brief(width)
}

// EffectParts is [Diff.Effect] for views that print the value themselves. The value is nil where the words name none.
func (d *Diff) EffectParts(decision Decision) (words string, value *Value) {
	undoes := d.Origin == Drift && !d.KnockOn()
	switch {
	case !d.Planned:
		return "nothing to apply", nil
	case d.Event():
		return d.eventEffect(decision), nil
	case decision == Ignore && d.Live.Unset():
		return "leave unset", nil
	case decision == Ignore:
		return "keep", &d.Live
	case d.Desired.Unset():
		return "remove", &d.Live
	case d.Live.Unset() && undoes:
		return "restore", &d.Desired
	case d.Live.Unset():
		return "add", &d.Desired
	case undoes && d.Desired.Equal(d.Previous):
		return "revert to", &d.Desired
	}
	return "set to", &d.Desired
}

func (d *Diff) eventEffect(decision Decision) string {
	words := string(d.Action) + " it"
	switch {
	case d.Action == Delete:
		words = "destroy it"
	case d.DeletedOutside():
		words = "create it again"
	}
	if decision == Ignore {
		return "do not " + words
	}
	return words
}
