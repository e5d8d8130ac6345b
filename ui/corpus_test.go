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

	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/internal/review"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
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
	atBothSizes(t, func(t *testing.T, at size) {
		session, dir := recorded(t, "monday-a")
		s := open(t, session, at).shows("Destroys 1 resource - aws_iam_user.contractor: its block was removed", "outside changes", "Applies 1")
		for _, origin := range model.Origins() {
			s.shows(origin.Heading())
		}
		s.find("aws_vpc.main").at(`- "cc-4711"`).press("pset by finance", enter).at(`rule: keep "cc-4711"`)
		s.press("u").at(`- "cc-4711"`).press("U").at("rule: keep")
		s.press("x").shows(`ignore_changes = [tags["CostCenter"]]`).quit()
		if rules, err := os.ReadFile(filepath.Join(dir, ".tfsift.hcl")); !strings.Contains(string(rules), "set by finance") {
			t.Errorf("the rules are %q (%v)", rules, err)
		}
	})
}

// TestEveryRecordedRow draws each row of each case with all its detail, in every grouping, and each whole resource.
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
				drawn := drawEveryRow(t, newIndex(loadedReview, session.Aligners()), at)
				for _, secret := range truth.Secrets {
					if strings.Contains(drawn, secret) {
						t.Errorf("%q is on the screen", secret)
					}
				}
				wantMarksExplained(t, drawn)
			}
		})
	}
}

func wantMarksExplained(t *testing.T, drawn string) {
	t.Helper()
	explained := "─━│┬"
	for _, row := range firstHelpPage(small.width - 2)[:small.height-3] {
		explained += row.String()
	}
	for _, r := range drawn {
		if r > '~' && !unicode.In(r, unicode.White_Space, unicode.Letter) && !strings.ContainsRune(explained, r) {
			t.Fatalf("the first page of the help does not explain %q", r)
		}
	}
}

func drawEveryRow(t *testing.T, x *index, at size) string {
	t.Helper()
	var drawn strings.Builder
	a, diffs := showing(t.Context(), x, at), x.Diffs
	draw := func(more []line) {
		frame := a.frame(at.width, at.height)
		for _, row := range append(frame, more...) {
			if drawn.WriteString(row.String() + "\n"); row.width() > at.width || len(frame) != at.height {
				t.Fatalf("%d rows with %q do not fit %v", len(frame), row, at)
			}
		}
	}
	a.review.widenContext(len(contextSteps))
	for range groupingCount {
		hit(a, 'L')
		hit(a, 'g')
		shown := 0
		for _, n := range a.review.list.rows {
			if a.review.list.nodes[n].kind == diffNode {
				shown++
			}
			a.View()
			draw(a.review.detail.rows)
			if a.review.list.grouping == byResource && a.review.list.nodes[n].depth == 0 {
				hit(a, 's')
				for range a.page.(*resourcePage).lines {
					draw(nil)
					hit(a, 'j')
				}
				hit(a, 's')
			}
			a.Update(tea.KeyPressMsg{Code: tea.KeyDown})
		}
		if shown != len(diffs) {
			t.Errorf("%d of %d diffs have a row by %s", shown, len(diffs), a.review.list.grouping)
		}
		hit(a, 'b')
	}
	texts := newSearchTexts(x.Index)
	return drawn.String() + strings.Join(slices.Concat(texts.own, texts.shared), "\n")
}

func TestDecidingInTheWholeResource(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		session, _ := recorded(t, "jsonpolicy-a")
		s := open(t, session, at).shows("6 left").find("BreakGlass").press("s").shows("~ aws_iam_policy.app", "○ drift - 3 {")
		s.press("g").shows(`arn = "arn:aws:iam::123456789012:policy/app"`).press("i").shows("This line has no diff")
		s.press("ni").at(`○ edit + 6 "s3:ListBucket"`).shows("= drift").press("a").shows("All of this resource is decided", "4 left")
		s.press("u").at("○ edit").press("/logs:put", enter).shows(`"Statement": [`, "logs:PutLogEvents").lacks("ListBucket")
		s.press(esc, esc).shows("match BreakGlass", "5 left")
	})
}

func TestEditingARuleKeepsItsFileAsItIs(t *testing.T) {
	session, dir := recorded(t, "monday-a")
	const rules = "format_version = 1\n\n# Finance owns this tag.\nrule \"cost\" {\n  selector = %q\n  reason   = \"Finance\" # ask them first\n}\n"
	file := filepath.Join(dir, ".tfsift.hcl")
	if err := os.WriteFile(file, fmt.Appendf(nil, rules, "address:aws_vpc.main path:tags"), 0o600); err != nil {
		t.Fatal(err)
	}
	s := open(t, session, small).shows("19 left").press("P").at("cost 1 diff Finance")
	s.press("e", ctrlU, "path:tags.CostCenter", enter).at("cost 2 diffs").shows("18 left")
	if got, _ := os.ReadFile(file); string(got) != fmt.Sprintf(rules, "path:tags.CostCenter") {
		t.Errorf("the file is:\n%s", got)
	}
	s.press("dy").shows("There are no rules yet", "20 left")
}

func TestCommandsHaveTheShortestSelection(t *testing.T) {
	session, _ := recorded(t, "sets-a")
	s := open(t, session, size{400, 45}).shows("12 left").find("origin:drift").press("Ic").shows("--out").lacks("--ignore origin:drift --out") // that would ask about the edits
	s.press(esc, esc, "D").find("mysql").press("ic").shows(`--ignore 'path:ingress["mysql"]' --out`)

	session, _ = recorded(t, "destroy-a")
	open(t, session, large).shows("left to decide").press("c").shows("Plan JSON does not carry -destroy")
}
