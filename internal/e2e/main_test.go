//go:build e2e

// Package e2e tests the built program against real engines.
package e2e

import (
	"os"
	"os/exec"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

// myEdits answers for the edits in a stack that has neither a baseline nor git to prove them.
const myEdits = "--accept=origin:config is:question"

func TestMain(m *testing.M) { os.Exit(enginetest.Main(m)) }

// The other tests skip what they lack. With no engine at all, the run would pass and have tested nothing.
func TestAnEngineIsInstalled(t *testing.T) {
	for _, engine := range []enginetest.Engine{enginetest.Terraform, enginetest.Tofu} {
		if _, err := exec.LookPath(string(engine)); err == nil {
			return
		}
	}
	t.Fatal("the end-to-end tests need terraform or tofu on PATH; .ci/run installs both")
}
