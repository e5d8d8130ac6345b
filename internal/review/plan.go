package review

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/runner"
	"github.com/tfsift/tfsift/model"
)

// runPlan has the engine plan the root module in dir.
func (s *Session) runPlan(ctx context.Context, dir string, progress func(model.Progress)) ([]*root, error) {
	if !dirHas(dir, isConfiguration) {
		return nil, fmt.Errorf("there is no Terraform configuration in %s; name a root module with -C, give a plan file, or try `tfsift demo`", describeDir(dir))
	}
	template := root{dir: dir, engine: s.engine(dir, "")}
	var err error
	if template.savedFile, err = s.scratch.file("tfplan"); err != nil {
		return nil, err
	}
	err = template.engine.Plan(ctx, runner.PlanRequest{
		Out: template.savedFile, Args: s.opts.EngineArgs, OnResource: countResources("Planning", progress),
	})
	var failure *runner.Failure
	if errors.As(err, &failure) {
		return nil, redacted(err, s.secretsOfFailedPlan(ctx, template))
	}
	if err != nil {
		return nil, err
	}
	return s.readSaved(ctx, template, progress)
}

func describeDir(dir string) string {
	if dir == "." {
		return "this directory"
	}
	return dir
}

// countResources reports the start of a step, and returns what reports each resource that it reaches.
func countResources(step string, progress func(model.Progress)) func(address string) {
	progress(model.Progress{Step: step})
	seen := map[string]bool{}
	return func(address string) {
		seen[address] = true
		progress(model.Progress{Step: step, Resources: len(seen), Current: model.Printable(address)})
	}
}

// secretsOfFailedPlan returns what must not be repeated from the engine's errors: the
// secrets of the partial plan, if it wrote one, and the values given for sensitive variables.
func (s *Session) secretsOfFailedPlan(ctx context.Context, template root) *model.Secrets {
	secrets := &model.Secrets{}
	if roots, err := s.readSaved(ctx, template, func(model.Progress) {}); err == nil && roots[0].plan.Secrets != nil {
		secrets = roots[0].plan.Secrets
	}
	sources := loadSources(template.engine)
	for _, setting := range slices.Concat(s.opts.EngineArgs, os.Environ()) {
		name, value, _ := strings.Cut(variablePrefix.ReplaceAllString(setting, ""), "=")
		if sources.SensitiveVariable(name) {
			secrets.Add(model.StringValue(value).MarkSensitive())
		}
	}
	return secrets
}

// variablePrefix is what may stand before NAME=VALUE in an argument or in the environment.
var variablePrefix = regexp.MustCompile(`^(--?var=|TF_VAR_)`)

// redacted hides the secrets that an engine's failure repeats.
func redacted(err error, secrets *model.Secrets) error {
	var failure *runner.Failure
	if errors.As(err, &failure) {
		failure.Output = secrets.Redact(failure.Output)
	}
	return err
}
