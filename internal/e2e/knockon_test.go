//go:build e2e

package e2e

import (
	"strings"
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

// revisionReader has a web whose arguments turn unknown whenever the source is written to.
func revisionReader(arguments string) string {
	return "resource \"fake_thing\" \"source\" {\n  name = \"source\"\n  note = \"first\"\n}\n" + webWith(arguments)
}

func TestASelectionAsksBeforeAnUnknownValueOverwritesAHotfix(t *testing.T) {
	inSituation(t, func(s situation) {
		s.Up(revisionReader("note = \"first\"\ntags = jsondecode(jsonencode({ source = fake_thing.source.revision }))"))
		s.Change("web", func(web *enginetest.Thing) { web.Tags["cost"] = "4711" })
		const tags = "address:fake_thing.web path:tags"
		// The second time, state has the hotfix too, and only the baseline knows what it is.
		for _, notes := range [][2]string{{"first", "second"}, {"second", "third"}} {
			s.Write("main.tf", strings.ReplaceAll(s.Read("main.tf"), notes[0], notes[1]))
			s.apply("--ignore", "origin:drift").Exits(1).Says("--ignore '" + tags + " is:question'")
			s.apply("--ignore", tags).Exits(0)
			if web := s.Thing("web"); web.Note != notes[1] || web.Tags["cost"] != "4711" {
				s.t.Fatalf("web has the note %q and the tags %v", web.Note, web.Tags)
			}
		}
	})
}

func TestAHotfixOfAReaderOfDriftIsNoKnockOn(t *testing.T) {
	inSituation(t, func(s situation) {
		s.Up(revisionReader(`note = "reads ${fake_thing.source.revision}"`))
		s.Change("source", func(source *enginetest.Thing) { source.Note = "ruled" })
		s.addRule("address:fake_thing.source path:note")
		s.Tfsift("check").Exits(0)
		s.Change("web", func(web *enginetest.Thing) { web.Note = "hotfix" })
		s.Tfsift("check").Exits(2)

		s.Tfsift("rule", "remove", "address:fake_thing.source path:note").Exits(0)
		for _, release := range []string{"1", "2"} {
			s.note(release)
			s.apply("--ignore", "origin:drift", "--accept", "address:fake_thing.other is:question").Exits(0)
			s.Run("apply", "-refresh-only", "-auto-approve")
			s.hasNotes("hotfix " + release)
		}
	})
}

func TestAnOutputBehindADeferredDataSourceFollowsAnAcceptedChange(t *testing.T) {
	inSituation(t, func(s situation) {
		s.note("1")
		s.Up(revisionReader("") + "data \"fake_document\" \"d\" { text = fake_thing.source.revision }\noutput \"revision\" { value = data.fake_document.d.rendered }\n")
		s.Change("web", func(web *enginetest.Thing) { web.Note = "hotfix" })
		s.Edit("main.tf", "first", "second")
		s.apply("--ignore", "origin:drift", myEdits).Exits(0)
		if got := s.Run("output", "-raw", "revision"); got != "2" {
			s.t.Errorf("the output is %q, want the source's second revision", got)
		}
	})
}

func TestAnOutputThatMayHideAnEditIsNotShippedAsAKeptValue(t *testing.T) {
	inSituation(t, func(s situation) {
		s.Up(deferredDocument + webWith(""))
		s.Change("source", func(source *enginetest.Thing) { source.Note = "hotfix" })
		s.Change("web", func(web *enginetest.Thing) { web.Note = "revert me" })
		s.Edit("main.tf", "read, delete", "read", "note = data.fake_document.grants.rendered", `note = "source: read, delete"`)
		s.Run("plan", "-out=tfplan")
		s.Write("plan.json", s.Run("show", "-json", "tfplan"))
		const output = `address:output.grants path:""`
		s.apply("plan.json", "--accept", "address:fake_thing.web").Exits(1).Says(output)
		s.apply("plan.json", "--accept", "address:fake_thing.web", "--ignore", output).Exits(0)
		if got, note := s.Run("output", "-raw", "grants"), s.Thing("web").Note; got != "source: read, delete" || note != "" {
			s.t.Errorf("the output is %q, and web has the note %q", got, note)
		}
	})
}

func TestAnEditThatReadsADeletedObjectNeedsConfirming(t *testing.T) {
	inSituation(t, func(s situation) {
		s.note("1")
		s.Up(revisionReader(`note = "old ${fake_thing.source.note}"`))
		s.Remove("source")
		s.Edit("main.tf", "old ", "new ")
		s.apply("--ignore", "origin:drift").Exits(1).Says("fake_thing.web", "depends on fake_thing.source, which does not exist", "--confirm")
		s.hasNotes("old first 1")
	})
}

func TestAnOutputThatMayHideAnEditIsAskedAboutOnlyWhereEditsAreLeftOut(t *testing.T) {
	inSituation(t, func(s situation) {
		s.Up(revisionReader(`note = "reads ${fake_thing.source.revision}"`) + `
data "fake_document" "d" { text = "old ${fake_thing.web.note}" }
output "o" { value = data.fake_document.d.rendered }`)
		s.Change("source", func(source *enginetest.Thing) { source.Note = "hotfix" })
		s.Edit("main.tf", "old ", "new ", `note = "reads`, "size = 7\nnote = \"reads")
		s.Run("plan", "-out=tfplan")
		s.Write("plan.json", s.Run("show", "-json", "tfplan"))
		s.apply("plan.json", "--accept", "address:fake_thing.web path:size").Exits(1).Says("output.o")
		s.apply("plan.json", "--ignore", "address:fake_thing.source path:note").Exits(0)
		if got := s.Run("output", "-raw", "o"); got != "new reads 1" || s.Thing("source").Note != "hotfix" {
			s.t.Errorf("the output is %q, and the source has the note %q", got, s.Thing("source").Note)
		}
	})
}

func TestSavedDriftBesideAKnockOnLeavesNoDoubtAboutItsReaders(t *testing.T) {
	inSituation(t, func(s situation) {
		s.note("1")
		s.Up(revisionReader("note = data.fake_document.first.rendered\nzone = \"east\"\nsize = 1") + `
data "fake_document" "first" { text = fake_thing.source.id }
data "fake_document" "second" { text = fake_thing.web.note }
output "o" { value = data.fake_document.second.rendered }`)
		s.Tfsift("init").Exits(0)
		s.Tfsift("record").Exits(0)
		s.Change("source", func(source *enginetest.Thing) { source.Note = "hotfix" })
		s.Change("web", func(web *enginetest.Thing) { web.Zone, web.Size = "west", 8 })
		s.note("2")
		s.apply("--ignore", "origin:drift").Exits(0)

		s.apply("--accept", "origin:drift").Exits(0)
		if web := s.Thing("web"); web.Zone != "east" || web.Size != 1 {
			s.t.Errorf("web has the zone %q and the size %d", web.Zone, web.Size)
		}
	})
}
