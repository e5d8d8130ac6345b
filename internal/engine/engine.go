// Package engine runs terraform, tofu and terragrunt: their arguments, their
// processes and signals, the sandbox for plans with overrides, and the cache of schemas.
//
// An engine gets one interrupt when the context ends: from us, or from the terminal if it shares ours.
// It is never killed, because a second signal can lose state.
package engine

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tfsift/tfsift/internal/userfile"
)

// Kind is a family of engines. Its value is the program's usual name.
type Kind string

// The engines.
const (
	Terraform  Kind = "terraform"
	OpenTofu   Kind = "tofu"
	Terragrunt Kind = "terragrunt"
)

// Engine is a program to run in a root module's directory. It need not be installed.
type Engine struct {
	Kind Kind
	// Program is a name to find on PATH, or an absolute path.
	Program string
	Dir     string
	// Chdir has the engine start where we did and get Dir as -chdir, so that path.cwd is our working directory. Terragrunt has no such flag.
	Chdir bool
	// Launcher is nil for a real subprocess.
	Launcher Launcher
	// PlanArgs are the user's arguments for a plan, from [PlanArgs]. Other commands may need the variables among them.
	PlanArgs Args
	// TakesVariablesAtApply is set for a version that takes -var and -var-file with a saved plan.
	TakesVariablesAtApply bool
	// Cache may be nil.
	Cache *SchemaCache

	knownUnit *unit
}

// Named returns the engine that the user asked for, by name or by path.
func Named(program, dir string) Engine {
	if filepath.Base(program) != program {
		// The engine starts in dir, where a relative path would mean something else.
		if absolute, err := filepath.Abs(program); err == nil {
			program = absolute
		}
	}
	return Engine{Kind: kindOf(program), Program: program, Dir: dir, knownUnit: &unit{}}
}

func kindOf(program string) Kind {
	name := strings.ToLower(filepath.Base(program))
	for _, kind := range []Kind{Terragrunt, OpenTofu, Terraform} {
		if strings.Contains(name, string(kind)) {
			return kind
		}
	}
	banner, _ := exec.Command(program, "--version").Output() // a program that does not run fails clearly later
	switch {
	case bytes.HasPrefix(banner, []byte("OpenTofu")):
		return OpenTofu
	case bytes.HasPrefix(banner, []byte("terragrunt")):
		return Terragrunt
	}
	return Terraform
}

// Detect returns the engine that dir is used with. Where its files do not tell,
// it returns the likely engine if one is given, and else whichever is installed.
func Detect(dir string, likely Kind) Engine {
	kind, evident := evidentKind(dir)
	switch {
	case evident:
	case likely != "":
		kind = likely
	case !installed(Terraform) && installed(OpenTofu):
		kind = OpenTofu
	}
	return Engine{Kind: kind, Program: string(kind), Dir: dir, knownUnit: &unit{}}
}

func evidentKind(dir string) (kind Kind, evident bool) {
	lock, _ := os.ReadFile(filepath.Join(dir, ".terraform.lock.hcl")) // absent before init
	entries, _ := os.ReadDir(dir)
	var hasTofuFiles bool
	for _, entry := range entries {
		if IsUnitFile(entry.Name()) {
			return Terragrunt, true
		}
		hasTofuFiles = hasTofuFiles || strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".tofu")
	}
	switch {
	case bytes.Contains(lock, []byte(`"tofu init"`)):
		return OpenTofu, true
	case bytes.Contains(lock, []byte(`"terraform init"`)):
		return Terraform, true
	case hasTofuFiles:
		return OpenTofu, true
	}
	return Terraform, false
}

func installed(kind Kind) bool { return Engine{Program: string(kind)}.Installed() == nil }

// Installed returns an error if the engine cannot be run.
func (e Engine) Installed() error {
	if !e.launcher().Finds(e.Program) {
		return fmt.Errorf("cannot find %s; install it, give its path with --engine, "+
			"or give tfsift the output of `%s show -json PLAN`", e.Program, filepath.Base(e.Program))
	}
	return nil
}

// DataDir returns the directory in which init keeps providers and modules.
func (e Engine) DataDir() string {
	return userfile.Within(e.Dir, cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"))
}

// Workspace returns the name of the workspace that the engine would use.
func (e Engine) Workspace() string {
	selected, _ := os.ReadFile(filepath.Join(e.DataDir(), "environment")) // absent in the default workspace
	return cmp.Or(os.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)), "default")
}
