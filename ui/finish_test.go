package ui

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfsift/tfsift/model"
)

func TestCommandsCanBeCopiedAndStayInTheTerminal(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		s := open(t, serving(stack()), at).at("vm.web").press("ic").shows("It drags in the network.", "terraform apply -choices=1")
		s.press("y").until("OSC 52", func() bool {
			return strings.Contains(s.output(), ansi.SetSystemClipboard("terraform apply -choices=1\n"))
		})
		s.quit()
		s.shows("# It drags in the network. terraform apply -choices=1").lacks("Out of date")
	})
}

func TestCommandsThatDecisionsOvertookSaySo(t *testing.T) {
	s := open(t, serving(stack()), small).at("vm.web").press("c", esc, "i")
	s.quit()
	s.shows("# Out of date")
}

func TestExportWritesOnlyThePreviewedStyle(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		w := serving(stack())
		s := open(t, w, at).at("vm.web").press("x").shows("[ignore-changes]", "+patch for ignore-changes")
		s.press(tab).shows("+patch for guard").press(tab).shows("+patch for adopt").press("w").shows("Wrote 1 file").quit()
		if s.shows("+patch for adopt"); len(w.written) != 1 || w.written[0].File != "adopt.tf" {
			t.Errorf("wrote %v", w.written)
		}
	})
}

func TestApplyTakesTwoKeysAndLeavesItsResult(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		w := serving(stack())
		w.applyErr = errors.New("the engine failed")
		s := open(t, w, at).at("vm.web").press("yir").
			shows("Destroys 1 resource user.old destroy it", "Undoes 2 outside changes", "Checked", "y applies it, and destroys 1 resource")
		s.press(enter, "r", "n").at("user.old").press("r").shows("Checked").press("y")
		if err := s.end(); !errors.Is(err, w.applyErr) || w.applied != 1 {
			t.Errorf("Run returned %v after %d applies", err, w.applied)
		}
		s.shows(`vm.web size keep "huge"`, "The engine applies checked")
		wantChoices(t, w.prepared, model.Choices{"vm.web:size": ignored})
	})
}

func TestAYesWaitsForTheCheck(t *testing.T) {
	w, verdicts := serving(stack()), make(chan error)
	w.prepare = func(context.Context, []model.Diff) error { return <-verdicts }
	s := open(t, w, small).at("vm.web").press("ry").shows("Applying as soon as the check has passed")
	verdicts <- errors.New("these diffs are tied together")
	s.shows("Nothing was applied", "tied together", "Destroys 1 resource").press("y", esc, "ry").shows("Applying as soon as")
	verdicts <- nil
	if err := s.end(); err != nil || w.applied != 1 {
		t.Errorf("Run returned %v after %d applies", err, w.applied)
	}
}

func TestAMismatchIsShownAndDecidedOn(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		surprise := drifted("lb.front", "port", "80", "8080")
		surprise.Evidence = "This drifted since the review."
		w := serving(stack())
		w.prepare = func(_ context.Context, confirmed []model.Diff) error {
			if len(confirmed) == 1 && confirmed[0].ID == surprise.ID {
				return nil
			}
			return &model.Mismatch{Surprises: []model.Diff{surprise}}
		}
		s := open(t, w, at).at("vm.web").press("ry").shows("Nothing was applied", "lb.front port This drifted since the review.", `live "8080"`)
		s.press("yi").shows("cannot be ignored from here").press("a").shows("Checked").press("y")
		if err := s.end(); err != nil || w.applied != 1 {
			t.Errorf("Run returned %v after %d applies", err, w.applied)
		}
	})
}

func TestAMismatchOnAReviewedDiffCanBeIgnored(t *testing.T) {
	w, verdicts := serving(stack()), make(chan error, 1)
	w.prepare = func(context.Context, []model.Diff) error { return <-verdicts }
	verdicts <- &model.Mismatch{Surprises: []model.Diff{edited("queue.jobs", "ttl", "30", "90")}}
	close(verdicts)
	open(t, w, small).at("vm.web").press("r").shows("Nothing was applied").press("i").shows(`queue.jobs ttl keep "30"`, "Checked").quit()
	wantChoices(t, w.prepared, model.Choices{"queue.jobs:ttl": ignored})
}

func TestOpenQuestionsBlockTheApplyAndLeadToTheirRows(t *testing.T) {
	diffs := stack()
	diffs[5].Ruling = model.Ruling{Standing: model.Asks, Rule: &model.Rule{Name: "team"}}
	s := open(t, serving(diffs), small).at("vm.web").press("A").find("queue").press("Hr")
	s.shows("tfsift asks about 1 diff").at("! ~ net.main").press("ar").shows("Checked")
}

// untilCancelled is work that ends only when it is cancelled and then released.
func untilCancelled(ctx context.Context, released <-chan struct{}) error {
	<-ctx.Done()
	<-released
	return ctx.Err()
}

func TestCancellingAPlanWaitsForIt(t *testing.T) {
	w, released := serving(stack()), make(chan struct{})
	w.load = func(ctx context.Context, progress func(model.Progress)) error {
		progress(model.Progress{Step: "Planning", Resources: 1234, Current: "vm.web"})
		return untilCancelled(ctx, released)
	}
	s := open(t, w, small).shows("Planning · 1,234 resources · ", "vm.web").press(ctrlC, ctrlC).shows("Stopping")
	close(released)
	if err := s.end(); !errors.Is(err, context.Canceled) {
		t.Errorf("Run returned %v", err)
	}
}

func TestQuittingDuringAPlanIsNoError(t *testing.T) {
	w := serving(stack())
	w.load = func(ctx context.Context, _ func(model.Progress)) error {
		<-ctx.Done()
		return ctx.Err()
	}
	open(t, w, small).shows("Loading").quit()
}

func TestCancellingTheCheckAppliesNothing(t *testing.T) {
	w, released := serving(stack()), make(chan struct{})
	w.prepare = func(ctx context.Context, _ []model.Diff) error {
		_ = untilCancelled(ctx, released) // the check passes all the same
		return nil
	}
	s := open(t, w, small).at("vm.web").press("ry").shows("Applying as soon as").press(ctrlC).shows("Stopping")
	close(released)
	if s.shows("Cancelled. Nothing was applied.").quit(); w.applied != 0 {
		t.Error("it was applied")
	}
}

func TestAFailedPlanIsReadableAndIsTheError(t *testing.T) {
	if err := Run(t.Context(), serving(), Options{Input: strings.NewReader(""), Output: &strings.Builder{}}); err == nil || !strings.Contains(err.Error(), "credential") {
		t.Errorf("Run returned %v", err)
	}
	s := open(t, serving(stack()), small).at("vm.web").press("iR").shows("no valid credential sources See the manual")
	if err := s.press(esc).shows("6 left").press("q").end(); err == nil {
		t.Error("Run returned no error")
	}
}

func TestAnInterruptedReviewKeepsItsDecisions(t *testing.T) {
	w := serving(stack())
	s := open(t, w, small).at("vm.web").press("i").at("user.old")
	s.cancel()
	if err := s.end(); err == nil {
		t.Error("Run returned no error")
	}
	wantChoices(t, w.remembered, model.Choices{"vm.web:size": ignored})
}

func TestEditorOpensTheFileAtItsLine(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the editor here is a shell command")
	}
	dir, diffs := t.TempDir(), stack()
	diffs[0].Source = model.Location{File: filepath.Join(dir, "my $HOME.tf"), Line: 12}
	record := filepath.Join(dir, "arguments")
	t.Setenv("EDITOR", "printf '%s|' >'"+record+"'")
	open(t, serving(diffs), small).at("vm.web").press("e").shows("R plans again")
	if got, _ := os.ReadFile(record); string(got) != "+12|"+diffs[0].Source.File+"|" {
		t.Errorf("the editor got %q", got)
	}
}
