package planparse

import (
	"fmt"
	"strings"
)

// engineSigns is what plan JSON gives away about its engine, which it does not name.
type engineSigns struct {
	tofuRegistry       bool
	errored, applyable bool // whether the keys are there
}

func (e *engineSigns) noteProvider(source string) {
	e.tofuRegistry = e.tofuRegistry || strings.HasPrefix(source, "registry.opentofu.org/")
}

// openTofu relies on Terraform having written applyable since 1.8, and OpenTofu never.
func (e *engineSigns) openTofu(version string) bool {
	var major, minor int
	_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor) // no version counts as an old one
	return !e.applyable && (e.tofuRegistry || e.errored && (major > 1 || major == 1 && minor >= 8))
}
