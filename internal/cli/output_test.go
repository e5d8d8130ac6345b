package cli

import (
	"errors"
	"strings"
	"testing"
)

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left on device") }

func TestACommandThatCannotWriteItsOutputFails(t *testing.T) {
	t.Setenv("TFSIFT_CACHE_DIR", t.TempDir())
	const plan, config = "../../testdata/cases/monday-a/plan.json", "../../testdata/cases/monday-a/config"
	for _, args := range [][]string{{"report", plan}, {"check", plan}, {"command", plan}, {"audit", plan}, {"rule", "list"}, {"--help"}, {"--version"}} {
		var stderr strings.Builder
		code := Run(append(args, "-C", config), Environment{Stdout: fullDisk{}, Stderr: &stderr})
		if code != exitError || !strings.Contains(stderr.String(), "no space left") {
			t.Errorf("%v exited %d, and printed %q", args, code, &stderr)
		}
	}
}
