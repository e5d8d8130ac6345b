package engine

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// StepOutputVariable names the file to which a step of GitHub Actions writes its outputs.
const StepOutputVariable = "GITHUB_OUTPUT"

// Unwrapped returns the engine behind the wrapper of setup-terraform or setup-opentofu, and any other program as it is.
// That wrapper is a script beside NAME-bin. It passes on neither standard input nor signals, and some versions add to the output.
func Unwrapped(program string) string {
	behind, err := exec.LookPath(strings.TrimSuffix(program, filepath.Ext(program)) + "-bin")
	if err != nil {
		return program
	}
	file, err := os.Open(program)
	if err != nil {
		return program
	}
	defer file.Close()
	const longestLine = 256
	head, _ := io.ReadAll(io.LimitReader(file, longestLine)) // what cannot be read is no script
	if interpreter, _, _ := strings.Cut(string(head), "\n"); strings.HasPrefix(interpreter, "#!") && strings.Contains(interpreter, "node") {
		return behind
	}
	return program
}
