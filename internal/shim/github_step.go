package shim

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/tfsift/tfsift/internal/engine"
)

// gitHubStep does the job of the wrapper that setup-terraform installs, because the shim runs the engine behind that wrapper.
// Workflows read the outputs stdout, stderr and exitcode, and count on a plan with changes not to fail the step.
type gitHubStep struct {
	// file is empty where no such wrapper is in use.
	file           string
	stdout, stderr strings.Builder
}

func (s *shimRun) startGitHubStep() *gitHubStep {
	st := &gitHubStep{}
	if engine.Unwrapped(s.program) != s.program {
		st.file = os.Getenv(engine.StepOutputVariable)
	}
	if st.file != "" {
		s.Stdout, s.Stderr = io.MultiWriter(&st.stdout, s.Stdout), io.MultiWriter(&st.stderr, s.Stderr)
	}
	return st
}

// end takes the outcome of the call, and returns the one to exit with.
func (st *gitHubStep) end(exitCode int, unprinted error) (int, error) {
	if st.file == "" {
		return exitCode, unprinted
	}
	if unprinted != nil {
		fmt.Fprintf(&st.stderr, "\nError: tfsift: %v\n", unprinted)
	}
	file, err := os.OpenFile(st.file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		// No text can end its output early, since none can know this word.
		_, err = fmt.Fprintf(file, "stdout<<%[1]s\n%[2]s\n%[1]s\nstderr<<%[1]s\n%[3]s\n%[1]s\nexitcode<<%[1]s\n%[4]d\n%[1]s\n", rand.Text(), &st.stdout, &st.stderr, exitCode)
		err = errors.Join(err, file.Close())
	}
	switch {
	case err != nil:
		return exitError, errors.Join(unprinted, fmt.Errorf("cannot write the step's outputs: %w", err))
	case exitCode == exitChanges:
		return exitOK, unprinted
	}
	return exitCode, unprinted
}
