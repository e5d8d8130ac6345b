package cli

import (
	"runtime/debug"
	"strings"
)

// release is set by the linker in a release build; see .goreleaser.yml.
var release string

// upcoming is the version of a build that Go could not stamp, as outside a clone or with -buildvcs=false.
const upcoming = "0.1.0-dev"

// version is the release's, or else the one that Go took from the module's tag or commit.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return upcoming
}
