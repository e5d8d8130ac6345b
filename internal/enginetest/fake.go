package enginetest

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfsift/tfsift/internal/engine"
)

// Fake stands in for an engine, in the test's own process. It answers from a script, and notes what it was asked.
type Fake struct {
	// Schemas is the output of `providers schema -json`.
	Schemas string
	// State is the output of `state pull`.
	State string
	// Plans answers each `plan` in turn.
	Plans []Answer
	// Apply answers `apply`.
	Apply Answer

	Calls []Call
}

// Answer is how a run of the fake ends.
type Answer struct {
	// Output is a plan's JSON, in which $SANDBOX stands for where it was made, or what an apply prints.
	Output string
	// Error, if set, fails the run.
	Error string
	// Lineage names the state that a plan is made from.
	Lineage string
}

// Call is one run of the fake.
type Call struct {
	engine.Process
	Subcommand string
	Flags      engine.Args
	// Sandbox is the directory given with -chdir, and Overlay the text of the files in it that are not links.
	Sandbox, Overlay string
	// Variables is the content of the variables files.
	Variables string
	// Plan is the JSON of the saved plan that was shown or applied.
	Plan string
}

// CallsOf returns the runs of one subcommand.
func (f *Fake) CallsOf(subcommand string) (calls []Call) {
	for _, call := range f.Calls {
		if call.Subcommand == subcommand {
			calls = append(calls, call)
		}
	}
	return calls
}

// Finds implements [engine.Launcher].
func (f *Fake) Finds(string) bool { return true }

// Run implements [engine.Launcher].
func (f *Fake) Run(_ context.Context, process engine.Process) (exitCode int, err error) {
	call, args := Call{Process: process}, process.Args
	if sandbox, given := strings.CutPrefix(args[0], "-chdir="); given {
		call.Sandbox, call.Overlay, args = sandbox, regularFiles(sandbox), args[1:]
	}
	call.Subcommand, call.Flags = args[0], engine.ParseArgs(args[1:])
	for _, file := range call.Flags.Only("var-file") {
		content, _ := os.ReadFile(file.Value)
		call.Variables += string(content)
	}
	var answer Answer
	switch call.Subcommand {
	case "providers":
		answer.Output = f.Schemas
	case "state":
		answer.Output = f.State
	case "plan":
		answer.Error, err = f.plan(call)
	case "show":
		call.Plan, err = savedJSON(args[len(args)-1])
		answer.Output = call.Plan
	case "apply":
		call.Plan, err = savedJSON(args[len(args)-1])
		answer = f.Apply
	default:
		err = fmt.Errorf("the fake engine has no %s", call.Subcommand)
	}
	f.Calls = append(f.Calls, call)
	_, _ = io.WriteString(process.Stdout, answer.Output)
	_, _ = io.WriteString(process.Stderr, answer.Error)
	if answer.Error != "" {
		return 1, err
	}
	return 0, err
}

func regularFiles(dir string) (text string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
			text += string(content)
		}
	}
	return text
}

// plan saves the next answer in the engines' format, with its JSON as one more file.
func (f *Fake) plan(call Call) (failure string, err error) {
	if len(f.Plans) == 0 {
		return "", errors.New("the fake engine was asked for more plans than it has")
	}
	answer := f.Plans[0]
	if f.Plans = f.Plans[1:]; answer.Error != "" {
		return answer.Error, nil
	}
	files := map[string]string{
		"tfplan": "", "plan.json": strings.ReplaceAll(answer.Output, "$SANDBOX", filepath.ToSlash(call.Sandbox)), "tfstate": fmt.Sprintf(`{"lineage":%q}`, answer.Lineage),
		"tfconfig/modules.json": `[{"Key":"","Dir":"."}]`,
	}
	sources, _ := fs.Glob(os.DirFS(call.Dir), "*.tf")
	for _, name := range sources {
		content, _ := os.ReadFile(filepath.Join(call.Dir, name))
		files["tfconfig/m-/"+name] = string(content)
	}
	var saved bytes.Buffer
	archive := zip.NewWriter(&saved)
	for name, content := range files {
		entry, _ := archive.Create(name) // writing to memory cannot fail
		_, _ = io.WriteString(entry, content)
	}
	return "", errors.Join(archive.Close(), os.WriteFile(call.Flags.Only("out")[0].Value, saved.Bytes(), 0o600))
}

func savedJSON(file string) (string, error) {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return "", err
	}
	defer archive.Close()
	content, err := fs.ReadFile(archive, "plan.json")
	return string(content), err
}
