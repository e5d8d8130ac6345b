package shim

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/engine"
)

// handedOverVariable names a call, and then the programs that it has been handed to. A version manager's terraform
// may look for the next one on PATH and find the shim, which must then not hand the call back to it.
const handedOverVariable = "TFSIFT_SHIM_CALL"

// realEngine returns the first program of that name on PATH that has not had this call yet.
func realEngine(kind engine.Kind, args []string) (string, error) {
	tried := handedTo(args)
	for _, program := range engine.OnPath(string(kind)) {
		if !slices.Contains(tried, program) {
			return program, nil
		}
	}
	return "", fmt.Errorf("this %[1]s is tfsift's shim, and the real %[1]s is not on PATH; install it, or add its directory to PATH", kind)
}

// refusesGlobal reports whether the engine refuses these flags before any subcommand. Later versions take more than -chdir=DIR.
func refusesGlobal(program string, global []string) bool {
	isUsual := len(global) == 1 && strings.HasPrefix(global[0], "-chdir=")
	if isUsual || len(global) == 0 {
		return false
	}
	e := engine.Named(program, "")
	e.Launcher = engine.AsTyped{Global: global}
	var stdout strings.Builder
	_ = e.Run(context.Background(), engine.Streams{Stdout: &stdout, Stderr: io.Discard}, "version", nil) // the output tells
	return strings.HasPrefix(stdout.String(), "Invalid flags before the subcommand")
}

// handOver leaves the call to the real engine.
func handOver(program string, args []string) (exitCode int, err error) {
	list := slices.Concat([]string{callName(args)}, handedTo(args), []string{program})
	if err := os.Setenv(handedOverVariable, strings.Join(list, string(filepath.ListSeparator))); err != nil {
		return exitError, err
	}
	if exitCode, err = engine.Become(program, args); err != nil {
		return exitError, fmt.Errorf("cannot run %s: %w", program, err)
	}
	return exitCode, nil
}

// handOverBare is handOver without the default arguments, with which the engine might go ahead.
func handOverBare(program string, c command, args []string) (exitCode int, err error) {
	if err := errors.Join(os.Unsetenv(engine.ArgsVariable), os.Unsetenv(engine.ArgsVariable+"_"+string(c))); err != nil {
		return exitError, err
	}
	return handOver(program, args)
}

func handedTo(args []string) (programs []string) {
	if list := filepath.SplitList(os.Getenv(handedOverVariable)); len(list) > 0 && list[0] == callName(args) {
		return list[1:]
	}
	return nil
}

// callName tells a call that has come back from a new one, such as a provisioner's.
// It is short, so that it says nothing of a secret among the arguments.
func callName(args []string) string {
	dir, _ := os.Getwd() // without one, the arguments alone name the call
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", dir, args))
	return fmt.Sprintf("%x", sum[:3])
}
