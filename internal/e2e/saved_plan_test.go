//go:build e2e

package e2e

import (
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

func TestAPlanThatTfsiftSavedIsNotNarrowed(t *testing.T) {
	inSituation(t, func(s situation) {
		useShim(s.t, s.Stack)
		s.note("1")
		s.Up(webWith("note = \"first\"\nsize = 1"))
		s.Change("web", func(web *enginetest.Thing) { web.Note, web.Size = "hotfix", 8 })
		s.addRule("address:fake_thing.web path:note")
		s.note("2")
		s.Shell("$TF plan -out saved").Exits(0)

		s.apply("saved", "--ignore", "path:size").Exits(1).Says("plan again").Omits("--confirm", "~tfsift")
		s.addRule("address:fake_thing.web path:size")
		s.Shell("$TF apply saved").Exits(1).Says("cannot narrow").Omits("--confirm", "~tfsift")
		s.hasNotes("hotfix 1")

		s.Shell("$TF plan -out saved").Exits(0)
		s.addRule("address:fake_thing.web path:zone") // it leaves nothing more out
		s.Shell("$TF apply saved").Exits(0)
		s.hasNotes("hotfix 2")
		remoteIs(s, s.Thing("web").Size, 8)
	})
}
