package enginetest

import (
	"io"
	"strings"

	"github.com/creack/pty"
)

// AtTerminal runs a script at a terminal, with an answer typed ahead.
func (s *Stack) AtTerminal(script, answer string) Result {
	s.t.Helper()
	cmd := s.Command("sh", "-c", script)
	terminal, err := pty.Start(cmd)
	s.must(err)
	defer terminal.Close()
	_, err = io.WriteString(terminal, answer)
	s.must(err)
	shown, _ := io.ReadAll(terminal) // it fails when the script has ended
	_ = cmd.Wait()                   // the exit code says it all
	return Result{Stdout: strings.ReplaceAll(string(shown), "\r", ""), Code: cmd.ProcessState.ExitCode(), t: s.t, command: script}
}
