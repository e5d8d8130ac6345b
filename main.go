// Command tfsift reviews a Terraform or OpenTofu plan by the origin of each
// diff, and applies exactly what the operator accepts.
package main

import (
	"embed"
	"os"
	"runtime/debug"

	"github.com/tfsift/tfsift/internal/cli"
)

//go:embed testdata/demo
var demo embed.FS

func main() {
	// Collecting garbage a little sooner than Go's default saves memory on a large plan, and costs no time that can be measured.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(70)
	}
	os.Exit(cli.RunAs(os.Args[0], os.Args[1:], cli.Environment{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Demo: demo}))
}
