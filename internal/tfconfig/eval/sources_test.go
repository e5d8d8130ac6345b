package eval

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/model"
)

func TestLoadReadsWhatTheEngineReads(t *testing.T) {
	resource := func(value string) string { return "resource \"x\" \"a\" {\n  v = " + value + "\n}\n" }
	const call = `module "m" { source = "example.com/m/aws" }`
	const manifest = `{"Modules": [{"Key": "m", "Dir": "installed/m"}]}`
	for _, c := range []struct {
		reason        string
		files         configtest.Files
		opts          tfconfig.Options
		address, path string
		want          string
	}{
		{"a byte order mark and CRLF", configtest.Files{"a.tf": "\ufeff" + strings.ReplaceAll(resource("1"), "\n", "\r\n")}, tfconfig.Options{}, "x.a", "v", "1 a.tf:2"},
		{"UTF-16", configtest.Files{"a.tf": configtest.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(resource(`"é"`)))}, tfconfig.Options{}, "x.a", "v", `"é" a.tf:2`},
		{"Terraform passes .tofu by", configtest.Files{"a.tf": resource("1"), "a.tofu": resource("2")}, tfconfig.Options{}, "x.a", "v", "1 a.tf:2"},
		{".tofu hides its twin", configtest.Files{"a.tf": resource("1"), "a.tofu": resource("2")}, tfconfig.Options{OpenTofu: true}, "x.a", "v", "2 a.tofu:2"},
		{"the last override wins", configtest.Files{"z.tf": resource("1"), "a_override.tf": resource("2"), "override.tf": resource("3"), ".z_override.tf": resource("4")}, tfconfig.Options{}, "x.a", "v", "3 override.tf:2"},
		{"override blocks replace dynamic ones", configtest.Files{
			"a.tf":        "resource \"x\" \"a\" {\n dynamic \"b\" {\n for_each = [1]\n content { v = 1 }\n }\n}",
			"override.tf": "resource \"x\" \"a\" {\n b { v = 2 }\n}",
		}, tfconfig.Options{}, "x.a", "b", `[{"v": 2}] override.tf:2`},
		{"JSON templates", configtest.Files{"a.tf.json": `{"locals": {"m": {"k": "q"}}, "resource": {"x": {"a": {"v": {` + "\n" +
			`"w": "\"${local.m[\"k\"]}\" $${x}\n"}}}}}`}, tfconfig.Options{}, "x.a", "v.w", `"\"q\" ${x}\n" a.tf.json:2`},
		{"a JSON block written as an object", configtest.Files{"a.tf.json": `{"resource": [{"x": {"a": {"b": {"v": 1}}}}]}`}, tfconfig.Options{}, "x.a", "b[0].v", "1 a.tf.json:1"},
		{"a JSON dynamic block", configtest.Files{"a.tf.json": `{"resource": {"x": {"a": {"o": {"dynamic": {"b": {"for_each": [7], "content": {"v": "${b.value}"}}}}}}}}`}, tfconfig.Options{}, "x.a", "o[0].b[0].v", "7 a.tf.json:1"},
		{"an installed module", configtest.Files{"a.tf": call, ".terraform/modules/modules.json": manifest, "installed/m/a.tf": resource("1")}, tfconfig.Options{}, "module.m.x.a", "v", "1 installed/m/a.tf:2"},
		{"another data directory", configtest.Files{"a.tf": call, "data/modules/modules.json": manifest, "installed/m/a.tf": resource("1")}, tfconfig.Options{DataDir: "data"}, "module.m.x.a", "v", "1 installed/m/a.tf:2"},
		{"a module that is not installed", configtest.Files{"a.tf": call}, tfconfig.Options{}, "module.m.x.a", "v", unknown + " "},
		{"a module that calls itself", configtest.Files{"a.tf": `module "m" { source = "./" }` + "\n" + resource("1")}, tfconfig.Options{}, "x.a", "v", "1 a.tf:3"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			c.files.Write(t)
			setting := New(tfconfig.Load(".", c.opts), &model.Plan{}).Setting(configtest.Address(c.address), configtest.Path(c.path))
			if got := setting.Value.String() + " " + filepath.ToSlash(setting.Source.String()); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestUnreadableFilesBecomeWarnings(t *testing.T) {
	configtest.Files{"bad.tf": "a = 1\nb = \"hunter2hunter2", "deep.tf": "a = " + strings.Repeat("[", 1<<20), "good.tf": `resource "x" "a" {}`}.Write(t)
	sources := tfconfig.Load(".", tfconfig.Options{})
	warnings := strings.Join(sources.Warnings(), "\n")
	if !strings.Contains(warnings, "bad.tf:2") || !strings.Contains(warnings, "deep.tf") || strings.Contains(warnings, "hunter2") {
		t.Errorf("got %s", warnings)
	}
	if _, found := New(sources, &model.Plan{}).Declaration(configtest.Address("x.a").Block()); !found {
		t.Error("the good file was not read")
	}
}

func TestLoadSaved(t *testing.T) {
	sources := tfconfig.LoadSaved("stack", fstest.MapFS{
		"modules.json": {Data: []byte(`[{"Key": "", "Dir": "."}, {"Key": "m", "Dir": "mod"}]`)},
		"m-/main.tf":   {Data: []byte(`module "m" { source = "./mod" }`)},
		"m-m/main.tf":  {Data: []byte("resource \"x\" \"a\" {\n lifecycle { ignore_changes = [v] }\n}")},
	})
	name := configtest.Address("module.m.x.a").Block()
	if d, _ := New(sources, &model.Plan{}).Declaration(name); !sources.Ignoring(name) || d.Source.File != filepath.Join("stack", "mod", "main.tf") {
		t.Errorf("got %+v", d)
	}
}

func TestOverriddenLifecycle(t *testing.T) {
	resource := func(ignored string) string {
		return "resource \"x\" \"a\" {\n lifecycle {\n ignore_changes = " + ignored + "\n replace_triggered_by = [x.b]\n}\n}\n"
	}
	for _, c := range []struct{ base, override, want string }{
		{`[a, "b"]`, `[]`, "[a b] false"},
		{`[a]`, `[tags["k"], b[0].c]`, `[tags["k"] b[0].c] false`},
		{`all`, `[a]`, "[] true"},
		{`[a]`, `all`, "[] true"},
	} {
		config := bind(configtest.Files{
			"a.tf": resource(c.base) + `resource "x" "b" {}`, "override.tf": strings.ReplaceAll(resource(c.override), "x.b", "x.a"),
		}, t, &model.Plan{})
		d, _ := config.Declaration(configtest.Address("x.a").Block())
		if got := fmt.Sprint(d.IgnoreChanges, d.IgnoreAll); got != c.want || describeReads(d.ReplaceTriggeredBy) != "x.b:" {
			t.Errorf("%s under %s: got %s and %s", c.base, c.override, got, describeReads(d.ReplaceTriggeredBy))
		}
	}
}

func TestDependsOnIsComplete(t *testing.T) {
	config := bind(configtest.Files{"main.tf": `
provider "k" {
  alias = "west"
  host  = x.cluster.host
}
locals { both = { a = x.a.id, b = false ? x.b.id : "" } }
resource "x" "a" {}
resource "x" "b" {}
resource "x" "cluster" {}
resource "x" "gate" {}
resource "x" "many" {}
module "m" {
  source     = "./m"
  count      = length(x.many.list)
  input      = local.both.a
  providers  = { k = k.west }
  depends_on = [x.gate]
}
resource "x" "output" { v = module.m[0].out }
resource "x" "module" { depends_on = [module.m] }
resource "x" "nested" {
  dynamic "rule" {
    for_each = x.a.list
    content { v = rule.value }
  }
  lifecycle {
    ignore_changes       = [x.gate]
    replace_triggered_by = [x.b]
  }
}`, "m/main.tf": `
variable "input" {}
resource "k_thing" "user" { v = var.input }
data "x" "other" {}
output "out" { value = k_thing.user.id }
`}, t, &model.Plan{})
	for address, want := range map[string]string{
		"module.m.k_thing.user": "[x.a x.b x.cluster x.gate x.many]",
		"module.m.data.x.other": "[x.gate x.many]",
		"x.output":              "[module.m.k_thing.user x.gate x.many]",
		"x.module":              "[module.m.data.x.other module.m.k_thing.user x.a x.b x.gate x.many]",
		"x.nested":              "[x.a x.b]",
	} {
		if d, _ := config.Declaration(configtest.Address(address).Block()); fmt.Sprint(d.DependsOn) != want || d.Partial {
			t.Errorf("%s: got %v, partial %t", address, d.DependsOn, d.Partial)
		}
	}
}

func TestOutlineStandsInForOtherSources(t *testing.T) {
	plan := &model.Plan{Outline: &model.Outline{Resources: []model.OutlineBlock{
		{Block: configtest.Address("x.up").Block()},
		{Block: configtest.Address("x.a").Block(), Arguments: map[string]model.Expression{
			"size":  {Constant: configtest.Value("1")},
			"peer":  {References: []string{"x.up[0].id", "x.up[0]", "x.up"}},
			"local": {References: []string{"local.l"}},
		}},
	}}}
	for reason, c := range map[string]struct {
		files   configtest.Files
		partial bool
	}{
		"empty":     {configtest.Files{}, true},
		"unrelated": {configtest.Files{"a.tf": "locals { l = 5 }\nresource \"y\" \"b\" {}"}, true},
		"changed":   {configtest.Files{"a.tf": "locals { l = 5 }\nresource \"x\" \"a\" {\n size = 2\n peer = var.other\n local = local.l\n added = 1\n}"}, false},
	} {
		config := bind(c.files, t, plan)
		setting := func(path string) model.Setting {
			return config.Setting(configtest.Address("x.a"), configtest.Path(path))
		}
		if size, reads := setting("size").Value.String(), describeReads(setting("peer").Reads); size != "1" || reads != "x.up[0]:id" {
			t.Errorf("%s: got size %s, reads %s", reason, size, reads)
		}
		if setting("added").Presence == model.Written || setting("local").Partial != c.partial {
			t.Errorf("%s: got %+v and %+v", reason, setting("added"), setting("local"))
		}
	}
}
