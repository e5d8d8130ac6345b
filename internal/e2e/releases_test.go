//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

// startStateServer serves one state to the engines' http backend, and returns its address.
func startStateServer(t *testing.T) string {
	var mutex sync.Mutex
	var state []byte
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		switch {
		case r.Method == http.MethodPost:
			state, _ = io.ReadAll(r.Body)
		case state == nil:
			w.WriteHeader(http.StatusNotFound)
		default:
			_, _ = w.Write(state)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

const releasedStack = `
resource "fake_thing" "web" {
  name = "web"
  size = 2
}

resource "fake_thing" "api" {
  name   = "api"
  note   = "timeout 10"
  secret = "a-long-secret"
}

resource "fake_thing" "app" {
  name = "app"
  note = "v0"
}
`

// inSyncAboutTheBaseline checks that a plain plan has nothing to say about the baseline's resource.
func inSyncAboutTheBaseline(t *testing.T, s *enginetest.Stack) {
	t.Helper()
	if text := s.Run("plan", "-no-color", "-input=false"); strings.Contains(text, "# terraform_data.tfsift") {
		t.Errorf("a plain plan shows the baseline:\n%s", text)
	}
}

func TestFiveReleasesFromFreshClonesKeepHotfixesAndShipEdits(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		enginetest.Require(t, "git")
		const git = "git -c user.name=Test -c user.email=test@example.test -c commit.gpgsign=false "
		repository := s.Dir
		s.Write("backend.tf", fmt.Sprintf("terraform {\n  backend \"http\" { address = %q }\n}\n", startStateServer(t)))
		s.Write(".gitignore", ".terraform/\n*.tfplan\n")
		s.Up(releasedStack)
		s.Tfsift("init").Exits(0)
		s.Tfsift("record").Exits(0)
		s.Write(".tfsift.hcl", "rule \"autoscaler\" {\n  selector = \"address:fake_thing.web path:size\"\n  reason = \"It scales\"\n}\n")
		s.Shell("git init -q && git add -A && " + git + "commit -qm Start").Exits(0)

		number := 0
		release := func(applyExits int, want string, edits ...string) {
			t.Helper()
			number++
			s.Dir = repository
			s.Edit("main.tf", edits...)
			s.Shell(fmt.Sprintf(`%scommit -qam 'Release %d' && git clone -q --depth 1 "file://$PWD" ../clone-%[2]d`, git, number)).Exits(0)
			s.Dir = filepath.Join(repository, "..", fmt.Sprint("clone-", number))
			s.Run("init", "-input=false")
			s.Tfsift("plan", "--ignore", "origin:drift", "--out", "exact.tfplan").Exits(0).Omits("terraform_data", "Warning", "Commit")
			s.Finish(s.Command(string(s.Engine), "apply", "-input=false", "exact.tfplan")).Exits(applyExits)
			s.Tfsift("record").Exits(0)
			if changed := s.Shell("git status --porcelain").Exits(0).Stdout; changed != "" {
				t.Errorf("release %d left something to commit:\n%s", number, changed)
			}
			things := s.Things()
			if got := fmt.Sprint(things["web"].Size, ", ", things["api"].Note, ", ", things["app"].Note); got != want {
				t.Fatalf("release %d left %s, want %s", number, got, want)
			}
		}
		scaleTo := func(size int) { s.Change("web", func(thing *enginetest.Thing) { thing.Size = size }) }

		// Both objects are edited too, so that the apply writes their outside changes into state.
		scaleTo(8)
		s.Change("api", func(thing *enginetest.Thing) { thing.Note = "timeout 60" })
		release(0, "8, timeout 60, v1", `"v0"`, `"v1"`, `name = "web"`, `name = "web"`+"\n  note = \"a\"", "a-long-secret", "another-secret")
		scaleTo(5)
		release(0, "5, timeout 60, v2", `"v1"`, `"v2"`)

		mendWeb, mendApp := s.Fail(enginetest.Writing, "web", "quota exceeded"), s.Fail(enginetest.Writing, "app", "quota exceeded")
		scaleTo(6)
		release(1, "6, timeout 60, v2", `"v2"`, `"v3"`, "size = 2", "size = 4")
		mendWeb()
		mendApp()
		release(0, "4, timeout 60, v3", `note = "a"`, `note = "b"`)

		scaleTo(9)
		release(0, "9, timeout 30, v4", `"v3"`, `"v4"`, "timeout 10", "timeout 30")

		inSyncAboutTheBaseline(t, s)
		s.Run("plan", "-input=false", "-out=plain.tfplan")
		elsewhere := t.TempDir()
		s.Write("plan.json", s.Run("show", "-json", "plain.tfplan"))
		s.Tfsift("report", filepath.Join(s.Dir, "plan.json"), "-C", elsewhere, "--format", "json").Exits(0).
			Says(`"path":"size","action":"update","origin":"drift","certain":true`).Omits("terraform_data", `"origin":"config"`)
		s.Tfsift("check", "plain.tfplan").Exits(0)
	})
}

func TestDayOneWithNoTerminal(t *testing.T) {
	enginetest.OnBoth(t, func(_ *testing.T, s *enginetest.Stack) {
		s.Up(strings.Replace(releasedStack, "size = 2", "size = 2\n  tags = { team = \"web\", old = \"1\" }\n  lifecycle { ignore_changes = [size, tags] }", 1))
		s.Change("web", func(thing *enginetest.Thing) {
			thing.Size, thing.Tags = 8, map[string]string{"team": "web", "cost": "7"}
		})
		s.Change("api", func(thing *enginetest.Thing) { thing.Note, thing.Secret = "timeout 60", "rotated-secret" })
		s.Run("apply", "-refresh-only", "-auto-approve")

		s.Tfsift("init").Exits(0).Says("tfsift record")
		s.Tfsift("record").Exits(0).Says("in state", "--not-edited", "fake_thing.api note", "fake_thing.api secret", "fake_thing.web size").Omits("-secret")
		s.Tfsift("record", "--not-edited").Exits(0).Omits("Left out")
		s.Tfsift("rule", "add", "origin:drift", "--reason", "Kept").Exits(0)
		s.Tfsift("check").Exits(0).Omits("ignore_changes")
		s.Tfsift("audit").Exits(0)

		// The autoscaler goes on, and so do plain applies.
		s.Change("web", func(thing *enginetest.Thing) { thing.Size = 9 })
		s.Run("apply", "-refresh-only", "-auto-approve")
		s.Tfsift("apply", "--auto-approve").Exits(0).Omits("ignore_changes")
		s.Tfsift("check").Exits(0).Omits("ignore_changes")

		s.Edit("main.tf", "size = 2", "size = 3", "timeout 10", "timeout 20")
		s.Tfsift("record", "--not-edited").Exits(0).Says("evidence of an edit (2 changes)")
		s.Tfsift("check").Exits(2).Says("ignore_changes is masking an edit of size")
	})
}

func TestTheBaselineInStateWithTargetsWorkspacesMovesAndDestroy(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Write("main.tf", strings.ReplaceAll(releasedStack, `name = "web"`, `name = "web-${terraform.workspace}"`))
		s.Tfsift("init").Exits(0)
		s.Run("init", "-input=false")
		apply := func(args ...string) enginetest.Result {
			return s.Tfsift(append([]string{"apply", "--auto-approve", "--ignore", "origin:drift"}, args...)...).Exits(0).Omits("Warning: the baseline", "Commit")
		}
		onlyWeb := []string{"--", "-target=fake_thing.web"}
		apply()
		s.Run("workspace", "new", "staging")
		apply(onlyWeb...)
		s.Run("workspace", "select", "default")

		// The edit is read back, so undoing it outside is a hotfix like any other.
		s.Edit("main.tf", "size = 2", "size = 3")
		apply(onlyWeb...)
		s.Change("web-default", func(thing *enginetest.Thing) { thing.Size = 2 })
		s.Edit("main.tf", `"fake_thing" "web" {`, "\"fake_thing\" \"site\" {\n  note = \"moved\"")
		s.Write("moved.tf", "moved {\n  from = fake_thing.web\n  to   = fake_thing.site\n}\n")
		s.Tfsift("record").Exits(0).Says("in state")
		apply()
		apply().Says("Nothing is left to apply")
		if web := s.Thing("web-default"); web.Size != 2 || web.Note != "moved" {
			t.Errorf("the hotfix is gone, or the edit is missing: %+v", web)
		}
		inSyncAboutTheBaseline(t, s)

		s.Run("workspace", "select", "staging")
		apply("--", "-target=fake_thing.web", "-target=fake_thing.site")
		if size := s.Thing("web-staging").Size; size != 3 {
			t.Errorf("staging has size %d, want the edit to 3", size)
		}
		apply("--", "-destroy")
		if left := s.Run("state", "list"); left != "" {
			t.Errorf("the destroy left %s", left)
		}
		if _, err := os.Stat(filepath.Join(s.Dir, baselineFile)); err == nil {
			t.Errorf("there is a file:\n%s", s.Read(baselineFile))
		}
	})
}

func TestAKilledApplyLeavesAHotfixAsDrift(t *testing.T) {
	for _, store := range []string{"file", "state"} {
		t.Run(store, func(t *testing.T) {
			enginetest.OnBoth(t, func(_ *testing.T, s *enginetest.Stack) {
				s.Up(releasedStack)
				if store == "state" {
					s.Tfsift("init").Exits(0)
				}
				s.Change("api", func(thing *enginetest.Thing) { thing.Note = "timeout 60" })
				s.Edit("main.tf", "a-long-secret", "another-secret")

				// tfsift dies while the engine applies, and the engine runs to its end.
				release := s.Stall(enginetest.Writing, "api")
				command := s.TfsiftCommand("apply", "--auto-approve", "--ignore", "origin:drift", myEdits)
				wait := s.Start(command)
				s.AwaitStall()
				_ = command.Process.Signal(syscall.SIGKILL)
				release()
				wait()
				s.Tfsift("report", "--format", "json", "--", "-lock-timeout=1m").Exits(0).Says(`"path":"note","action":"update","origin":"drift","certain":true`)
			})
		})
	}
}

func TestAnApplySaysWhereItRemembersAKeptValue(t *testing.T) {
	enginetest.OnBoth(t, func(_ *testing.T, s *enginetest.Stack) {
		s.Up(releasedStack)
		s.Change("api", func(thing *enginetest.Thing) { thing.Note = "timeout 60" })
		s.Edit("main.tf", `"v0"`, `"v1"`)
		s.Tfsift("apply", "--auto-approve", "--ignore", "origin:drift", myEdits).Exits(0).
			Says("Commit "+baselineFile, "tfsift init")
	})
}
