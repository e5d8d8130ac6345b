//go:build e2e

package e2e

import (
	"maps"
	"slices"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

const (
	readersNote      = "address:fake_thing.web path:note"
	readsRevision    = `"reads ${fake_thing.source.revision}"`
	deferredRevision = `data "fake_document" "d" { text = ` + readsRevision + ` }`
)

// keepSourceOf leaves web with the note "reads 1", and a kept source that an outside change has brought to revision 7.
func keepSourceOf(s situation, note string) {
	s.note("1")
	s.Up(revisionReader("note = " + note))
	s.Tfsift("init").Exits(0)
	s.Tfsift("record").Exits(0)
	s.Change("source", func(source *enginetest.Thing) { source.Note, source.Revision = "hotfix", 7 })
	s.addRule("address:fake_thing.source")
	s.note("2")
}

func TestAnAcceptedReaderGetsTheKeptValue(t *testing.T) {
	for _, selector := range []string{readersNote, "address:fake_thing.web"} {
		t.Run(selector, func(t *testing.T) {
			inSituation(t, func(s situation) {
				keepSourceOf(s, readsRevision)
				s.apply("--accept", selector).Exits(0).Omits("is not applied")
				s.hasNotes("reads 7 1")
				remoteIs(s, s.Thing("source").Note, "hotfix")
				s.checks(2)
			})
		})
	}
}

func TestAnAcceptedReaderBehindADataSourceGetsTheKeptValue(t *testing.T) {
	inSituation(t, func(s situation) {
		s.Write("data.tf", deferredRevision)
		keepSourceOf(s, "data.fake_document.d.rendered")
		s.apply("--accept", readersNote).Exits(0)
		s.hasNotes("reads 7 1")
	})
}

func TestAReaderOfAKeptValueFailsTheCheckUntilItIsApplied(t *testing.T) {
	for name, note := range map[string]string{"directly": readsRevision, "behind a data source": "data.fake_document.d.rendered"} {
		t.Run(name, func(t *testing.T) {
			inSituation(t, func(s situation) {
				s.Write("data.tf", deferredRevision)
				keepSourceOf(s, note)
				s.Tfsift("check", "--fail-on", "drift").Exits(2).Says("reads revision of fake_thing.source")
				s.apply().Exits(0).Omits("Undoes")
				s.hasNotes("reads 7 2")
				remoteIs(s, s.Thing("source").Note, "hotfix")
				s.checks(0)
			})
		})
	}
}

func TestASelectionThatKeepsDriftKeepsItsReaders(t *testing.T) {
	inSituation(t, func(s situation) {
		keepSourceOf(s, readsRevision)
		s.apply("--ignore", "origin:drift").Exits(0)
		s.hasNotes("reads 1 2")
	})
}

func TestAReaderOfAHotfixThatIsTakenBackByHandIsNoEdit(t *testing.T) {
	inSituation(t, func(s situation) {
		s.publish("jammy", "jammy-1", "a")
		s.note("1")
		s.upWithBaseline(revisionReader(`note = "reads ${fake_thing.source.note}"`))
		s.Change("source", func(source *enginetest.Thing) { source.Note = "hotfix" })
		s.addRule("address:fake_thing.source")
		s.note("2")
		s.apply("--confirm", confirmToken.FindStringSubmatch(s.apply().Exits(1).Output())[1]).Exits(0)
		s.hasNotes("reads hotfix 2")

		s.Change("source", func(source *enginetest.Thing) { source.Note = "first" })
		s.Tfsift("check", "--fail-on", "config").Exits(0)
		s.Tfsift("check").Exits(2)
		s.apply().Exits(0)
		s.hasNotes("reads first 2")
	})
}

func TestAnAdoptionDoesNotUndoTheHotfixOfAReaderThatHadFollowed(t *testing.T) {
	for name, test := range map[string]struct{ from, to, want string }{
		"the adoption":          {`"first"`, `"hotfix"`, "own 4"},
		"an edit of the reader": {"${fake_thing.source.note}", "hotfix", "reads hotfix 4"},
	} {
		t.Run(name, func(t *testing.T) {
			inSituation(t, func(s situation) {
				release := func(note string, flags ...string) enginetest.Result {
					s.note(note)
					return s.apply(append(flags, "--ignore", "origin:drift")...)
				}
				s.publish("jammy", "jammy-1", "a")
				s.note("1")
				s.upWithBaseline(revisionReader(`note = "reads ${fake_thing.source.note}"`))
				s.Change("source", func(source *enginetest.Thing) { source.Note = "hotfix" })
				release("2", "--confirm", confirmToken.FindStringSubmatch(release("2").Exits(1).Output())[1]).Exits(0)
				s.hasNotes("reads hotfix 2")
				s.Change("web", func(web *enginetest.Thing) { web.Note = "own" })
				release("3").Exits(0)

				s.Edit("main.tf", test.from, test.to)
				release("4").Exits(0)
				s.hasNotes(test.want)
			})
		})
	}
}

func TestAnIgnoredReaderOfAKeptValueIsNoEdit(t *testing.T) {
	inSituation(t, func(s situation) {
		keepSourceOf(s, readsRevision)
		s.apply("--ignore", readersNote).Exits(0)
		s.checks(2, "note drift undecided")

		s.Change("source", func(source *enginetest.Thing) { source.Note, source.Revision = "another", 8 })
		s.note("3")
		s.apply("--ignore", "origin:drift").Exits(0)
		s.hasNotes("reads 1 3")
		s.checks(2, "note drift undecided")

		s.Edit("main.tf", "reads ", "has ")
		s.checks(2, "note conflict undecided")
		s.apply().Exits(0)
		s.hasNotes("has 8 3")
	})
}

func TestAnIgnoredReaderBehindADataSourceIsNoProvenEdit(t *testing.T) {
	inSituation(t, func(s situation) {
		s.Write("data.tf", deferredRevision)
		keepSourceOf(s, "data.fake_document.d.rendered")
		s.apply("--ignore", readersNote).Exits(0)
		s.apply("--ignore", "origin:drift").Exits(1).Says(readersNote + " is:question")
		s.hasNotes("reads 1 2")
	})
}

func TestAReaderOfAValueThatAPlainRefreshSavedIsNoProvenEdit(t *testing.T) {
	readers := map[string]string{
		"directly":             readsRevision,
		"behind a data source": "data.fake_document.d.rendered",
		"beside an input":      `"reads ${fake_thing.source.revision}${substr(` + latestImage + `, 0, 0)}"`,
	}
	for name, note := range readers {
		t.Run(name, func(t *testing.T) {
			inSituation(t, func(s situation) {
				s.publish("jammy", "jammy-1", "a")
				s.Write("data.tf", deferredRevision)
				s.note("1")
				s.upWithBaseline(revisionReader("note = " + note + "\n  size = 1"))
				s.Change("source", func(source *enginetest.Thing) { source.Revision = 7 })
				s.Run("apply", "-refresh-only", "-auto-approve")
				s.Edit("main.tf", "size = 1", "size = 2")
				s.checks(2, "note config? undecided", "size config undecided")
				s.apply("--ignore", "origin:drift").Exits(1).Says(readersNote + " is:question")

				s.Tfsift("record").Exits(0)
				s.apply("--ignore", "origin:drift").Exits(1).Says(readersNote + " is:question")
				s.apply("--ignore", "origin:drift", "--ignore", readersNote+" is:question").Exits(0)
				s.note("2")
				s.apply("--ignore", "origin:drift").Exits(0)
				s.hasNotes("reads 1 2")
				remoteIs(s, s.Thing("web").Size, 2)
			})
		})
	}
}

func TestAReaderOfAValueThatAPartialApplySavedIsNoProvenEdit(t *testing.T) {
	for _, flag := range []string{"-refresh-only", "-target=fake_thing.source"} {
		t.Run(flag, func(t *testing.T) {
			inSituation(t, func(s situation) {
				s.publish("jammy", "jammy-1", "a")
				s.note("1")
				s.upWithBaseline(revisionReader("note = " + readsRevision))
				s.Change("source", func(source *enginetest.Thing) { source.Revision = 7 })
				s.apply(flag).Exits(0)
				s.apply("-target=fake_thing.source").Exits(0)
				s.apply("--ignore", "origin:drift").Exits(1).Says(readersNote + " is:question")
				s.apply().Exits(0)
				s.Edit("main.tf", "reads ", "has ")
				s.apply("--ignore", "origin:drift").Exits(0)
				s.hasNotes("has 7 1")
			})
		})
	}
}

func TestAReaderBehindADataSourceOfANewOutsideChangeIsNoProvenEdit(t *testing.T) {
	inSituation(t, func(s situation) {
		s.publish("jammy", "jammy-1", "a")
		s.Write("data.tf", deferredRevision)
		s.note("1")
		s.upWithBaseline(revisionReader("note = data.fake_document.d.rendered"))
		s.Change("source", func(source *enginetest.Thing) { source.Revision = 7 })
		s.apply("--ignore", "origin:drift").Exits(1).Says(readersNote+" is:question", "follows revision of fake_thing.source")
		s.hasNotes("reads 1 1")
	})
}

func TestKeysThatFollowAnOutsideChangeAreNoProvenEdit(t *testing.T) {
	inSituation(t, func(s situation) {
		s.publish("jammy", "jammy-1", "a")
		s.upWithBaseline(revisionReader(`note = "plain"`))
		s.Write("keyed.tf", "resource \"fake_thing\" \"keyed\" {\n  for_each = toset([\"r${fake_thing.source.revision}\"])\n  name = each.key\n}\n")
		s.apply("--ignore", "origin:drift").Exits(0)
		s.Change("source", func(source *enginetest.Thing) { source.Revision = 7 })
		for _, release := range []string{"1", "2", "3"} {
			s.note(release)
			s.apply("--ignore", "origin:drift").Exits(1).Says(`keyed["r1"] (delete)`)
			s.apply("--ignore", "origin:drift", "--ignore", "is:question").Exits(0)
			s.hasNotes("plain " + release)
			remoteIs(s, slices.Sorted(maps.Keys(s.Things())), []string{"other", "r1", "source", "web"})
		}
		s.apply().Exits(0)
		s.Edit("keyed.tf", `"r$`, `"v$`)
		s.apply("--ignore", "origin:drift").Exits(0)
		remoteIs(s, s.Thing("v7").Name, "v7")
	})
}

func TestAnEditThatStartsToReadAComputedValueIsProven(t *testing.T) {
	inSituation(t, func(s situation) {
		s.publish("jammy", "jammy-1", "a")
		s.note("1")
		s.upWithBaseline(revisionReader(`note = "plain"`))
		s.Edit("main.tf", `"plain"`, readsRevision)
		s.apply("--ignore", "origin:drift").Exits(0)
		s.Run("apply", "-refresh-only", "-auto-approve")
		s.Edit("main.tf", "reads ", "has ")
		s.apply("--ignore", "origin:drift").Exits(0)
		s.hasNotes("has 1 1")
	})
}

func TestAnOutputReportsAnOutsideChangeThatThePlanLeavesAlone(t *testing.T) {
	for name, test := range map[string]struct {
		rule, want string
		flags      []string
	}{
		"a selection keeps drift":     {flags: []string{"--ignore", "origin:drift"}, want: "reads 7"},
		"a rule keeps drift":          {rule: "origin:drift", want: "reads 7"},
		"a selector names the output": {flags: []string{"--ignore", "address:output.revision"}, want: "reads 1"},
		"a rule names the output":     {rule: "address:output.revision", want: "reads 1"},
	} {
		t.Run(name, func(t *testing.T) {
			inSituation(t, func(s situation) {
				s.publish("jammy", "jammy-1", "a")
				s.note("1")
				s.upWithBaseline(revisionReader(`note = "plain"`) + `output "revision" { value = ` + readsRevision + ` }`)
				s.Change("source", func(source *enginetest.Thing) { source.Revision = 7 })
				if test.rule != "" {
					s.addRule(test.rule)
				}
				s.note("2")
				s.apply(test.flags...).Exits(0)
				remoteIs(s, s.Run("output", "-raw", "revision"), test.want)
			})
		})
	}
}
