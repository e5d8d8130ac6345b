//go:build unix

package cli_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfsift/tfsift/internal/export"
)

var update = flag.Bool("update", false, "rewrite the files in testdata/golden")

// TestGolden pins what tfsift makes of each recorded plan, so that a change shows its whole effect in review.
func TestGolden(t *testing.T) {
	for _, pattern := range []string{"../../testdata/cases/*", "../origin/testdata/*"} {
		plans, _ := filepath.Glob(filepath.Join(pattern, "plan.json"))
		if len(plans) == 0 {
			t.Fatalf("no recorded plans in %s", pattern)
		}
		for _, plan := range plans {
			t.Run(filepath.Base(filepath.Dir(plan)), func(t *testing.T) {
				t.Parallel()
				c := copyCase(t, filepath.Dir(plan))
				report, _ := c.tfsift("report", "--format", "json")
				c.expect("report.json", report)
				c.expect("overrides.txt", c.secondPlan("--ignore", "origin:drift")+c.secondPlan("--accept", "origin:drift"))
				c.expect("commands.txt", c.transcript("command", "--ignore", "origin:drift", "--targets-only"))
				c.expect("baseline.json", c.baseline())
				c.keepsOrigins(report)
				c.expect("exports.txt", c.exports())
			})
		}
	}
}

// goldenCase is a recorded case, copied to a directory of its own.
type goldenCase struct {
	t           *testing.T
	dir, golden string
}

func copyCase(t *testing.T, source string) goldenCase {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	golden, _ := filepath.Abs(filepath.Join("../../testdata/golden", filepath.Base(source)))
	c := goldenCase{t, dir, golden}
	c.must(os.CopyFS(dir, os.DirFS(source)))
	// A fixed salt makes the fingerprints repeatable.
	c.must(os.WriteFile(c.baselineFile(), []byte(`{"format_version": 1, "salt": "golden", "workspaces": {}}`), 0o600))
	return c
}

func (c goldenCase) baselineFile() string {
	return filepath.Join(c.dir, "config", ".tfsift.baseline.json")
}

func (c goldenCase) requestsFile() string { return filepath.Join(c.dir, "requests") }

func (c goldenCase) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// tfsift runs a command on the case's plan, with a script in the engine's place.
func (c goldenCase) tfsift(args ...string) (stdout, stderr string) {
	var out, problems strings.Builder
	cmd := exec.Command("tfsift", append(args, "../plan.json", "--engine", "terraform")...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = filepath.Join(c.dir, "config"), &out, &problems
	cmd.Env = []string{
		"PATH=" + filepath.Dir(c.golden) + ":" + os.Getenv("PATH"),
		"TFSIFT_CACHE_DIR=" + filepath.Join(c.dir, "cache"),
		"PLAN_REQUESTS=" + c.requestsFile(),
	}
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		c.must(err)
	}
	stderr = progressLine.ReplaceAllString(problems.String(), "")
	return strings.ReplaceAll(out.String(), c.dir, "CASE"), strings.ReplaceAll(stderr, c.dir, "CASE")
}

// progressLine matches what a command prints only on a slow machine.
var progressLine = regexp.MustCompile(`(?m)^.* \((\d+m)?\d+s\)\n`)

func (c goldenCase) transcript(args ...string) string {
	stdout, stderr := c.tfsift(args...)
	return fmt.Sprintf("$ tfsift %s\n%s%s\n", strings.Join(args, " "), stdout, stderr)
}

// secondPlan returns what the engine is given to plan a selection, or why it is not asked.
func (c goldenCase) secondPlan(selection ...string) string {
	c.must(os.WriteFile(c.requestsFile(), nil, 0o600))
	transcript := c.transcript(append([]string{"plan", "--out", "../exact.tfplan"}, selection...)...)
	requests, err := os.ReadFile(c.requestsFile())
	c.must(err)
	if len(requests) == 0 {
		return transcript
	}
	return fmt.Sprintf("$ tfsift plan %s\n%s\n", strings.Join(selection, " "), requests)
}

func (c goldenCase) baseline() string {
	c.tfsift("record")
	content, err := os.ReadFile(c.baselineFile())
	c.must(err)
	return firstSeen.ReplaceAllString(string(content), ";s=TIME")
}

// keepsOrigins checks that `record`, which was given no answer, has not turned a guess into something else.
func (c goldenCase) keepsOrigins(reportBefore string) {
	type report struct {
		Diffs []struct {
			ID, Origin string
			Certain    bool
			CausedBy   []string `json:"caused_by"`
		}
	}
	var before, after report
	reportAfter, _ := c.tfsift("report", "--format", "json")
	c.must(errors.Join(json.Unmarshal([]byte(reportBefore), &before), json.Unmarshal([]byte(reportAfter), &after)))
	if difference := cmp.Diff(before, after); difference != "" {
		c.t.Errorf("recording has changed the verdicts:\n%s", difference)
	}
}

func (c goldenCase) exports() (all string) {
	const rules = "format_version = 1\nrule \"all\" {\n  selector = \"address:*\"\n  reason = \"Covers every diff\"\n}\n"
	c.must(os.WriteFile(filepath.Join(c.dir, "config", ".tfsift.hcl"), []byte(rules), 0o600))
	for _, style := range export.Names() {
		all += c.transcript("export", "--as", style)
	}
	return baselineHunks.ReplaceAllString(all, "")
}

// baselineHunks matches the lines of a patch that edit the baseline, whose format baseline.json pins.
var baselineHunks = regexp.MustCompile(`(?m)^--- a/\.tfsift\.baseline\.json\n([-+@ \\].*\n)*`)

func (c goldenCase) expect(name, got string) {
	c.t.Helper()
	file := filepath.Join(c.golden, name)
	if *update {
		c.must(os.MkdirAll(c.golden, 0o755))
		c.must(os.WriteFile(file, []byte(got), 0o644))
	}
	if want, _ := os.ReadFile(file); string(want) != got {
		c.t.Errorf("%s differs; if that is meant, run go test ./internal/cli -run Golden -update\n%s", name, udiff.Unified("golden", "now", string(want), got))
	}
}

// firstSeen matches the time at which an outside change was recorded.
var firstSeen = regexp.MustCompile(`;s=\w+`)
