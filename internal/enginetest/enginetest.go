// Package enginetest runs tfsift against real engines and the provider in
// testdata/provider, which has the resource fake_thing and the data source fake_document.
//
// A package that uses it calls [Main] from its TestMain. Tests skip where an
// engine is not on PATH, and fail instead if TFSIFT_REQUIRE_ENGINES is 1.
// TFSIFT_PROVIDER_MIRROR may name a filesystem mirror with more providers, and
// TFSIFT_SOURCE another checkout to build tfsift from, such as that of a release.
package enginetest

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// Engine is the name of an engine's program.
type Engine string

// The engines.
const (
	Terraform Engine = "terraform"
	Tofu      Engine = "tofu"
)

// home holds what is built once for all tests.
var home string

// Main runs a package's tests, and then removes what they built.
func Main(m *testing.M) int {
	var err error
	if home, err = os.MkdirTemp("", "enginetest"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(home)
	return m.Run()
}

// OnBoth runs a test on each engine, in parallel with other such tests.
func OnBoth(t *testing.T, test func(*testing.T, *Stack)) {
	t.Helper()
	t.Parallel()
	for _, engine := range []Engine{Terraform, Tofu} {
		t.Run(string(engine), func(t *testing.T) {
			t.Parallel()
			test(t, New(t, engine))
		})
	}
}

// Require returns the path of a program, or ends the test for want of it.
func Require(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		Missing(t, program+" on PATH")
	}
	return path
}

// Missing skips a test that needs something that is not there, or fails it where nothing may be skipped.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("TFSIFT_REQUIRE_ENGINES") == "1" {
		t.Fatalf("this test needs %s, and TFSIFT_REQUIRE_ENGINES forbids skipping it", what)
	}
	t.Skipf("this test needs %s", what)
}

func executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

func binDir() string    { return filepath.Join(home, "bin") }
func cliConfig() string { return filepath.Join(home, "cli.tfrc") }

var build = sync.OnceValue(func() error {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return err
	}
	root := filepath.Dir(strings.TrimSpace(string(goMod)))
	if err := dependOnFiles(root); err != nil {
		return err
	}
	if err := goBuild(cmp.Or(os.Getenv("TFSIFT_SOURCE"), root), filepath.Join(binDir(), executable("tfsift"))); err != nil {
		return err
	}
	return buildMirror(filepath.Join(root, "testdata", "provider"))
})

// dependOnFiles lists every directory of the module. Go's test cache notes what a test reads, but not what
// its go build reads, so without this an old result would stand after the program or the provider has changed.
func dependOnFiles(root string) error {
	return filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return err
	})
}

func buildMirror(source string) error {
	mirror := filepath.Join(home, "mirror")
	inRegistry := func(host string) string {
		return filepath.Join(mirror, host, "hashicorp", "fake", "1.0.0", runtime.GOOS+"_"+runtime.GOARCH, executable("terraform-provider-fake"))
	}
	forTerraform, forTofu := inRegistry("registry.terraform.io"), inRegistry("registry.opentofu.org")
	if err := goBuild(source, forTerraform); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(forTofu), 0o700); err != nil {
		return err
	}
	if err := os.Link(forTerraform, forTofu); err != nil {
		return err
	}
	mirrors := fmt.Sprintf("  filesystem_mirror { path = %q }\n", mirror)
	if more := os.Getenv("TFSIFT_PROVIDER_MIRROR"); more != "" {
		mirrors += fmt.Sprintf("  filesystem_mirror { path = %q }\n", more)
	}
	return os.WriteFile(cliConfig(), []byte("disable_checkpoint = true\nprovider_installation {\n"+mirrors+"}\n"), 0o600)
}

func goBuild(dir, out string) error {
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", out, ".")
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", dir, err, output)
	}
	return nil
}
