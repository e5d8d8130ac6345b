package ui

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// localName is an address without its module part.
func localName(address model.Address) string {
	return strings.TrimPrefix(address.String()[len(address.ModuleInstance()):], ".")
}

// moduleName is the module instance of a diff, for a heading.
func moduleName(d *model.Diff) string {
	if module := d.Address.ModuleInstance(); module != "" {
		return view.RootPrefix(d) + module
	}
	return view.RootPrefix(d) + "root module"
}

// shortModule is the part of an address before the type, without the word "module": `service["api"].`
func shortModule(address model.Address) string {
	var short strings.Builder
	for _, step := range address.ModuleSteps() {
		if short.WriteString(step.Name); !step.Key.Unset() {
			short.WriteString("[" + step.Key.String() + "]")
		}
		short.WriteString(".")
	}
	return short.String()
}

// shortName is a diff's address without the words that tell little apart: "module", the provider's prefix, and the name "this".
func shortName(d *model.Diff) string {
	local := localName(d.Address)
	if d.Address.ModuleInstance() != "" {
		local = strings.TrimSuffix(local, ".this")
	}
	if _, rest, found := strings.Cut(d.Address.Type(), "_"); found && d.Address.Mode() == model.Managed {
		local = local[len(d.Address.Type())-len(rest):]
	}
	return view.RootPrefix(d) + shortModule(d.Address) + local
}

func fullName(d *model.Diff) line {
	path := d.Path
	if view.InText(d) {
		path, _ = view.DocumentPath(path)
	}
	if path.IsWhole() {
		return line{strong.of(view.ObjectName(d))}
	}
	return line{plain.of(view.ObjectName(d) + " "), strong.of(path.String())}
}

// fitAddress draws a diff's address in at most width cells, and keeps it apart from those of its neighbours.
func fitAddress(d *model.Diff, ink tone, withModule bool, width int, neighbours []*model.Diff) line {
	address := trimAddress(d, ink, withModule, width)
	confusable := isCut(address) && slices.ContainsFunc(neighbours, func(other *model.Diff) bool {
		return other.Address != d.Address && trimAddress(other, ink, withModule, width).String() == address.String()
	})
	if address.width() <= width && !confusable {
		return address
	}
	whole := func(d *model.Diff) string { return view.RootPrefix(d) + shortModule(d.Address) + localName(d.Address) }
	rivals := make([]string, 0, len(neighbours))
	for _, other := range neighbours {
		if other.Address.Block() == d.Address.Block() || confusable {
			rivals = append(rivals, whole(other))
		}
	}
	return line{ink.of(view.Shorten(whole(d), width, rivals...))}.clipMiddle(width)
}

// trimAddress drops the word "module", the name "this", and then the start of the type: the name and the keys tell rows apart better.
func trimAddress(d *model.Diff, ink tone, withModule bool, width int) line {
	local := localName(d.Address)
	address := line{{}, {}, ink.of(local)}
	if withModule {
		address[0], address[1] = faint.of(view.RootPrefix(d)), faint.of(strings.TrimSuffix(d.Address.String(), local))
	}
	if d.Deposed != "" {
		address = append(address, faint.of(" (deposed)"))
	}
	if withModule && address.width() > width {
		address[1] = faint.of(shortModule(d.Address))
	}
	if address.width() > width && d.Address.ModuleInstance() != "" {
		local = strings.TrimSuffix(local, ".this")
		address[2] = ink.of(local)
	}
	if kind := d.Address.Type(); d.Address.Mode() == model.Managed {
		address[2] = ink.of(trimType(kind, address.width()-width) + local[len(kind):])
	}
	return address
}

// trimType drops the first words of a resource type, to save excess characters. The last word stays.
func trimType(kind string, excess int) string {
	start := min(excess+1, strings.LastIndexByte(kind, '_')+1)
	if excess <= 0 || start <= 1 {
		return kind
	}
	for kind[start-1] != '_' {
		start++
	}
	return "…" + kind[start:]
}
