//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsift/tfsift/internal/enginetest"
)

type thing = enginetest.Thing

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("%s (-want +got):\n%s", what, difference)
	}
}

func sorted(texts []string) []string { return slices.Sorted(slices.Values(texts)) }

func applyNow(s *enginetest.Stack, args ...string) enginetest.Result {
	return s.Tfsift(append([]string{"apply", "--auto-approve"}, args...)...)
}

func TestTheUsersOwnOverridesKeepWorking(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Write("~~last_override.tf", `
resource "fake_thing" "a" {
  users = ["ann", "bob"]
  lifecycle { ignore_changes = [note] }
}`)
		s.Write("json.tf.json", `{"resource": {"fake_thing": {"b": {
  "count": 2, "name": "b${count.index}", "rule": [{"name": "web", "port": 80}, {"name": "${lower(\"SSH\")}", "port": 22}]}}}}`)
		s.Up(`
resource "fake_thing" "a" {
  name  = "a"
  note  = "configured"
  size  = 1
  users = ["overridden"]
}`)
		s.Change("a", func(x *thing) { x.Note, x.Size, x.Users = "outside", 8, []string{"ann", "cy"} })
		for _, name := range []string{"b0", "b1"} {
			s.Change(name, func(x *thing) { x.Rules = []enginetest.Rule{{Name: "web", Port: 81}} })
		}

		applyNow(s, "--ignore", "path:size", "--ignore", "value:cy", "--ignore", `address:fake_thing.b[0] path:rule["ssh"]`).Exits(0)

		expect(t, "note", s.Thing("a").Note, "outside")
		expect(t, "size", s.Thing("a").Size, 8)
		expect(t, "users", sorted(s.Thing("a").Users), []string{"ann", "bob", "cy"})
		expect(t, "rules of b0", s.Thing("b0").Rules, []enginetest.Rule{{Name: "web", Port: 80}})
		expect(t, "number of rules of b1", len(s.Thing("b1").Rules), 2)
	})
}

func TestOneInstanceOfAnInstalledModule(t *testing.T) {
	for name, absoluteDataDir := range map[string]bool{"usual": false, "TF_DATA_DIR": true} {
		t.Run(name, func(t *testing.T) {
			enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
				if absoluteDataDir {
					s.Env = append(s.Env, "TF_DATA_DIR="+t.TempDir())
				}
				s.Write("../library/main.tf", `
variable "name" {}
module "inner" {
  source = "./inner"
  name   = var.name
}`)
				s.Write("../library/inner/note.txt", "from a file")
				s.Write("../library/inner/main.tf", `
variable "name" {}
resource "fake_thing" "this" {
  name = var.name
  note = file("${path.module}/note.txt")
  size = 1
}`)
				s.Up(`
module "remote" {
  source   = "` + filepath.ToSlash(filepath.Join(s.Dir, "..", "library")) + `"
  for_each = toset(["a", "it's \"b\" $${x}"])
  name     = substr(each.key, 0, 1)
}`)
				for _, name := range []string{"a", "i"} {
					s.Change(name, func(x *thing) { x.Size, x.Note = 8, "outside" })
				}

				s.Tfsift("plan", "--ignore", `address:module.remote["it*"] path:size`, "--out", "exact.tfplan").Exits(0)
				s.Run("apply", "exact.tfplan")

				expect(t, "sizes", [2]int{s.Thing("a").Size, s.Thing("i").Size}, [2]int{1, 8})
				expect(t, "note", s.Thing("i").Note, "from a file")
				// State has absorbed the kept size, which must not pass for an edit.
				s.Tfsift("check", "--fail-on", "config").Exits(0)
				s.Tfsift("check", "--fail-on", "drift").Exits(2)
			})
		})
	}
}

func TestWholeResourceEventsAreHeldBack(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(`
resource "fake_thing" "tainted" { name = "tainted" }
resource "fake_thing" "dropped" { name = "dropped" }
resource "fake_thing" "old" { name = "moved" }
resource "fake_thing" "loose" { name = "loose" }
resource "fake_thing" "pool" {
  count = 1
  name  = "pool${count.index}"
}
resource "fake_thing" "user" {
  name  = "user"
  size  = 1
  steps = [fake_thing.pool[0].id, fake_thing.tainted.name]
}
output "accepted" { value = "one" }
output "ignored" { value = tolist(["one"]) }
output "dropped" { value = "one" }
`)
		s.Run("taint", "fake_thing.tainted")
		s.Run("state", "rm", "fake_thing.loose")
		s.Edit("main.tf", `resource "fake_thing" "loose" { name = "loose" }`, "")
		state := s.Run("state", "list")
		before := s.Things()
		s.Edit("main.tf", `resource "fake_thing" "dropped" { name = "dropped" }`, `resource "fake_thing" "added" { name = "added" }`,
			"count = 1", "count = 2", "size  = 1", "size = 2", `output "dropped" { value = "one" }`, `output "added" { value = "one" }`, `"one"`, `"two"`,
			`resource "fake_thing" "old"`, "moved {\nfrom = fake_thing.old\nto = fake_thing.new\n}\nresource \"fake_thing\" \"new\"")
		s.Write("import.tf", `
import {
  to = fake_thing.adopted
  id = "`+before["loose"].ID+`"
}
resource "fake_thing" "adopted" { name = "loose" }`)

		applyNow(s, "--accept", "path:size", "--accept", "address:output.accepted").Exits(0).
			Says("keeps it", "will not be created", "will not be moved", "will not be imported")

		expect(t, "size", s.Thing("user").Size, 2)
		expect(t, "number of things", len(s.Things()), len(before))
		expect(t, "addresses in state", s.Run("state", "list"), state)
		for name, was := range before {
			expect(t, "id of "+name, s.Thing(name).ID, was.ID)
		}
		expect(t, "outputs", strings.Join(strings.Fields(s.Run("output", "-no-color")), " "), `accepted = "two" dropped = "one" ignored = tolist([ "one", ])`)
	})
}

func TestADroppedModuleInstanceStays(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Write("thing/main.tf", `
variable "name" {}
variable "users" {}
resource "fake_thing" "this" {
  name  = var.name
  users = var.users
}`)
		s.Up(`
locals {
  names = ["a", "b"]
  users = { a = ["ann"], b = ["bob"] }
}
module "keyed" {
  source   = "./thing"
  for_each = toset(local.names)
  name     = "keyed-${each.value}"
  users    = local.users[each.key]
}
module "counted" {
  source = "./thing"
  count  = length(local.names)
  name   = "counted-${local.names[count.index]}"
  users  = local.users[local.names[count.index]]
}`)
		s.Edit("main.tf", `["a", "b"]`, `["a"]`, `["ann"], b = ["bob"]`, `["cy"]`)

		applyNow(s, "--ignore", "action:delete", "--ignore", "address:module.keyed value:ann").Exits(0)

		for name, want := range map[string][]string{"keyed-a": {"ann", "cy"}, "counted-a": {"cy"}, "keyed-b": {"bob"}, "counted-b": {"bob"}} {
			expect(t, "users of "+name, sorted(s.Thing(name).Users), want)
		}
	})
}

func TestReplacements(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(`
resource "fake_thing" "digest" {
  name  = "digest"
  image = "app:v1"
  size  = 1
}
resource "fake_thing" "reader" {
  name = "reader"
  note = fake_thing.digest.id
}
resource "fake_thing" "asked" {
  name = "asked"
  tags = { env = "dev" }
}
resource "fake_thing" "spared" { name = "spared" }
output "digest" {
  value     = fake_thing.digest
  sensitive = true
}`)
		s.Change("asked", func(x *thing) { x.Tags["owner"] = "policy" })
		s.Edit("main.tf", "size  = 1", "size = 2")
		before := s.Things()

		applyNow(s, "--ignore", "path:image", "--ignore", "path:tags", "--ignore", "address:fake_thing.spared",
			"--", "-replace=fake_thing.asked", "-replace", "fake_thing.spared").Exits(0).Says("Destroys 1 resource")

		for name, was := range before {
			expect(t, name+" was replaced", s.Thing(name).ID != was.ID, name == "asked")
		}
		expect(t, "size", s.Thing("digest").Size, 2)
		expect(t, "tags of the new object", s.Thing("asked").Tags, map[string]string{"env": "dev", "owner": "policy"})
	})
}

func TestKeptValuesBesideUnknownOnes(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(`
resource "fake_thing" "base" {
  name = "base"
  zone = "east"
}
resource "fake_thing" "user" {
  count = 2
  name  = "user${count.index}"
  tags  = { base = fake_thing.base.id }
  users = ["ann", fake_thing.base.id]
  rule { name = fake_thing.base.id }
}
resource "terraform_data" "typed" {
  count = 2
  input = tomap({ a = "1", b = "1" })
}`)
		for _, name := range []string{"user0", "user1"} {
			s.Change(name, func(x *thing) {
				x.Tags["owner"], x.Users, x.Rules = "policy", append(x.Users, "cy"), append(x.Rules, enginetest.Rule{Name: "ssh", Port: 22})
			})
		}
		s.Edit("main.tf", "east", "west", `a = "1", b = "1"`, `a = "2", b = "2"`)

		applyNow(s, "--ignore", "address:fake_thing.user[0] origin:drift", myEdits,
			"--ignore", "address:terraform_data.typed[0]", "--ignore", "address:terraform_data.typed[1] path:input.a").Exits(0).Omits("typed[0]: Modif")

		id := s.Thing("base").ID
		expect(t, "tags", s.Thing("user0").Tags, map[string]string{"base": id, "owner": "policy"})
		expect(t, "users", sorted(s.Thing("user0").Users), []string{"ann", "cy", id})
		expect(t, "number of rules", len(s.Thing("user0").Rules), 2)
		expect(t, "rules of the other", s.Thing("user1").Rules, []enginetest.Rule{{Name: id}})
		expect(t, "input", strings.Join(strings.Fields(s.Shell(`echo 'terraform_data.typed[1].input' | `+string(s.Engine)+` console`).Stdout), " "),
			`tomap({ "a" = "1" "b" = "2" })`)
	})
}

var confirmation = regexp.MustCompile(`--confirm (\w+)`)

func tokenIn(t *testing.T, refusal enginetest.Result) string {
	t.Helper()
	match := confirmation.FindStringSubmatch(refusal.Stderr)
	if match == nil {
		t.Fatalf("the refusal has no token:\n%s", refusal.Output())
	}
	return match[1]
}

func TestAThirdValueIsAppliedOnlyOnceConfirmed(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(`
resource "fake_thing" "up" {
  name = "up"
  note = "1"
  size = 1
}
resource "fake_thing" "down" {
  name = "down"
  note = "${fake_thing.up.note}-${fake_thing.up.size}"
}`)
		s.Edit("main.tf", `note = "1"`, `note = "2"`, "size = 1", "size = 2")
		ignore := []string{"--ignore", "address:fake_thing.up path:note"}

		token := tokenIn(t, applyNow(s, ignore...).Exits(1).Says("fake_thing.down", `"1-2"`, `"2-2"`))
		s.Edit("main.tf", "size = 2", "size = 3")
		token = tokenIn(t, applyNow(s, append(ignore, "--confirm", token)...).Exits(1).Says(`"1-3"`))
		expect(t, "size after two refusals", s.Thing("up").Size, 1)

		applyNow(s, append(ignore, "--confirm", token)...).Exits(0).Says("Confirmed")
		expect(t, "note", s.Thing("down").Note, "1-3")
	})
}

func TestChangesSinceTheReview(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(`
resource "fake_thing" "a" {
  name = "a"
  size = 1
  tags = { env = "dev" }
}`)
		s.Change("a", func(x *thing) { x.Size, x.Tags["seen"] = 8, "monday" })
		s.Run("plan", "-out=tfplan")
		apply := func() enginetest.Result { return applyNow(s, "tfplan", "--ignore", "path:tags") }

		s.Change("a", func(x *thing) { x.Size, x.Note = 9, "hotfix" })
		apply().Exits(1).Says("from 8 to 9", "hotfix", "since the review")

		s.Change("a", func(x *thing) { x.Size, x.Note, x.Tags["seen"] = 8, "", "tuesday" })
		s.Write("more.tf", `locals { unseen = true }`)
		apply().Exits(1).Says("configuration has changed", "more.tf")
		expect(t, "size after two refusals", s.Thing("a").Size, 8)

		if err := os.Remove(filepath.Join(s.Dir, "more.tf")); err != nil {
			t.Fatal(err)
		}
		s.Edit("main.tf", "size = 1", "size = 1 # a comment changes nothing")
		apply().Exits(0)
		expect(t, "size", s.Thing("a").Size, 1)
		expect(t, "the tag that moved again", s.Thing("a").Tags["seen"], "tuesday")
	})
}

func TestAnObjectInUseIsNotDestroyed(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(`
resource "fake_thing" "network" { name = "network" }
resource "fake_thing" "server" {
  name = "server"
  note = "on ${fake_thing.network.name}"
}`)
		s.Write("main.tf", `resource "fake_thing" "server" { name = "server" }`)
		applyNow(s, "--accept", "action:delete").Exits(1).Says("fake_thing.network", "fake_thing.server:note", "still uses it")

		s.Write("main.tf", "")
		applyNow(s, "--ignore", "address:fake_thing.server").Exits(1).Says("still uses it")
		expect(t, "number of things", len(s.Things()), 2)

		applyNow(s, "--ignore", "address:fake_thing.network").Exits(0)
		expect(t, "what is left", s.Thing("network").Name, "network")
		expect(t, "number of things", len(s.Things()), 1)
	})
}
