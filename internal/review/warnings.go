package review

import (
	"slices"

	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

var modeWarnings = map[planparse.Mode]string{
	planparse.DestroyMode:     "This is a destroy plan, which does not show outside changes.",
	planparse.RefreshOnlyMode: "This is a refresh-only plan, which does not show edits of the configuration.",
}

// warnings returns what the operator should know before reading the root's diffs.
func (r *root) warnings() []string {
	return r.redact(slices.Concat(r.planWarnings(), r.sources.Warnings(), r.maskedWarnings()))
}

// redact makes sentences about the root fit to print.
func (r *root) redact(warnings []string) []string {
	for i, warning := range warnings {
		if r.name != "" {
			warning = r.name + ": " + warning
		}
		warnings[i] = model.Printable(r.plan.Secrets.Redact(warning))
	}
	return warnings
}

func (r *root) planWarnings() []string {
	var warnings []string
	if r.plan.Errored {
		warnings = append(warnings, "The engine stopped with an error, so this plan may lack changes and cannot be applied.")
	}
	if r.incomplete() && !r.plan.Errored {
		warnings = append(warnings, "This plan is incomplete: it is targeted or defers changes, so it may not show all that differs.")
	}
	if r.saved != nil && r.saved.Mode != planparse.NormalMode {
		warnings = append(warnings, modeWarnings[r.saved.Mode])
	}
	for _, section := range r.plan.Unread {
		warnings = append(warnings, "The plan has a section that this version of tfsift cannot read, "+section+"; see the engine's own text for it.")
	}
	for _, check := range r.plan.FailedChecks {
		warnings = append(warnings, "Failed check: "+check)
	}
	return warnings
}

func (r *root) incomplete() bool {
	return r.plan.Incomplete || r.saved != nil && len(r.saved.Targets)+len(r.saved.Excludes) > 0
}
