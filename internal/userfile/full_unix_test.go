//go:build linux || darwin

package userfile

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A limit on the size of files stops a write half way, as a full disk does.
func TestAWriteThatFailsHalfWayLosesNothing(t *testing.T) {
	const room = 1 << 20
	file := filepath.Join(t.TempDir(), "rules")
	must(t, Replace(file, nil, []byte("kept")))
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: limit.Max}))
	err := Replace(file, []byte("kept"), make([]byte, 2*room))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	if err == nil || !strings.Contains(err.Error(), "left as it was") {
		t.Errorf("the write gave %v", err)
	}
	expect(t, file, "kept")
}
