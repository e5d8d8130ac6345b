package engine

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tfsift/tfsift/internal/userfile"
)

// VariablesArg stands for a request's Variables among its arguments, where its place decides what it overrides.
var VariablesArg = ValueArg("var-file", "(tfsift)")

// fileFlags name a file that the engine reads.
var fileFlags = []string{"var-file", "target-file", "exclude-file"}

// pipedContents has a function that returns the content of each pipe, by its path. It is global, because standard input is too.
var pipedContents sync.Map

// Piped returns the content of a flag's file if that can be read only once, as standard input, a named pipe or <(sops -d FILE).
// It is kept in memory for each run of the engine. Any other file is left to the engine, which reports what is wrong with it.
func (e Engine) Piped(arg Arg) (content []byte, isPiped bool, err error) {
	if !slices.Contains(fileFlags, arg.Name) {
		return nil, false, nil
	}
	path, _ := filepath.Abs(userfile.Within(e.Dir, arg.Value)) // without a working directory there is no such file
	stored, known := pipedContents.Load(path)
	if !known {
		read := readerOfPipe(path)
		if read == nil {
			return nil, false, nil
		}
		stored, _ = pipedContents.LoadOrStore(path, sync.OnceValues(read))
	}
	read, _ := stored.(func() ([]byte, error))
	if content, err = read(); err != nil {
		err = fmt.Errorf("cannot read the file of -%s: %w", arg.Name, err)
	}
	return content, true, err
}

// readerOfPipe returns nil for a file that the engine can open as often as it likes.
func readerOfPipe(path string) func() ([]byte, error) {
	info, err := os.Stat(path)
	link, _ := os.Readlink(path) // empty for what is no link
	// These name another file in each process, even where ours is a regular one.
	isDescriptor := func(path string) bool {
		return path == "/dev/stdin" || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
	}
	isPipe := err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) != 0
	switch {
	case path == "/dev/stdin":
		return func() ([]byte, error) { return io.ReadAll(os.Stdin) } // a socket cannot be opened by that name
	case isPipe, err == nil && slices.ContainsFunc([]string{path, link}, isDescriptor):
		return func() ([]byte, error) { return os.ReadFile(path) }
	}
	return nil
}

// servedFiles serves files to one run of an engine. Their contents may be secrets, so they stay off the command line and
// off the disk. Standard input would not do: there may be several, and wrappers do not pass it on.
type servedFiles struct {
	scratch Scratch
	stops   []func()
}

// file returns the path at which the engine can read content. The name's extension tells it the syntax.
func (f *servedFiles) file(name string, content []byte) (string, error) {
	dir, err := f.scratch.dir("input")
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, name)
	stop, err := serveFile(path, content)
	if err != nil {
		return "", fmt.Errorf("cannot make a named pipe for the engine; set TMPDIR to a local directory: %w", err)
	}
	f.stops = append(f.stops, stop)
	return path, nil
}

func (f *servedFiles) close() {
	for _, stop := range f.stops {
		stop()
	}
	f.scratch.Remove()
}

// serveFiles returns a call's flags with a served file for its variables, and for each that was piped to us.
func (e Engine) serveFiles(ctx context.Context, call invocation, to *servedFiles) (Args, error) {
	if err := e.checkAutomaticFiles(); err != nil {
		return nil, err
	}
	flags := slices.Clone(call.flags)
	for i, arg := range flags {
		name, content, isServed := "tfsift.tfvars", []byte(call.variables), true
		if arg != VariablesArg {
			name = filepath.Base(arg.Value)
			// Nobody may ever write to the pipe.
			if err := Await(ctx, func() (err error) { content, isServed, err = e.Piped(arg); return err }); err != nil {
				return nil, err
			}
		}
		if isServed {
			var err error
			if flags[i].Value, err = to.file(name, content); err != nil {
				return nil, err
			}
		}
	}
	return flags, nil
}

// automaticFile matches the names of the variables files that each run of an engine opens by itself.
var automaticFile = regexp.MustCompile(`^(terraform|.*\.auto)\.tfvars(\.json)?$`)

// checkAutomaticFiles refuses one that is a named pipe, since the second run would wait for ever.
func (e Engine) checkAutomaticFiles() error {
	entries, _ := os.ReadDir(e.Dir) // the engine reports what cannot be read
	for _, entry := range entries {
		if !automaticFile.MatchString(entry.Name()) {
			continue
		}
		if info, err := os.Stat(filepath.Join(e.Dir, entry.Name())); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
			return fmt.Errorf("%q is a named pipe, which can be read only once; give it another name, and pass it with -var-file", entry.Name())
		}
	}
	return nil
}
