package eval

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/model"
)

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
