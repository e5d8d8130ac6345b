package ui

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

func destroyedName(d *model.Diff) string {
	if d.Action == model.Replace {
		return resourceName(d) + " (replaced)"
	}
	return resourceName(d)
}

func longName(d *model.Diff) string {
	return strings.TrimSpace(resourceName(d) + " " + d.Path.String())
}

func attributeName(d *model.Diff) string {
	return strings.TrimSuffix(resourceName(d)+"."+fieldName(d.Path), ".")
}

// shortName is just enough to recognize a diff: its attribute, and the most telling part of its address.
func shortName(d *model.Diff) string {
	local := localName(d.Address)
	if d.Path.IsWhole() {
		return local
	}
	_, name, _ := strings.Cut(local, ".")
	if steps := d.Address.ModuleSteps(); len(steps) > 0 {
		switch last := steps[len(steps)-1]; {
		case last.Key.Kind() == model.String:
			name = last.Key.Reveal()
		case name == "this":
			name = last.Name
		}
	}
	return name + "." + fieldName(d.Path)
}

// fieldName is a path's attribute, with the nested field that it leads to.
func fieldName(path model.Path) string {
	for i, step := range slices.Backward(path.Steps()) {
		if i > 0 && step.Kind == model.FieldStep && !step.InDocument {
			return path.Attribute() + "…" + step.Name
		}
	}
	return path.Attribute()
}

// localName is an address without its module part.
func localName(address model.Address) string {
	return strings.TrimPrefix(address.String()[len(address.ModuleInstance()):], ".")
}

// resourceName is a diff's address, with its root and deposed key if it has them.
func resourceName(d *model.Diff) string {
	name := rootPrefix(d) + d.Address.String()
	if d.Deposed != "" {
		name += " (deposed " + d.Deposed + ")"
	}
	return name
}

func rootPrefix(d *model.Diff) string {
	if d.Root == "" {
		return ""
	}
	return d.Root + ": "
}

func moduleName(d *model.Diff) string {
	if module := d.Address.ModuleInstance(); module != "" {
		return rootPrefix(d) + module
	}
	return rootPrefix(d) + "root module"
}

func fullName(d *model.Diff) line {
	if d.Path.IsWhole() {
		return line{strong.of(resourceName(d))}
	}
	return line{plain.of(resourceName(d) + " "), strong.of(d.Path.String())}
}
