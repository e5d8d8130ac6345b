package export

import (
	"maps"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/model"
)

// incident is a configuration in which the attribute v of some instances has drifted.
type incident struct {
	// files marks the expected edits as «before»«after».
	files configtest.Files
	// variables has the plan's, as JSON.
	variables string
	// drift has the configured and the live value of instances, as JSON. others has the instances that are in sync.
	drift  map[string][2]string
	others []string
	note   string
}

func sides(marked string) (before, after string) {
	for i, part := range strings.Split(strings.NewReplacer("»«", "\x00", "«", "\x00", "»", "\x00").Replace(marked), "\x00") {
		if i%3 != 2 {
			before += part
		}
		if i%3 != 1 {
			after += part
		}
	}
	return before, after
}

func (c incident) adopt(t *testing.T) model.Proposal {
	t.Helper()
	before, plan := maps.Clone(c.files), planOf("{}", "{}", c.others...)
	for name, marked := range c.files {
		before[name], _ = sides(marked)
	}
	before.Write(t)
	plan.Variables = map[string]model.Value{}
	for _, entry := range configtest.Value(c.variables).Entries() {
		plan.Variables[entry.Key] = entry.Value
	}
	var adoptions []adoption
	for address, values := range c.drift {
		change := planOf(`{"v": `+values[1]+"}", `{"v": `+values[0]+"}", address).Changes[0]
		plan.Changes = append(plan.Changes, change)
		adoptions = append(adoptions, adoption{Address: change.Address, Attribute: "v", From: change.Desired.Get("v"), To: credential.Redact(change.Live).Get("v")})
	}
	proposal := exported(t, plan, func(x *draft) {
		x.catalogue = configtest.Must(equiv.New(nil))
		x.setVariables(tfconfig.VariableSources{}, nil)
		x.adopt(adoptions)
	})
	for name, marked := range c.files {
		_, after := sides(marked)
		wantFile(t, name, after)
	}
	if wantNote(t, proposal, c.note); c.note == "" && len(proposal.Notes) > 0 && !strings.Contains(proposal.Notes[0], "context lines") || t.Failed() {
		t.Errorf("the notes are %q", proposal.Notes)
	}
	return proposal
}

func resource(name, body string) string { return `resource "x" "` + name + "\" {\n" + body + "\n}\n" }

func drifted(from, to string) map[string][2]string { return map[string][2]string{"x.a": {from, to}} }

const (
	size      = "variable \"size\" { default = 1 }\n"
	installed = `{"Modules": [{"Key": "m", "Dir": "far"}]}`
)

func TestAdoptWritesWhereAValueIsSet(t *testing.T) {
	reads, inModule := resource("a", "v = var.size"), map[string][2]string{"module.m.x.a": {"1", "8"}}
	for reason, c := range map[string]incident{
		"a local":   {files: configtest.Files{"a.tf": "locals { n = «1»«8» }\n" + resource("a", "v = local.n")}, drift: drifted("1", "8")},
		"a default": {files: configtest.Files{"a.tf": "variable \"size\" { default = «1»«8» }\n" + reads}, variables: `{"size": 1}`, drift: drifted("1", "8")},
		"the variables file that wins": {
			files:     configtest.Files{"a.tf": size + reads, "terraform.tfvars": "size = 1\n", "z.auto.tfvars": "size = «1»«8» # why\r\n"},
			variables: `{"size": 1}`, drift: drifted("1", "8"),
		},
		"a key in a JSON variables file": {
			files:     configtest.Files{"a.tf": "variable \"m\" {}\n" + resource("a", "v = var.m.k"), "terraform.tfvars.json": "{\"m\": {\n \"j\": 1,\n \"k\": «1»«8»\n}}"},
			variables: `{"m": {"j": 1, "k": 1}}`, drift: drifted("1", "8"),
		},
		"one of two calls of a module": {
			files: configtest.Files{"m/a.tf": size + reads, "a.tf": "module \"m\" {\n  source = \"./m\"\n  size = «1»«8»\n}\nmodule \"n\" {\n  source = \"./m\"\n  size = 1\n}"},
			drift: inModule, others: []string{"module.n.x.a"},
		},
		"a new input, where calls share the default": {
			files: configtest.Files{"m/a.tf": size + reads, "a.tf": "module \"m\" {\n  source = \"./m\"\n«»«  size   = 8\n»}\nmodule \"n\" { source = \"./m\" }"},
			drift: inModule, others: []string{"module.n.x.a"},
		},
		"a new input of a remote module": {
			files: configtest.Files{"far/a.tf": size + reads, ".terraform/modules/modules.json": installed, "a.tf": "module \"m\" {\n  source = \"a/b/c\"\n«»«  size   = 8\n»}"},
			drift: inModule,
		},
		"a tag in a remote module": {
			files: configtest.Files{
				"far/a.tf": "variable \"tags\" {}\n" + resource("a", "v = merge(var.tags, { name = \"n\" })"), ".terraform/modules/modules.json": installed,
				"a.tf": "module \"m\" {\n  source = \"a/b/c\"\n  tags = { a = 1«»«, b = 2» }\n}",
			},
			drift: map[string][2]string{"module.m.x.a": {`{"a": 1, "name": "n"}`, `{"a": 1, "b": 2, "name": "n"}`}},
		},
		"one member of a for_each": {
			files: configtest.Files{"a.tf": "locals { all = { p = { n = «1»«8» }, q = { n = 1 } } }\n" + resource("a", "for_each = local.all\nv = each.value.n")},
			drift: map[string][2]string{`x.a["p"]`: {"1", "8"}}, others: []string{`x.a["q"]`},
		},
		"all readers have drifted alike": {
			files: configtest.Files{"a.tf": "locals { n = «1»«8» }\n" + resource("a", "v = local.n") + resource("b", "v = local.n")},
			drift: map[string][2]string{"x.a": {"1", "8"}, "x.b": {"1", "8"}},
		},
		"the tag of an image": {
			files: configtest.Files{"a.tf": "locals {\n repo = \"app\"\n tag = \"«v1»«v12»\"\n}\n" + resource("a", `v = "${local.repo}:${local.tag}"`)},
			drift: drifted(`"app:v1"`, `"app:v12"`),
		},
		"the text beside a reference": {
			files: configtest.Files{"a.tf": "locals { repo = \"app\" }\n" + resource("a", `v = "${local.repo}:«v1»«v7»"`)}, drift: drifted(`"app:v1"`, `"app:v7"`),
		},
		"a number stays one": {files: configtest.Files{"a.tf": "locals { n = «1»«8» }\n" + resource("a", "v = { k = local.n }")}, drift: drifted(`{"k": "1"}`, `{"k": "8"}`)},
		"the branch that is taken": {
			files: configtest.Files{"a.tf": "locals { big = true }\n" + resource("a", "v = local.big ? «5»«8» : 1")}, drift: drifted("5", "8"),
		},
		"a lookup": {files: configtest.Files{"a.tf": "locals { m = { k = «1»«8» } }\n" + resource("a", `v = lookup(local.m, "k", 1)`)}, drift: drifted("1", "8")},
		"a key that is merged in twice": {
			files: configtest.Files{"a.tf": "locals {\n p = { «k = 1, »«»a = 1 }\n q = { «k = 2, »«»b = 1 }\n}\n" + resource("a", "v = merge(local.p, local.q)")},
			drift: drifted(`{"a": 1, "b": 1, "k": 2}`, `{"a": 1, "b": 1}`),
		},
		"an element of a set": {files: configtest.Files{"a.tf": "locals { l = [\"a\"«»«, \"b\"»] }\n" + resource("a", "v = toset(local.l)")}, drift: drifted(`["a"]`, `["a", "b"]`)},
	} {
		t.Run(reason, func(t *testing.T) {
			if proposal := c.adopt(t); !strings.Contains(proposal.Text, "\n+") {
				t.Errorf("the patch is empty: %q", proposal.Notes)
			}
		})
	}
}

func TestAdoptSaysWhatElseWouldChange(t *testing.T) {
	const local = "locals { n = 1 }\n"
	reads := local + resource("a", "v = local.n")
	for reason, c := range map[string]incident{
		"another resource":  {files: configtest.Files{"a.tf": reads + resource("b", "w = local.n + 1")}, others: []string{"x.b"}, note: "set at a.tf:1, and writing 8 there would also change x.b (w)"},
		"another argument":  {files: configtest.Files{"a.tf": local + resource("a", "v = local.n\nw = local.n")}, note: "x.a (w)"},
		"an unknown value":  {files: configtest.Files{"a.tf": reads + resource("b", `w = "${x.a.id}-${local.n}"`)}, others: []string{"x.b"}, note: "x.b (w)"},
		"a count of none":   {files: configtest.Files{"a.tf": reads + resource("b", "count = local.n - 1")}, note: "x.b (count)"},
		"an output":         {files: configtest.Files{"a.tf": reads + `output "o" { value = local.n }`}, note: "output.o (value)"},
		"a data source":     {files: configtest.Files{"a.tf": reads + `data "x" "d" { w = local.n }`}, note: "data.x.d (w)"},
		"a provider":        {files: configtest.Files{"a.tf": reads + `provider "x" { w = local.n }`}, note: "provider.x (w)"},
		"a missing module":  {files: configtest.Files{"a.tf": reads + "module \"m\" {\n source = \"a/b/c\"\n w = local.n\n}"}, note: "module.m (w)"},
		"a broken file":     {files: configtest.Files{"a.tf": reads, "b.tf": "x = ("}, note: "may also change what is in a file that could not be read"},
		"a value from -var": {files: configtest.Files{"a.tf": "variable \"size\" { default = 3 }\n" + resource("a", "v = var.size")}, variables: `{"size": 1}`, note: "set by -var"},
		"another key": {
			files: configtest.Files{"a.tf": local + resource("a", "v = { from = local.n, to = local.n }")},
			drift: drifted(`{"from": 1, "to": 1}`, `{"from": 1, "to": 8}`), note: "would also change x.a (v)",
		},
		"readers that have drifted apart": {
			files: configtest.Files{"a.tf": reads + resource("b", "v = local.n")}, drift: map[string][2]string{"x.a": {"1", "8"}, "x.b": {"1", "9"}}, note: "writing 9 there would also change x.a (v)",
		},
		"one edit does not stop another": {
			files: configtest.Files{"a.tf": "locals {\n n = 1\n own = «1»«9»\n}\n" + resource("a", "v = [local.n]\nw = local.n") + resource("b", "v = local.own")},
			drift: map[string][2]string{"x.a": {"[1]", "[8]"}, "x.b": {"1", "9"}}, note: "x.a (w)",
		},
		"a credential": {
			files: configtest.Files{"a.tf": "locals { pw = \"placeholder\" }\n" + resource("a", "v = { password = local.pw }")},
			drift: drifted(`{"password": "placeholder"}`, `{"password": "Rotated-Secret-1"}`), note: "looks like a credential",
		},
	} {
		t.Run(reason, func(t *testing.T) {
			if c.drift == nil {
				c.drift = drifted("1", "8")
			}
			c.adopt(t)
		})
	}
}

func TestPatchOfAVariablesFileShowsOnlyWhatThePlanShows(t *testing.T) {
	proposal := incident{
		files:     configtest.Files{"a.tf": size + resource("a", "v = var.size"), "terraform.tfvars": "pin = 4711\nsize = «1»«8»\n\nseed = \"s33d\"\n"},
		variables: `{"size": 1}`, drift: drifted("1", "8"),
	}.adopt(t)
	if !strings.Contains(proposal.Text, "+size = 8") || strings.Contains(proposal.Text, "4711") || strings.Contains(proposal.Text, "s33d") {
		t.Errorf("got\n%s", proposal.Text)
	}
}

func TestAdoptWritesNoComputedAttribute(t *testing.T) {
	proposal := incident{files: configtest.Files{"a.tf": resource("a", "")}, drift: drifted(`{"k": 1}`, `{"k": 8}`), note: "the provider computes it"}.adopt(t)
	if len(proposal.Edits) > 0 {
		t.Errorf("got %s", proposal.Text)
	}
}

func TestAdoptAValueInADynamicBlock(t *testing.T) {
	before, after := sides("locals { ports = { ssh = 22, web = «80»«81» } }\n" + resource("a", "dynamic \"v\" {\nfor_each = local.ports\ncontent {\nname = v.key\nport = v.value\n}\n}"))
	configtest.Files{"a.tf": before}.Write(t)
	blocks := func(port string) model.Value {
		return configtest.Value(`[{"name": "ssh", "port": 22}, {"name": "web", "port": ` + port + "}]")
	}
	d := &model.Diff{Address: configtest.Address("x.a"), Path: configtest.Path(`v["=web"].port`), Live: configtest.Value("81"), Desired: configtest.Value("80")}
	exported(t, planOf("{}", "{}", "x.a"), func(x *draft) {
		if written, _ := x.adopt([]adoption{{d.Address, "v", blocks("80"), blocks("81"), []*model.Diff{d}}}); len(written) != 1 {
			t.Errorf("the notes are %q", x.notes)
		}
	})
	wantFile(t, "a.tf", after)
}
