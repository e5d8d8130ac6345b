package origin_test

import (
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestEventsLeaveNothingOut(t *testing.T) {
	with := func(c model.Change, adjust func(*model.Change)) model.Change {
		adjust(&c)
		return c
	}
	for _, test := range []struct {
		name    string
		changes []model.Change
		want    []string
	}{
		{"a new object", []model.Change{change("acme_thing.a", model.Create, "", "", `{a: 1}`)}, []string{": config"}},
		{"one deleted outside", []model.Change{change("acme_thing.a", model.Create, `{a: 1}`, "", `{a: 1}`)}, []string{": drift"}},
		{"one deleted outside and not wanted", []model.Change{change("acme_thing.a", model.NoOp, `{a: 1}`, "", "")}, []string{": drift unplanned"}},
		{"drift on an object that goes", []model.Change{change("acme_thing.a", model.Delete, `{a: 1}`, `{a: 2}`, "")},
			[]string{": config", ":a drift unplanned"}},
		{"an action of a later engine", []model.Change{change("acme_thing.a", "freeze", `{a: 1}`, "=", "=")}, []string{": config?"}},
		{"an update of marks alone", []model.Change{with(change("acme_thing.a", model.Update, `{a: ^x}`, "=", "="),
			func(c *model.Change) { c.SensitivityChanges = []string{"a"} })}, []string{": config"}},
		{"an update of computed values alone", []model.Change{inPlace("acme_thing.a", `{id: x}`, "=", `{id: "?"}`)},
			[]string{": config?", ":id config? <- :"}},
		{"a replacement with no reason", []model.Change{replacement("acme_thing.a", `{a: 1}`, `{a: 2}`, "")}, []string{": config?", ":a config"}},
		{"a tainted object that is moved too", []model.Change{with(replacement("acme_thing.a", `{id: x}`, `{id: "?"}`, "replace_because_tainted"),
			func(c *model.Change) { c.MovedFrom = address("acme_thing.old") })},
			[]string{": config", "acme_thing.a (move): config", ":id config <- :"}},
		{"several changes at one address", []model.Change{
			with(change("acme_thing.a", model.Delete, `{a: 1}`, "=", ""), func(c *model.Change) { c.Deposed = "00a1" }),
			with(change("acme_thing.a", model.Create, "", "", `{a: 1}`), func(c *model.Change) { c.Deferred = "provider_config_unknown" }),
			change("acme_thing.a", model.Create, "", "", `{a: 1}`), change("acme_thing.a", model.Create, "", "", `{a: 2}`),
		}, []string{"acme_thing.a (deposed 00a1): config", "acme_thing.a (deferred): config? unplanned", ": config", "acme_thing.a (2): config"}},
		{"a computed attribute that the engine also blames", []model.Change{replacement("acme_thing.a", `{a: 1, id: x}`, `{a: 2, id: "?"}`, "", "a", "id")},
			[]string{":a config forces", ":id config <- :a"}},
		{"the server's defaults beside an edit in a document", []model.Change{replacement("aws_ecs_task_definition.a",
			`{container_definitions: {doc: [{name: web, essential: true, image: "web:1"}]}}`, `{container_definitions: {doc: [{name: web, image: "web:2"}]}}`,
			"", "container_definitions")},
			[]string{`:container_definitions["web"].essential normalization <- :container_definitions["web"].image`, `:container_definitions["web"].image config forces`}},
		{"only what forces a replacement says so", []model.Change{replacement("acme_thing.a",
			`{cpu: 0, disk: [{name: a, size: 1}, {name: b, size: 1}], id: x}`, `{cpu: null, disk: [{name: a, size: 2}, {name: b, size: 2}], id: "?"}`,
			"replace_because_cannot_update", "disk[1].size")},
			[]string{`:cpu normalization? <- :disk["b"].size`, `:disk["a"].size config`, `:disk["b"].size config forces`, `:id config <- :disk["b"].size`}},
	} {
		t.Run(test.name, func(t *testing.T) { expect(t, input(t, "", test.changes...), test.want...) })
	}
}

func TestKnockOns(t *testing.T) {
	reader := func(expression string) string {
		return "resource \"acme_thing\" \"up\" {}\nresource \"acme_thing\" \"down\" {\n  v = " + expression + "\n}\n"
	}
	const md5OfOld, md5OfNew = "149603e6c03516362a8da23f624db945", "22af645d1859cb5ca6da0c484f1f37ea"
	recreated := change("acme_thing.up", model.Create, `{id: id-1}`, "", `{id: "?"}`)
	renamed := inPlace("acme_thing.up", `{name: old}`, "=", `{name: new}`)
	drifted := inPlace("acme_thing.up", `{name: old}`, `{name: new}`, "=")
	for _, test := range []struct {
		name, config string
		up           model.Change
		down         [3]string
		want         []string
	}{
		{"an unknown value follows what it reads", reader("acme_thing.up.id"), recreated, [3]string{`{v: id-1}`, "=", `{v: "?"}`},
			[]string{"acme_thing.up: drift", ":v drift <- acme_thing.up:"}},
		{"but not if it held something else", reader("acme_thing.up.id"), recreated, [3]string{`{v: other}`, "=", `{v: "?"}`},
			[]string{"acme_thing.up: drift", ":v config"}},
		{"and not at all if the reference is new", reader("acme_thing.up.id"), recreated, [3]string{`{v: null}`, "=", `{v: "?"}`},
			[]string{"acme_thing.up: drift", ":v config"}},
		{"a map that is unknown as a whole hides no edit and no revert", reader(`{ a = acme_thing.up.id, b = 2, c = "same" }`), recreated,
			[3]string{`{v: {a: id-1, b: "1", c: same}}`, `{v: {a: id-1, b: "1", c: same, d: x}}`, `{v: "?"}`},
			[]string{"acme_thing.up: drift", `:v["a"] drift <- acme_thing.up:`, `:v["b"] config`, `:v["d"] drift`}},
		{"nor does a set", reader(`["id-0", acme_thing.up.id]`), recreated,
			[3]string{`{v: [id-0, id-1]}`, `{v: [id-0, id-1, id-2]}`, `{v: "?"}`},
			[]string{"acme_thing.up: drift", `:v["id-1"] drift <- acme_thing.up:`, `:v["id-2"] drift`}},
		{"a known value follows a change that accounts for it", reader(`"${acme_thing.up.name}-x"`), renamed, [3]string{`{v: old-x}`, "=", `{v: new-x}`},
			[]string{"acme_thing.up:name config", ":v config <- acme_thing.up:name"}},
		{"ignored drift flows downstream", reader(`"${acme_thing.up.name}-x"`), drifted, [3]string{`{v: old-x}`, "=", `{v: new-x}`},
			[]string{"acme_thing.up:name drift unplanned", ":v drift <- acme_thing.up:name"}},
		{"an edit beside it stays an edit", reader(`"${acme_thing.up.name}-z"`), drifted, [3]string{`{v: old-x}`, "=", `{v: new-z}`},
			[]string{"acme_thing.up:name drift unplanned", ":v config"}},
		{"a hash of an edit follows it", reader("md5(acme_thing.up.name)"), renamed, [3]string{"{v: " + md5OfOld + "}", "=", "{v: " + md5OfNew + "}"},
			[]string{"acme_thing.up:name config", ":v config <- acme_thing.up:name"}},
		{"so does a hash of drift", reader("md5(acme_thing.up.name)"), drifted, [3]string{"{v: " + md5OfOld + "}", "=", "{v: " + md5OfNew + "}"},
			[]string{"acme_thing.up:name drift unplanned", ":v drift <- acme_thing.up:name"}},
		{"unless it cannot be worked out", reader("bcrypt(acme_thing.up.name)"), drifted, [3]string{`{v: abc}`, "=", `{v: def}`},
			[]string{"acme_thing.up:name drift unplanned", ":v config"}},
		{"a constant that becomes a reference is an edit", reader("acme_thing.up.name"), renamed, [3]string{`{v: abc}`, "=", `{v: new}`},
			[]string{"acme_thing.up:name config", ":v config"}},
		{"with no configuration, an old identifier gives a guess", "", change("acme_thing.up", model.Create, `{id: id-12345678}`, "", `{id: "?"}`),
			[3]string{`{v: id-12345678, w: 1}`, "=", `{v: "?", w: 1}`}, []string{"acme_thing.up: drift", ":v drift? <- acme_thing.up:"}},
		{"a function that is never known is no knock-on", reader("timestamp()"), renamed, [3]string{`{v: then}`, "=", `{v: "?"}`},
			[]string{"acme_thing.up:name config", ":v input?"}},
		{"what a normalization does to another resource is never certain", reader("acme_thing.up.id"),
			replacement("acme_thing.up", `{id: id-1, list: []}`, `{id: "?", list: null}`, "replace_because_cannot_update", "list"),
			[3]string{`{v: id-1}`, "=", `{v: "?"}`},
			[]string{"acme_thing.up:id normalization? <- acme_thing.up:list", "acme_thing.up:list normalization? forces", ":v normalization? <- acme_thing.up:list"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			expect(t, input(t, test.config, test.up, inPlace("acme_thing.down", test.down[0], test.down[1], test.down[2])), test.want...)
		})
	}
}

func TestReferencesInACircleLeaveACause(t *testing.T) {
	config := "resource \"acme_thing\" \"a\" {\n  v = acme_thing.b.v\n}\nresource \"acme_thing\" \"b\" {\n  v = acme_thing.a.v\n}\n"
	expect(t, input(t, config, inPlace("acme_thing.a", `{v: x}`, "=", `{v: "?"}`), inPlace("acme_thing.b", `{v: x}`, "=", `{v: "?"}`)),
		"acme_thing.a:v config? <- :v", ":v config?")
}

func TestOutputs(t *testing.T) {
	const config = "resource \"acme_thing\" \"a\" {}\noutput \"o\" {\n  value = acme_thing.a\n}\n"
	normalized := inPlace("acme_thing.a", `{size: 1, tags: null}`, `{size: 1, tags: {}}`, "=")

	diffs := expect(t, input(t, config, normalized, inPlace("output.o", `{size: 1, tags: null}`, "=", `{size: 1, tags: {}}`)),
		"acme_thing.a:tags normalization unplanned", ": normalization <- acme_thing.a:tags")
	if !strings.Contains(diffs[0].Fix, "tags = {}") || !strings.Contains(diffs[1].Fix, "Narrow the output") {
		t.Errorf("the fixes are %q and %q", diffs[0].Fix, diffs[1].Fix)
	}
	// The output's expression was edited as well.
	expect(t, input(t, config, normalized, inPlace("output.o", `{tags: null}`, "=", `{size: 1, tags: {}}`)),
		"acme_thing.a:tags normalization unplanned", ": config?")
	expect(t, input(t, config, inPlace("acme_thing.a", `{size: 1, tags: null}`, `{size: 2, tags: {}}`, "="),
		inPlace("output.o", `{size: 1, tags: null}`, "=", `{size: 2, tags: {}}`)),
		"acme_thing.a:size drift unplanned", "acme_thing.a:tags normalization unplanned", ": drift <- acme_thing.a:size <- acme_thing.a:tags")
}

func TestAValueThatABlockTakesOverByPositionFollowsTheMove(t *testing.T) {
	const config = `resource "acme_thing" "a" {
  port {
    name = "http"
    size = 5
  }
}`
	moved := inPlace("acme_thing.a", `{port: [{name: http, size: 1, target: 80}]}`,
		`{port: [{name: debug, size: 5, target: 5005}, {name: http, size: 1, target: 80}]}`, `{port: [{name: http, size: 5, target: 5005}]}`)
	in := input(t, config, moved)
	expect(t, in, `:port["http"].size config`, `:port["http"].target drift? <- :port["debug"]`, `:port["debug"] drift`)

	for computed, want := range map[bool]string{true: `drift <- :port["debug"]`, false: "config"} {
		field := &model.Shape{Form: model.ScalarForm, Settable: true, Computed: computed}
		block := &model.Shape{Form: model.ObjectForm, Settable: true, Fields: map[string]*model.Shape{"size": field, "target": field}}
		in.Schemas = model.Schemas{"acme_thing": {Form: model.ObjectForm, Fields: map[string]*model.Shape{
			"port": {Form: model.ListForm, Block: true, Settable: true, Element: block},
		}}}
		expect(t, in, `:port["http"].size config`, `:port["http"].target `+want, `:port["debug"] drift`)
	}
}

func TestZeroTurnsNullInAChangedSetOnly(t *testing.T) {
	const before, after = `{rule: [{name: a, code: 0}]}`, `{rule: [{name: a, code: null}]}`
	expect(t, input(t, "", inPlace("acme_thing.a", before, `{rule: [{name: a, code: 0}, {name: b, code: 0}]}`, after)),
		`:rule["a"].code normalization? <- :rule["b"]`, `:rule["b"] drift`)
	expect(t, input(t, "", inPlace("acme_thing.a", `{rule: [{name: a, code: null}], size: 1}`, `{rule: [{name: a, code: 0}, {name: b}], size: 1}`, `{rule: [{name: a, code: null}], size: 2}`)),
		`:rule["a"].code normalization? <- :rule["b"]`, `:rule["b"] drift`, `:size config`)
	// The refresh has normalized a field, which also moves its block within the set.
	expect(t, input(t, "", inPlace("aws_security_group.a", `{ingress: [{to_port: 2, description: ""}, {to_port: 1, description: null}]}`,
		`{ingress: [{to_port: 1, description: ""}, {to_port: 2, description: ""}]}`, `{ingress: [{to_port: 1, description: null}]}`)),
		`:ingress["1"].description normalization <- :ingress["2"]`, `:ingress["2"] config`)
	expect(t, input(t, "", inPlace("acme_thing.a", `{rule: [{name: a, code: 0}], size: 1}`, "=", `{rule: [{name: a, code: null}], size: 2}`)),
		`:rule["a"].code normalization?`, `:size config`)
}

func TestAnUnsetFieldThatTurnsEmptyOnlyComesWithAnUpdate(t *testing.T) {
	group := inPlace("acme_thing.a", `{size: 3, spec: [{mode: null}]}`, `{size: 9, spec: [{mode: null}]}`, `{size: 3, spec: [{mode: ""}]}`)
	expect(t, input(t, `resource "acme_thing" "a" { size = 3 }`, group), ":size drift", ":spec[0].mode normalization? <- :size")
	expect(t, input(t, "resource \"acme_thing\" \"a\" {\n  size = 3\n  spec { mode = \"\" }\n}", group), ":size drift", ":spec[0].mode normalization?")
}

func TestZeroIsNullForCertainWhereTheSchemaShowsTheSDK(t *testing.T) {
	for sdk, want := range map[bool]string{true: `normalization <- :rule["b"]`, false: "config"} {
		in := input(t, "", inPlace("acme_thing.a", `{rule: [{name: a, code: 0}]}`, `{rule: [{name: a, code: 0}, {name: b}]}`, `{rule: [{name: a, code: null}]}`))
		in.Schemas = model.Schemas{"acme_thing": {Form: model.ObjectForm, Fields: map[string]*model.Shape{
			"id": {Form: model.ScalarForm, Computed: true, Settable: sdk}, "rule": {Form: model.SetForm, Settable: true},
		}}}
		inSync := inPlace("acme_thing.a", `{rule: [{name: a, code: 0}]}`, "=", "=")
		in.Baseline = baselineAfter(t, inSync, model.Accept, inSync)
		expect(t, in, `:rule["a"].code `+want, `:rule["b"] drift`)
	}
}
