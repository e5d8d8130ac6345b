package engine

import (
	"bytes"
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// PlanRequest says how to plan.
type PlanRequest struct {
	// Out is the absolute path of the saved plan. The engine may write it even when it fails.
	Out  string
	Args Args
	// Env has NAME=VALUE settings that are added to ours.
	Env []string
	// Variables is the content of the variables file that [VariablesArg] stands for in Args.
	Variables string
	// OnResource, if set, is called for each resource that the engine reads or plans.
	OnResource func(address string)
	// OnEvent, if set, is called for each line of `plan -json`, with Out.
	OnEvent func(out, line string)

	// configDir, if set, is planned in place of the engine's directory.
	configDir string
}

// Plan writes a saved plan. A [*Failure] carries the engine's errors in full.
func (e Engine) Plan(ctx context.Context, request PlanRequest) error {
	events := &eventLog{onResource: request.OnResource}
	if request.OnEvent != nil {
		events.onEvent = func(line string) { request.OnEvent(request.Out, line) }
	}
	var stderr bytes.Buffer
	// Ours come last and so win: a saved plan must be written, and only an error may fail.
	ours := ParseArgs([]string{"-no-color", "-json", "-input=false", "-detailed-exitcode=false", "-out=" + request.Out})
	defaults := e.PlanArgs.ofEnvironment().Without(slices.Concat(PlanningFlags, PlanOnlyFlags)...)
	err := e.runSpooled(ctx, invocation{
		command: []string{"plan"}, flags: slices.Concat(defaults, request.Args, ours),
		configDir: request.configDir, env: request.Env, variables: request.Variables, stdout: events, stderr: &stderr,
	})
	if err == nil && events.failed {
		// Terraform 1.15 reports a variables file that it cannot read, plans with the defaults, and exits with 0.
		err = e.Failure("plan")
	}
	return explained(err, events.errors()+stderr.String())
}

// ApplyRequest says how to apply a saved plan.
type ApplyRequest struct {
	// File is the absolute path of the saved plan.
	File string
	Args Args
	// Env has NAME=VALUE settings that are added to ours.
	Env []string
	// Variables is the content of the variables file that [VariablesArg] stands for in Args.
	Variables string
	Streams
}

// Apply applies a saved plan.
func (e Engine) Apply(ctx context.Context, request ApplyRequest) error {
	// Before 1.10 Terraform refuses variables with a saved plan, so only those of the request are given.
	defaults := EnvironmentArgs("apply").Without(PlanningFlags...)
	return e.runSpooled(ctx, invocation{
		command: []string{"apply"}, flags: slices.Concat(defaults, Args{ValueArg("input", "false")}, request.Args), operands: []string{request.File},
		env: request.Env, variables: request.Variables, stdout: request.Stdout, stderr: request.Stderr,
	})
}

// Show streams the JSON of the saved plan at an absolute path to read.
func (e Engine) Show(ctx context.Context, file string, read func(io.Reader) error) error {
	return e.show(ctx, read, file, plainJSON)
}

var plainJSON = Args{{Name: "no-color"}, {Name: "json"}}

func (e Engine) show(ctx context.Context, read func(io.Reader) error, file string, flags Args) error {
	return e.queryWithoutProviders(ctx, file, invocation{command: []string{"show"}, flags: flags, operands: []string{file}}, read)
}

// Schemas returns the schemas of all the providers' resource types.
func (e Engine) Schemas(ctx context.Context) (schemas model.Schemas, err error) {
	err = e.querySchemas(ctx, func(stream io.Reader) (err error) {
		schemas, err = planparse.ReadSchemas(stream)
		return err
	})
	return schemas, err
}

func (e Engine) querySchemas(ctx context.Context, read func(io.Reader) error) error {
	return e.query(ctx, read, invocation{command: []string{"providers", "schema"}, flags: plainJSON})
}

// query runs a subcommand that changes nothing. It needs the plan's variables only where one holds an encryption
// passphrase or a module's source. Older engines refuse them, so they are given only after a failure.
func (e Engine) query(ctx context.Context, read func(io.Reader) error, call invocation) error {
	err := e.pipe(ctx, read, call)
	variables := e.PlanArgs.Only(VariableFlags...)
	if !Failed(err) || len(variables) == 0 {
		return err
	}
	call.flags = slices.Concat(call.flags, variables)
	again := e.pipe(ctx, read, call)
	if Failed(again) && strings.Contains(again.Error(), "flag provided but not defined") {
		return err
	}
	return again
}

// pipe streams the engine's output to read. The engine's failure outranks the reader's, which follows from it.
func (e Engine) pipe(ctx context.Context, read func(io.Reader) error, call invocation) error {
	reader, writer := io.Pipe()
	readErr := make(chan error, 1)
	go func() {
		err := read(reader)
		_, _ = io.Copy(io.Discard, reader)
		readErr <- err
	}()
	var stderr strings.Builder
	// Nobody would see a prompt. And a wrapper in GitHub Actions would publish what is printed, secrets included, as the step's output.
	call.env = append(slices.Clip(call.env), "TF_INPUT=0", StepOutputVariable+"="+os.DevNull)
	call.stdout, call.stderr = writer, &stderr
	err := e.run(ctx, call)
	_ = writer.Close()
	if failed := <-readErr; err == nil {
		return failed
	}
	return explained(err, stderr.String())
}
