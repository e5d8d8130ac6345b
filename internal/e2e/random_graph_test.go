//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// place is an attribute or a tag of a thing, or an output.
type place struct{ thing, field string }

func (p place) String() string { return p.thing + "_" + p.field }
func (p place) isTag() bool    { return slices.Contains(tagNames, p.field) }

// values has what is at each place. The empty text is absence.
type values map[place]string

// A thing reads only those before it, and the outputs may read any.
var (
	thingNames = []string{"a", "b", "c", "d"}
	tagNames   = []string{"team", "env", "cost"}
	// A reader of name never changes, one of note follows a known value, and id and revision turn unknown.
	readable = []string{"name", "id", "note", "revision"}
	// extra is whether the thing of that name exists. Its block comes and goes, and it is deleted outside.
	extra = place{"extra", "name"}
	// latest is the answer of a data source, which moves with no edit.
	latest = place{"latest", "image"}
)

const outputs = "output"

// expression is a text, followed by the value at another place if it reads one. The zero value is absence.
type expression struct {
	text  string
	reads place
}

func (e expression) isLiteral() bool { return e.reads == place{} }

func (e expression) value(in values) string {
	if e.isLiteral() {
		return e.text
	}
	return e.text + ":" + in[e.reads]
}

func (e expression) hcl() string {
	switch {
	case e.isLiteral():
		return strconv.Quote(e.text)
	case e.reads == latest:
		return fmt.Sprintf(`"%s:${data.terraform_remote_state.latest.outputs.image}"`, e.text)
	case e.reads.field == "revision": // with the id, no two writes give the same value
		return fmt.Sprintf(`"%s:${fake_thing.%s.id}.${fake_thing.%[2]s.revision}"`, e.text, e.reads.thing)
	}
	return fmt.Sprintf(`"%s:${fake_thing.%s.%s}"`, e.text, e.reads.thing, e.reads.field)
}

// configuration is what one commit has written at each place.
type configuration map[place]expression

// route is the way from an expression to its place.
type route struct{ declaration, use string }

var (
	direct      = route{"", "EXPRESSION"}
	throughData = route{"data \"fake_document\" \"NAME\" {\n  text = EXPRESSION\n}\n", "data.fake_document.NAME.rendered"}
	knownRoutes = []route{
		direct,
		direct,
		{"locals {\n  NAME = EXPRESSION\n}\n", "local.NAME"},
		{"module \"NAME\" {\n  source = \"./echo\"\n  text   = EXPRESSION\n}\n", "module.NAME.text"},
	}
)

const preamble = `terraform {
  backend "local" {
    path = "../shared.tfstate"
  }
}
data "terraform_remote_state" "latest" {
  backend = "local"
  config  = { path = "../latest.tfstate" }
}
`

const latestState = `{"version": 4, "terraform_version": "1.4.0", "serial": 1, "lineage": "latest", "outputs": {"image": {"type": "string", "value": %q}}}`

const echoModule = "variable \"text\" {}\noutput \"text\" {\n  value = var.text\n}\n"

// graph is the shape of a random root module, which no edit changes.
type graph struct {
	random *rand.Rand
	// places has each after those that it may read.
	places []place
	routes map[place]route
	// unknownMap has the things whose tags turn unknown as a whole when one tag does.
	unknownMap map[string]bool
	texts      int
}

// drawGraph returns a graph with its first configuration.
func drawGraph(random *rand.Rand) (*graph, configuration) {
	g, first := &graph{random: random, routes: map[place]route{}, unknownMap: map[string]bool{}}, configuration{}
	add := func(p place, e expression) {
		g.places, g.routes[p], first[p] = append(g.places, p), direct, e
	}
	draw := func(p place, readsOnceIn int) {
		add(p, expression{text: g.newText("v")})
		if !g.oneIn(readsOnceIn) {
			return
		}
		first[p], g.routes[p] = expression{first[p].text, pick(random, sourcesOf(p))}, pick(random, knownRoutes)
		if p.field != "zone" && g.oneIn(5) {
			g.routes[p] = throughData
		}
	}
	for _, thing := range thingNames {
		g.unknownMap[thing] = g.oneIn(4)
		draw(place{thing, "zone"}, 8)
		draw(place{thing, "note"}, 2)
		draw(place{thing, "team"}, 3)
		draw(place{thing, "env"}, 8)
		add(place{thing, "cost"}, expression{})
	}
	add(extra, expression{text: pick(random, []string{"", extra.thing})})
	draw(place{outputs, "first"}, 1)
	draw(place{outputs, "second"}, 1)
	return g, first
}

// sourcesOf returns what a place may read. A zone, which replaces its thing, reads nothing that turns unknown and then stays the same.
func sourcesOf(p place) (sources []place) {
	things, fields := thingNames, readable
	if p.thing != outputs {
		things = thingNames[:max(0, slices.Index(thingNames, p.thing))]
	}
	if p.field == "zone" {
		fields = readable[:2]
	}
	for _, thing := range things {
		for _, field := range fields {
			sources = append(sources, place{thing, field})
		}
	}
	return append(sources, latest)
}

func (g *graph) oneIn(n int) bool { return g.random.IntN(n) == 0 }

func pick[T string | route | place | expression | store | *commit](random *rand.Rand, choices []T) T {
	return choices[random.IntN(len(choices))]
}

func (g *graph) newText(prefix string) string {
	g.texts++
	return prefix + strconv.Itoa(g.texts)
}

func (g *graph) placesOf(thing string) []place {
	return slices.DeleteFunc(slices.Clone(g.places), func(p place) bool { return p.thing != thing })
}

// attributeOf returns the places of the attribute that p lies in.
func (g *graph) attributeOf(p place) []place {
	return slices.DeleteFunc(g.placesOf(p.thing), func(other place) bool { return other != p && (!other.isTag() || !p.isTag()) })
}

func (g *graph) mainTF(c configuration) string {
	var declarations, blocks strings.Builder
	use := func(p place) string {
		fill := strings.NewReplacer("NAME", p.String(), "EXPRESSION", c[p].hcl())
		declarations.WriteString(fill.Replace(g.routes[p].declaration))
		return fill.Replace(g.routes[p].use)
	}
	for _, thing := range thingNames {
		var entries []string
		for _, name := range tagNames {
			if p := (place{thing, name}); c[p].text != "" {
				entries = append(entries, name+" = "+use(p))
			}
		}
		tags := "{ " + strings.Join(entries, ", ") + " }"
		if g.unknownMap[thing] {
			tags = "jsondecode(jsonencode(" + tags + "))"
		}
		fmt.Fprintf(&blocks, "resource \"fake_thing\" %q {\n  name = %[1]q\n  zone = %s\n  note = %s\n  tags = %s\n}\n",
			thing, use(place{thing, "zone"}), use(place{thing, "note"}), tags)
	}
	if c[extra].text != "" {
		fmt.Fprintf(&blocks, "resource \"fake_thing\" %q {\n  name = %[1]q\n}\n", extra.thing)
	}
	for _, p := range g.placesOf(outputs) {
		fmt.Fprintf(&blocks, "output %q {\n  value = %s\n}\n", p.field, use(p))
	}
	return preamble + declarations.String() + blocks.String()
}
