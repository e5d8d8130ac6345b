// Command tfsift reviews a Terraform or OpenTofu plan by the origin of each
// diff, and applies exactly what the operator accepts.
package main

import (
	"embed"
	"os"

	"github.com/tfsift/tfsift/internal/cli"
)

//go:embed testdata/demo
var demo embed.FS

func main() {
	os.Exit(cli.RunAs(os.Args[0], os.Args[1:], cli.Environment{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Demo: demo}))
}
