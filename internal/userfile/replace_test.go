package userfile

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect checks a file's content, and that its directory has nothing else of ours.
func expect(t *testing.T, file, want string) {
	t.Helper()
	got, err := os.ReadFile(file)
	must(t, err)
	if string(got) != want {
		t.Errorf("the file has %q, want %q", got, want)
	}
	if entries, _ := os.ReadDir(filepath.Dir(file)); len(entries) != 1 {
		t.Errorf("the directory has %v", entries)
	}
}

func TestReplaceNeedsTheContentThatWasRead(t *testing.T) {
	file := filepath.Join(t.TempDir(), "main.tf")
	must(t, Replace(file, nil, []byte("one")))
	must(t, Replace(file, []byte("one"), []byte("two")))
	for _, before := range [][]byte{nil, []byte("one")} {
		if err := Replace(file, before, []byte("three")); !errors.Is(err, ErrChanged) {
			t.Errorf("replacing %q gave %v, want ErrChanged", before, err)
		}
	}
	expect(t, file, "two")
	must(t, Replace(file, []byte("two"), nil))
	if _, err := os.Stat(file); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the file is still there: %v", err)
	}
}

func TestUpdatesAtOnceAllSurvive(t *testing.T) {
	const writers = 20
	file := filepath.Join(t.TempDir(), "rules")
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			if err := Update(file, func(current []byte) ([]byte, error) { return append(current, 'x'), nil }); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	expect(t, file, strings.Repeat("x", writers))
}

func TestLinksAndModesStay(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and Unix modes")
	}
	base := t.TempDir()
	link, target := filepath.Join(base, "link"), filepath.Join(base, "shared", "rules")
	must(t, os.Mkdir(filepath.Dir(target), 0o700))
	must(t, os.Symlink(filepath.Join("shared", "rules"), link))
	must(t, Replace(link, nil, []byte("one")))
	must(t, os.Chmod(target, 0o664))
	must(t, Replace(link, []byte("one"), []byte("two")))
	expect(t, target, "two")
	if info, _ := os.Stat(target); info.Mode().Perm() != 0o664 {
		t.Errorf("the mode is %v", info.Mode())
	}

	must(t, os.Chmod(target, 0o444))
	if err := Replace(link, []byte("two"), []byte("three")); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("writing a read-only file gave %v", err)
	}
	expect(t, target, "two")

	loop := filepath.Join(base, "loop")
	must(t, os.Symlink("loop", loop))
	if err := Replace(loop, nil, []byte("x")); err == nil || !strings.Contains(err.Error(), "loop of symbolic links") {
		t.Errorf("writing a loop gave %v", err)
	}
}
