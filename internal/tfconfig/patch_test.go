package tfconfig

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestPatchShowsNoSecret(t *testing.T) {
	plan := planOf("{}", `{"v": 1, "public": "shown", "doc": "x"}`, "x.a")
	plan.Changes[0].Desired = plan.Changes[0].Desired.With("pin", model.StringValue("1234").MarkSensitive())
	plan.Secrets = &model.Secrets{}
	plan.Secrets.Add(model.StringValue("known-secret").MarkSensitive())
	plan.Secrets.Add(model.StringValue("line one\nline two\n").MarkSensitive())
	for _, c := range []struct{ reason, above, below, secret string }{
		{"a short one", `pin = "1234"`, "", "1234"},
		{"one in a comment", `# was known-secret`, "", "known-secret"},
		{"one over several lines", "doc = <<EOT\nline one\nline two\nEOT", "", "line two"},
		{"a write-only one", `password_wo = "pw"`, "", "pw"},
		{"a provider's", `public = "shown"`, "provider \"x\" {\n  token = \"t0k\"\n}\n", "t0k"},
		{"an escape sequence", "# \x1b[2J", "", "\x1b"},
	} {
		files{"a.tf": head + "{\n" + c.above + "\n}\n" + c.below}.write(t)
		text := exported(t, plan, ignoring("v")).Text
		if strings.Contains(text, c.secret) || !strings.Contains(text, "ignore_changes") || strings.Contains(c.above, "shown") != strings.Contains(text, "shown") {
			t.Errorf("%s: got\n%s", c.reason, text)
		}
	}
	files{"a.tf": head + `{ pin = "1234" }`}.write(t)
	proposal := exported(t, plan, ignoring("v"))
	if wantNote(t, proposal, "leaves out a.tf"); proposal.Text != "" || len(proposal.Edits) != 1 {
		t.Errorf("a changed line with a secret: got %s", proposal.Text)
	}
}

// randomRevision returns a file with repeated lines and an edit of it, with either line ending and perhaps no last one.
func randomRevision(random *rand.Rand) (before, after string) {
	ending := []string{"\n", "\r\n"}[random.IntN(2)]
	before, after = "\ufeff", "\ufeff"
	for range 40 {
		line := strconv.Itoa(random.IntN(12)) + ending
		before += line
		after += []string{"new" + ending, "", "new" + ending + line, line}[min(random.IntN(16), 3)]
	}
	last := []string{"", "end"}[random.IntN(2)]
	return before + last, after + "new" + ending + last
}

func TestPatchIsTakenByGitAndPatch(t *testing.T) {
	for _, tool := range [][]string{{"git", "-c", "core.autocrlf=false", "apply"}, {"patch", "-p1", "--binary", "--batch"}} {
		if _, err := exec.LookPath(tool[0]); err != nil {
			t.Skipf("%s is not installed", tool[0])
		}
		random := rand.New(rand.NewPCG(1, 2))
		for round := range 24 {
			before, after := randomRevision(random)
			files{"my dir/a.tf": before}.write(t)
			text, bare := newPatch(before, after, func(line int) bool { return round%2 == 1 && line%7 == 3 }).format("my dir/a.tf")
			cmd := exec.Command(tool[0], tool[1:]...)
			if cmd.Stdin = strings.NewReader(text); bare && tool[0] == "git" {
				cmd.Args = append(cmd.Args, "--unidiff-zero")
			}
			if output, err := cmd.CombinedOutput(); err != nil || string(must(os.ReadFile("my dir/a.tf"))) != after {
				t.Fatalf("%s, round %d: %v: %s\n%s", tool[0], round, err, output, text)
			}
		}
	}
}
