//go:build e2e

package e2e

import (
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

// Any change of a resource puts off the reading of a data source that reads it, and so makes the readers of that unknown.

func TestAHeldAnswerStaysInAMapThatAnEditOnlyMakesUnknown(t *testing.T) {
	inSituation(t, func(s situation) {
		s.publish("jammy", "jammy-1", "a")
		s.Write("data.tf", `data "fake_document" "d" { text = fake_thing.source.id }`)
		s.upWithBaseline(revisionReader("tags = jsondecode(jsonencode({ source = data.fake_document.d.rendered, image = " + latestImage + " }))"))
		s.addRule("origin:input")
		s.publish("jammy", "jammy-2", "a")
		s.Edit("main.tf", "first", "second")

		s.Tfsift("report").Exits(0).Says(latestImage + " has a new answer")
		s.apply().Exits(0)
		remoteIs(s, s.Thing("source").Note+" "+s.Thing("web").Tags["image"], "second jammy-1")
	})
}

// upWithReadDeferredByDrift leaves web reading the source through a data source, and a tag on the source that was added outside.
func (s situation) upWithReadDeferredByDrift() {
	s.publish("jammy", "jammy-1", "a")
	s.Write("data.tf", deferredRevision)
	s.upWithBaseline(revisionReader("note = data.fake_document.d.rendered"))
	s.Change("source", func(source *enginetest.Thing) { source.Tags = map[string]string{"cost": "4711"} })
}

func TestAReaderThatAFailedApplyLeftBehindCatchesUpBesideKeptDrift(t *testing.T) {
	inSituation(t, func(s situation) {
		s.upWithReadDeferredByDrift()
		s.git("init", "--quiet")
		s.commit("Add web")
		s.Edit("main.tf", "first", "second")
		s.commit("Edit the source")
		recovers := s.Fail(enginetest.Writing, "web", outage)
		s.apply("--ignore", "origin:drift").Exits(1).Says(outage)
		recovers()

		s.apply("--ignore", "origin:drift").Exits(0)
		remoteIs(s, s.Thing("web").Note+" "+s.Thing("source").Tags["cost"], "reads 2 4711")
	})
}

func TestAnEditBehindAReadThatKeptDriftPutsOffShipsAfterASavedPlan(t *testing.T) {
	inSituation(t, func(s situation) {
		s.upWithReadDeferredByDrift()
		s.addRule("origin:drift")
		s.Edit("main.tf", "first", "second")
		s.Tfsift("plan", "--out", "checked").Exits(0)
		s.Run("apply", "checked")
		s.Tfsift("record").Exits(0)

		s.Edit("data.tf", "reads ", "has ")
		s.apply().Exits(0)
		remoteIs(s, s.Thing("web").Note+" "+s.Thing("source").Tags["cost"], "has 2 4711")
	})
}
