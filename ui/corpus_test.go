package ui

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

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
		s := open(t, session, at).shows("Destroys 1 resource aws_iam_user.contractor", "outside changes", "edits of yours")
		for _, origin := range model.Origins() {
			s.shows(origin.Heading())
		}
		s.find("aws_vpc.main").at(`remove "cc-4711"`).press("pset by finance", enter).at(`rule: keep "cc-4711"`)
		s.press("u").at(`remove "cc-4711"`).press("U").at("rule: keep")
		s.press("x").shows(`ignore_changes = [tags["CostCenter"]]`).quit()
		if rules, err := os.ReadFile(filepath.Join(dir, ".tfsift.hcl")); !strings.Contains(string(rules), "set by finance") {
			t.Errorf("the rules are %q (%v)", rules, err)
		}
	})
}

// TestEveryRecordedRow draws each row of each case with all its detail, in every grouping.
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
				drawn := drawEveryRow(t, loadedReview.Diffs, at)
				for _, secret := range truth.Secrets {
					if strings.Contains(drawn, secret) {
						t.Errorf("%q is on the screen", secret)
					}
				}
			}
		})
	}
}

func drawEveryRow(t *testing.T, diffs []model.Diff, at size) string {
	t.Helper()
	var drawn strings.Builder
	a := loaded(t.Context(), diffs, at)
	a.review.widenContext(len(contextSteps))
	for range groupingCount {
		hit(a, 'L')
		hit(a, 'g')
		shown := 0
		for _, n := range a.review.list.rows {
			if a.review.list.nodes[n].kind == diffNode {
				shown++
			}
			frame := a.frame(at.width, at.height)
			for _, row := range append(frame, a.review.detail.rows...) {
				if drawn.WriteString(row.String() + "\n"); row.width() > at.width || len(frame) != at.height {
					t.Fatalf("%d rows with %q do not fit %v", len(frame), row, at)
				}
			}
			a.Update(tea.KeyPressMsg{Code: tea.KeyDown})
		}
		if shown != len(diffs) {
			t.Errorf("%d of %d diffs have a row by %s", shown, len(diffs), a.review.list.grouping)
		}
		hit(a, 'b')
	}
	return drawn.String()
}
