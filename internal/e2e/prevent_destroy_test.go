//go:build e2e

package e2e

import (
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

func TestKeptDriftGetsPastPreventDestroy(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Write("store/main.tf", `
variable "note" {}
resource "fake_thing" "db" {
  name = "db"
  zone = "a"
  note = var.note
  lifecycle { prevent_destroy = true }
}
output "id" { value = fake_thing.db.id }`)
		s.Up(`
variable "note" { default = "first" }
module "store" {
  source = "./store"
  note   = var.note
}
resource "fake_thing" "web" {
  name = "web"
  note = module.store.id
}`)
		s.Tfsift("init").Exits(0)
		s.Tfsift("record").Exits(0)
		useShim(t, s)
		s.Change("db", func(db *enginetest.Thing) { db.Zone = "b" })
		id := s.Thing("db").ID
		wantDB := func(note string) {
			t.Helper()
			db := s.Thing("db")
			expect(t, "id, zone, note and reader", [4]string{db.ID, db.Zone, db.Note, s.Thing("web").Note}, [4]string{id, "b", note, id})
		}

		for _, script := range []string{`tfsift check`, `tfsift apply --auto-approve`, `tfsift plan --out saved`, `$TF apply -auto-approve`} {
			s.Shell(script).Exits(1).Says("cannot be destroyed")
		}
		wantDB("first")

		s.Tfsift("rule", "add", "path:zone", "--reason", "The storage team moves it").Exits(0)
		s.Tfsift("check").Exits(0)
		s.Shell(`$TF plan -detailed-exitcode`).Exits(0).Omits("Error")
		// A nightly job checks the file that the failed plan leaves.
		s.Shell(`! $REAL plan -out failed && tfsift check failed --require-full-plans`).Exits(0)
		s.Shell(`$TF apply failed`).Exits(1).Says("a plan that failed")
		applyNow(s, "--", "-var=note=second").Exits(0).Omits("cannot be destroyed")
		wantDB("second")
		// The zone is in state by now.
		s.Shell(`$TF apply -auto-approve -json -var note=third`).Exits(0).Omits("cannot be destroyed")
		wantDB("third")
		s.Tfsift("check", "--", "-var=note=third").Exits(0)

		for _, script := range []string{
			`tfsift apply --auto-approve --accept path:zone`, `$TF apply -auto-approve -replace module.store.fake_thing.db`, `$TF destroy -auto-approve`,
		} {
			s.Shell(script).Exits(1).Says("cannot be destroyed")
		}
		wantDB("third")
	})
}

func TestAnIgnoredDeleteGetsPastPreventDestroy(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(webWith("size = 3") + `
resource "fake_thing" "db" {
  count = 2
  name  = "db${count.index}"
  lifecycle { prevent_destroy = true }
}`)
		s.Edit("main.tf", "count = 2", "count = 1", "size = 3", "size = 4")
		s.Tfsift("report").Exits(0).Says("fake_thing.db[1]")
		applyNow(s).Exits(1).Says("cannot be destroyed")
		wantWeb(t, s, 3, "")
		applyNow(s, "--ignore", "action:delete").Exits(0).Omits("cannot be destroyed")
		wantWeb(t, s, 4, "")
		expect(t, "objects", len(s.Things()), 3)
	})
}
