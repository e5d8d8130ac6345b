package equiv

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

var schemasFile = flag.String("schemas", "", "the output of `providers schema -json`, to rewrite testdata/reach.txt from")

// TestListWhatCertainLinesReach is for reviewing a change of the catalogue: a wildcard often reaches more than was meant.
func TestListWhatCertainLinesReach(t *testing.T) {
	if *schemasFile == "" {
		t.Skip("needs -schemas")
	}
	file, err := os.Open(*schemasFile)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	schemas, err := planparse.ReadSchemas(file)
	if err != nil {
		t.Fatal(err)
	}
	c, reached := builtInCatalogue(t), reachedTypes{}
	for _, resourceType := range slices.Sorted(maps.Keys(schemas)) {
		reached.visit(c, Site{Type: resourceType}, schemas[resourceType])
	}
	if err := os.WriteFile("testdata/reach.txt", []byte(reached.String()), 0o600); err != nil {
		t.Fatal(err)
	}
}

// reachedTypes has, for a comparer with its source, the types in which it is certain at each path.
type reachedTypes map[string]map[string][]string

func (r reachedTypes) visit(c *Catalogue, at Site, shape *model.Shape) {
	p := c.locate(at)
	for _, e := range p.state.entries {
		if p.strengthOf(&e) == Proven && e.comparer != ordered && !p.isItem {
			line, path := e.name+" per "+e.source, strings.ReplaceAll(model.NewPath(at.Steps...).String(), "[0]", "")
			if r[line] == nil {
				r[line] = map[string][]string{}
			}
			r[line][path] = slices.Compact(append(r[line][path], at.Type))
		}
	}
	below := func(step model.Step) {
		r.visit(c, Site{Type: at.Type, Steps: append(slices.Clip(at.Steps), step)}, shape.Member(step))
	}
	switch {
	case shape.Is(model.MapForm):
		below(model.Step{Kind: model.KeyStep, Name: "*"})
	case shape.Is(model.ListForm), shape.Is(model.SetForm):
		below(model.Step{Kind: model.IndexStep})
	case shape.Is(model.ObjectForm):
		for name, field := range shape.Fields {
			if field.Settable && name != "id" {
				below(model.Step{Kind: model.FieldStep, Name: name})
			}
		}
	}
}

func (r reachedTypes) String() string {
	const maxNamed = 60
	var text strings.Builder
	text.WriteString("The arguments at which the catalogue is certain, in the schemas of real providers. See docs/equivalences.md.\n")
	for _, line := range slices.Sorted(maps.Keys(r)) {
		var rows strings.Builder
		count := 0
		for _, path := range slices.Sorted(maps.Keys(r[line])) {
			types := r[line][path]
			if count += len(types); len(types) > maxNamed {
				types = []string{fmt.Sprint(len(types), " types")}
			}
			fmt.Fprintf(&rows, "  %s: %s\n", path, strings.Join(types, " "))
		}
		fmt.Fprintf(&text, "\n%s (%d)\n%s", line, count, &rows)
	}
	return text.String()
}
