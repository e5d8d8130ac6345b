package rootmodule

import (
	"fmt"

	"github.com/hashicorp/go-version"

	"github.com/tfsift/tfsift/internal/engine"
)

// The versions that brought -exclude, and the comparison of variables at apply.
var (
	terraformComparesVariables = version.Must(version.NewVersion("1.10"))
	tofuExcludes               = version.Must(version.NewVersion("1.9"))
	tofuComparesVariables      = version.Must(version.NewVersion("1.11"))
)

// oldestToApply brought terraform_data, which a second plan uses. Every version of OpenTofu is later.
var oldestToApply = version.Must(version.NewVersion("1.4"))

// CheckVersion refuses a plan whose engine is too old to apply with. One that names no version passes.
func (r *Root) CheckVersion() error {
	if actual, err := version.NewVersion(r.Plan.EngineVersion); err == nil && actual.Core().LessThan(oldestToApply) {
		return fmt.Errorf("this plan is from Terraform %s, and tfsift applies with %s or later, or with OpenTofu; upgrade and plan again. "+
			"report, check and `command --targets-only` work with any version", actual.Core(), oldestToApply.Original())
	}
	return nil
}

// SupportsExclude reports whether the root's engine takes -exclude.
func (r *Root) SupportsExclude() bool {
	return r.Engine.Kind == engine.OpenTofu && r.engineAtLeast(tofuExcludes)
}

func (r *Root) engineAtLeast(wanted *version.Version) bool {
	actual, err := version.NewVersion(r.Plan.EngineVersion)
	return err == nil && actual.Core().GreaterThanOrEqual(wanted)
}

// NeedsVariablesAtApply is false wherever it can be, because older engines refuse variables with a saved
// plan. Ephemeral ones are not saved, one may hold the passphrase of the plan, and OpenTofu
// fails if the plan's differ from those that it finds by itself.
func (r *Root) NeedsVariablesAtApply() bool {
	if r.Options().AsTyped && r.File != "" {
		return false // the engine gets those that were typed, and ours would hide a contradiction from it
	}
	comparesAll := r.isTofu() && r.takesVariablesAtApply()
	return len(r.Sources.Ephemeral()) > 0 || r.Encrypted() || comparesAll
}

func (r *Root) isTofu() bool { return r.Plan.OpenTofu || r.Engine.Kind == engine.OpenTofu }

func (r *Root) takesVariablesAtApply() bool {
	if r.isTofu() {
		return r.engineAtLeast(tofuComparesVariables)
	}
	return r.engineAtLeast(terraformComparesVariables)
}
