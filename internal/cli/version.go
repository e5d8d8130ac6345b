package cli

import (
	"runtime/debug"
	"strings"
)

// release is set by the linker in a release build; see .goreleaser.yml.
var release string

// version is the release's, or else the one that Go took from the module's tag or commit.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return "(devel)"
}
