//go:build e2e

package e2e

import (
	"crypto/md5"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tfsift/tfsift/internal/enginetest"
)

const upstream = "data \"terraform_remote_state\" \"up\" {\n  backend = \"local\"\n  config  = { path = \"jammy.state\" }\n}\n"

const latestImage = "data.terraform_remote_state.up.outputs.image"

// publish writes the state of another root module, which has an image and a list of zones as its outputs.
func (s situation) publish(name, image string, zones ...string) {
	s.Write(name+".state", fmt.Sprintf(`{"version": 4, "terraform_version": "1.4.0", "serial": 1, "lineage": "up", "resources": [], "outputs": {
		"image": {"type": "string", "value": %q}, "zones": {"type": ["list", "string"], "value": ["%s"]}}}`, image, strings.Join(zones, `", "`)))
}

// upWithBaseline creates the stack through tfsift, with the baseline in state.
func (s situation) upWithBaseline(mainTF string) {
	s.t.Helper()
	s.Write("main.tf", upstream+mainTF)
	s.Run("init", "-input=false")
	s.Tfsift("init").Exits(0)
	s.apply().Exits(0)
}

func TestARuleHoldsImageAfterImageAndLetsAnEditThrough(t *testing.T) {
	inSituation(t, func(s situation) {
		s.publish("jammy", "jammy-1", "a")
		s.publish("noble", "noble-1", "a")
		s.upWithBaseline(webWith("zone = " + latestImage + "\n  note = \"0\""))
		s.addRule("origin:input")
		for release := range 2 {
			s.publish("jammy", fmt.Sprint("jammy-", release+2), "a")
			s.checks(0, "zone input ignore")
			s.Edit("main.tf", fmt.Sprintf(`"%d"`, release), fmt.Sprintf(`"%d"`, release+1))
			s.apply().Exits(0)
			remoteIs(s, s.Thing("web").Zone+" "+s.Thing("web").Note, fmt.Sprint("jammy-1 ", release+1))
		}

		s.Edit("main.tf", `"up"`, `"images"`, ".up.", ".images.")
		s.checks(0, "zone input ignore")
		s.apply().Exits(0)

		// The edit alone would not replace the server, so the new image does not come with it unasked.
		s.Edit("main.tf", "zone = ", "zone = trimspace(", "outputs.image", "outputs.image)")
		s.apply().Exits(1).Says("--accept")
		s.Edit("main.tf", "zone = trimspace(", "zone = ", "outputs.image)", "outputs.image")

		s.apply("--accept", "address:fake_thing.web path:zone").Exits(0)
		remoteIs(s, s.Thing("web").Zone, "jammy-3")

		s.publish("jammy", "jammy-4", "a")
		s.apply().Exits(0)
		s.Edit("main.tf", "jammy.state", "noble.state")
		s.checks(2, "zone config undecided")
		s.apply().Exits(0)
		remoteIs(s, s.Thing("web").Zone, "noble-1")
	})
}

func TestAnEditAndAnInputInOneMap(t *testing.T) {
	for name, tags := range map[string]string{
		"written key by key": `{ Image = ` + latestImage + `, Team = "core" }`,
		"made by a function": `zipmap(["Image", "Team"], [` + latestImage + `, "core"])`,
	} {
		t.Run(name, func(t *testing.T) {
			inSituation(t, func(s situation) {
				s.publish("jammy", "jammy-1", "a")
				s.upWithBaseline(webWith("tags = " + tags))
				for i, teams := range [][2]string{{`"core"`, `"shop"`}, {`"shop"`, `"till"`}, {`"till"`, `"desk"`}} {
					s.publish("jammy", []string{"jammy-2", "jammy-2", "jammy-3"}[i], "a")
					s.Edit("main.tf", teams[0], teams[1])
					s.checks(2, `tags["Image"] input undecided`, `tags["Team"] config undecided`)
					s.apply("--accept", "origin:config").Exits(0)
					remoteIs(s, s.Thing("web").Tags, map[string]string{"Image": "jammy-1", "Team": strings.Trim(teams[1], `"`)})
				}
			})
		})
	}
}

func TestAnEditBesideAnAnswerThatIsHeldAlreadyNeedsNoQuestion(t *testing.T) {
	inSituation(t, func(s situation) {
		s.publish("jammy", "jammy-1", "a")
		s.upWithBaseline(webWith("tags = jsondecode(jsonencode({ Image = " + latestImage + `, Team = "core" }))`))
		s.addRule("origin:input")
		s.publish("jammy", "jammy-2", "a")
		s.note("1")
		s.apply().Exits(0)

		s.Edit("main.tf", "core", "edge")
		s.apply().Exits(0)
		remoteIs(s, s.Thing("web").Tags, map[string]string{"Image": "jammy-1", "Team": "edge"})
	})
}

func TestAnEditOfOnePartDoesNotLetANewAnswerOverwriteAHotfixInAnother(t *testing.T) {
	inSituation(t, func(s situation) {
		keep := []string{"--ignore", "origin:drift", "--ignore", "origin:input"}
		s.publish("jammy", "jammy-1", "a")
		s.upWithBaseline(webWith(`tags = zipmap(["Image", "Team"], [` + latestImage + `, "core"])`))
		s.Change("web", func(web *enginetest.Thing) { web.Tags["Image"] = "hotfix" })
		s.Edit("main.tf", `"core"`, `"shop"`)
		s.apply(keep...).Exits(0)
		s.publish("jammy", "jammy-2", "a")
		s.Edit("main.tf", `"shop"`, `"till"`)
		s.apply(keep...).Exits(0)
		remoteIs(s, s.Thing("web").Tags, map[string]string{"Image": "hotfix", "Team": "till"})
	})
}

func TestARefreshedAnswerThatIsOnlyHashedIsNotAppliedWithAnEditBesideIt(t *testing.T) {
	inSituation(t, func(s situation) {
		s.publish("jammy", "jammy-1", "a")
		s.upWithBaseline(webWith(`tags = zipmap(["Image", "Team"], [md5("a${` + latestImage + `}"), "core"])`))
		s.Edit("main.tf", `"a$`, `"b$`)
		s.apply("--ignore", "origin:input").Exits(0)
		applied := fmt.Sprintf("%x", md5.Sum([]byte("bjammy-1")))
		remoteIs(s, s.Thing("web").Tags["Image"], applied)

		s.publish("jammy", "jammy-2", "a")
		s.Run("apply", "-refresh-only", "-auto-approve")
		s.Edit("main.tf", `"core"`, `"shop"`)
		s.apply("--ignore", "origin:input").Exits(1).Says(`path:tags["Image"] is:question`).Omits(`path:tags["Team"]`)
		s.apply("--ignore", "origin:input", "--ignore", "is:question").Exits(0)
		remoteIs(s, s.Thing("web").Tags, map[string]string{"Image": applied, "Team": "shop"})
	})
}

func TestAnInputDoesNotOverwriteTheHotfixOfAReaderUnasked(t *testing.T) {
	inSituation(t, func(s situation) {
		s.publish("jammy", "jammy-1", "a")
		s.upWithBaseline(webWith("note = "+latestImage) + "resource \"fake_thing\" \"reader\" {\n  name = \"reader\"\n  note = \"on ${fake_thing.web.note}\"\n}\n")
		s.Change("reader", func(reader *enginetest.Thing) { reader.Note = "hotfix" })
		s.publish("jammy", "jammy-2", "a")
		s.apply("--ignore", "origin:drift").Exits(1)
		s.apply("--ignore", "origin:drift", "--ignore", "origin:input").Exits(0)
		remoteIs(s, s.Thing("reader").Note, "hotfix")
	})
}

func TestAnInputDoesNotOverwriteAHotfixUnasked(t *testing.T) {
	inSituation(t, func(s situation) {
		s.publish("jammy", "jammy-1", "a")
		s.upWithBaseline(webWith("note = " + latestImage))
		s.Change("web", func(web *enginetest.Thing) { web.Note = "hotfix" })
		s.note("1")
		s.apply("--ignore", "origin:drift").Exits(0)
		s.publish("jammy", "jammy-2", "a")
		s.Tfsift("report").Says("overwrites a change that was made outside Terraform")
		s.apply("--ignore", "origin:drift").Exits(1)
		s.apply("--ignore", "origin:drift", "--ignore", "origin:input").Exits(0)
		s.addRule("origin:drift path:note")
		s.apply().Exits(1)
		s.apply("--ignore", "path:note is:question").Exits(0)
		s.checks(0, "note drift ignore")
		s.hasNotes("hotfix 1")
	})
}

func TestCreatesAndDeletesThatFollowAnInput(t *testing.T) {
	inSituation(t, func(s situation) {
		names := func() string {
			var found []string
			for _, name := range []string{"a", "b", "c", "mine"} {
				if _, exists := s.Things()[name]; exists {
					found = append(found, name)
				}
			}
			return strings.Join(found, " ")
		}
		s.publish("jammy", "", "a", "b")
		s.upWithBaseline("resource \"fake_thing\" \"zone\" {\n  for_each = toset(concat(data.terraform_remote_state.up.outputs.zones, []))\n  name = each.key\n}\n")
		s.addRule("origin:input")
		s.publish("jammy", "", "b", "c")
		for _, note := range []string{"1", "2"} {
			s.note(note)
			s.apply().Exits(0)
			s.Tfsift("check").Exits(0)
			remoteIs(s, names(), "a b")
		}

		s.Edit("main.tf", "[]", `["mine"]`)
		s.apply().Exits(0)
		remoteIs(s, names(), "a b mine")

		// Once state has the new answer, nothing shows whether the next edit is what removes a.
		s.Run("apply", "-refresh-only", "-auto-approve")
		s.Tfsift("check").Exits(0)
		s.Edit("main.tf", `["mine"]`, `["mine", "b"]`)
		s.apply().Exits(1).Says(`zone["a"]`, `zone["c"]`)

		// Keys that are written out are an edit, also one that was held back as an input.
		s.Edit("main.tf", "data.terraform_remote_state.up.outputs.zones", `["a", "c"]`)
		s.apply().Exits(0)
		remoteIs(s, names(), "a b c mine")
	})
}

func TestATimestampIsQuietUntilItsExpressionIsEdited(t *testing.T) {
	inSituation(t, func(s situation) {
		s.publish("jammy", "", "a")
		s.upWithBaseline(webWith(`note = "first ${timestamp()}"`))
		s.addRule("origin:input")
		for _, word := range []string{"second", "third"} {
			s.checks(0, "note input ignore")
			before := s.Thing("web").Note
			s.note(word)
			s.apply().Exits(0)
			remoteIs(s, s.Thing("web").Note, before)

			s.Edit("main.tf", strings.Fields(before)[0], word)
			s.checks(2, "note config undecided")
			s.Tfsift("plan", "--out", "tfplan").Exits(0)
			s.Run("apply", "tfplan")
			remoteIs(s, strings.Fields(s.Thing("web").Note)[0], word)
		}
		s.checks(0, "note input ignore")
	})
}

func TestDayOneAsksOnceAboutATimestamp(t *testing.T) {
	inSituation(t, func(s situation) {
		s.Up(webWith(`note = timestamp()`))
		s.Tfsift("record").Exits(0).Says("fake_thing.web note")
		s.checks(2, "note input? undecided")
		s.Tfsift("record", "--not-edited").Exits(0)
		s.checks(2, "note input undecided")
	})
}

func TestThePlansTimeIsAppliedBesideAKeptHotfix(t *testing.T) {
	inSituation(t, func(s situation) {
		s.publish("jammy", "", "a")
		s.upWithBaseline(webWith(`note = "asked"
  tags = { Planned = plantimestamp() }`) + "output \"planned\" { value = plantimestamp() }\n")
		first := s.Thing("web").Tags["Planned"]
		s.Change("web", func(web *enginetest.Thing) { web.Note = "hotfix" })
		time.Sleep(time.Second) // plantimestamp() counts whole seconds
		s.Run("plan", "-out=tfplan")
		time.Sleep(time.Second)
		s.apply("tfplan", "--ignore", "origin:drift").Exits(0)
		if web := s.Thing("web"); web.Note != "hotfix" || web.Tags["Planned"] == first {
			s.t.Errorf("the object is %+v, and was planned at %s before", web, first)
		}
	})
}
