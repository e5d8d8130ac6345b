package eval

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/model"
)

func bind(f configtest.Files, t testing.TB, plan *model.Plan) *Config {
	t.Helper()
	f.Write(t)
	sources := tfconfig.Load(".", tfconfig.Options{})
	if len(sources.Warnings()) > 0 {
		t.Fatal(sources.Warnings())
	}
	return New(sources, plan)
}

func describeReads(reads []model.Reference) string {
	var words []string
	for _, read := range reads {
		word := read.Instance.String()
		if read.Instance.IsZero() {
			word = "any " + read.Block.String()
		}
		words = append(words, word+":"+read.Path.String())
	}
	slices.Sort(words)
	return strings.Join(words, ", ")
}

var traced = configtest.Files{"main.tf": `
variable "size" { type = number }
variable "token" { sensitive = true }
provider "aws" {
  default_tags { tags = { team = "web", from = x.up.id } }
}
locals {
  base  = { env = "prod", owner = x.up.owner }
  sites = { eu = { id = x.many["eu"].id, port = 80 }, us = { id = x.many["us"].id, port = 81 } }
  a     = local.b
  b     = [local.a, x.up.id]
}
resource "x" "up" {}
resource "x" "many" { for_each = toset(["eu", "us"]) }
resource "x" "counted" { count = 2 }
resource "aws_thing" "a" {
  tags = merge(local.base, {
    tier = x.up.tier
    size = var.size
  })
  policy = jsonencode({
    Statement = [{ Sid = "One", Resource = x.up.arn }, { Sid = "Two", Action = ["get"] }]
  })
  members = concat(["m1"], [x.up.name])
  plain   = ["p1", "p2"]
  chosen  = var.size > 2 ? x.up.big : x.up.small
  secret  = "key-${var.token}"
  short   = "pw"
  unset   = null
  foreign = try(cidrsubnet(x.up.cidr, 8, 1), "fallback")
  ids     = x.counted[*].id
  byname  = { for k, v in x.many : k => v.id }
  looped  = local.a
  looked  = lookup(local.sites, "us").port
  rule {
    name = "ssh"
    port = 22
  }
  dynamic "rule" {
    for_each = local.sites
    iterator = site
    content {
      name = site.key
      peer = site.value.id
    }
  }
  timeouts { create = "5m" }
}
resource "y" "each" {
  for_each = local.sites
  peer     = each.value.id
  twin     = x.many[each.key].name
}
resource "y" "counted" {
  count = 2
  peer  = x.counted[count.index].id
}
module "site" {
  source   = "./site"
  for_each = local.sites
  settings = { id = each.value.id, port = each.value.port }
}
output "port" { value = module.site["us"].port }
output "inner" { value = module.site["eu"].inner }
output "whole" { value = x.up }
`, "site/main.tf": `
variable "settings" { type = object({ id = string, port = string, zone = optional(string, "z1") }) }
resource "z" "inner" {
  peer = var.settings.id
  zone = var.settings.zone
}
output "port" { value = var.settings.port }
output "inner" { value = z.inner.id }
`}

func tracedPlan() *model.Plan {
	return &model.Plan{
		Variables: map[string]model.Value{"size": model.StringValue("3"), "token": model.StringValue("t")},
		Changes: []model.Change{
			{Address: configtest.Address("x.up"), Desired: configtest.Value(`{"tier": "gold", "big": "B", "name": "n1"}`).
				With("id", model.UnknownValue()).With("owner", model.UnknownValue()).With("arn", model.UnknownValue()).With("cidr", model.UnknownValue())},
			{Address: configtest.Address(`x.many["us"]`), Desired: configtest.Value(`{"id": "i-us", "name": "US"}`)},
			{Address: configtest.Address("aws_thing.a"), Desired: model.MapValue(model.Entry{Key: "short", Value: model.StringValue("pw").MarkSensitive()})},
		},
	}
}

const unknown = "(known after apply)"

func TestSettingIsAsNarrowAsPossible(t *testing.T) {
	config := bind(traced, t, tracedPlan())
	for _, c := range []struct {
		reason, address, path string
		presence              model.Presence
		value, reads, source  string
	}{
		{"a key of merge", "aws_thing.a", `tags["tier"]`, model.Written, `"gold"`, "x.up:tier", "tier = x.up.tier"},
		{"a variable takes its type", "aws_thing.a", `tags["size"]`, model.Written, "3", "", "size = var.size"},
		{"through a local", "aws_thing.a", `tags["owner"]`, model.Written, unknown, "x.up:owner", "tags = merge"},
		{"a key that is not there", "aws_thing.a", `tags["other"]`, model.NotWritten, "(absent)", "", "tags = merge"},
		{"a default tag", "aws_thing.a", `tags_all["team"]`, model.Written, `"web"`, "", "default_tags"},
		{"a default tag reads", "aws_thing.a", `tags_all["from"]`, model.Written, unknown, "x.up:id", "default_tags"},
		{"an own tag", "aws_thing.a", `tags_all["tier"]`, model.Written, `"gold"`, "x.up:tier", "tier = x.up.tier"},
		{"beside an unknown in a document", "aws_thing.a", `policy Statement["=Two"].Action["=get"]`, model.Written, `"get"`, "", "Statement"},
		{"in a document", "aws_thing.a", `policy Statement["=One"].Resource`, model.Written, unknown, "x.up:arn", "Statement"},
		{"a literal element", "aws_thing.a", `members["=m1"]`, model.Written, `"m1"`, "", "members"},
		{"an element that is gone", "aws_thing.a", `members["=n0"]`, model.NotWritten, "(absent)", "x.up:name", "members"},
		{"an element added outside", "aws_thing.a", `plain["=p3"]`, model.NotWritten, "(absent)", "", "plain"},
		{"only the branch taken", "aws_thing.a", "chosen", model.Written, `"B"`, "x.up:big", "chosen"},
		{"a sensitive variable", "aws_thing.a", "secret", model.Written, "(sensitive)", "", "secret"},
		{"sensitive by schema", "aws_thing.a", "short", model.Written, "(sensitive)", "", "short"},
		{"null is not written", "aws_thing.a", "unset", model.NotWritten, "null", "", "unset"},
		{"no such argument", "aws_thing.a", "other", model.NotWritten, "(absent)", "", `"aws_thing" "a"`},
		{"an unknown function is no failure", "aws_thing.a", "foreign", model.Written, unknown, "x.up:cidr", "foreign"},
		{"a splat", "aws_thing.a", "ids[1]", model.MayBeWritten, unknown, "x.counted[1]:id", "ids"},
		{"a loop that keeps keys", "aws_thing.a", `byname["us"]`, model.Written, `"i-us"`, `x.many["us"]:id`, "byname"},
		{"a cycle", "aws_thing.a", "looped", model.Written, "[" + unknown + ", " + unknown + "]", "x.up:id", "looped"},
		{"lookup", "aws_thing.a", "looked", model.Written, "81", "", "looked"},
		{"a static block", "aws_thing.a", `rule["=ssh"].port`, model.Written, "22", "", "port = 22"},
		{"a dynamic block", "aws_thing.a", `rule["=us"].peer`, model.Written, `"i-us"`, `x.many["us"]:id`, "site.value.id"},
		{"a block by position", "aws_thing.a", `rule[1].peer`, model.Written, unknown, `x.many["eu"]:id`, "site.value.id"},
		{"a single block", "aws_thing.a", "timeouts.create", model.Written, `"5m"`, "", "timeouts"},
		{"each.value", `y.each["us"]`, "peer", model.Written, `"i-us"`, `x.many["us"]:id`, "each.value.id"},
		{"each.key", `y.each["eu"]`, "twin", model.Written, unknown, `x.many["eu"]:name`, "twin"},
		{"count.index", "y.counted[1]", "peer", model.Written, unknown, "x.counted[1]:id", "count.index"},
		{"a module's input", `module.site["us"].z.inner`, "peer", model.Written, `"i-us"`, `x.many["us"]:id`, "var.settings.id"},
		{"an optional attribute", `module.site["us"].z.inner`, "zone", model.Written, `"z1"`, "", "var.settings.zone"},
		{"a module's output", "output.port", "", model.Written, `"81"`, "", `output "port"`},
		{"into a module", "output.inner", "", model.Written, unknown, `module.site["eu"].z.inner:id`, `output "inner"`},
		{"below a whole resource", "output.whole", `["tier"]`, model.Written, `"gold"`, "x.up:tier", `output "whole"`},
	} {
		got := config.Setting(configtest.Address(c.address), configtest.Path(c.path))
		if got.Presence != c.presence || got.Value.String() != c.value || describeReads(got.Reads) != c.reads || got.Partial {
			t.Errorf("%s: got presence %d, value %s, reads %q, partial %t", c.reason, got.Presence, got.Value, describeReads(got.Reads), got.Partial)
		}
		if line := strings.Split(traced[filepath.ToSlash(got.Source.File)], "\n")[max(got.Source.Line-1, 0)]; !strings.Contains(line, c.source) {
			t.Errorf("%s: the source is %s: %s", c.reason, got.Source, line)
		}
	}
}

func TestSettingFromManyGoroutines(t *testing.T) {
	config := bind(traced, t, tracedPlan())
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if got := config.Setting(configtest.Address(`module.site["us"].z.inner`), configtest.Path("peer")); got.Value.Reveal() != "i-us" {
				t.Errorf("got %s", got.Value)
			}
		})
	}
	group.Wait()
}

func TestDoublingLocalsAreFollowedOnce(t *testing.T) {
	text := "resource \"x\" \"up\" {}\nresource \"x\" \"a\" { v = local.l80 }\nlocals {\n l0 = x.up.id\n"
	for i := range 80 {
		text += fmt.Sprintf(" l%d = \"${local.l%d}${local.l%[2]d}\"\n", i+1, i)
	}
	config := bind(configtest.Files{"main.tf": text + "}\n"}, t, &model.Plan{})
	if got := describeReads(config.Setting(configtest.Address("x.a"), configtest.Path("v")).Reads); got != "x.up:id" {
		t.Errorf("got %s", got)
	}
}

func BenchmarkSettingOverModuleInstances(b *testing.B) {
	configtest.Files{"main.tf": `
locals { sites = { for i in range(1000) : "s${i}" => { size = i } } }
resource "x" "up" { for_each = local.sites }
module "site" {
  source   = "./site"
  for_each = local.sites
  size     = each.value.size
  peer     = x.up[each.key].id
}`, "site/main.tf": `
variable "size" { type = number }
variable "peer" {}
locals { tags = { size = var.size, peer = var.peer } }
resource "y" "a" { tags = merge(local.tags, { env = "prod" }) }
`}.Write(b)
	sources, paths := tfconfig.Load(".", tfconfig.Options{}), []model.Path{configtest.Path(`tags["size"]`), configtest.Path(`tags["peer"]`), configtest.Path(`tags["env"]`)}
	for b.Loop() {
		config := New(sources, &model.Plan{})
		for i := range 1000 {
			for _, path := range paths {
				config.Setting(configtest.Address(fmt.Sprintf(`module.site["s%d"].y.a`, i)), path)
			}
		}
	}
}

func BenchmarkSettingInLargeCollections(b *testing.B) {
	const n = 10_000
	var set, keys, blocks strings.Builder
	for i := range n {
		fmt.Fprintf(&set, "\"e%d\", ", i)
		fmt.Fprintf(&keys, "e%d = \"v\"\n", i)
		fmt.Fprintf(&blocks, "rule { name = \"e%d\" }\n", i)
	}
	sources := configtest.Load("a.tf", fmt.Appendf(nil, "%s{\nset = toset([%s])\ntags = merge(var.m, {\n%s})\n%s}", configtest.Header, &set, &keys, &blocks))
	for b.Loop() {
		config := New(sources, &model.Plan{})
		for i := n / 2; i < n+n/2; i++ {
			for _, path := range []string{`set["=e%d"]`, `tags["e%d"]`, `rule["=e%d"].name`} {
				config.Setting(configtest.Address("x.a"), configtest.Path(fmt.Sprintf(path, i)))
			}
		}
	}
}
