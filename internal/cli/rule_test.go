package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// ruleRoot is a root module of which only plan JSON is at hand.
type ruleRoot struct {
	t   *testing.T
	dir string
}

// In this plan size has drifted, image may be an edit, and t.quiet is unchanged.
const rulePlan = `{"format_version": "1.2", "terraform_version": "1.9.0",
"resource_drift": [{"address": "t.web", "mode": "managed", "type": "t", "name": "web", "change": {"actions": ["update"],
  "before": {"id": "w", "size": 3, "image": "one"}, "after": {"id": "w", "size": 8, "image": "one"}}}],
"resource_changes": [
  {"address": "t.web", "mode": "managed", "type": "t", "name": "web", "change": {"actions": ["update"],
    "before": {"id": "w", "size": 8, "image": "one"}, "after": {"id": "w", "size": 3, "image": "two"}}},
  {"address": "t.quiet", "mode": "managed", "type": "t", "name": "quiet", "change": {"actions": ["no-op"],
    "before": {"id": "q", "tags": null, "key": "correct-horse"}, "after": {"id": "q", "tags": null, "key": "correct-horse"},
    "before_sensitive": {"key": true}, "after_sensitive": {"key": true}}}]}`

func newRuleRoot(t *testing.T) ruleRoot {
	t.Setenv("TFSIFT_CACHE_DIR", t.TempDir())
	r := ruleRoot{t, t.TempDir()}
	r.write("plan.json", rulePlan)
	return r
}

func (r ruleRoot) write(name, content string) {
	if err := os.WriteFile(filepath.Join(r.dir, name), []byte(content), 0o600); err != nil {
		r.t.Fatal(err)
	}
}

// files returns the content of the rules file and the baseline.
func (r ruleRoot) files() string {
	rules, _ := os.ReadFile(filepath.Join(r.dir, ".tfsift.hcl"))
	baseline, _ := os.ReadFile(filepath.Join(r.dir, ".tfsift.baseline.json"))
	return string(rules) + string(baseline)
}

func (r ruleRoot) run(code int, says string, args ...string) {
	r.t.Helper()
	var out strings.Builder
	got := Run(append([]string{"-C", r.dir}, args...), Environment{Stdin: strings.NewReader(""), Stdout: &out, Stderr: &out})
	if got != code || !strings.Contains(out.String(), says) || strings.Contains(out.String(), "correct-horse") {
		r.t.Errorf("%q exited %d, want %d and %q:\n%s", args, got, code, says, &out)
	}
}

func (r ruleRoot) add(code int, says, selector string, flags ...string) {
	r.t.Helper()
	r.run(code, says, slices.Concat([]string{"rule", "add", selector, "plan.json", "--reason", "Why not"}, flags)...)
}

func TestARulesLife(t *testing.T) {
	r := newRuleRoot(t)
	r.run(0, "There are no rules", "rule", "list")
	r.add(0, "t.web:size  (keep 8)", "address:t.web path:size")
	once := r.files()
	if r.add(0, "t-web-size", "path:size address:t.web"); r.files() != once {
		t.Errorf("adding it again changed the files to\n%s", r.files())
	}
	r.add(0, "--not-edited", "path:image", "--name", "digest")
	r.run(2, "Check failed on 1 change", "check", "plan.json")
	r.add(0, `t.web:image  (keep "one")`, "path:image", "--not-edited")
	r.run(0, `"rule":"digest"`, "check", "plan.json", "--format", "json")

	r.add(0, "expired   after 2020-01-31", "path:image", "--expires", "2020-01-31")
	r.run(2, "expired", "check", "plan.json")
	r.run(1, "no rule has the name or selector 'nope'", "rule", "remove", "digest", "nope")
	r.run(0, "Removed rule digest", "rule", "remove", "digest")
	r.run(0, "Removed rule t-web-size", "rule", "remove", "path:size address:t.web")
	r.run(0, "There are no rules", "rule", "list")
}

func TestAddingARuleNamesTheBaselineFileThatItWrote(t *testing.T) {
	r := newRuleRoot(t)
	r.add(0, "It also wrote "+filepath.Join(r.dir, ".tfsift.baseline.json")+". Commit that with the rule.", "path:size")
}

func TestARuleThatIsRefusedWritesNothing(t *testing.T) {
	r := newRuleRoot(t)
	r.add(1, "matches no change, resource or attribute", "address:t.wbe")
	r.add(1, "matches no change, resource or attribute", "address:t.quiet path:size")
	r.add(1, "the selector is empty", " ")
	r.add(1, "is not a date", "path:size", "--expires", "soon")
	r.add(1, "needs a --reason", "path:size", "--reason", " ")
	r.add(1, "holds a sensitive value", "value:correct-horse")
	r.add(1, "holds a sensitive value", "path:size", "--reason", "It was correct-horse")
	if files := r.files(); files != "" {
		t.Errorf("the files have\n%s", files)
	}

	for _, name := range []string{".tfsift.hcl", ".tfsift.baseline.json"} {
		r := newRuleRoot(t)
		newer := map[bool]string{true: "format_version = 2\n", false: `{"format_version": 4}`}[name == ".tfsift.hcl"]
		r.write(name, newer)
		r.add(1, "upgrade tfsift", "path:size")
		r.run(1, "upgrade tfsift", "record", "plan.json")
		r.run(1, "upgrade tfsift", "rule", "prune", "plan.json")
		if r.files() != newer {
			t.Errorf("the files have\n%s", r.files())
		}
	}
}

func TestRecordLeavesAPossibleEditOut(t *testing.T) {
	r := newRuleRoot(t)
	r.run(0, "nothing shows whether they are your edits (1 change)", "record", "plan.json")
	once := r.files()
	if r.run(0, "Recorded 2 resources", "record", "plan.json"); r.files() != once || strings.Contains(once, "correct-horse") {
		t.Errorf("the baseline went from\n%s\nto\n%s", once, r.files())
	}
	r.add(0, "cannot tell an edit", "path:image")
}

func TestPruneSparesWhatIsOnlyQuiet(t *testing.T) {
	r := newRuleRoot(t)
	r.add(0, "covers no change today", `address:t.quiet path:tags["Owner"] outside:added`, "--name", "quiet")
	r.add(0, "Saved", "address:t.web", "--name", "gone")
	r.add(0, "Saved", "path:key", "--name", "old", "--expires", "2020-01-31")
	r.run(0, "Removed rule old, which expired", "rule", "prune")
	r.run(0, "Nothing to prune", "rule", "prune", "plan.json")

	r.write("plan.json", strings.NewReplacer("t.web", "t.new", `"web"`, `"new"`).Replace(rulePlan))
	r.run(0, "Removed rule gone, which can match nothing any more: address:t.web\nThe baseline forgot 1 resource:\n  t.web\n", "rule", "prune", "plan.json")
	r.run(0, "quiet", "rule", "list")

	r.write("plan.json", `{"format_version": "1.2", "terraform_version": "1.9.0", "complete": false, "resource_changes": []}`)
	r.run(1, "prune with a full plan", "rule", "prune", "plan.json")
}

func TestRulesAddedAtOnceAllSurvive(t *testing.T) {
	const writers = 8
	r := newRuleRoot(t)
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() { r.add(0, "Saved", fmt.Sprintf(`address:t.%s !value:%d`, []string{"web", "quiet"}[i%2], i)) })
	}
	group.Wait()
	entries, _ := os.ReadDir(r.dir)
	if files := r.files(); strings.Count(files, "\nrule ") != writers || strings.Count(files, `  "t.`) != 2 || len(entries) != 3 {
		t.Errorf("the directory has %v, with\n%s", entries, files)
	}
}
