package engine

import (
	"bytes"
	"context"
	"io"
	"regexp"

	"github.com/hashicorp/go-version"
)

var versionLine = regexp.MustCompile(`\b(?:Terraform|OpenTofu) v(\S+)`)

// Version asks the engine for its version. It is nil where the engine is missing or does not say.
func (e Engine) Version(ctx context.Context) *version.Version {
	var output bytes.Buffer
	_ = e.Run(ctx, Streams{Stdout: &output, Stderr: io.Discard}, "version", nil) // the output tells
	line := versionLine.FindStringSubmatch(output.String())
	if line == nil {
		return nil
	}
	found, _ := version.NewVersion(line[1])
	return found
}
