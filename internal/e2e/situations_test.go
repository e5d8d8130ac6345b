//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsift/tfsift/internal/enginetest"
)

const baselineFile = ".tfsift.baseline.json"

// situation is a stack with one thing, named web.
type situation struct {
	*enginetest.Stack
	t *testing.T
}

func webWith(arguments string) string {
	return "resource \"fake_thing\" \"web\" {\n  name = \"web\"\n  " + arguments + "\n}\n"
}

func inSituation(t *testing.T, test func(situation)) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) { test(situation{s, t}) })
}

func (s situation) apply(args ...string) enginetest.Result {
	s.t.Helper()
	return s.Tfsift(append([]string{"apply", "--auto-approve"}, args...)...).Omits("Warning: the baseline")
}

func (s situation) addRule(selector string) enginetest.Result {
	s.t.Helper()
	return s.Tfsift("rule", "add", selector, "--reason", "On purpose").Exits(0)
}

// note edits an unrelated attribute, so that the next apply has something to do and so writes state.
func (s situation) note(text string) {
	s.Write("other.tf", fmt.Sprintf("resource \"fake_thing\" \"other\" {\n  name = \"other\"\n  note = %q\n}\n", text))
}

// checks runs check, and compares its exit code and the planned diffs of web that are not knock-ons.
func (s situation) checks(code int, want ...string) {
	s.t.Helper()
	var report struct {
		Diffs []struct {
			Address, Path, Origin, Decision string
			Certain, Unconfirmed, Planned   bool
			CausedBy                        []string `json:"caused_by"`
		}
	}
	if err := json.Unmarshal([]byte(s.Tfsift("check", "--format", "json").Exits(code).Stdout), &report); err != nil {
		s.t.Fatal(err)
	}
	var got []string
	for _, d := range report.Diffs {
		if d.Address == "fake_thing.web" && d.Planned && len(d.CausedBy) == 0 {
			got = append(got, fmt.Sprintf("%s %s%s %s", d.Path, d.Origin, map[bool]string{false: "?"}[d.Certain || d.Unconfirmed], d.Decision))
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		s.t.Errorf("check shows %q, want %q", got, want)
	}
}

func remoteIs[T any](s situation, got, want T) {
	s.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		s.t.Fatalf("the remote object differs:\n%s\n%s", diff, s.Read(baselineFile))
	}
}

func TestAPlainApplyBehindTheBaseline(t *testing.T) {
	inSituation(t, func(s situation) {
		roll := func(image string) { s.Change("web", func(x *enginetest.Thing) { x.Note = image }) }
		s.Up(webWith(`note = "image-1"`))
		roll("image-2")
		s.addRule("address:fake_thing.web path:note").Says(`keep "image-2"`)
		s.Edit("main.tf", "image-1", "image-9")
		s.apply().Exits(0)

		// A plain apply absorbs the next roll behind the baseline, which takes one answer.
		roll("image-10")
		s.Run("apply", "-refresh-only", "-auto-approve")
		s.apply().Exits(1).Says("--ignore 'address:fake_thing.web path:note is:question'")
		s.apply("--ignore", "address:fake_thing.web path:note").Exits(0).Says("Nothing is left")
		s.checks(0, "note drift ignore")

		// The rollback of a plainly applied edit gives the same plan, and is not swallowed.
		s.Edit("main.tf", "image-9", "image-11")
		s.Run("apply", "-auto-approve")
		s.Edit("main.tf", "image-11", "image-9")
		s.apply().Exits(1)
		s.apply("--accept", "path:note").Exits(0)
		remoteIs(s, s.Thing("web").Note, "image-9")
	})
}

func TestRulesKeepPartsOfMapsDocumentsAndBlocks(t *testing.T) {
	inSituation(t, func(s situation) {
		s.Up(webWith(`tags = { Team = "web", Old = "x" }
  policy = jsonencode({ parameters = { retries = 1 } })
  disk {
    name = "data"
    size = 10
  }`))
		s.addRule("type:fake_* outside:added").Says("covers no change today")
		s.Change("web", func(x *enginetest.Thing) {
			x.Tags["CostCenter"], x.Policy = "4711", `{"parameters":{"$connections":{"bus":"id"},"retries":1}}`
			x.Disks[0].Size = 20
		})
		s.addRule("address:fake_thing.web path:disk")
		s.Edit("main.tf", `Old = "x"`, `New = "y"`, "retries = 1", "retries = 2")
		s.apply().Exits(0)
		web := s.Thing("web")
		remoteIs(s, web.Tags, map[string]string{"Team": "web", "New": "y", "CostCenter": "4711"})
		remoteIs(s, web.Policy, `{"parameters":{"$connections":{"bus":"id"},"retries":2}}`)
		s.checks(0, `disk["data"].size drift ignore`, `policy.parameters["$connections"].bus drift ignore`, `tags["CostCenter"] drift ignore`)

		// A saved plan that the engine applies by itself leaves no question behind.
		s.Change("web", func(x *enginetest.Thing) { x.Tags["Owner"], x.Tags["Team"] = "platform", "tampered" })
		s.Tfsift("plan", "--out", "../exact").Exits(0)
		s.Run("apply", "../exact")
		remoteIs(s, s.Thing("web").Tags, map[string]string{"Team": "web", "New": "y", "CostCenter": "4711", "Owner": "platform"})
		remoteIs(s, s.Thing("web").Disks[0].Size, 20)
		s.Tfsift("check").Exits(0)

		s.Remove("web")
		s.checks(2, " drift undecided")
	})
}

func TestAnEditThatAPlainApplyFailedToMakeIsNotKeptAsDrift(t *testing.T) {
	inSituation(t, func(s situation) {
		s.publish("jammy", "jammy-1", "a")
		s.upWithBaseline(webWith(`tags = { team = "core", cost = "1", env = "dev" }`))
		s.Edit("main.tf", `"core"`, `"shop"`, `cost = "1"`, `cost = "2"`)
		mend, undo := s.Fail(enginetest.Writing, "web", "quota"), s.StoreFailures()
		s.Shell(string(s.Engine) + " apply -auto-approve").Exits(1)
		mend()
		undo()
		s.Change("web", func(web *enginetest.Thing) { web.Tags["env"] = "hotfix" })
		s.apply("--ignore", "origin:drift").Exits(1).Says(`path:tags["team"] is:question`, `path:tags["cost"] is:question`)
		s.apply("--ignore", "origin:drift", "--accept", "is:question", "--ignore", `path:tags["env"] is:question`).Exits(0)
		remoteIs(s, s.Thing("web").Tags, map[string]string{"team": "shop", "cost": "2", "env": "hotfix"})
	})
}

func TestTheRetryOfAFailedPipelineWithNoBaselineShipsTheEdit(t *testing.T) {
	inSituation(t, func(s situation) {
		s.Up(webWith("size = 1"))
		before := s.Read("terraform.tfstate")
		s.Edit("main.tf", "size = 1", "size = 2")
		release := []string{"--ignore", "origin:drift", "--accept", "path:size is:question"}
		mend, undo := s.Fail(enginetest.Writing, "web", "quota"), s.StoreFailures()
		s.apply(release...).Exits(1).Says("quota")
		mend()
		undo()
		if s.Read("terraform.tfstate.backup") != before {
			s.t.Error("the backup is not the state from before the apply")
		}
		s.Shell("rm " + baselineFile).Exits(0) // a failed pipeline commits nothing
		s.apply(release...).Exits(0)
		remoteIs(s, s.Thing("web").Size, 2)
	})
}

func TestTheShimRetriesASavedPlanThatFailedWithNoQuestion(t *testing.T) {
	for _, inState := range []bool{true, false} {
		t.Run(fmt.Sprint("baseline in state: ", inState), func(t *testing.T) {
			inSituation(t, func(s situation) {
				s.Up(webWith("size = 1\n  note = \"a\""))
				if inState {
					s.Tfsift("init").Exits(0)
				}
				s.Tfsift("record").Exits(0)
				s.Change("web", func(web *enginetest.Thing) { web.Note = "hotfix" })
				s.Edit("main.tf", "size = 1", "size = 2")
				useShim(t, s.Stack)
				const release = `export TFSIFT_ARGS='--ignore origin:drift'; $TF plan -out=../saved && $TF apply ../saved`
				mend, undo := s.Fail(enginetest.Writing, "web", "quota"), s.StoreFailures()
				s.Shell(release).Exits(1).Says("quota").Omits("Warning")
				mend()
				undo()
				s.Shell(release).Exits(0)
				remoteIs(s, fmt.Sprint(s.Thing("web").Note, s.Thing("web").Size), "hotfix2")
			})
		})
	}
}

func TestAFailedApplyRecordsOnlyWhatHappened(t *testing.T) {
	inSituation(t, func(s situation) {
		s.note("a")
		s.Up(webWith("size = 1\n  secret = \"first-secret\""))
		s.addRule("type:fake_thing")
		s.Change("web", func(x *enginetest.Thing) { x.Secret = "rotated-secret" })
		s.Edit("main.tf", "size = 1", "size = 2")
		s.note("b")
		mend := s.Fail(enginetest.Writing, "web", "quota")
		s.apply().Exits(1).Says("quota")
		mend()
		s.checks(2, "secret drift ignore", "size config undecided")
		if baseline := s.Read(baselineFile); strings.Contains(baseline, "-secret") || !strings.Contains(baseline, "=2$") {
			s.t.Errorf("the baseline is\n%s", baseline)
		}

		// The edit that did get through is known, so its rollback needs no question.
		s.note("a")
		s.apply().Exits(0)
		remoteIs(s, fmt.Sprintln(s.Thing("web").Size, s.Thing("web").Secret, s.Thing("other").Note), "2 rotated-secret a\n")

		if err := os.Remove(filepath.Join(s.Dir, baselineFile)); err != nil {
			s.t.Fatal(err)
		}
		s.Edit("main.tf", "size = 2", "size = 3")
		s.apply().Exits(1).Says("path:size", "path:secret")
	})
}
