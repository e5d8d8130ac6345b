package engine

import (
	"os"
	"os/exec"
	"path/filepath"
)

// ShimOff is the environment setting under which the shim only passes calls on.
// A Terragrunt that we start has it, because that may call the shim in turn.
const ShimOff = "TFSIFT_SHIM=off"

// dirVariable names the directory for which we started an engine.
const dirVariable = "TFSIFT_ENGINE_DIR"

// IsRunningIn reports whether this process is an engine that tfsift started for dir, as when a version manager calls the shim in turn.
// A provisioner's call is for another root module, which has rules of its own.
func IsRunningIn(dir string) bool { return isSameFile(dir, os.Getenv(dirVariable)) }

// OnPath returns each program of that name on PATH, in order, except the shim's links to this program.
func OnPath(name string) (programs []string) {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if program, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(program) && !IsSelf(program) {
			programs = append(programs, program)
		}
	}
	return programs
}

// IsSelf reports whether a file is the running program, or a link to it.
func IsSelf(file string) bool {
	self, _ := os.Executable() // with no path, the Stat fails
	return isSameFile(self, file)
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Self returns the running program's path, as it was started. A package manager keeps that one across upgrades, and moves its target.
func Self() (string, error) {
	if started, err := exec.LookPath(os.Args[0]); err == nil && IsSelf(started) {
		return filepath.Abs(started)
	}
	return os.Executable()
}

// find returns the path of a program that is given by name or by path.
func find(program string) (string, error) {
	if filepath.Base(program) != program {
		return exec.LookPath(program)
	}
	if programs := OnPath(program); len(programs) > 0 {
		return programs[0], nil
	}
	return "", exec.ErrNotFound
}
