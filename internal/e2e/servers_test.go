//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tfsift/tfsift/internal/enginetest"
)

// server is a real server on loopback, which lives as long as its test.
type server struct {
	t       *testing.T
	address string
	header  http.Header
}

func freePort(t *testing.T) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// startServer runs a program, and waits until it answers at the path with a body that has the text.
func startServer(t *testing.T, port int, path, text, program string, args ...string) server {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), enginetest.Require(t, program), args...)
	cmd.Dir = t.TempDir()
	log, err := os.Create(filepath.Join(cmd.Dir, "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr, cmd.Env = log, log, append(os.Environ(), "HOME="+cmd.Dir, "CHECKPOINT_DISABLE=1")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // it was killed when the test's context ended

	s := server{t, fmt.Sprint("127.0.0.1:", port), http.Header{}}
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if body, err := s.try(http.MethodGet, path, ""); err == nil && strings.Contains(body, text) {
			return s
		}
	}
	said, _ := os.ReadFile(log.Name())
	t.Fatalf("%s did not start:\n%s", program, said)
	return s
}

func (s server) url() string { return "http://" + s.address }

func (s server) try(method, path, body string) (string, error) {
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url()+path, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header = s.header
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s %s: %s: %s", method, path, response.Status, answer)
	}
	return string(answer), err
}

func (s server) call(method, path, body string) string {
	s.t.Helper()
	answer, err := s.try(method, path, body)
	if err != nil {
		s.t.Fatal(err)
	}
	return answer
}

func requireProvider(t *testing.T, name string) {
	t.Helper()
	mirror := os.Getenv("TFSIFT_PROVIDER_MIRROR")
	if found, _ := filepath.Glob(filepath.Join(mirror, "*", "hashicorp", name)); mirror == "" || found == nil {
		enginetest.Missing(t, "the "+name+" provider in TFSIFT_PROVIDER_MIRROR")
	}
}

// wantRemote fails the test unless a server's answer has all of has and none of lacks.
func wantRemote(t *testing.T, answer string, has, lacks []string) {
	t.Helper()
	for _, text := range has {
		if !strings.Contains(answer, text) {
			t.Errorf("the server lacks %s:\n%s", text, answer)
		}
	}
	for _, text := range lacks {
		if strings.Contains(answer, text) {
			t.Errorf("the server has %s:\n%s", text, answer)
		}
	}
}
