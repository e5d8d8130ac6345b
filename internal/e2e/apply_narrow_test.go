//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

const wideStack = `
resource "fake_thing" "pool" {
  count = 3
  name  = "pool${count.index}"
  size  = 1
}
resource "fake_thing" "other" { name = "other" }
resource "fake_thing" "bystander" { name = "bystander" }
resource "fake_thing" "a" {
  name  = "a"
  size  = 1
  note  = "first"
  users = fake_thing.pool[*].id
}
data "fake_document" "suffix" { text = "!" }
output "mixed" { value = "${fake_thing.a.note} ${fake_thing.other.name}${data.fake_document.suffix.text}" }
output "kept" { value = fake_thing.pool[1].size }
output "constant" { value = "first" }
`

func TestOnlyWhatChangesIsReadAgain(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(wideStack)
		driftAndEdit(s, "main.tf")
		s.Change("pool1", func(x *thing) { x.Size = 5 })
		s.Run("plan", "-out=tfplan")
		var mends []func()
		for _, name := range []string{"pool0", "pool2", "other", "bystander"} {
			mends = append(mends, s.Fail(enginetest.Reading, name, "it was read again"))
		}

		s.Change("a", func(x *thing) { x.Note = "hotfix" })
		applyNow(s, "tfplan", "--ignore", "origin:drift").Exits(1).Says("since the review", "hotfix")
		s.Change("a", func(x *thing) { x.Note = "first" })
		applyNow(s, "tfplan", "--ignore", "origin:drift").Exits(0).Omits("it was read again")

		expectDriftKeptAndEditApplied(t, s)
		expect(t, "outputs", strings.Join(strings.Fields(s.Run("output", "-no-color")), " "), `constant = "second" kept = 5 mixed = "second other!"`)
		for _, mend := range mends {
			mend()
		}
		s.Tfsift("check", "--fail-on", "config,conflict").Exits(0)
	})
}

func TestWhatTargetsWouldChangeIsPlannedWhole(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		// The reader passes create_before_destroy on to what it reads, but only if it is in the plan.
		s.Up(driftedAndEdited + `
resource "fake_thing" "base" {
  name = "base"
  zone = "east"
}
resource "fake_thing" "reader" {
  name = "reader-of-${fake_thing.base.name}"
  lifecycle { create_before_destroy = true }
}
resource "fake_thing" "trigger" { name = "trigger" }
resource "fake_thing" "triggered" {
  name = "triggered"
  note = "first"
  lifecycle { replace_triggered_by = [fake_thing.trigger.name] }
}`)
		driftAndEdit(s, "main.tf")
		s.Edit("main.tf", "east", "west")
		applyNow(s, "--ignore", "origin:drift").Exits(0).Says("deposed")
		expectDriftKeptAndEditApplied(t, s)
		expect(t, "zone", s.Thing("base").Zone, "west")
		expect(t, "note", s.Thing("triggered").Note, "second")
	})
}
