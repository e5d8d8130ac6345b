package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// CheckPlansAsItApplies refuses a Terragrunt unit for which `terragrunt plan` may plan something else than `terragrunt apply` would.
func (e Engine) CheckPlansAsItApplies(ctx context.Context) error {
	if e.Kind != Terragrunt {
		return nil
	}
	u, err := e.unit(ctx)
	if err != nil {
		return err
	}
	command := "apply"
	if e.PlanArgs.On("destroy") {
		command = "destroy" // Terragrunt takes `apply -destroy` for that too
	}
	blocks := slices.Concat(u.settings.unsharedExtras(command), u.settings.missedHooks(command))
	if len(blocks) == 0 {
		return nil
	}
	slices.Sort(blocks)
	return fmt.Errorf("nothing was applied, because tfsift runs `terragrunt plan`, and this unit may give `terragrunt %s` other values through %s.\n"+
		`List both "plan" and %[1]q in the commands there, or run terragrunt with tfsift's shim in %[3]s. `+
		"If the plan is right as it is, save it with `tfsift plan --out FILE`, and apply that file",
		command, strings.Join(slices.Compact(blocks), " and "), enginePathVariable)
}

// unsharedExtras names the extra_arguments whose settings would make a plan differ from that of the command.
func (s unitSettings) unsharedExtras(command string) (blocks []string) {
	ofPlan, ofApply := s.extrasOf("plan"), s.extrasOf(command)
	for setting, block := range ofApply {
		if ofPlan[setting] == "" {
			blocks = append(blocks, block)
		}
	}
	for setting, block := range ofPlan {
		if ofApply[setting] == "" && setting.Name != outsideSetting {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// isMissing is false for a relative path, since Terragrunt may look for that in its copy of the unit.
func isMissing(file string) bool {
	_, err := os.Stat(file)
	return filepath.IsAbs(file) && errors.Is(err, fs.ErrNotExist)
}

// outsideSetting stands for an environment variable that a provider or backend may read, such as AWS_PROFILE.
// A plan must have it if the apply does, but may have another value, such as a role that only reads.
const outsideSetting = "(environment)"

// extrasOf returns the settings of a command that can change a plan, each with the block that gives it.
func (s unitSettings) extrasOf(command string) map[Arg]string {
	blocks := map[Arg]string{}
	for name, extra := range s.Terraform.ExtraArguments {
		if !slices.Contains(extra.Commands, command) {
			continue
		}
		settings := ParseArgs(extra.Arguments).Only(PlanningFlags...)
		for _, file := range slices.Concat(extra.RequiredFiles, slices.DeleteFunc(slices.Clone(extra.OptionalFiles), isMissing)) {
			settings = append(settings, ValueArg("var-file", file))
		}
		for variable, value := range extra.Env {
			switch {
			case strings.HasPrefix(variable, "TF_VAR_"), variable == "TF_WORKSPACE":
				settings = append(settings, ValueArg(variable, value))
			case !onlyShapesOutput.MatchString(variable):
				settings = append(settings, ValueArg(outsideSetting, variable))
			}
		}
		for _, setting := range settings {
			blocks[setting] = fmt.Sprintf("extra_arguments %q", name)
		}
	}
	return blocks
}

var (
	onlyShapesOutput = regexp.MustCompile(`^(TF_LOG.*|TF_IN_AUTOMATION|TF_INPUT|NO_COLOR)$`)
	// onlyPrints matches a hook's command line that can write nothing which a plan reads. Only a shell gives its symbols a meaning.
	onlyPrints = regexp.MustCompile(`^((/usr)?/bin/)?((echo|printf|true|date|pwd|sleep)( .*)?|(ba)?sh -c (echo|printf|true|date|pwd|sleep)( [^;&|<>()\x60\n]*)?)$`)
)

// missedHooks names the hooks that would run only after the plan is made. What they build would then not be applied.
func (s unitSettings) missedHooks(command string) (blocks []string) {
	for name, hook := range s.Terraform.BeforeHooks {
		isOn := hook.If == nil || *hook.If
		isMissed := slices.Contains(hook.Commands, command) && !slices.Contains(hook.Commands, "plan")
		if isOn && isMissed && !onlyPrints.MatchString(strings.Join(hook.Execute, " ")) {
			blocks = append(blocks, fmt.Sprintf("before_hook %q", name))
		}
	}
	return blocks
}
