package origin_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/model"
)

func TestOriginsOfOneResource(t *testing.T) {
	for _, test := range []struct {
		name, previous, live, desired string
		want                          []string
	}{
		{"the four ways in which a scalar moves", `{a: 1, b: 1, c: 1, d: 1}`, `{a: 1, b: 2, c: 2, d: 2}`, `{a: 2, b: 1, c: 3, d: 2}`,
			[]string{":a config", ":b drift", ":c conflict", ":d drift unplanned"}},
		{"null turns empty at the refresh", `{a: null, b: [{c: null}]}`, `{a: {}, b: [{c: ""}]}`, "=",
			[]string{":a normalization unplanned", ":b[0].c normalization unplanned"}},
		{"a key with an empty value is still a key", `{tags: {}}`, `{tags: {a: ""}}`, "=", []string{`:tags["a"] drift unplanned`}},
		{"an edit beside null turning empty is no conflict", `{a: null}`, `{a: ""}`, `{a: x}`, []string{":a config"}},
		{"state has false for an unset argument", `{a: false}`, `{a: true}`, `{a: null}`, []string{":a drift"}},
		{"a map that appears is split by key", `{tags: null}`, `{tags: {a: x, b: x}}`, `{tags: null}`,
			[]string{`:tags["a"] drift`, `:tags["b"] drift`}},
		{"a set goes by element", `{users: [ana, bo]}`, `{users: [ana, cy]}`, `{users: [ana, bo, di]}`,
			[]string{`:users["bo"] drift`, `:users["di"] config`, `:users["cy"] drift`}},
		{"an item inserted at the front shifts nothing",
			`{env: [{name: B, value: p}]}`, `{env: [{name: A, value: q}, {name: B, value: p}]}`, `{env: [{name: B, value: r}]}`,
			[]string{`:env["B"].value config`, `:env["A"] drift`}},
		{"two new items that look alike are two items",
			`{rule: []}`, `{rule: [{port: 22, zone: a, kind: b}]}`, `{rule: [{port: 80, zone: a, kind: b}, {port: 81, zone: c, kind: d}]}`,
			[]string{`:rule["80 b a"] config`, `:rule["81 d c"] config`, `:rule["22 b a"] drift`}},
		{"an item with no name is followed by what it shares",
			`{rule: [{a: p, b: q, c: r}, {a: s, b: t, c: u}]}`, `{rule: [{a: p, b: q, c: x}, {a: s, b: t, c: u}]}`, `{rule: [{a: p, b: q, c: z}, {a: s, b: t, c: u}]}`,
			[]string{`:rule["p q"].c conflict`}},
		{"a lone block keeps its place when its name changes", `{size: [{name: s}]}`, `{size: [{name: m}]}`, `{size: [{name: l}]}`,
			[]string{":size[0].name conflict"}},
		{"a removed element that the refresh only normalized is no conflict", `{rule: [{name: a, b: null}]}`, `{rule: [{name: a, b: []}]}`, `{rule: []}`,
			[]string{`:rule["a"] config`}},
		{"a removed element that was changed outside is one", `{rule: [{name: a, b: 1}]}`, `{rule: [{name: a, b: 2}]}`, `{rule: []}`,
			[]string{`:rule["a"] conflict`}},
		{"arguments go by position", `{command: [a, b]}`, `{command: [a, c]}`, `{command: [a, d]}`, []string{":command[1] conflict"}},
		{"a variable goes by its name", `{env: [A=1, B=1]}`, `{env: [A=2, B=1]}`, `{env: [A=3, B=1]}`, []string{`:env["A"] conflict`}},
		{"a repeated flag is no reordering", `{args: [-e, a, -e, b, -e, c]}`, "=", `{args: [-e, b, -e, c]}`,
			[]string{`:args["-e #3"] config`, `:args["a"] config`}},
		{"a reordering is a diff", `{path: [a, b]}`, `{path: [b, a]}`, `{path: [a, b]}`, []string{":path drift"}},
		{"a reordering beside an addition is too", `{path: [a, b]}`, `{path: [b, a]}`, `{path: [a, b, c]}`,
			[]string{":path drift", `:path["c"] config`}},
		{"an element that moves because a set is sorted is no reordering",
			`{rule: [{cidr: a, name: p}, {cidr: b, name: q}]}`, "=", `{rule: [{cidr: b, name: q}, {cidr: c, name: p}]}`,
			[]string{`:rule["p"].cidr config`}},
		{"equal names get distinct paths", `{rule: []}`, "=", `{rule: [{name: a, port: 1}, {name: a, port: 2}]}`,
			[]string{`:rule["a"] config`, `:rule["a: 2"] config`}},
		{"a document holds drift beside an edit", `{body: {doc: {a: 1, b: [p]}}}`, `{body: {doc: {a: 1, b: [p, q]}}}`, `{body: {doc: {a: 2, b: [p]}}}`,
			[]string{":body.a config", `:body.b["q"] drift`}},
		{"a document in a list is edited in place", `{values: ["a: 1\nb: 1\n"]}`, `{values: ["a: 2\nb: 1\n"]}`, `{values: ["a: 1\nb: 3\n"]}`,
			[]string{":values[0].a drift", ":values[0].b config"}},
		{"an edited line of YAML is one diff", `{v: "hosts:\n- a\n- b\n"}`, "=", `{v: "hosts:\n- a\n- c\n"}`, []string{`:v.hosts["c"] config`}},
		{"a document tells absent from null", `{body: {doc: {a: 1}}}`, `{body: {doc: {a: 2, b: null}}}`, "=",
			[]string{":body.a drift unplanned", ":body.b normalization? unplanned"}},
		{"the layout of a document is one diff", `{body: '{"a": 1}'}`, "=", `{body: '{"a":1}'}`, []string{":body normalization?"}},
		{"a normalization does not hide drift that the configuration caught up with", `{body: '{"a":1}'}`, `{body: '{"a": 2}'}`, `{body: '{"a":2}'}`,
			[]string{":body normalization?", ":body.a drift unplanned"}},
		{"neighbouring lines have their own origins", `{ini: "[a]\nx = 1\nz = 1\n"}`, `{ini: "[a]\nx = 2\nz = 1\n"}`, `{ini: "[a]\nx = 1\nz = 3\n"}`,
			[]string{`:ini["x"] drift`, `:ini["z"] config`}},
		{"one setting added twice is a conflict", `{ini: "[a]\nx = 1"}`, `{ini: "[a]\nx = 1\nz = 2"}`, `{ini: "[a]\nx = 1\nz = 3"}`,
			[]string{`:ini["z"] conflict`}},
		{"a certificate stays whole", `{pem: "-----BEGIN X-----\nAAAA\n-----END X-----"}`, "=", `{pem: "-----BEGIN X-----\nBBBB\n-----END X-----"}`,
			[]string{":pem config"}},
		{"a secret document is one diff", `{body: '^{"a":1,"b":1}'}`, "=", `{body: '{"a":2,"b":2}'}`, []string{":body config"}},
		{"a secret never names an element", `{keys: [^hunter2]}`, `{keys: [^hunter2, ^hunter3]}`, `{keys: [^hunter2]}`, []string{":keys[1] drift"}},
		{"tags_all repeats tags", `{tags: {}, tags_all: {}}`, `{tags: {a: x}, tags_all: {a: x}}`, `{tags: {}, tags_all: {b: z}}`,
			[]string{`:tags["a"] drift`, `:tags_all["b"] config`}},
		{"an edited default tag is no drift", `{tags: {}, tags_all: {a: old}}`, `{tags: {a: old}, tags_all: {a: old}}`, `{tags: {}, tags_all: {a: new}}`,
			[]string{`:tags["a"] config <- :tags_all["a"]`, `:tags_all["a"] config`}},
		{"the response to the last apply shows a rewrite, and no more",
			`{body: {doc: {a: x, b: 1}}, reply: {doc: {a: X, b: 1}}}`, `{body: {doc: {a: X, b: 2}}, reply: {doc: {a: X, b: 2}}}`, `{body: {doc: {a: x, b: 1}}, reply: "?"}`,
			[]string{":body.a normalization?", ":body.b drift", ":reply drift? <- :body.b <- :body.a"}},
		{"a counter follows the write that moved it", `{a: 1, etag: p, version: "1.29"}`, `{a: 2, etag: q, version: "1.30"}`, "=",
			[]string{":a drift unplanned", ":etag drift unplanned bookkeeping <- :a <- :version", ":version drift unplanned"}},
		{"a new version alone may be a new secret", `{value_wo_version: 1, etag: p, version: 1}`, `{value_wo_version: 1, etag: q, version: 2}`, "=",
			[]string{":etag drift unplanned bookkeeping", ":version drift unplanned"}},
		{"a tag is never bookkeeping", `{tags: {etag: p}}`, `{tags: {etag: q}}`, "=", []string{`:tags["etag"] drift unplanned`}},
	} {
		t.Run(test.name, func(t *testing.T) {
			expect(t, input(t, "", inPlace("acme_thing.a", test.previous, test.live, test.desired)), test.want...)
		})
	}
}

func TestReorderingIsJudgedApartFromAnAddition(t *testing.T) {
	expect(t, input(t, "", inPlace("aws_thing.a", `{role_arns: [a, b]}`, "=", `{role_arns: [b, a, c]}`)),
		":role_arns normalization?", `:role_arns["c"] config`)
}

func TestSchemaTellsSetsListsAndSecrets(t *testing.T) {
	of := func(form model.Form) *model.Shape { return &model.Shape{Form: form, Settable: true} }
	in := input(t, "", inPlace("acme_thing.a",
		`{list: [{cidr: a, name: p}, {cidr: b, name: q}], login: [], md5: a, set: [b, a], token: a}`, "=",
		`{list: [{cidr: b, name: q}, {cidr: c, name: p}], login: [{key: hunter2, user: u}], md5: b, set: [a, b], token: hunter2}`))
	login := of(model.ListForm)
	login.Element = &model.Shape{Form: model.ObjectForm, Fields: map[string]*model.Shape{"key": {Sensitive: true}}}
	in.Schemas = model.Schemas{"acme_thing": {Form: model.ObjectForm, Fields: map[string]*model.Shape{
		"list": of(model.ListForm), "login": login, "md5": {Computed: true}, "set": of(model.SetForm), "token": {Sensitive: true},
	}}}
	for _, d := range expect(t, in, ":list config", `:list["p"].cidr config`, ":login[0] config",
		`:md5 config <- :list <- :list["p"].cidr <- :login[0] <- :token <- :set`, ":set normalization", ":token config") {
		if strings.Contains(valuesOf(d), "hunter2") {
			t.Errorf("%s shows a secret", d.ID)
		}
	}
}

func TestSecretOnOneSideIsMaskedOnAll(t *testing.T) {
	in := input(t, "", inPlace("acme_thing.a", `{login: [{pin: p1, user: u}]}`, `{login: [{pin: ^p2, user: u}]}`, `{login: []}`))
	if shown := valuesOf(expect(t, in, ":login[0] conflict")[0]); strings.Contains(shown, "p1") {
		t.Errorf("the previous value shows the secret: %s", shown)
	}
}

func TestScatteredEditsOfLongTextStayApart(t *testing.T) {
	for format, layout := range map[string]string{"YAML": "key%d: %d\n", "text": "set key%d = %d\n"} {
		for _, edits := range []int{1, 300} {
			var before, after strings.Builder
			for i := range 6000 {
				fmt.Fprintf(&before, layout, i, 0)
				fmt.Fprintf(&after, layout, i, max(0, 1-i%(6000/edits)))
			}
			c := inPlace("acme_thing.a", "{}", "=", "{a: 1}")
			c.Live = model.MapValue(model.Entry{Key: "values", Value: model.StringValue(before.String())})
			c.Previous, c.Desired = c.Live, c.Live.With("values", model.StringValue(after.String()))
			if got := len(classifier(t, input(t, "", c)).Diffs()); got != edits {
				t.Errorf("%d edits of %s give %d diffs", edits, format, got)
			}
		}
	}
}

func TestElementPairsWithItsNormalization(t *testing.T) {
	const live, desired = `{rule: [{at: "10.0.0.0/8", type: v4}, {at: "2001:0db8::/32", type: v6}]}`, `{rule: [{at: "10.0.0.0/8", type: v4}, {at: "2001:db8::/32", type: v6}]}`
	diffs := classifier(t, input(t, "", inPlace("acme_wall.a", live, live, desired))).Diffs()
	if len(diffs) != 1 || diffs[0].Origin != model.Normalization {
		t.Errorf("got %+v", diffs)
	}
}

func TestYAMLThatIsBytesIsSplitByKeyOnlyWhereNoLineIsShared(t *testing.T) {
	file := func(text string) string { return `{data: {f: "` + text + `"}}` }
	changed := func(live string) origin.Input {
		return input(t, "", inPlace("kubernetes_config_map.a", file(`'log': 'info'\n'size': 2\n`), file(live), file(`'log': 'warn'\n'size': 2\n`)))
	}
	expect(t, changed(`log: info\nsize: 5\n`), `:data["f"].log config`, `:data["f"].size drift`)
	expect(t, changed(`log: info\nsize: 2\n`), `:data["f"] drift unplanned`, `:data["f"].log config`)
	expect(t, changed(`log: info\nsize: 5 # load\n`), `:data["f"] conflict`)
}
