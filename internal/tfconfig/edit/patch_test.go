package edit

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
)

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
			configtest.Files{"my dir/a.tf": before}.Write(t)
			text, bare := NewPatch(before, after, func(line int) bool { return round%2 == 1 && line%7 == 3 }).Format("my dir/a.tf")
			cmd := exec.Command(tool[0], tool[1:]...)
			if cmd.Stdin = strings.NewReader(text); bare && tool[0] == "git" {
				cmd.Args = append(cmd.Args, "--unidiff-zero")
			}
			if output, err := cmd.CombinedOutput(); err != nil || string(configtest.Must(os.ReadFile("my dir/a.tf"))) != after {
				t.Fatalf("%s, round %d: %v: %s\n%s", tool[0], round, err, output, text)
			}
		}
	}
}
