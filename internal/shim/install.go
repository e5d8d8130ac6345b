package shim

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tfsift/tfsift/internal/engine"
)

var engines = []engine.Kind{engine.Terraform, engine.OpenTofu}

// CalledAs returns the engine that a program's name stands for, if it is that of a link from [Install].
func CalledAs(program string) (kind engine.Kind, isShim bool) {
	for _, kind := range engines {
		if strings.TrimSuffix(strings.ToLower(filepath.Base(program)), ".exe") == string(kind) {
			return kind, true
		}
	}
	return "", false
}

// Install links terraform and tofu in dir to this program, and returns the links. It replaces only links of its own.
// They are not scripts, because a shell may drop a variable such as TF_VAR_my-name from the environment.
func Install(dir string) (links []string, err error) {
	self, err := engine.Self()
	if err != nil {
		return nil, fmt.Errorf("cannot tell where tfsift is installed: %w", err)
	}
	link, extension := os.Symlink, ""
	if runtime.GOOS == "windows" {
		link, extension = os.Link, ".exe" // a symbolic link needs Developer Mode
	}
	for _, kind := range engines {
		file := filepath.Join(dir, string(kind)+extension)
		if _, err := os.Lstat(file); err == nil && !isShim(file) {
			return nil, fmt.Errorf("%s is already there, and is not tfsift's; give the shim a directory of its own", file)
		}
		links = append(links, file)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil { //nolint:gosec // a directory of programs, which other users run
		return nil, err
	}
	for _, file := range links {
		// A job that runs meanwhile must never find the name missing, and go on to the real engine.
		fresh := fmt.Sprint(file, ".", os.Getpid())
		if err := link(self, fresh); err != nil {
			return nil, err
		}
		err := os.Rename(fresh, file)
		_ = os.Remove(fresh) // it stays after a failure, and where both are hard links to one file
		if err != nil {
			return nil, err
		}
	}
	return links, nil
}

// isShim reports whether a file is a link to this tfsift or to another, which may be gone.
func isShim(file string) bool {
	target, _ := os.Readlink(file) // empty for any other kind of file
	return engine.IsSelf(file) || strings.HasPrefix(filepath.Base(target), "tfsift")
}
