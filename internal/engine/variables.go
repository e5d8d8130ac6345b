package engine

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
)

// VariablesArg stands for a request's Variables among its arguments, where its place decides what it overrides.
const VariablesArg = "-var-file=/dev/stdin"

// feedVariables keeps the variables, which may be secrets, off the command line and off the disk.
// Windows has no name for standard input, so there they pass through a private file.
func feedVariables(cmd *exec.Cmd, variables string) (forget func(), err error) {
	at := slices.Index(cmd.Args, VariablesArg)
	switch {
	case at < 0:
		return func() {}, nil
	case runtime.GOOS != "windows":
		cmd.Stdin = strings.NewReader(variables)
		return func() {}, nil
	}
	file, err := os.CreateTemp("", "tfsift-*.tfvars")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	cmd.Args[at], forget = "-var-file="+file.Name(), func() { _ = os.Remove(file.Name()) }
	if _, err := file.WriteString(variables); err != nil {
		forget()
		return nil, err
	}
	return forget, nil
}
