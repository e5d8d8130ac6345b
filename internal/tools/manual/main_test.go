package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWritesWhatTheReleasePacks(t *testing.T) {
	dir := t.TempDir()
	if err := write(dir); err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]string{
		"man/tfsift.1":            "tfsift demo",
		"man/tfsift-check.1":      "--fail-on",
		"completions/tfsift.bash": "complete ",
		"completions/_tfsift":     "#compdef tfsift",
		"completions/tfsift.fish": "complete -c tfsift",
	} {
		if content, err := os.ReadFile(filepath.Join(dir, file)); !strings.Contains(string(content), want) {
			t.Errorf("%s lacks %q (%v)", file, want, err)
		}
	}
}
