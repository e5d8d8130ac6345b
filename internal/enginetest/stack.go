package enginetest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Stack is a root module in a temporary directory, with a cloud of its own.
type Stack struct {
	Engine Engine
	// Dir is the root module, where commands start. Its parent is the test's too.
	Dir string
	// TempDir is what commands see as the system's temporary directory.
	TempDir string
	// Env is the environment of commands. A later entry beats an earlier one.
	Env []string

	t         testing.TB
	cloudFile string
}

// New returns an empty stack.
func New(t testing.TB, engine Engine) *Stack {
	t.Helper()
	Require(t, string(engine))
	if home == "" {
		t.Fatal("call enginetest.Main from TestMain")
	}
	s := &Stack{Engine: engine, t: t}
	s.must(build())
	base := t.TempDir()
	s.Dir, s.cloudFile = filepath.Join(base, "project", "stack"), filepath.Join(base, "cloud.json")
	s.must(os.MkdirAll(s.Dir, 0o700))
	// Providers listen on a socket in this directory, so its path must be short.
	var err error
	s.TempDir, err = os.MkdirTemp(home, "") //nolint:usetesting // t.TempDir has the test's name in it
	s.must(err)
	s.Env = append(os.Environ(),
		"PATH="+binDir()+string(os.PathListSeparator)+os.Getenv("PATH"),
		"TF_CLI_CONFIG_FILE="+cliConfig(), "CHECKPOINT_DISABLE=1", "FAKE_CLOUD="+s.cloudFile,
		"TG_NO_AUTO_PROVIDER_CACHE_DIR=true", // OpenTofu races with itself when two units link one provider into that cache
		"TMPDIR="+s.TempDir, "XDG_CACHE_HOME="+filepath.Join(base, "cache"), "XDG_STATE_HOME="+filepath.Join(base, "state"))
	return s
}

func (s *Stack) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// Write writes a file, whose name is relative to the root module.
func (s *Stack) Write(name, content string) {
	s.t.Helper()
	file := filepath.Join(s.Dir, name)
	s.must(os.MkdirAll(filepath.Dir(file), 0o700))
	s.must(os.WriteFile(file, []byte(content), 0o600))
}

// Read returns a file's content.
func (s *Stack) Read(name string) string {
	s.t.Helper()
	content, err := os.ReadFile(filepath.Join(s.Dir, name))
	s.must(err)
	return string(content)
}

// Edit replaces texts in a file, given as old and new in turn. Each old one must be there.
func (s *Stack) Edit(name string, oldNew ...string) {
	s.t.Helper()
	content := s.Read(name)
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(content, oldNew[i]) {
			s.t.Fatalf("%s does not have %q", name, oldNew[i])
		}
	}
	s.Write(name, strings.NewReplacer(oldNew...).Replace(content))
}

// Up writes main.tf, then runs init and a plain apply with the given arguments.
func (s *Stack) Up(mainTF string, args ...string) {
	s.t.Helper()
	s.Write("main.tf", mainTF)
	s.Run("init", "-input=false")
	s.Run(append([]string{"apply", "-input=false", "-auto-approve"}, args...)...)
}

// Run runs the engine, which must succeed, and returns its standard output.
func (s *Stack) Run(args ...string) string {
	s.t.Helper()
	return s.Finish(s.Command(string(s.Engine), args...)).Exits(0).Stdout
}

// Tfsift runs tfsift with the stack's engine.
func (s *Stack) Tfsift(args ...string) Result {
	s.t.Helper()
	return s.Finish(s.TfsiftCommand(args...))
}

// TfsiftCommand returns the command that [Stack.Tfsift] would run.
func (s *Stack) TfsiftCommand(args ...string) *exec.Cmd {
	return s.Command(filepath.Join(binDir(), executable("tfsift")), append([]string{"--engine", string(s.Engine)}, args...)...)
}

// Shell runs a POSIX script, with tfsift on its PATH.
func (s *Stack) Shell(script string) Result {
	s.t.Helper()
	return s.Finish(s.Command(Require(s.t, "sh"), "-c", script))
}

// Command returns a command that runs in the stack's directory and environment.
func (s *Stack) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.Dir, s.Env
	return cmd
}

// Finish runs a command to its end.
func (s *Stack) Finish(cmd *exec.Cmd) Result {
	s.t.Helper()
	return s.Start(cmd)()
}

// Start starts a command, and returns the function that waits for its end.
func (s *Stack) Start(cmd *exec.Cmd) (wait func() Result) {
	s.t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	s.must(cmd.Start())
	return func() Result {
		s.t.Helper()
		var exit *exec.ExitError
		if err := cmd.Wait(); !errors.As(err, &exit) {
			s.must(err)
		}
		return Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode(), t: s.t, command: cmd.String()}
	}
}

// Result is what a command did.
type Result struct {
	Stdout, Stderr string
	Code           int

	t       testing.TB
	command string
}

// Output returns both streams.
func (r Result) Output() string { return r.Stdout + r.Stderr }

// Exits ends the test unless the command had the given exit code.
func (r Result) Exits(code int) Result {
	r.t.Helper()
	if r.Code != code {
		r.t.Fatalf("%s\nexited %d, want %d:\n%s", r.command, r.Code, code, r.Output())
	}
	return r
}

// Says fails the test unless the output has each text.
func (r Result) Says(texts ...string) Result {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.Output(), text) {
			r.t.Errorf("%s\ndid not print %q:\n%s", r.command, text, r.Output())
		}
	}
	return r
}

// Omits fails the test if the output has any of the texts.
func (r Result) Omits(texts ...string) Result {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.Output(), text) {
			r.t.Errorf("%s\nprinted %q:\n%s", r.command, text, r.Output())
		}
	}
	return r
}
