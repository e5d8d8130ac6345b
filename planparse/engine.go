package planparse

import (
	"fmt"
	"strings"
)

// engineSigns is what plan JSON gives away about its engine, which it does not name.
type engineSigns struct {
	tofuRegistry bool
	// These say which keys the JSON has.
	hasErrored, hasApplyable, hasComplete bool
}

func (e *engineSigns) noteProvider(source string) {
	e.tofuRegistry = e.tofuRegistry || strings.HasPrefix(source, "registry.opentofu.org/")
}

// openTofu relies on Terraform having written applyable since 1.8, and OpenTofu never.
func (e *engineSigns) openTofu(version string) bool {
	major, minor := majorAndMinor(version)
	wouldHaveApplyable := major > 1 || major == 1 && minor >= 8
	return !e.hasApplyable && (e.tofuRegistry || e.hasErrored && wouldHaveApplyable)
}

func majorAndMinor(version string) (major, minor int) {
	_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor) // no version counts as an old one
	return major, minor
}
