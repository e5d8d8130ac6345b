package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
)

// unit is where, and with what, Terragrunt runs the directory's module.
type unit struct {
	Dir    string `json:"working_dir"`
	Engine string `json:"terraform_binary"`
}

func (e Engine) unit(ctx context.Context) (unit, error) {
	var stdout, stderr strings.Builder
	if err := e.start(ctx, []string{"info", "print"}, invocation{args: []string{"info"}, stdout: &stdout, stderr: &stderr}); err != nil {
		return unit{}, explained(err, stderr.String())
	}
	var u unit
	if json.Unmarshal([]byte(stdout.String()), &u) != nil || u.Dir == "" || u.Engine == "" {
		return unit{}, fmt.Errorf("`%s info print` did not name its working directory; upgrade to Terragrunt 1.0 or later", e.Program)
	}
	return u, nil
}

// ModuleDir returns the directory that holds the root module as the engine reads it. Terragrunt works in a copy,
// with its generated files. The path is absolute and has no symbolic link in it, so that `..` means the same in a sandbox.
func (e Engine) ModuleDir(ctx context.Context) (string, error) {
	dir := e.Dir
	if e.Kind == Terragrunt {
		u, err := e.unit(ctx)
		if err != nil {
			return "", err
		}
		dir = u.Dir
	}
	return realPath(dir)
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// terragruntPrefix returns the arguments that come before the engine's own.
func (e Engine) terragruntPrefix(ctx context.Context, call invocation) ([]string, error) {
	if call.configDir == "" {
		return []string{"run", "--"}, nil
	}
	// `run` would move -chdir behind the subcommand. `exec` leaves it, and still supplies inputs and credentials.
	u, err := e.unit(ctx)
	return []string{"exec", "--in-download-dir", "--", u.Engine}, err
}
