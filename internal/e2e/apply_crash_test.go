//go:build e2e && unix

package e2e

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/tfsift/tfsift/internal/enginetest"
)

// driftedStack has an edit to accept, and an outside change that needs an override.
func driftedStack(s *enginetest.Stack) {
	s.Up(`
resource "fake_thing" "a" {
  name = "a"
  size = 1
}`)
	s.Change("a", func(x *thing) { x.Note = "outside" })
	s.Edit("main.tf", "size = 1", "size = 2")
	s.Run("plan", "-out=../tfplan")
}

var keepNote = []string{"apply", "../tfplan", "--ignore", "path:note", "--auto-approve"}

// startApply starts tfsift in a process group of its own, and away from the terminal of whoever runs the tests.
func startApply(s *enginetest.Stack) (*exec.Cmd, func() enginetest.Result) {
	cmd := s.TfsiftCommand(keepNote...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd, s.Start(cmd)
}

func namesIn(t *testing.T, pattern string) []string {
	t.Helper()
	names, err := filepath.Glob(pattern)
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func TestNothingIsAppliedWithoutApproval(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		driftedStack(s)
		s.Tfsift("apply", "../tfplan").Exits(1).Says("--auto-approve", "→ 2", "Undoes 1 outside change", `removes note = "outside"`)
		applyNow(s, "../tfplan", "--ignore", "address:*").Exits(0).Says("Nothing is left to apply", `keeps note = "outside"`)
		expect(t, "revision", s.Thing("a").Revision, 1)
	})
}

func TestInterruptsReachTheEngineOnce(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		driftedStack(s)
		release := s.Stall(enginetest.Writing, "a")
		cmd, wait := startApply(s)
		s.AwaitStall()

		s.Tfsift(keepNote...).Exits(1).Says("Error acquiring the state lock")

		for range 3 {
			if err := syscall.Kill(-cmd.Process.Pid, syscall.SIGINT); err != nil {
				t.Fatal(err)
			}
			time.Sleep(300 * time.Millisecond) // signals that come together merge, and would hide a fault
		}
		release()
		wait().Says("Interrupt received").Omits("Two interrupts")

		expect(t, "leftovers", namesIn(t, filepath.Join(s.TempDir, "tfsift-*")), nil)
		s.Run("plan") // the lock is free
	})
}

func TestAKilledRunLeavesNothingBehind(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		driftedStack(s)
		for _, op := range []enginetest.Operation{enginetest.Reading, enginetest.Writing} {
			files := namesIn(t, filepath.Join(s.Dir, "*.tf"))
			release := s.Stall(op, "a")
			cmd, wait := startApply(s)
			s.AwaitStall()
			if err := cmd.Process.Kill(); err != nil {
				t.Fatal(err)
			}
			wait()
			expectPrivate(t, namesIn(t, filepath.Join(s.TempDir, "tfsift-run-*")))
			release()

			s.Shell(string(s.Engine) + " plan -no-color -lock-timeout=2m").Exits(0).Says(`"outside" -> null`)
			expect(t, "source files", namesIn(t, filepath.Join(s.Dir, "*.tf")), files)
		}
		s.Tfsift("report").Exits(0)
		expect(t, "leftovers", namesIn(t, filepath.Join(s.TempDir, "tfsift-*")), nil)
	})
}

func expectPrivate(t *testing.T, dirs []string) {
	t.Helper()
	if len(dirs) != 1 {
		t.Fatalf("the temporary directories are %v, want one", dirs)
	}
	for _, name := range append(namesIn(t, filepath.Join(dirs[0], "*", "tfplan")), dirs[0]) {
		info, err := os.Stat(name)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, "others' rights to "+name, info.Mode().Perm()&0o077, fs.FileMode(0))
	}
}
