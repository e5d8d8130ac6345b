package engine

import (
	"os"
	"os/exec"
	"path/filepath"
)

// ShimOff is the environment setting under which the shim only passes calls on.
// A Terragrunt that we start has it, because that may call the shim in turn.
const ShimOff = "TFSIFT_SHIM=off"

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
	infoA, errA := os.Stat(self)
	infoB, errB := os.Stat(file)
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
