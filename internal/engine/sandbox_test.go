//go:build unix

package engine

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestASourceDirectoryIsNoLinkInTheSandbox(t *testing.T) {
	engine := scripted(t, `out=$PWD/found; cd "${1#-chdir=}" && find src other -type d | sort >"$out" && cat src/lib/a.py >>"$out"`)
	for _, dir := range []string{"src/lib", "other"} {
		if err := os.MkdirAll(filepath.Join(engine.Dir, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	source := filepath.Join(engine.Dir, "src", "lib", "a.py")
	if err := os.WriteFile(source, []byte("code"), 0o600); err != nil {
		t.Fatal(err)
	}
	var scratch Scratch
	defer scratch.Remove()
	dir, _ := engine.ModuleDir(t.Context())
	overlay := Overlay{Dir: dir, Files: []model.FileEdit{{File: filepath.Join(dir, "override.tf")}}, Paths: []string{"", "..", "./src", "src/", "absent"}}
	if err := engine.PlanWith(t.Context(), overlay, &scratch, PlanRequest{}); err != nil {
		t.Fatal(err)
	}
	if found, _ := os.ReadFile(filepath.Join(dir, "found")); string(found) != "src\nsrc/lib\ncode" {
		t.Errorf("the engine found %q", found)
	}
	if content, _ := os.ReadFile(source); string(content) != "code" {
		t.Errorf("the source has become %q", content)
	}
}
