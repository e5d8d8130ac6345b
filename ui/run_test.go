package ui

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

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
	if err := open(t, w, small).shows("Loading").press("q").end(); err != nil {
		t.Error(err)
	}
}

func TestAFailedPlanIsReadableAndIsTheError(t *testing.T) {
	if err := Run(t.Context(), serving(), Options{Input: strings.NewReader(""), Output: &strings.Builder{}}); err == nil || !strings.Contains(err.Error(), "credential") {
		t.Errorf("Run returned %v", err)
	}
	s := open(t, serving(stack()), small).at("user.old").press("iR").shows("no valid credential sources See the manual")
	if err := s.press(esc).shows("= - user.old").press("q").end(); err == nil {
		t.Error("Run returned no error")
	}
}

func TestAnInterruptedReviewKeepsItsDecisions(t *testing.T) {
	w := serving(stack())
	s := open(t, w, small).at("user.old").press("i").at("vm.web")
	s.cancel()
	if err := s.end(); err == nil {
		t.Error("Run returned no error")
	}
	wantChoices(t, w.remembered, model.Choices{"user.old:": ignored})
}

func TestTheWheelScrollsWithoutCapturingTheMouse(t *testing.T) {
	s := open(t, serving(stack()), small).at("user.old")
	s.press("\x1bOB", "\x1bOB").at("vm.web").quit()
	if out := s.output(); !strings.Contains(out, "\x1b[?1007h") || !strings.Contains(out, "\x1b[?1007l") || strings.Contains(out, "\x1b[?1002h") {
		t.Errorf("the modes are wrong in %q", out)
	}
}

func TestEditorOpensTheFileAtItsLine(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the editor here is a shell command")
	}
	dir, diffs := t.TempDir(), stack()
	diffs[0].Source = model.Location{File: filepath.Join(dir, "my $HOME.tf"), Line: 12}
	record := filepath.Join(dir, "arguments")
	t.Setenv("EDITOR", "printf '%s|' >'"+record+"'")
	open(t, serving(diffs), small).at("user.old").find("vm.web").press("e").shows("R plans again")
	if got, _ := os.ReadFile(record); string(got) != "+12|"+diffs[0].Source.File+"|" {
		t.Errorf("the editor got %q", got)
	}
}

func TestColours(t *testing.T) {
	const dark, light = "\x1b]11;rgb:0000/0000/0000\a", "\x1b]11;rgb:ffff/ffff/ffff\a"
	for _, c := range []struct{ name, term, noColor, answer, want, unwanted string }{
		{"dark", "xterm-256color", "", dark, "38;5;210", "38;5;160"},
		{"light", "xterm-256color", "", light, "38;5;160", "38;5;210"},
		{"no answer", "xterm-256color", "", "", "[31", "38;5"},
		{"16 colours", "xterm-color", "", dark, "[31", "38;5"},
		{"NO_COLOR", "xterm-256color", "any", dark, "[7m", "[31"},
	} {
		t.Run(c.name, func(t *testing.T) {
			for name, value := range map[string]string{"TTY_FORCE": "1", "TERM": c.term, "NO_COLOR": c.noColor, "COLORTERM": "", "TMUX": ""} {
				t.Setenv(name, value)
			}
			s := open(t, serving(stack()), large).at("user.old").press(c.answer, "j").at("Conflict")
			s.until(c.want, func() bool { return strings.Contains(strings.ReplaceAll(s.output(), ";7m", "[7m"), c.want) })
			if strings.Contains(s.output(), c.unwanted) {
				t.Errorf("%q is in %q", c.unwanted, s.output())
			}
		})
	}
}
