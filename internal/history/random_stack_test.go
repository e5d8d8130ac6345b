package history_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsift/tfsift/internal/history/gittest"
)

// A leaf is a number that one service has at one place. Each place is configured in another way.
type leaf struct {
	service string
	place   place
}

type place int

const (
	inLiteral place = iota
	inLocals
	inTfvars
	inModuleInput
	inDynamicBlock
	inTemplate
	inYAML
	places
)

// numbers is what a configuration, a state or the cloud has. A service that is not there has no leaves.
type numbers map[leaf]int

var services = []string{"api", "web", "jobs", "mail"}

func (n numbers) has(service string) bool { return n[leaf{service, 0}] != 0 }

func (n numbers) take(service string, from numbers) {
	for p := range places {
		if l := (leaf{service, p}); from.has(service) {
			n[l] = from[l]
		} else {
			delete(n, l)
		}
	}
}

// stack is a configuration in the style of the community's modules: maps of settings, handed down through try() and lookup().
type stack struct {
	numbers numbers
	// layout changes no value: it renames files, moves a module and adds comments.
	layout int
}

const serviceModule = `
variable "name" { type = string }
variable "settings" { type = any }
variable "ports" { default = [] }
variable "tags" { default = {} }
variable "create" { default = true }

module "task" {
  source = "./task"
  count  = var.create ? 1 : 0

  size = try(var.settings.size, 1)
  tags = merge({ Name = var.name }, var.tags, lookup(var.settings, "tags", {}))
  rules = [for port in var.ports : { name = "in", port = port }]
}
`

const taskModule = `
variable "size" { type = number }
variable "tags" { type = map(string) }
variable "rules" { type = list(object({ name = string, port = number, note = optional(string, "open") })) }

resource "fake_task" "this" {
  size = var.size
  tags = var.tags

  dynamic "rule" {
    for_each = var.rules
    content {
      name = rule.value.name
      port = rule.value.port
      note = rule.value.note
    }
  }
}
`

func (s stack) files() files {
	var things, limits, tfvars, settings, yaml strings.Builder
	all := files{}
	for _, name := range slices.DeleteFunc(slices.Clone(services), func(name string) bool { return !s.numbers.has(name) }) {
		n := func(p place) int { return s.numbers[leaf{name, p}] }
		fmt.Fprintf(&things, `
resource "fake_thing" "%s" {
  size   = %d
  script = templatefile("${path.module}/%[1]s.tftpl", { name = %[1]q })
  policy = jsonencode({ Limit = local.quotas[%[1]q], Owner = %[1]q })
}
`, name, n(inLiteral))
		fmt.Fprintf(&limits, "    %s = { Limit = %d }\n", name, n(inLocals))
		fmt.Fprintf(&tfvars, "  %s = %d\n", name, n(inTfvars))
		fmt.Fprintf(&settings, "    %s = {\n      tags  = { Tier = %d }\n      ports = [%d]\n    }\n", name, n(inModuleInput), n(inDynamicBlock))
		fmt.Fprintf(&yaml, "%s: %d\n", name, n(inYAML))
		all["live/"+name+".tftpl"] = fmt.Sprintf("#!/bin/sh\nNAME=${name}\nstart\nWORKERS=%d\nwait\n", n(inTemplate))
	}
	modules := fmt.Sprintf("modules/v%d", s.layout/3)
	all[fmt.Sprintf("live/things%d.tf", s.layout/2)] = strings.Repeat("# Reviewed.\n", s.layout%4) + things.String()
	all["live/locals.tf"] = "locals {\n  quotas = yamldecode(file(\"quotas.yaml\"))\n  limits = {\n" + limits.String() + "  }\n}\n"
	all["live/terraform.tfvars"] = "sizes = {\n" + tfvars.String() + "}\n"
	all["live/quotas.yaml"] = "none: 0\n" + yaml.String()
	all["live/main.tf"] = fmt.Sprintf(`variable "sizes" { type = map(number) }

module "service" {
  source = "../%s"
  for_each = {
%s  }

  name     = each.key
  settings = merge(each.value, { size = var.sizes[each.key] })
  ports    = each.value.ports
  tags     = local.limits[each.key]
}
`, modules, settings.String())
	all[modules+"/main.tf"], all[modules+"/task/main.tf"] = serviceModule, taskModule
	return all
}

// changedSince returns the files that a commit of this stack changes.
func (s stack) changedSince(before files) files {
	changed := s.files()
	for name, content := range before {
		switch now, kept := changed[name]; {
		case !kept:
			changed[name] = gittest.Removed
		case now == content:
			delete(changed, name)
		}
	}
	return changed
}

// objectsOf returns a service's two resources as JSON.
func (n numbers) objectsOf(service string) (thing, task string) {
	if !n.has(service) {
		return "null", "null"
	}
	at := func(p place) int { return n[leaf{service, p}] }
	script := strconv.Quote(fmt.Sprintf("#!/bin/sh\nNAME=%s\nstart\nWORKERS=%d\nwait\n", service, at(inTemplate)))
	policy := strconv.Quote(fmt.Sprintf(`{"Limit":%d,"Owner":%q}`, at(inYAML), service))
	return fmt.Sprintf(`{"size": %d, "script": %s, "policy": %s}`, at(inLiteral), script, policy),
		fmt.Sprintf(`{"size": %d, "tags": {"Name": %q, "Limit": "%d", "Tier": "%d"}, "rule": [{"name": "in", "port": %d, "note": "open", "log": false}]}`,
			at(inTfvars), service, at(inLocals), at(inModuleInput), at(inDynamicBlock))
}

// placesByDiff finds the place of a diff by its type and path.
var placesByDiff = map[string]place{
	"fake_thing size": inLiteral, `fake_thing script["WORKERS"]`: inTemplate, "fake_thing policy.Limit": inYAML, "fake_task size": inTfvars,
	`fake_task tags["Limit"]`: inLocals, `fake_task tags["Tier"]`: inModuleInput, `fake_task rule["in"].port`: inDynamicBlock,
}

func planOf(state, live, configured numbers) plan {
	var p plan
	sizes := map[string]int{}
	for _, service := range services {
		thing, task := object{address: "fake_thing." + service}, object{address: `module.service["` + service + `"].module.task[0].fake_task.this`}
		thing.previous, task.previous = state.objectsOf(service)
		thing.live, task.live = live.objectsOf(service)
		thing.desired, task.desired = configured.objectsOf(service)
		if state.has(service) || configured.has(service) {
			p.objects = append(p.objects, thing, task)
		}
		if configured.has(service) {
			sizes[service] = configured[leaf{service, inTfvars}]
		}
	}
	encoded, _ := json.Marshal(map[string]map[string]int{"sizes": sizes}) // numbers always encode
	p.variables = string(encoded)
	return p
}

func (s stack) clone() stack { return stack{maps.Clone(s.numbers), s.layout} }
