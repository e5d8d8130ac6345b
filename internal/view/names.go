package view

import (
	"cmp"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// Name is a diff's object and path.
func Name(d *model.Diff) string { return strings.TrimSpace(ObjectName(d) + " " + d.Path.String()) }

// ObjectName is a diff's address, with its root and deposed key if it has them.
func ObjectName(d *model.Diff) string {
	name := RootPrefix(d) + d.Address.String()
	if d.Deposed != "" {
		name += " (deposed " + model.Printable(d.Deposed) + ")"
	}
	return name
}

// RootPrefix tells a diff's plan from others. It is empty where there is one plan.
func RootPrefix(d *model.Diff) string {
	if d.Root == "" {
		return ""
	}
	return model.Printable(d.Root) + ": "
}

// Kinship is what several objects have in common.
type Kinship uint8

// The kinships.
const (
	Unrelated Kinship = iota
	SameType
	SameBlock
)

// KinshipOf compares the objects of diffs.
func (x *Index) KinshipOf(diffs []int) Kinship {
	block, kinship := x.Diffs[diffs[0]].Address.Block(), SameBlock
	for _, diff := range diffs {
		switch address := x.Diffs[diff].Address; {
		case address.Type() != block.Type:
			return Unrelated
		case kinship == SameBlock && address.Block() != block:
			kinship = SameType
		}
	}
	return kinship
}

// Subject names n objects, of which d has one, by what they share: "3 × aws_subnet.private", "3 × aws_subnet" or "3 resources".
func (k Kinship) Subject(d *model.Diff, n int) string {
	switch times := phrase.Number(n) + " × "; {
	case n == 1:
		return ObjectName(d)
	case k == SameBlock:
		return times + d.Address.Block().String()
	case k == SameType && d.Address.Type() != "":
		return times + d.Address.Type()
	}
	return phrase.Count(n, "resource")
}

// Subject names the objects of diffs, as [Kinship.Subject] does.
func (x *Index) Subject(diffs []int) string {
	if len(diffs) == 1 {
		return ObjectName(&x.Diffs[diffs[0]])
	}
	return x.KinshipOf(diffs).Subject(&x.Diffs[diffs[0]], len(diffs))
}

// Sign is Terraform's symbol for what happens to an object or a line.
type Sign string

// The signs.
const (
	Same    Sign = ""
	Add     Sign = "+"
	Update  Sign = "~"
	Remove  Sign = "-"
	Replace Sign = "-/+"
	// CreateFirst is a replacement under create_before_destroy.
	CreateFirst Sign = "+/-"
	Read        Sign = "<="
)

var eventSigns = map[model.Action]Sign{model.Create: Add, model.Delete: Remove, model.Update: Update, model.Read: Read}

// SignOf says what a diff does to its object. Moving, importing and forgetting have no sign.
func SignOf(d *model.Diff) Sign {
	switch {
	case !d.Planned:
		return Same
	case d.Replaces():
		return ReplacementSign(d)
	case d.Path.IsWhole():
		return eventSigns[d.Action]
	}
	return Update
}

// ReplacementSign says in which order a diff's object is replaced. One whose old object is only forgotten is added.
func ReplacementSign(d *model.Diff) Sign {
	return [...]Sign{model.DeleteThenCreate: Replace, model.CreateThenDelete: CreateFirst, model.CreateAndForget: Add}[d.Replacement]
}

// Replaces reports whether the sign is one of the two of a replacement.
func (s Sign) Replaces() bool { return s == Replace || s == CreateFirst }

// Fate words an event as Terraform's plan does, such as "will be created".
func Fate(d *model.Diff) string {
	switch {
	case !d.Planned && d.Live.Unset() && !d.Previous.Unset():
		return "has been deleted"
	case !d.Planned && d.Action == model.NoOp:
		return "has changed"
	case !d.Planned:
		return "is left to a later plan"
	case d.Replaces() && d.Replacement == model.CreateAndForget:
		return "will be created anew, and the old object no longer managed"
	case d.Replaces():
		return fates[model.Replace]
	case d.Action == model.Create && !d.Previous.Unset():
		return "will be created again"
	}
	return cmp.Or(fates[d.Action], "has the action "+model.Printable(strings.TrimSpace(string(d.Action))))
}

var fates = map[model.Action]string{
	model.Create: "will be created", model.Update: "will be updated", model.Replace: "will be replaced", model.Delete: "will be destroyed",
	model.Read: "will be read during apply", model.Move: "will be moved", model.Import: "will be imported",
	model.Forget: "will no longer be managed", model.Invoke: "will be invoked",
}
