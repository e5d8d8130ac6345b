package engine

import (
	"bufio"
	"cmp"
	"fmt"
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

// pastWrapper returns the settings under which Terragrunt starts the engine behind that wrapper, which would publish all
// that is printed, secrets included, as the step's outputs. Each dependency may name its own engine, so links on PATH stand in for both.
func (e Engine) pastWrapper(scratch *Scratch) (env []string, err error) {
	if named := cmp.Or(e.knownUnit.Engine, os.Getenv(enginePathVariable)); Unwrapped(named) != named {
		env = append(env, enginePathVariable+"="+Unwrapped(named))
	}
	path := os.Getenv("PATH")
	for _, kind := range []Kind{Terraform, OpenTofu} {
		program, err := find(string(kind))
		if err != nil || Unwrapped(program) == program {
			continue
		}
		dir, err := scratch.dir("engine")
		if err == nil {
			err = os.Symlink(Unwrapped(program), filepath.Join(dir, filepath.Base(program)))
		}
		if err != nil {
			return nil, fmt.Errorf("cannot run %s without the wrapper of its setup action; turn that wrapper off: %w", kind, err)
		}
		path = dir + string(filepath.ListSeparator) + path
		env = append(env, "PATH="+path)
	}
	return env, nil
}

// withoutEcho drops the line in which a wrapper of GitHub Actions repeats the command, with our temporary paths.
func withoutEcho(output io.Reader) io.Reader {
	const opening = "[command]"
	lines := bufio.NewReader(output)
	if head, _ := lines.Peek(len(opening)); string(head) == opening {
		_, _ = lines.ReadString('\n') // the next read gets the same error
	}
	return lines
}
