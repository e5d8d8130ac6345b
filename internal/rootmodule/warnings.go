package rootmodule

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

var modeWarnings = map[planparse.Mode]string{
	planparse.DestroyMode:     "This is a destroy plan, which does not show outside changes.",
	planparse.RefreshOnlyMode: "This is a refresh-only plan, which does not show edits of the configuration.",
}

// Warnings returns what the operator should know before reading the root's diffs.
func (r *Root) Warnings() []string {
	return r.Printable(slices.Concat(rules.Warnings(r.Diffs), r.planWarnings(), r.engineWarnings, r.preventDestroyWarnings(), r.Baseline.Warnings, r.Sources.Warnings(), r.workspaceWarnings()))
}

// RuleWarnings returns those about rules that cannot keep a value, for a view that shows no others.
func (r *Root) RuleWarnings() []string {
	var overdue []model.Diff
	for i := range r.Diffs {
		if rules.IsOverdue(&r.Diffs[i]) {
			overdue = append(overdue, r.Diffs[i])
		}
	}
	warnings := rules.Warnings(overdue)
	if r.SkipsRefresh() && len(r.Rules.Rules) > 0 {
		warnings = append(warnings, "This plan is made without a full refresh, so it does not show new outside changes.")
	}
	return r.Printable(warnings)
}

// JSONWarnings says once, for all roots, what their plan JSON cannot tell.
func JSONWarnings(roots []*Root) []string {
	var names []string
	var failed, targeted bool
	for _, r := range roots {
		failed, targeted = failed || r.Plan.MayHaveFailed, targeted || r.Plan.MayBeTargeted
		isInDoubt := r.Plan.MayHaveFailed || r.Plan.MayBeTargeted
		if r.Name != "" && isInDoubt {
			names = append(names, model.Printable(r.Name))
		}
	}
	var warning string
	switch {
	case failed && targeted:
		warning = "The plan leaves out resources, and the JSON of Terraform 1.4 and 1.5 does not say whether it failed or was targeted."
	case failed:
		warning = "The JSON of Terraform 1.4 and 1.5 does not say whether the plan failed."
	case targeted:
		warning = "The plan has nothing for some resources, and this version's JSON does not say whether it was targeted."
	default:
		return nil
	}
	if len(names) > 0 {
		const maxNames = 3
		warning = phrase.Names(maxNames, names) + ": " + warning
	}
	return []string{warning + " Give tfsift the saved plan, which does."}
}

// Printable makes sentences about the root fit to print.
func (r *Root) Printable(warnings []string) []string {
	for i, warning := range warnings {
		if r.Name != "" {
			warning = r.Name + ": " + warning
		}
		warnings[i] = model.Printable(r.Plan.Secrets.Redact(warning))
	}
	return warnings
}

func (r *Root) planWarnings() []string {
	var warnings []string
	if r.Partial() && !r.Plan.Errored {
		warnings = append(warnings, "This plan is incomplete: it is targeted or defers changes, so it may not show all that differs, and does not prove the absence of drift.")
	}
	if r.SkipsRefresh() {
		warnings = append(warnings, "This plan is made without a full refresh, so it does not prove the absence of drift.")
	}
	if action := r.invokedAction(); !action.IsZero() {
		warnings = append(warnings, "This plan invokes "+action.String()+", which may change anything. It does not show edits of the configuration.")
	} else if r.Saved != nil && r.Saved.Mode != planparse.NormalMode {
		warnings = append(warnings, modeWarnings[r.Saved.Mode])
	}
	if warning := r.ArgsOnlyForPlan(); warning != "" {
		warnings = append(warnings, warning)
	}
	for _, section := range r.Plan.Unread {
		warnings = append(warnings, "The plan has a section that this version of tfsift cannot read, "+section+"; `terraform show` prints it.")
	}
	for _, check := range r.Plan.FailedChecks {
		warnings = append(warnings, "Failed check: "+check)
	}
	return warnings
}

// needlessWarning matches the summaries of deprecations, which say nothing of this plan, and of what planWarnings says in its own words.
var needlessWarning = regexp.MustCompile(`(?i)deprecat|^Resource targeting is in effect|^Check block assertion`)

// describeWarnings gives the engine's warnings a line each. Of those that many places in the configuration share, it shows the first.
func describeWarnings(warnings []engine.Diagnostic, secrets *model.Secrets) (lines []string) {
	const maxLines = 10
	shown := map[string]bool{}
	for _, d := range warnings {
		isRepeated := shown[d.Summary] && d.Range.Filename != ""
		if !isRepeated && !needlessWarning.MatchString(d.Summary) {
			shown[d.Summary] = true
			text := strings.Replace(strings.TrimSpace(secrets.Redact(d.String())), "\n\n", ": ", 1)
			lines = append(lines, strings.Join(strings.Fields(text), " "))
		}
	}
	return phrase.AtMost(maxLines, lines)
}

// workspaceWarnings says which workspace was assumed, where a rule depends on it and plan JSON does not tell.
func (r *Root) workspaceWarnings() []string {
	dependsOnWorkspace := func(rule model.Rule) bool { return !rule.Selector.Only(model.WorkspaceFacet).IsZero() }
	if r.Saved != nil || os.Getenv("TF_WORKSPACE") != "" || !slices.ContainsFunc(r.Rules.Rules, dependsOnWorkspace) {
		return nil
	}
	return []string{fmt.Sprintf("Plan JSON does not name its workspace, so rules with workspace: took it to be %q. Set TF_WORKSPACE to name it.", r.Workspace())}
}

// Partial reports whether the plan is targeted or defers changes.
func (r *Root) Partial() bool {
	return r.Plan.Incomplete || r.SavedTargets()
}

// SavedTargets reports whether the root's saved plan records any -target or -exclude.
func (r *Root) SavedTargets() bool {
	return r.Saved != nil && len(r.Saved.Targets)+len(r.Saved.Excludes) > 0
}
