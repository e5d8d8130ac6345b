//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

// world is the things of a random round, by name.
type world map[string]leaves

// leaves is a thing's values, by the path that a selector has for them. An absent one is not there.
type leaves map[string]string

// places lists every leaf with the values that it may have. The empty one is absence.
var places = []struct {
	path   string
	values []string
}{
	{"zone", []string{"east", "west", "north"}},
	{"note", []string{"", "plain", `"${quoted}" %{ok}`, "two\nlines"}},
	{"size", []string{"", "1", "2", "9007199254740993"}},
	{"secret", []string{"secret-value-1", "secret-value-2", "secret-value-3"}},
	{`tags["env"]`, []string{"", "dev", "prod"}},
	{`tags["cost center"]`, []string{"", "4711", "4712"}},
	{`users["ann"]`, []string{"", "ann"}},
	{`users["bob"]`, []string{"", "bob"}},
	{`users["cy"]`, []string{"", "cy"}},
	{`rule["web"]`, []string{"", "80", "443"}},
	{`rule["ssh"]`, []string{"", "22", "2222"}},
	{`disk["root"].size`, []string{"10", "20", "30"}},
	{`disk["data"].size`, []string{"100", "200", "300"}},
	{"policy.effect", []string{"allow", "deny", "audit"}},
	{"policy.owner", []string{"", "red", "blue"}},
}

func (l leaves) set(path, value string) {
	if l[path] = value; value == "" {
		delete(l, path)
	}
}

func drawLeaves(random *rand.Rand) leaves {
	l := leaves{}
	for _, place := range places {
		l.set(place.path, place.values[random.IntN(len(place.values))])
	}
	return l
}

// mutated draws about one leaf in six anew.
func (w world) mutated(random *rand.Rand) world {
	changed := world{}
	for _, name := range slices.Sorted(maps.Keys(w)) {
		changed[name] = maps.Clone(w[name])
		other := drawLeaves(random)
		for _, place := range places {
			if random.IntN(6) == 0 {
				changed[name].set(place.path, other[place.path])
			}
		}
	}
	return changed
}

func (l leaves) number(path string) int {
	n, _ := strconv.Atoi(l[path]) // absent is zero
	return n
}

func (l leaves) writeTo(thing *enginetest.Thing) {
	thing.Zone, thing.Note, thing.Size, thing.Secret = l["zone"], l["note"], l.number("size"), l["secret"]
	thing.Tags, thing.Users, thing.Rules = map[string]string{}, []string{}, []enginetest.Rule{}
	thing.Disks = []enginetest.Disk{{Name: "root", Size: l.number(`disk["root"].size`)}, {Name: "data", Size: l.number(`disk["data"].size`)}}
	policy := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(l)) {
		switch attribute, key, _ := strings.Cut(strings.TrimSuffix(path, `"]`), `["`); attribute {
		case "tags":
			thing.Tags[key] = l[path]
		case "users":
			thing.Users = append(thing.Users, key)
		case "rule":
			thing.Rules = append(thing.Rules, enginetest.Rule{Name: key, Port: l.number(path)})
		case "policy.effect", "policy.owner":
			policy[strings.TrimPrefix(path, "policy.")] = l[path]
		}
	}
	document, _ := json.Marshal(policy) // strings always marshal
	thing.Policy = string(document)
}

func leavesOf(t *testing.T, thing enginetest.Thing) leaves {
	l := leaves{"zone": thing.Zone, "secret": thing.Secret}
	l.set("note", thing.Note)
	if thing.Size != 0 {
		l["size"] = strconv.Itoa(thing.Size)
	}
	for key, value := range thing.Tags {
		l[`tags["`+key+`"]`] = value
	}
	for _, user := range thing.Users {
		l[`users["`+user+`"]`] = user
	}
	for _, rule := range thing.Rules {
		l[`rule["`+rule.Name+`"]`] += strconv.Itoa(rule.Port)
	}
	for _, disk := range thing.Disks {
		l[`disk["`+disk.Name+`"].size`] += strconv.Itoa(disk.Size)
	}
	var policy map[string]string
	if err := json.Unmarshal([]byte(thing.Policy), &policy); err != nil {
		t.Errorf("the policy of %s: %v", thing.Name, err)
	}
	for field, value := range policy {
		l["policy."+field] = value
	}
	return l
}

// thingBody configures a thing from the object that SPEC stands for.
const thingBody = `
  name   = SPEC.name
  zone   = SPEC.zone
  note   = try(SPEC.note, null)
  size   = try(SPEC.size, null)
  secret = SPEC.secret
  tags   = SPEC.tags
  users  = SPEC.users
  policy = SPEC.policy
  dynamic "rule" {
    for_each = SPEC.rules
    content {
      name = rule.value.name
      port = rule.value.port
    }
  }
  disk {
    name = "root"
    size = SPEC.disks[0].size
  }
  disk {
    name = "data"
    size = SPEC.disks[1].size
  }
`

func thingBlock(name, arguments, spec string) string {
	return fmt.Sprintf("resource \"fake_thing\" %q {\n  %s%s}\n", name, arguments, strings.ReplaceAll(thingBody, "SPEC", spec))
}

var randomModule = "variable \"spec\" {}\n" + thingBlock("this", "", "var.spec")

func (w world) configuration() string {
	things := map[string]enginetest.Thing{}
	for name, l := range w {
		thing := enginetest.Thing{Name: name}
		l.writeTo(&thing)
		things[name] = thing
	}
	specs, _ := json.Marshal(things) // plain data always marshals
	return "locals {\n  things = " + strings.NewReplacer("${", "$${", "%{", "%%{").Replace(string(specs)) + `
  of = { for kind in ["count", "each", "mod"] : kind => {
    for name, thing in local.things : trimprefix(name, "${kind}-") => thing if startswith(name, "${kind}-")
  } }
}
module "mod" {
  source   = "./thing"
  for_each = local.of.mod
  spec     = each.value
}
module "twin" {
  source = "./thing"
  spec   = local.things.twin
}
` + thingBlock("solo", "", "local.things.solo") +
		thingBlock("reader", "steps = [fake_thing.solo.id]", "local.things.reader") +
		thingBlock("count", "count = length(local.of.count)", "local.of.count[count.index]") +
		thingBlock("each", "for_each = local.of.each", "each.value")
}
