//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsift/tfsift/internal/enginetest"
)

// graph is a random root module whose things and outputs read one another.
type graph struct {
	random *rand.Rand
	slots  []*slot
	// unknownMap has the things whose tags turn unknown as a whole when one tag does.
	unknownMap map[string]bool
	texts      int
}

// A thing reads only those before it. The outputs may read any.
var thingNames = []string{"a", "b", "c", "d"}

const outputs = "output"

// slot is an attribute, a tag or an output.
type slot struct {
	thing, field string
	route        route
	// written is in the configuration, and applied is the last that was applied. They differ while an edit waits.
	written, applied expression
	// drifted is set while the remote value is one that was set outside.
	drifted bool
}

func (s *slot) edited() bool   { return s.written != s.applied }
func (s *slot) String() string { return s.thing + "_" + s.field }

// expression is a text, followed by another thing's field if it reads one. The zero value is absence.
type expression struct{ text, thing, field string }

func (e expression) value(things map[string]enginetest.Thing) string {
	if e.thing == "" {
		return e.text
	}
	return e.text + ":" + fieldOf(things[e.thing], e.field)
}

func (e expression) hcl() string {
	if e.thing == "" {
		return strconv.Quote(e.text)
	}
	return fmt.Sprintf(`"%s:${fake_thing.%s.%s}"`, e.text, e.thing, e.field)
}

// route is the way from an expression to its slot.
type route struct{ declaration, use string }

var routes = []route{
	{"", "EXPRESSION"},
	{"", "EXPRESSION"},
	{"locals {\n  NAME = EXPRESSION\n}\n", "local.NAME"},
	{"data \"fake_document\" \"NAME\" {\n  text = EXPRESSION\n}\n", "data.fake_document.NAME.rendered"},
	{"module \"NAME\" {\n  source = \"./echo\"\n  text   = EXPRESSION\n}\n", "module.NAME.text"},
}

const echoModule = "variable \"text\" {}\noutput \"text\" {\n  value = var.text\n}\n"

var (
	tagNames = []string{"team", "env", "cost"}
	// A reader of name never changes, one of note follows a known value, and id and revision turn unknown.
	readable = []string{"revision", "id", "name", "note"}
)

func fieldOf(thing enginetest.Thing, field string) string {
	switch field {
	case "id":
		return thing.ID
	case "revision":
		return strconv.Itoa(thing.Revision)
	case "name":
		return thing.Name
	case "zone":
		return thing.Zone
	case "note":
		return thing.Note
	}
	return thing.Tags[field]
}

func setField(thing *enginetest.Thing, field, value string) {
	switch field {
	case "zone":
		thing.Zone = value
	case "note":
		thing.Note = value
	default:
		thing.Tags[field] = value
	}
}

func drawGraph(random *rand.Rand) *graph {
	g := &graph{random: random, unknownMap: map[string]bool{}}
	for _, thing := range thingNames {
		g.unknownMap[thing] = g.oneIn(3)
		g.add(thing, "zone", 8)
		g.add(thing, "note", 2)
		g.add(thing, "team", 3)
		g.add(thing, "env", 8)
		g.slots = append(g.slots, &slot{thing: thing, field: "cost"}) // only ever set outside
	}
	g.add(outputs, "first", 1)
	g.add(outputs, "second", 1)
	return g
}

// add draws a slot, which reads another thing once in so many times.
func (g *graph) add(thing, field string, readsOnceIn int) {
	s := &slot{thing: thing, field: field, route: routes[0], written: expression{text: g.newText("v")}}
	if sources := before(thing); len(sources) > 0 && g.oneIn(readsOnceIn) {
		s.written.thing, s.written.field, s.route = pick(g.random, sources), pick(g.random, readable), pick(g.random, routes)
	}
	s.applied = s.written
	g.slots = append(g.slots, s)
}

func before(thing string) []string {
	if thing == outputs {
		return thingNames
	}
	return thingNames[:slices.Index(thingNames, thing)]
}

func (g *graph) oneIn(n int) bool { return g.random.IntN(n) == 0 }

func pick[T string | route](random *rand.Rand, choices []T) T {
	return choices[random.IntN(len(choices))]
}

func (g *graph) newText(prefix string) string {
	g.texts++
	return prefix + strconv.Itoa(g.texts)
}

// edit changes the text of an expression, or only what it reads.
func (g *graph) edit(s *slot) {
	if sources := before(s.thing); len(sources) > 0 && !s.edited() && g.oneIn(3) {
		// Two revisions can be equal, and the edit would then change nothing.
		s.written.thing, s.written.field = pick(g.random, sources), pick(g.random, readable[1:])
	}
	if !s.edited() || s.written.text != s.applied.text {
		s.written.text = g.newText("edit")
	}
}

func (g *graph) slotsOf(thing string) []*slot {
	return slices.DeleteFunc(slices.Clone(g.slots), func(s *slot) bool { return s.thing != thing })
}

func (g *graph) configuration() string {
	var declarations, blocks strings.Builder
	use := map[string]string{}
	for _, s := range g.slots {
		fill := strings.NewReplacer("NAME", s.String(), "EXPRESSION", s.written.hcl())
		declarations.WriteString(fill.Replace(s.route.declaration))
		use[s.String()] = fill.Replace(s.route.use)
	}
	for _, thing := range thingNames {
		tags := fmt.Sprintf("{ team = %s, env = %s }", use[thing+"_team"], use[thing+"_env"])
		if g.unknownMap[thing] {
			tags = "jsondecode(jsonencode(" + tags + "))"
		}
		fmt.Fprintf(&blocks, "resource \"fake_thing\" %q {\n  name = %[1]q\n  zone = %s\n  note = %s\n  tags = %s\n}\n", thing, use[thing+"_zone"], use[thing+"_note"], tags)
	}
	for _, s := range g.slotsOf(outputs) {
		fmt.Fprintf(&blocks, "output %q {\n  value = %s\n}\n", s.field, use[s.String()])
	}
	return "terraform {\n  backend \"local\" {}\n}\n" + declarations.String() + blocks.String()
}

func (s *slot) isTag() bool { return slices.Contains(tagNames, s.field) }

// id is that of the slot's diff.
func (s *slot) id() string {
	switch {
	case s.thing == outputs:
		return "output." + s.field
	case s.isTag():
		return fmt.Sprintf("fake_thing.%s:tags[%q]", s.thing, s.field)
	}
	return "fake_thing." + s.thing + ":" + s.field
}

// pickedBy reports whether a selector of tfsift's names the slot, its map or its whole thing.
func (s *slot) pickedBy(selector string) bool {
	address, path, _ := strings.Cut(strings.TrimPrefix(selector, "address:"), " path:")
	return strings.HasPrefix(s.id()+":", address+":"+strings.Trim(path, `"`))
}
