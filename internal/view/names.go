package view

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// Name is a diff's object and path.
func Name(d *model.Diff) string { return strings.TrimSpace(ObjectName(d) + " " + d.Path.String()) }

// ObjectName is a diff's address, with its root and deposed key if it has them.
func ObjectName(d *model.Diff) string {
	name := RootPrefix(d) + d.ShownAddress().String()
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

// Relative returns a place as seen from the working directory, with forward slashes, so that it reads the same on every machine.
func Relative(at model.Location) model.Location {
	if filepath.IsAbs(at.File) {
		dir, _ := os.Getwd() // without one, Rel fails
		if file, err := filepath.Rel(dir, at.File); err == nil {
			at.File = file
		}
	}
	at.File = filepath.ToSlash(at.File)
	return at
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
	// Remark is the sign of a line of prose among the values.
	Remark Sign = "#"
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
		return "will be created anew, and the old resource no longer managed"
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
