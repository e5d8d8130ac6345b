package ui

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/tfsift/tfsift/internal/review"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/ui/internal/board"
	"github.com/tfsift/tfsift/ui/internal/render"
	"github.com/tfsift/tfsift/ui/internal/text"
)

const cases = "../testdata/cases"

// recorded returns the real workflow, on a copy of a recorded case. It finds no engine.
func recorded(t *testing.T, name string) (session *review.Session, dir string) {
	t.Helper()
	t.Setenv("PATH", "")
	dir = t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(cases, name))); err != nil {
		t.Fatal(err)
	}
	session = review.New(rootmodule.Options{Dir: filepath.Join(dir, "config"), Plans: []string{filepath.Join(dir, "plan.json")}})
	t.Cleanup(session.Close)
	return session, filepath.Join(dir, "config")
}

func TestMondayFromReviewToRuleAndExport(t *testing.T) {
	session, dir := recorded(t, "monday-a")
	s := open(t, session, small).at("- aws_iam_user.contractor removed from the configuration").shows("External drift", `removes ingress["incident-ssh"]`)
	s.find("0bbb2222").press("x").shows("Adopt this").press(esc)
	s.find("CostCenter").press("pset by finance", down, down, enter).shows("= ~ aws_vpc.main", "= ~ aws_subnet.private[0]")
	s.press("x").shows(`ignore_changes = [tags["CostCenter"]]`).quit()
	if rules, err := os.ReadFile(filepath.Join(dir, ".tfsift.hcl")); !strings.Contains(string(rules), "set by finance") {
		t.Errorf("the rules are %q (%v)", rules, err)
	}
}

// TestEveryRecordedRow draws each row of each case with all its detail and its whole resource, and the confirm step.
func TestEveryRecordedRow(t *testing.T) {
	entries, err := os.ReadDir(cases)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		t.Run(entry.Name(), func(t *testing.T) {
			session, dir := recorded(t, entry.Name())
			loadedReview, err := session.Load(t.Context(), func(model.Progress) {})
			if err != nil {
				t.Fatal(err)
			}
			var truth struct{ Secrets []string }
			if content, err := os.ReadFile(filepath.Join(dir, "..", "truth.json")); err != nil || json.Unmarshal(content, &truth) != nil {
				t.Fatalf("cannot read the truth: %v", err)
			}
			for _, at := range []size{{minWidth, minHeight}, small, large} {
				drawn := drawEveryRow(t, board.NewIndex(loadedReview, session.Aligners()), at)
				for _, secret := range truth.Secrets {
					if strings.Contains(drawn, secret) {
						t.Errorf("%q is on the screen", secret)
					}
				}
				wantFewMarks(t, drawn)
			}
		})
	}
}

func wantFewMarks(t *testing.T, drawn string) {
	t.Helper()
	for _, r := range drawn {
		if r > '~' && !unicode.In(r, unicode.White_Space, unicode.Letter) && !strings.ContainsRune("─›✓▸…→↓↑·", r) {
			t.Fatalf("%q is a mark that nothing explains", r)
		}
	}
}

func drawEveryRow(t *testing.T, x *board.Index, at size) string {
	t.Helper()
	var drawn strings.Builder
	a, listed := showing(t.Context(), x, at), map[int]bool{}
	draw := func(more ...text.Line) {
		frame := a.frame(at.width, at.height)
		for _, row := range append(frame, more...) {
			if drawn.WriteString(row.String() + "\n"); row.Width() > at.width || len(frame) != at.height {
				t.Fatalf("%d rows with %q do not fit %v", len(frame), row, at)
			}
		}
	}
	hit(a, 'g')
	for row, count := 0, min(len(x.Diffs), 1); row < count; row++ {
		hit(a, 'l')
		count, _ = a.board.Rows()
		n := a.board.Current()
		node := x.Node(n)
		if node.Kind == board.DiffRow {
			listed[node.Diff] = true
		}
		draw(slices.Concat(render.Detail(&a.board.State, n, at.width, at.height), render.Resource(&a.board.State, node.Diff, false).Draw(at.width))...)
		hit(a, 'j')
	}
	if len(listed) != len(x.Diffs) {
		t.Errorf("%d of %d diffs have a row", len(listed), len(x.Diffs))
	}
	destroys, rest := render.Outcome(x.Outcome(a.board.Decisions(board.NotIgnored)), at.width)
	draw(append(destroys, rest...)...)
	return drawn.String()
}

func TestTheWholeResourceHasUnchangedAttributesAndEachOrigin(t *testing.T) {
	session, _ := recorded(t, "jsonpolicy-a")
	s := open(t, session, large).shows("? keys").find("BreakGlass").press("is")
	s.shows(`arn = "arn:aws:iam::123456789012:policy/app"`, "- { # external drift, ignored", `+ "s3:ListBucket" # config edit`)
	s.press("/logs:put", enter).shows(`"Statement": [`, "logs:PutLogEvents").lacks("ListBucket").press(esc).shows("/ BreakGlass")
}

func TestEditingARuleKeepsItsFileAsItIs(t *testing.T) {
	session, dir := recorded(t, "monday-a")
	const rules = "format_version = 1\n\n# Finance owns this tag.\nrule \"cost\" {\n  selector = %q\n  reason   = \"Finance\" # ask them first\n}\n"
	file := filepath.Join(dir, ".tfsift.hcl")
	if err := os.WriteFile(file, fmt.Appendf(nil, rules, "address:aws_vpc.main path:tags"), 0o600); err != nil {
		t.Fatal(err)
	}
	s := open(t, session, small).shows("= ~ aws_vpc.main").press("P").at("cost 1 change Finance")
	s.press("e", tab, tab, ctrlU, "path:tags.CostCenter", enter).at("cost 2 changes")
	if got, _ := os.ReadFile(file); string(got) != fmt.Sprintf(rules, "path:tags.CostCenter") {
		t.Errorf("the file is:\n%s", got)
	}
	s.press("dy").shows("Removed the rule cost").lacks("(rule)")
}

func TestCommandsHaveTheShortestSelection(t *testing.T) {
	session, _ := recorded(t, "sets-a")
	s := open(t, session, size{400, 45}).shows("? keys").find("origin:drift").press("Ic").shows("--out").lacks("--ignore origin:drift --out") // that would ask about the edits
	s.press(esc, esc, "D").find("mysql").press("ic").shows(`--ignore 'path:ingress["mysql"]' --out`)

	session, _ = recorded(t, "destroy-a")
	open(t, session, large).shows("? keys").press("c").shows("Plan JSON does not carry -destroy")
}
