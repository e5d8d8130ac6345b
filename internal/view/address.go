package view

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/model"
)

// Label names a row's resources, in the parts that are shortened separately: `service["api"].` `aws_instance` `.this[0]` ` (3)`.
type Label struct {
	Module, Type, Name, Count string
	// fullModule is Module with the word "module", which a list leaves out.
	fullModule string
}

func (l Label) String() string { return l.Module + l.Type + l.Name + l.Count }

// LabelOf names a diff's resource for a list.
func LabelOf(d *model.Diff) Label {
	l := addressLabel(d.ShownAddress(), false)
	if l.Module = RootPrefix(d) + l.Module; d.Deposed != "" {
		l.Count = " (deposed)"
	}
	return l
}

// RowLabel names the resources of diffs by what they share: `service[*].aws_instance.this (3)`, `aws_instance.* (3)` or `3 resources`.
func (x *Index) RowLabel(diffs []int) Label {
	d, count := &x.Diffs[diffs[0]], " ("+phrase.Number(len(diffs))+")"
	block := d.Address.Block()
	hasOtherBlock := func(diff int) bool { return x.Diffs[diff].Address.Block() != block }
	hasOtherType := func(diff int) bool { return x.Diffs[diff].Address.Type() != block.Type }
	switch {
	case len(diffs) == 1:
		return LabelOf(d)
	case !slices.ContainsFunc(diffs, hasOtherBlock):
		l := addressLabel(d.Address, true)
		l.Count = count
		return l
	case block.Type != "" && !slices.ContainsFunc(diffs, hasOtherType):
		return Label{Type: block.Type, Name: ".*", Count: count}
	}
	return Label{Name: phrase.Count(len(diffs), "resource")}
}

// Subject is [Index.RowLabel] with the true address.
func (x *Index) Subject(diffs []int) string {
	if len(diffs) == 1 {
		return ObjectName(&x.Diffs[diffs[0]])
	}
	l := x.RowLabel(diffs)
	return l.fullModule + l.Type + l.Name + l.Count
}

// AllInstances returns the pattern for every instance of an address's block, in every instance of its modules.
func AllInstances(a model.Address) string {
	l := addressLabel(a.WithoutKey(), true)
	return l.fullModule + l.Type + l.Name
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
		name := step.Name + key(step.Key) + "."
		l.Module, l.fullModule = l.Module+name, l.fullModule+"module."+name
	}
	local := strings.TrimPrefix(a.WithoutKey().String()[len(a.ModuleInstance()):], ".")
	dot := max(strings.LastIndexByte(local, '.'), 0)
	l.Type, l.Name = local[:dot], local[dot:]+key(a.Key())
	return l
}

// Fit shortens the label to about width cells, and keeps what tells it from its neighbours. It marks each cut and drops
// no part, so it never reads as another address. The type is cut first, then the module, and then the name.
func (l Label) Fit(width int, neighbours ...Label) Label {
	var modules, types, names []string
	for _, other := range neighbours {
		modules, types, names = append(modules, strings.TrimSuffix(other.Module, ".")), append(types, other.Type), append(names, strings.TrimPrefix(other.Name, "."))
	}
	whole := l
	room := func(part string, least int) int { return max(Width(part)+width-Width(l.String()), least) }
	// Each round lets the parts become shorter, so that no part is cut to a stump while another is long.
	for _, least := range [...]int{14, 9, 5} {
		l.Type = shortType(whole.Type, room(l.Type, least), types)
		if module, isModule := strings.CutSuffix(whole.Module, "."); isModule {
			l.Module = Shorten(module, room(l.Module, least)-1, modules...) + "."
		}
		if name, isName := strings.CutPrefix(whole.Name, "."); isName {
			l.Name = "." + Shorten(name, room(l.Name, least+6)-1, names...)
		}
		if Width(l.String()) <= width {
			break
		}
	}
	return l
}

// shortType keeps the provider and the last words of a type, unless another type ends in the same words: aws_…log_group.
func shortType(name string, width int, others []string) string {
	provider := name[:strings.IndexByte(name, '_')+1]
	rest, room := name[len(provider):], max(width-len(provider), 4)
	if Width(rest) <= room {
		return name
	}
	// The ellipsis takes the place of the first underscore that there is room for, or else of a letter.
	last := []rune(rest)[max(len([]rune(rest))-room, 0):]
	end := string(last[max(slices.Index(last, '_'), 0)+1:])
	var alike []string
	for _, other := range others {
		if otherRest, isSameProvider := strings.CutPrefix(other, provider); isSameProvider && other != name && strings.HasSuffix(other, end) {
			alike = append(alike, otherRest)
		}
	}
	if len(alike) > 0 {
		return provider + Shorten(rest, room, alike...)
	}
	return provider + ellipsis + end
}
