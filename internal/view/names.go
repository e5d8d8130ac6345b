package view

import (
	"slices"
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

// Subject names the objects of several diffs by what they share: "3 × aws_subnet.private", "3 × aws_subnet" or "3 resources".
func (x *Index) Subject(diffs []int) string {
	first := &x.Diffs[diffs[0]]
	if len(diffs) == 1 {
		return ObjectName(first)
	}
	times, block := phrase.Number(len(diffs))+" × ", first.Address.Block()
	switch {
	case !x.SameType(diffs):
	case !slices.ContainsFunc(diffs, func(diff int) bool { return x.Diffs[diff].Address.Block() != block }):
		return times + block.String()
	case block.Type != "":
		return times + block.Type
	}
	return phrase.Count(len(diffs), "resource")
}

// SameType reports whether the objects of diffs are all of one type.
func (x *Index) SameType(diffs []int) bool {
	kind := x.Diffs[diffs[0]].Address.Type()
	return !slices.ContainsFunc(diffs, func(diff int) bool { return x.Diffs[diff].Address.Type() != kind })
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
	Read    Sign = "<="
)

var eventSigns = map[model.Action]Sign{model.Create: Add, model.Delete: Remove, model.Update: Update, model.Read: Read}

// SignOf says what a diff does to its object. Moving, importing and forgetting have no sign.
func SignOf(d *model.Diff) Sign {
	switch {
	case !d.Planned:
		return Same
	case d.Replaces():
		return Replace
	case d.Path.IsWhole():
		return eventSigns[d.Action]
	}
	return Update
}
