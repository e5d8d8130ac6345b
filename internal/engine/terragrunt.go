package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// IsUnitFile reports whether a file makes its directory a Terragrunt unit.
func IsUnitFile(name string) bool { return strings.TrimSuffix(name, ".json") == "terragrunt.hcl" }

// IsConfiguration reports whether a file's name is that of a module's source or of a Terragrunt unit.
func IsConfiguration(name string) bool {
	extension := filepath.Ext(strings.TrimSuffix(name, ".json"))
	return extension == ".tf" || extension == ".tofu" || IsUnitFile(name)
}

// enginePathVariable names the engine that Terragrunt runs.
const enginePathVariable = "TG_TF_PATH"

// unit is where, and with what, Terragrunt runs the directory's module.
type unit struct {
	Dir    string `json:"working_dir"`
	Engine string `json:"terraform_binary"`
	// env has the env_vars that extra_arguments gives to a plan.
	env      []string
	settings unitSettings
}

// unitSettings is the part of a unit's configuration that `terragrunt run` obeys and `terragrunt exec` does not.
type unitSettings struct {
	Engine    string `json:"terraform_binary"`
	Terraform struct {
		ExtraArguments map[string]struct {
			Commands, Arguments []string
			RequiredFiles       []string          `json:"required_var_files"`
			OptionalFiles       []string          `json:"optional_var_files"`
			Env                 map[string]string `json:"env_vars"`
		} `json:"extra_arguments"`
		BeforeHooks map[string]struct {
			Commands, Execute []string
			If                *bool
		} `json:"before_hook"`
	}
}

// unit asks Terragrunt once.
func (e Engine) unit(ctx context.Context) (unit, error) {
	if e.knownUnit.Dir != "" {
		return *e.knownUnit, nil
	}
	u, err := askTerragrunt[unit](ctx, e, "info", "print")
	if err != nil {
		return unit{}, err
	}
	if u.settings, err = askTerragrunt[unitSettings](ctx, e, "render", "--json"); err != nil {
		return unit{}, err
	}
	u.Engine = cmp.Or(os.Getenv(enginePathVariable), u.settings.Engine, u.Engine)
	if u.Dir == "" || u.Engine == "" {
		return unit{}, fmt.Errorf("`%s info print` did not name its working directory; upgrade to Terragrunt 1.0 or later", e.Program)
	}
	extras := u.settings.Terraform.ExtraArguments
	for _, name := range slices.Sorted(maps.Keys(extras)) {
		if slices.Contains(extras[name].Commands, "plan") {
			for variable, value := range extras[name].Env {
				u.env = append(u.env, variable+"="+value)
			}
		}
	}
	*e.knownUnit = u
	return u, nil
}

func askTerragrunt[Answer unit | unitSettings](ctx context.Context, e Engine, args ...string) (answer Answer, err error) {
	var stdout, stderr strings.Builder
	if err := e.start(ctx, args, invocation{command: args, stdout: &stdout, stderr: &stderr}); err != nil {
		return answer, withOutput(err, stderr.String())
	}
	// Hooks and run_cmd may print before the answer. The library's error is dropped, because it may quote a secret.
	text := "\n" + stdout.String()
	if json.Unmarshal([]byte(text[max(strings.LastIndex(text, "\n{"), 0):]), &answer) != nil {
		return answer, fmt.Errorf("`%s %s` did not print JSON; upgrade to Terragrunt 1.0 or later", e.Program, strings.Join(args, " "))
	}
	return answer, nil
}

// Reader returns the kind of the engine that reads the configuration. Under Terragrunt that is empty until [Engine.ModuleDir] has asked.
func (e Engine) Reader() Kind {
	switch {
	case e.Kind != Terragrunt:
		return e.Kind
	case e.knownUnit.Engine == "":
		return ""
	}
	return kindOf(e.knownUnit.Engine)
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

// execInUnit uses `terragrunt exec`, which supplies inputs and credentials. `run` would move -chdir behind the subcommand.
func (e Engine) execInUnit(ctx context.Context, args []string, call invocation) error {
	u, err := e.unit(ctx)
	if err != nil {
		return err
	}
	// Without TG_TF_PATH, exec would run init with Terragrunt's default engine.
	program := Unwrapped(u.Engine)
	call.env = slices.Concat(u.env, []string{enginePathVariable + "=" + program}, call.env)
	return e.start(ctx, append([]string{"exec", "--in-download-dir", "--", program}, args...), call)
}
