package ui

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfsift/tfsift/model"
)

func (s *screen) wantApplies(w *fakeWorkflow, want int) {
	s.t.Helper()
	if err := s.end(); !errors.Is(err, w.applyErr) || w.applied != want {
		s.t.Errorf("Run returned %v after %d applies", err, w.applied)
	}
}

func TestADestroyTakesTheWordYes(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		w := serving(stack())
		w.applyErr = errors.New("the engine failed")
		s := open(t, w, at).at("user.old").press("jjir")
		s.shows("Apply to stack, workspace staging? 0 to add, 5 to change, 1 to destroy", "Destroys 1 resource - user.old", "Undoes 2 outside changes")
		s.shows("Checked", "This destroys user.old. Type yes to apply:")
		for _, answer := range []string{"", "y", "egistry", "yess"} {
			s.press(answer, enter).shows("That was not yes").press(" ", ctrlU).lacks("That was not yes")
		}
		s.press("yes", enter).wantApplies(w, 1)
		s.shows(`vm.web keeps size = "huge"`, "The engine applies checked")
		wantChoices(t, w.prepared, model.Choices{"vm.web:size": ignored})
	})
}

func TestAnyOtherApplyTakesEnterAndNoStrayKeys(t *testing.T) {
	for _, answer := range []string{"", "y", "yes"} {
		w := serving([]model.Diff{edited("queue.jobs", "ttl", "30", "60")})
		s := open(t, w, small).at("queue.jobs").press("r").shows("Checked", "Press enter to apply")
		s.press("egistry", enter).shows("nothing was applied").press(answer, enter).wantApplies(w, 1)
	}
}

func TestTheConfirmStepListsWhatOnlyFollows(t *testing.T) {
	open(t, serving(chain()), small).at("job.release").press("r").shows("Checked", "2 to add, 1 to change, 1 to destroy", "Also changes 1 dependent resource ~ policy.owner")
}

func TestAcceptingSomeAsksWhetherTheRestIsMeant(t *testing.T) {
	diffs := []model.Diff{replacing(edited("db.main", "engine", "15", "16")), edited("vm.web", "image", "1", "2"), deleted("queue.old")}
	only := model.Choices{"vm.web:image": acceptedInBulk, "db.main:engine": ignoredInBulk, "queue.old:": ignoredInBulk}
	w := serving(diffs)
	s := open(t, w, small).at("db.main").find("web").press("Ac")
	s.shows("A command for stack, workspace staging?", "You accepted 1 ~ vm.web", "You did not decide on 2 -/+ db.main", "Everything not ignored 1 to add, 1 to change, 2 to destroy")
	s.at("Only what I accepted 0 to add, 1 to change, 0 to destroy").press(enter).shows("terraform apply -choices=3").lacks("Destroys 2 resources")
	s.press(esc, "c", down, enter).shows("terraform apply -choices=1 Destroys 2 resources")
	s.press(esc, "r", enter).shows("Checked", "Press enter to apply").press(enter).wantApplies(w, 1)
	wantChoices(t, w.prepared, only)
	wantChoices(t, w.remembered, model.Choices{"vm.web:image": acceptedInBulk})
}

func TestEnterCountsOnlyAfterTheCheck(t *testing.T) {
	w, verdicts := serving(stack()), make(chan error)
	w.prepare = func(context.Context, []model.Diff) error { return <-verdicts }
	s := open(t, w, small).at("user.old").press("ryes", enter).shows("Press enter again once the check has passed")
	verdicts <- errors.New("these diffs are tied together")
	s.shows("Nothing was applied", "tied together").press(esc, "ryes", enter).shows("Press enter again")
	verdicts <- nil
	s.shows("Checked", "Type yes to apply: yes").press(enter).wantApplies(w, 1)
}

func TestCancellingTheCheckAppliesNothing(t *testing.T) {
	w, released := serving(stack()), make(chan struct{})
	w.prepare = func(ctx context.Context, _ []model.Diff) error {
		_ = untilCancelled(ctx, released) // the check passes all the same
		return nil
	}
	s := open(t, w, small).at("user.old").press("ryes").shows("Checking").press(ctrlC).shows("Stopping")
	close(released)
	s.shows("Cancelled. Nothing was applied.").press("q").wantApplies(w, 0)
}

func TestAMismatchIsShownAndDecidedOn(t *testing.T) {
	surprise := drifted("lb.front", "port", "80", "8080")
	surprise.Evidence = "This drifted since the review."
	w := serving(stack())
	w.prepare = func(_ context.Context, confirmed []model.Diff) error {
		if len(confirmed) == 1 && confirmed[0].ID == surprise.ID {
			return nil
		}
		return &model.Mismatch{Surprises: []model.Diff{surprise}}
	}
	s := open(t, w, small).at("user.old").press("r").shows("Nothing was applied", "lb.front port This drifted since the review.", `live now "8080"`)
	s.press("i").shows("cannot be ignored from here").press("a").shows("Checked").press("yes", enter).wantApplies(w, 1)
}

func TestAMismatchOnAReviewedDiffCanBeIgnored(t *testing.T) {
	w, verdicts := serving(stack()), make(chan error, 1)
	w.prepare = func(context.Context, []model.Diff) error { return <-verdicts }
	verdicts <- &model.Mismatch{Surprises: []model.Diff{edited("queue.jobs", "ttl", "30", "90")}}
	close(verdicts)
	open(t, w, small).at("user.old").press("r").shows("Nothing was applied").press("i").shows(`queue.jobs keeps ttl = "30"`, "Checked").quit()
	wantChoices(t, w.prepared, model.Choices{"queue.jobs:ttl": ignored})
}

func TestOpenQuestionsBlockTheApplyAndLeadToTheirRows(t *testing.T) {
	diffs := stack()
	diffs[5].Ruling = model.Ruling{Standing: model.Asks, Rule: &model.Rule{Name: "team"}}
	s := open(t, serving(diffs), small).at("user.old").find("queue").press("r")
	s.shows("First answer 1 question").at("net.main").at("(answer this)").press("ir").shows("Checked")
}

func TestTheCommandComesFirstIsCopiedAndStaysInTheTerminal(t *testing.T) {
	s := open(t, serving(stack()), small).at("user.old").press("jjic")
	s.shows("terraform apply -choices=1 Destroys 1 resource - user.old removed from the configuration It drags in the network.")
	s.press("y").until("OSC 52", func() bool {
		return strings.Contains(s.output(), ansi.SetSystemClipboard("terraform apply -choices=1\n"))
	})
	s.quit()
	s.shows("# This destroys user.old. # It drags in the network. terraform apply -choices=1").lacks("Out of date")

	s = open(t, serving(stack()), small).at("user.old").press("c", esc, "i").at("vm.web")
	s.quit()
	s.shows("# Out of date")
}

func TestExportAdoptsTheHotfixUnderTheCursor(t *testing.T) {
	w := serving(stack())
	s := open(t, w, small).at("user.old").find("image").press("x").shows("Adopt this", "+patch for adopt [address:pool.app path:image]")
	s.press(tab).shows("+patch for ignore-changes []").press(tab).shows("+patch for guard []").press("w").shows("Wrote 1 file").quit()
	if s.shows("+patch for guard"); len(w.written) != 1 || w.written[0].File != "guard.tf" {
		t.Errorf("wrote %v", w.written)
	}
}

// TestRandomKeysDestroyNothing presses any key but the y of yes, on every page.
func TestRandomKeysDestroyNothing(t *testing.T) {
	t.Setenv("EDITOR", "")
	t.Setenv("VISUAL", "")
	keys := append(strings.Split("aaiiAIDdupPsSemxwcrrRn][hljjjkgG/? ", ""), enter, enter, enter, esc, esc, esc, esc, tab, up, down, ctrlE)
	for seed := range uint64(30) {
		random, diffs := rand.New(rand.NewPCG(seed, 1)), append(stack(), chain()...)
		w := serving(slices.Repeat([][]model.Diff{diffs}, 50)...)
		s := open(t, w, small).at("user.old")
		for range 150 {
			s.press(keys[random.IntN(len(keys))])
		}
		s.press(esc, esc, esc, "q", "q").until("the end", func() bool {
			select {
			case <-s.ended:
				return true
			case <-time.After(20 * time.Millisecond):
				s.press(esc, "q") // the first ones may have come while work was running
				return false
			}
		})
		if s.err != nil {
			t.Fatalf("seed %d: %v", seed, s.err)
		}
		if review := w.judged(); w.applied > 0 && len(review.Outcome(review.Decide(w.prepared)).Destroys) > 0 {
			t.Fatalf("seed %d destroyed something", seed)
		}
	}
}
