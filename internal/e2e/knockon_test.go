package e2e

import (
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

const deferredDocument = `
resource "fake_thing" "source" {
  name = "source"
  note = "configured"
}
data "fake_document" "grants" { text = "${fake_thing.source.name}: read, delete" }
resource "fake_thing" "policy" {
  name = "policy"
  note = data.fake_document.grants.rendered
}
output "grants" { value = data.fake_document.grants.rendered }
`

func TestAnEditBehindADeferredDataSourceIsNeitherSwallowedNorShippedAsDrift(t *testing.T) {
	inSituation(t, func(s situation) {
		s.Up(deferredDocument)
		s.Change("source", func(x *enginetest.Thing) { x.Note = "hotfix" })
		s.addRule("address:fake_thing.source path:note")
		s.Tfsift("check").Exits(0)

		s.Edit("main.tf", "read, delete", "read")
		s.Run("plan", "-out=tfplan")
		s.Write("plan.json", s.Run("show", "-json", "tfplan"))
		s.Tfsift("check", "plan.json").Exits(2)
		// From JSON the edit has no row of its own, but the second plan shows it.
		s.Tfsift("apply", "plan.json", "--auto-approve").Exits(1).Says("fake_thing.policy")

		s.Tfsift("apply", "tfplan", "--auto-approve").Exits(0)
		if source, policy := s.Thing("source").Note, s.Thing("policy").Note; source != "hotfix" || policy != "source: read" {
			s.t.Errorf("the source has %q, and the policy %q", source, policy)
		}

		// State now has the hotfix, so leaving the refresh out no longer leaves the cause out.
		s.Tfsift("check").Exits(0)
		s.Edit("main.tf", ": read", ": admin")
		s.Tfsift("apply", "--auto-approve", "--accept", "address:fake_thing.source path:note").Exits(0)
		if source, policy := s.Thing("source").Note, s.Thing("policy").Note; source != "configured" || policy != "source: read" {
			s.t.Errorf("with only the revert accepted, the source has %q, and the policy %q", source, policy)
		}
	})
}
