package engine

import (
	"bytes"
	"context"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
)

// Streams is the standard streams of a run. Stdout and Stderr are written from two goroutines.
type Streams struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run runs the engine with these arguments, which must include those of the environment.
func (e Engine) Run(ctx context.Context, streams Streams, subcommand string, flags Args, operands ...string) error {
	if subcommand == "apply" {
		flags = slices.Concat(applyDefaults(), flags) // they stay there for provisioners, and do no harm twice
	}
	return e.runSpooled(ctx, invocation{
		command: []string{subcommand}, flags: flags, operands: operands, stdin: streams.Stdin, stdout: streams.Stdout, stderr: streams.Stderr,
	})
}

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
	// OnWarning, if set, is called for each of the engine's warnings.
	OnWarning func(Diagnostic)

	// configDir, if set, is planned in place of the engine's directory.
	configDir string
}

// Plan writes a saved plan. A [*Failure] carries the engine's errors in full.
func (e Engine) Plan(ctx context.Context, request PlanRequest) error {
	events := &eventLog{onResource: request.OnResource, onWarning: request.OnWarning}
	if request.OnEvent != nil {
		events.onEvent = func(line string) { request.OnEvent(request.Out, line) }
	}
	var stderr bytes.Buffer
	// Our flags come last, so that they win: a saved plan must be written, and only an error may fail.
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
	return withOutput(err, events.errors()+stderr.String())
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
	// The environment's arguments stay in place for provisioners, wherever the engine takes them with a saved plan.
	defaults, args := applyDefaults(), request.Args
	switch {
	case !e.TakesVariablesAtApply || e.Kind == Terragrunt: // that leaves out the unit's own variables files, which may override them
		defaults = defaults.Without(VariableFlags...)
	case defaults.On(VariableFlags...) && !args.On(VariableFlags...):
		// The engine compares them with the plan, so it needs those that overrode them too.
		args = slices.Concat(e.PlanArgs.Typed().Only(VariableFlags...), args)
	}
	args = args.Where(func(a Arg) bool { return !slices.Contains(defaults, a) })
	return e.runSpooled(ctx, invocation{
		command: []string{"apply"}, flags: slices.Concat(defaults, Args{ValueArg("input", "false")}, args), operands: []string{request.File},
		env: request.Env, variables: request.Variables, stdout: request.Stdout, stderr: request.Stderr,
	})
}

// Show streams the JSON of the saved plan at an absolute path to read.
func (e Engine) Show(ctx context.Context, file string, read func(io.Reader) error) error {
	return e.queryWithoutProviders(ctx, file, invocation{command: []string{"show"}, flags: plainJSON, operands: []string{file}}, read)
}

// ShowText returns the saved plan at an absolute path as the engine prints it for people.
func (e Engine) ShowText(ctx context.Context, file string, flags Args) (string, error) {
	var text []byte
	err := e.queryWithoutProviders(ctx, file, invocation{command: []string{"show"}, flags: flags, operands: []string{file}}, readInto(&text))
	return string(text), err
}

// readInto returns a reader of a query's whole output. Where the query is run again, the last output stands.
func readInto(output *[]byte) func(io.Reader) error {
	return func(stream io.Reader) (err error) {
		*output, err = io.ReadAll(stream)
		return err
	}
}

var plainJSON = Args{{Name: "no-color"}, {Name: "json"}}

// Schemas returns the output of `providers schema -json`.
func (e Engine) Schemas(ctx context.Context) (output []byte, err error) {
	err = e.query(ctx, readInto(&output), invocation{command: []string{"providers", "schema"}, flags: plainJSON})
	return output, err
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
		err := read(withoutEcho(reader))
		_, _ = io.Copy(io.Discard, reader)
		readErr <- err
	}()
	var stderr strings.Builder
	call.env = append(slices.Clip(call.env), "TF_INPUT=0") // nobody would see a prompt
	call.stdout, call.stderr = writer, &stderr
	err := e.run(ctx, call)
	_ = writer.Close()
	if failed := <-readErr; err == nil {
		return failed
	}
	return withOutput(err, stderr.String())
}

var versionLine = regexp.MustCompile(`\b(?:Terraform|OpenTofu) v(\S+)`)

// Version asks the engine for its version. It is nil where the engine is missing or does not say.
func (e Engine) Version(ctx context.Context) *version.Version {
	var output bytes.Buffer
	_ = e.Run(ctx, Streams{Stdout: &output, Stderr: io.Discard}, "version", nil) // the output tells
	line := versionLine.FindStringSubmatch(output.String())
	if line == nil {
		return nil
	}
	found, _ := version.NewVersion(line[1])
	return found
}
