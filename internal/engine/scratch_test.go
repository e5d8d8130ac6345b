package engine

import (
	"os"
	"path/filepath"
	"testing"
)

func TestScratchOfAKilledRunIsRemovedAndALiveOneIsNot(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	var live, killed, next Scratch
	files := map[*Scratch]string{}
	for _, s := range []*Scratch{&live, &killed, &next} {
		var err error
		if files[s], err = s.File("tfplan"); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(s.Remove)
		if s == &killed {
			_ = s.lock.Unlock() // as the kernel does
		}
	}
	if _, err := os.Stat(filepath.Dir(files[&killed])); err == nil {
		t.Error("the killed run's plan is still there")
	}
	if info, err := os.Stat(files[&live]); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the live run's plan: %v, %v", info, err)
	}
}
