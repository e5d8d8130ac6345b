package view

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// Label names a row's objects, in the parts that are shortened apart: `service["api"].` `aws_instance` `.this[0]` ` (3)`.
type Label struct{ Module, Type, Name, Count string }

func (l Label) String() string { return l.Module + l.Type + l.Name + l.Count }

// LabelOf names a diff's object for a list, which leaves out the word module.
func LabelOf(d *model.Diff) Label {
	l := addressLabel(d.Address, false)
	if l.Module = RootPrefix(d) + l.Module; d.Deposed != "" {
		l.Count = " (deposed)"
	}
	return l
}

// RowLabel names the objects of diffs by what they share: `service[*].aws_instance.this (3)`, `aws_instance.* (3)` or `3 resources`.
func (x *Index) RowLabel(diffs []int) Label {
	d, count := &x.Diffs[diffs[0]], " ("+phrase.Number(len(diffs))+")"
	switch kinship := x.KinshipOf(diffs); {
	case len(diffs) == 1:
		return LabelOf(d)
	case kinship == SameBlock:
		l := addressLabel(d.Address, true)
		l.Count = count
		return l
	case kinship == SameType && d.Address.Type() != "":
		return Label{Type: d.Address.Type(), Name: ".*", Count: count}
	}
	return Label{Name: phrase.Count(len(diffs), "resource")}
}

// reserved has the words that start an address which is not a module's.
var reserved = []string{"data", "ephemeral", "action", "output", "module"}

func addressLabel(a model.Address, everyInstance bool) (l Label) {
	key := func(v model.Value) string {
		switch {
		case v.Kind() == model.Absent:
			return ""
		case everyInstance || v.Unknown():
			return "[*]"
		}
		return "[" + v.String() + "]"
	}
	for _, step := range a.ModuleSteps() {
		if slices.Contains(reserved, step.Name) {
			l.Module += "module."
		}
		l.Module += step.Name + key(step.Key) + "."
	}
	local := strings.TrimPrefix(a.WithoutKey().String()[len(a.ModuleInstance()):], ".")
	dot := strings.LastIndexByte(local, '.')
	l.Type, l.Name = local[:max(dot, 0)], local[max(dot, 0):]+key(a.Key())
	return l
}

// ShortAddress is an address as a list shows it, in width cells.
func ShortAddress(a model.Address, width int) string {
	return addressLabel(a, false).Fit(width).String()
}

// Fit shortens the label to about width cells, and keeps what tells it from its rivals. It marks each cut and drops no
// part, so it never reads as another address. The middle of the type goes first, then that of the module, then that of the name.
func (l Label) Fit(width int, rivals ...Label) Label {
	whole := l
	others := func(part func(Label) string) (parts []string) {
		for _, rival := range rivals {
			parts = append(parts, part(rival))
		}
		return parts
	}
	room := func(part string, least int) int { return max(Width(part)-(Width(l.String())-width), least) }
	for _, least := range [...]int{14, 9, 5} {
		if Width(l.String()) > width {
			l.Type = shortType(whole.Type, room(l.Type, least), others(func(r Label) string { return r.Type }))
		}
		if Width(l.String()) > width && l.Module != "" {
			modules := others(func(r Label) string { return strings.TrimSuffix(r.Module, ".") })
			module := strings.TrimSuffix(whole.Module, ".")
			l.Module = Shorten(module, room(l.Module, least)-1, modules...) + whole.Module[len(module):]
		}
		if Width(l.String()) > width && strings.HasPrefix(l.Name, ".") {
			names := others(func(r Label) string { return strings.TrimPrefix(r.Name, ".") })
			l.Name = "." + Shorten(whole.Name[1:], room(l.Name, least+6)-1, names...)
		}
	}
	return l
}

// shortType keeps the provider, and the end of the type unless a rival ends the same: aws_…log_group.
func shortType(name string, width int, rivals []string) string {
	const leastEnd = 3
	provider := name[:strings.IndexByte(name, '_')+1]
	kept := max(width-len(provider)-1, leastEnd)
	rest := []rune(name[len(provider):])
	if Width(name) <= width || len(rest) <= kept+1 {
		return name
	}
	end := string(rest[len(rest)-kept:])
	if _, words, found := strings.Cut(end, "_"); found && len(words) >= leastEnd && rest[len(rest)-kept-1] != '_' {
		end = words
	}
	var alike []string
	for _, rival := range rivals {
		if rival != name && strings.HasPrefix(rival, provider) && strings.HasSuffix(rival, end) {
			alike = append(alike, rival[len(provider):])
		}
	}
	if len(alike) > 0 {
		return provider + Shorten(string(rest), kept+1, alike...)
	}
	return provider + ellipsis + end
}
