package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

func adopting(address string, from, to model.Value) func(*draft) {
	return func(x *draft) {
		x.catalogue = configtest.Must(equiv.New(nil))
		x.setVariables(tfconfig.VariableSources{}, nil)
		x.adopt([]adoption{{Address: configtest.Address(address), Attribute: "v", From: from, To: to}})
	}
}

func TestAdopt(t *testing.T) {
	for _, c := range []struct{ reason, before, from, to, after string }{
		{"a literal", `v = "a" # why`, `"a"`, `"${b}\n"`, `v = "$${b}\n" # why`},
		{"an argument that is gone", "u = 1\n  v = 2", "2", "null", "u = 1"},
		{"a new argument", "u = 1", "null", "{}", "u = 1\n  v = {}"},
		{"keys on a line", `v = { a = 1, b = 2, c = var.c }`, `{"a":1,"b":2,"c":3}`, `{"b":5,"c":3,"for":4}`, `v = { b = 5, c = var.c, "for" = 4 }`},
		{"comments stay", "v = {\n    a = 1 # one\n    b = 2\n  }", `{"a":1,"b":2}`, `{}`, "v = {\n    # one\n  }"},
		{"a longer key leaves the others in place", "v = {\n    a = 1\n  }", `{"a":1}`, `{"a":1,"bb":2}`, "v = {\n    a = 1\n\n    bb = 2\n  }"},
		{"merge", `v = merge(var.m, { a = 1 }, { b = 2 })`, `{"a":1,"b":2}`, `{"a":3,"b":2,"c":4}`, `v = merge(var.m, { a = 3 }, { b = 2, c = 4 })`},
		{"a set in its own order", `v = toset(["c", "a"])`, `["a","c"]`, `["a","b","c"]`, `v = toset(["c", "a", "b"])`},
		{"an item in its place", `v = ["a", "c"]`, `["a","c"]`, `["a","b","c"]`, `v = ["a", "b", "c"]`},
		{"the last items go", `v = ["a", "b", "c"]`, `["a","b","c"]`, `["a"]`, `v = ["a"]`},
		{"another order", `v = ["a", "b"]`, `["a","b"]`, `["b","a"]`, `v = ["b", "a"]`},
		{"beside a reference", `v = [x.b.id, "a"]`, `["a","i-1"]`, `["i-1"]`, `v = [x.b.id]`},
		{"in a document", `v = jsonencode({ n = 1, r = x.b.id })`, `"{\"n\":1,\"r\":\"i\"}"`, `"{\"n\":2,\"r\":\"i\"}"`, `v = jsonencode({ n = 2, r = x.b.id })`},
		{"order counts in a document", `v = jsonencode(["a", "b"])`, `"[\"a\",\"b\"]"`, `"[\"b\",\"c\",\"a\"]"`, `v = jsonencode(["b", "c", "a"])`},
		{"a heredoc", "v = <<-EOT\n    a\n  EOT", `"a\n"`, `"a\n b\n"`, "v = <<-EOT\n    a\n     b\n  EOT"},
		{"JSON that the provider lays out anew", "v = <<-EOT\n    {\n      \"z\": [\"$${a}\"],\n      \"l\": [\n        {\"n\": 1}\n      ],\n      \"gone\": 1\n    }\n  EOT",
			`"{\"gone\":1,\"l\":[{\"n\":1}],\"z\":[\"${a}\"]}"`, `"{\"l\":[{\"n\":1},{\"m\":2}],\"z\":[\"${a}\",\"b\"]}"`,
			"v = <<-EOT\n    {\n      \"z\": [\"$${a}\", \"b\"],\n      \"l\": [\n        {\"n\": 1},\n        {\n          \"m\": 2\n        }\n      ]\n    }\n  EOT"},
		{"JSON that the provider keeps as bytes", `v = "{ \"n\": 1 }"`, `"{ \"n\": 1 }"`, `"{\"n\":2}"`, `v = "{\"n\":2}"`},
		{"blocks", "v { n = \"b\" }\n  v { n = \"a\" }\n  v { n = \"gone\" }",
			`[{"n":"a","on":false},{"n":"b","on":false},{"n":"gone","on":false}]`, `[{"n":"a","on":true},{"n":"b","on":false}]`,
			"v { n = \"b\" }\n  v {\n    n = \"a\"\n\n    on = true\n  }"},
		{"a one-line block changes its argument", "v { a = 1 }", `[{"a":1}]`, `[{"b":2}]`, "v {\n    b = 2\n  }"},
		{"a new block has no zero values", "v { n = \"a\" }", `[{"n":"a"}]`, `[{"n":"a"},{"n":"b","id":"1","size":0,"in":[{"k":1}]}]`,
			"v { n = \"a\" }\n\n  v {\n    n = \"b\"\n\n    in {\n      k = 1\n    }\n  }"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			configtest.Files{"a.tf": configtest.Header + "{\n  " + c.before + "\n}\n"}.Write(t)
			exported(t, planOf("{}", "{}", "x.a"), adopting("x.a", configtest.Value(c.from), configtest.Value(c.to)))
			wantFile(t, "a.tf", configtest.Header+"{\n  "+c.after+"\n}\n")
		})
	}
}

func TestAdoptSaysWhereAValueComesFrom(t *testing.T) {
	const declarations = "variable \"size\" { default = 1 }\nlocals { m = { k = var.size } }\n"
	for _, c := range []struct {
		reason, body string
		to           model.Value
		addresses    []string
		want         string
	}{
		{"a local and a variable", "v = local.m.k * 1", configtest.Value("3"), []string{"x.a"}, "comes from a.tf:4, which uses local.m (a.tf:2), var.size (declared at a.tf:1, set at b.auto.tfvars:2); set it to 3"},
		{"a secret", "v = 2", configtest.Value("3").MarkSensitive(), []string{"x.a"}, "and is never written into a file; it is set at a.tf:4"},
		{"a shared literal", "v = 2\ncount = 2", configtest.Value("3"), []string{"x.a[0]", "x.a[1]"}, "all 2 instances share it at a.tf:4"},
		{"a dynamic block", "dynamic \"v\" {\nfor_each = local.m\ncontent {}\n}", configtest.Value("[]"), []string{"x.a"}, "a dynamic block makes it from a.tf:2"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			configtest.Files{"a.tf": declarations + configtest.Header + "{\n" + c.body + "\n}\n", "terraform.tfvars": "size = 2", "b.auto.tfvars": "\nsize = 2"}.Write(t)
			plan := planOf("{}", "{}", c.addresses...)
			plan.Variables = map[string]model.Value{"size": configtest.Value("2")}
			proposal := exported(t, plan, adopting(c.addresses[0], configtest.Value("2"), c.to))
			if wantNote(t, proposal, c.want); len(proposal.Edits) > 0 {
				t.Errorf("got %s", proposal.Text)
			}
		})
	}
}

func TestAdoptAgainWithTheOldPlanChangesNothing(t *testing.T) {
	configtest.Files{"a.tf": configtest.Header + `{ v = ["a"] }`}.Write(t)
	plan := planOf("{}", "{}", "x.a")
	plan.Outline = &model.Outline{Resources: []model.OutlineBlock{
		{Block: configtest.Address("x.a").Block(), Arguments: map[string]model.Expression{"v": {Constant: configtest.Value(`["a"]`)}}},
	}}
	for range 2 {
		exported(t, plan, adopting("x.a", configtest.Value(`["a"]`), configtest.Value(`["a", "b"]`)))
		wantFile(t, "a.tf", configtest.Header+`{ v = ["a", "b"] }`)
	}
}

func TestAdoptIsIdempotentWithoutAnOutline(t *testing.T) {
	for before, shift := range map[string][2]string{
		`v = merge(var.m, { a = 1 })`:   {`{"a":1}`, `{"a":1,"b":2}`},
		`v = [x.b.id]`:                  {`["i"]`, `["i","j"]`},
		`v { n = 1 }`:                   {`[{"n":1}]`, `[{"n":1},{"n":2}]`},
		`v = jsonencode([{ r = "*" }])`: {`"[{\"r\":[\"*\"]}]"`, `"[{\"r\":[\"*\"]},{\"s\":1}]"`},
		`u = 1`:                         {`null`, `{}`},
		`v = 1`:                         {`1`, `2`},
	} {
		configtest.Files{"a.tf": configtest.Header + "{\n  " + before + "\n}\n"}.Write(t)
		adopt := adopting("x.a", configtest.Value(shift[0]), configtest.Value(shift[1]))
		first, second := exported(t, planOf("{}", "{}", "x.a"), adopt), exported(t, planOf("{}", "{}", "x.a"), adopt)
		if len(first.Edits) != 1 || len(second.Edits) != 0 {
			t.Errorf("%s: got\n%s%s", before, strings.Join(first.Notes, "\n"), second.Text)
		}
	}
}

// randomLiteral returns nested lists and objects over few names, so that two of them overlap, in one of several layouts.
func randomLiteral(random *rand.Rand, kinds string) string {
	if kinds == "" {
		return []string{`"a"`, `"b"`, `"c"`, "4", "true"}[random.IntN(5)]
	}
	layout := [][3]string{{"", ", ", ""}, {"\n", ",\n", ",\n"}, {" # c\r\n", ", // c\r\n", " # c\r\n"}, {" /* c */ ", " /* c */,\n", ""}}[random.IntN(4)]
	var members []string
	for _, key := range random.Perm(5)[:random.IntN(5)] {
		member := randomLiteral(random, kinds[1:])
		if kinds[0] == '{' {
			member = fmt.Sprintf("k%d = %s", key, member)
		}
		members = append(members, member)
	}
	if len(members) == 0 {
		layout[2] = ""
	}
	return kinds[:1] + layout[0] + strings.Join(members, layout[1]) + layout[2] + map[byte]string{'[': "]", '{': "}"}[kinds[0]]
}

func TestAnAdoptedLiteralGivesTheLiveValue(t *testing.T) {
	random, plan := rand.New(rand.NewPCG(3, 4)), planOf("{}", "{}", "x.a")
	list := func(element *model.Shape) *model.Shape { return &model.Shape{Form: model.ListForm, Element: element} }
	schemas := model.Schemas{"x": {Form: model.ObjectForm, Fields: map[string]*model.Shape{"v": list(list(list(nil)))}}}
	valueIn := func(s *tfconfig.Sources) model.Value {
		return eval.New(s, plan).Setting(configtest.Address("x.a"), configtest.Path("v")).Value
	}
	for round := range 1000 {
		kinds := []string{"[", "{", "[{", "{[", "{{", "[["}[round%6]
		before := configtest.Load("a.tf", []byte(configtest.Header+"{\nv = "+randomLiteral(random, kinds)+"\n}"))
		live := valueIn(configtest.Load("a.tf", []byte(configtest.Header+"{\nv = "+randomLiteral(random, kinds)+"\n}")))
		after := before
		for _, item := range editsOf(t, newDraft(before, plan, schemas), adopting("x.a", valueIn(before), live)) {
			after = configtest.Load("a.tf", item.After)
		}
		if got := valueIn(after); !got.Equal(live) {
			t.Fatalf("round %d: got %s, want %s from\n%s", round, got, live, before.Root().Files[0].Text)
		}
	}
}

func TestAdoptedJSONKeepsItsLayoutAndGivesTheLiveValue(t *testing.T) {
	random, plan := rand.New(rand.NewPCG(5, 6)), planOf("{}", "{}", "x.a")
	valueIn := func(s *tfconfig.Sources) model.Value {
		return eval.New(s, plan).Setting(configtest.Address("x.a"), configtest.Path("v")).Value
	}
	draw := func(kinds string) string {
		return valueIn(configtest.Load("a.tf", []byte(configtest.Header+"{\nv = { k = "+randomLiteral(random, kinds)+" }\n}"))).RevealJSON()
	}
	for round := range 600 {
		kinds := []string{"[", "{", "[{", "{[", "{{", "[["}[round%6]
		planned, live := draw(kinds), draw(kinds)
		var indented bytes.Buffer
		if err := json.Indent(&indented, []byte(planned), "", "  "); err != nil || planned == live {
			continue
		}
		before := configtest.Load("a.tf", []byte(configtest.Header+"{\nv = <<E\n"+indented.String()+"\nE\n}"))
		after := editsOf(t, newDraft(before, plan, nil), adopting("x.a", model.StringValue(planned), model.StringValue(live)))[0].After
		got := valueIn(configtest.Load("a.tf", after)).Reveal()
		if !configtest.Value(got).Equal(configtest.Value(live)) || !strings.HasPrefix(got, "{\n  \"k\": ") {
			t.Fatalf("round %d: got %s, want %s from\n%s", round, got, live, indented.String())
		}
	}
}
