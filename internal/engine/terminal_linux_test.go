package engine

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// askingEngine asks on the terminal, and then notes each interrupt until it is told to end.
const askingEngine = `
trap 'echo interrupt >> log' INT
read -r code </dev/tty; echo "$code" >> log
for i in $(seq 3000); do [ -e end ] && break; sleep 0.02; done
echo saved >> log`

// TestAnEngineOnTheTerminalIsInterruptedOnce runs itself again, as the process that has the terminal.
func TestAnEngineOnTheTerminalIsInterruptedOnce(t *testing.T) {
	if program := os.Getenv("ASKING_ENGINE"); program != "" {
		ctx, stop := Interruptible(context.Background())
		defer stop()
		_ = Named(program, filepath.Dir(program)).Plan(ctx, PlanRequest{})
		return
	}
	press := func(keyboard *os.File, _ *os.Process) { _, _ = keyboard.WriteString("\x03") }
	for reason, interrupt := range map[string]func(keyboard *os.File, us *os.Process){
		"Ctrl-C":             press,
		"a signal to us":     func(_ *os.File, us *os.Process) { _ = us.Signal(os.Interrupt) },
		"a closing terminal": func(_ *os.File, us *os.Process) { _ = syscall.Kill(-us.Pid, syscall.SIGHUP) },
	} {
		t.Run(reason, func(t *testing.T) {
			t.Parallel()
			engine := scripted(t, askingEngine)
			awaitLog := func(want string) {
				t.Helper()
				var log []byte
				for deadline := time.Now().Add(time.Minute); string(log) != want; time.Sleep(10 * time.Millisecond) {
					if log, _ = os.ReadFile(filepath.Join(engine.Dir, "log")); len(log) > len(want) || time.Now().After(deadline) {
						t.Fatalf("the engine noted %q, want %q", log, want)
					}
				}
			}
			us := exec.Command(os.Args[0], "-test.run", "^TestAnEngineOnTheTerminal")
			us.Env = append(os.Environ(), "ASKING_ENGINE="+engine.Program)
			keyboard := startOnNewTerminal(t, us)
			_, _ = keyboard.WriteString("123456\n")
			awaitLog("123456\n")
			time.Sleep(interruptGap) // the witness starts after the engine
			interrupt(keyboard, us.Process)
			awaitLog("123456\ninterrupt\n")
			time.Sleep(2 * time.Second) // a second interrupt of ours would come within this time
			press(keyboard, us.Process)
			time.Sleep(interruptGap)
			if err := os.WriteFile(filepath.Join(engine.Dir, "end"), nil, 0o600); err != nil {
				t.Fatal(err)
			}
			if err := us.Wait(); err != nil {
				t.Error(err)
			}
			awaitLog("123456\ninterrupt\nsaved\n")
			if settings, err := unix.IoctlGetTermios(int(keyboard.Fd()), unix.TCGETS); err != nil || settings.Lflag&unix.ISIG == 0 {
				t.Errorf("Ctrl-C stays off (%v)", err)
			}
		})
	}
}

func startOnNewTerminal(t *testing.T, cmd *exec.Cmd) (keyboard *os.File) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	must(err)
	must(unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	must(err)
	device, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	must(err)
	t.Cleanup(func() { _, _ = keyboard.Close(), device.Close() })
	cmd.Stdin, cmd.SysProcAttr = device, &syscall.SysProcAttr{Setsid: true, Setctty: true}
	must(cmd.Start())
	return keyboard
}
