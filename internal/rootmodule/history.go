package rootmodule

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tfsift/tfsift/internal/history"
	"github.com/tfsift/tfsift/internal/history/git"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// postponableHistory is a root's history. The screen has it read while a review goes on, and does without it until then.
type postponableHistory struct {
	*history.History
	postponed atomic.Bool
}

// newHistory returns nil with --no-history.
func (r *Root) newHistory() *postponableHistory {
	opts := r.Options()
	if opts.NoHistory {
		return nil
	}
	return &postponableHistory{History: history.New(history.Input{
		Plan: r.Plan, Partial: r.Partial() || r.Plan.MayBeTargeted || r.Plan.Errored,
		Dir: r.RulesDir(), Sources: r.Sources, Config: r.Config, OpenTofu: r.ReadsTofuFiles(),
		Workspace: r.Workspace(), Variables: r.VariableSources(), Base: opts.Base, Repository: opts.Repository,
	})}
}

// VariableSources returns the arguments and the settings of the environment that set the plan's variables.
func (r *Root) VariableSources() tfconfig.VariableSources {
	from := tfconfig.VariableSources{Environment: map[string]bool{}}
	for _, arg := range r.VariableArgs() {
		if name, _ := arg.Variable(); name != "" {
			from.Args = append(from.Args, tfconfig.VariableArg{Name: name})
		} else {
			from.Args = append(from.Args, tfconfig.VariableArg{File: arg.Value})
		}
	}
	for name := range r.Plan.Variables {
		_, from.Environment[name] = os.LookupEnv("TF_VAR_" + name)
	}
	return from
}

// checkBase refuses an unknown --base before any plan is made.
func (o Options) checkBase(inputs []input) error {
	if o.Base == "" || len(inputs) == 0 {
		return nil
	}
	if o.NoHistory {
		return errors.New("--base needs git, so it cannot go with --no-history")
	}
	return history.CheckBase(inputs[0].dir, o.Base)
}

// History returns nil where git is not to be asked, or not yet.
func (r *Root) History() *history.History {
	if r.past == nil || r.past.postponed.Load() {
		return nil
	}
	return r.past.History
}

// PostponeHistory makes [Root.Classify] do without git until [Root.ReadHistory] has run.
func (r *Root) PostponeHistory() {
	if r.past != nil {
		r.past.postponed.Store(true)
	}
}

// AwaitsHistory reports whether git is postponed, and could say more about the diffs.
func (r *Root) AwaitsHistory() bool { return r.past != nil && r.past.postponed.Load() }

// stopAwaitingNeedlessHistory ends the postponement where git could add nothing to the diffs.
func (r *Root) stopAwaitingNeedlessHistory() {
	needsGit := func(d model.Diff) bool { return d.Planned && !d.Noise() }
	if r.AwaitsHistory() && r.Options().Base == "" && !slices.ContainsFunc(r.Diffs, needsGit) {
		r.past.postponed.Store(false)
	}
}

// ReadHistory asks git all that the next [Root.Classify] will, so that this finds the answers at hand.
// It reports whether history was postponed, and may run beside any other method.
func (r *Root) ReadHistory() bool {
	if !r.AwaitsHistory() {
		return false
	}
	defer r.past.postponed.Store(false)
	defer r.past.Release()
	// Classify reports any error.
	if in, _, err := r.loadEvidence(); err == nil {
		in.History = r.past.History
		if classifier, err := origin.New(in); err == nil {
			classifier.Classify()
		}
	}
	return true
}

// HasBase reports whether the branch could be compared with --base.
func (r *Root) HasBase() bool { return r.History() != nil && r.History().HasBase() }

// HistoryWarnings says where git could show less than it usually does, unless other evidence left no doubt.
func (r *Root) HistoryWarnings() (warnings []string) {
	if r.History() == nil {
		return nil
	}
	if base := r.Options().Base; base != "" && !r.HasBase() {
		warnings = append(warnings, "This clone has no commit that the branch shares with "+base+", so the two were not compared; fetch more of both.")
	}
	inDoubt := slices.ContainsFunc(r.Diffs, func(d model.Diff) bool { return d.Or != 0 || d.MayHideEdit })
	if gaps := r.History().Gaps(); len(gaps) > 0 && inDoubt {
		warnings = append(warnings, "History is incomplete, so it proves less: "+strings.Join(gaps, "; ")+".")
	}
	return r.Printable(warnings)
}

// ToConfirm says what would confirm the root's unconfirmed edits. It is empty if it has none.
func (r *Root) ToConfirm() string {
	if !slices.ContainsFunc(r.Diffs, func(d model.Diff) bool { return d.Unconfirmed() }) {
		return ""
	}
	const baseline = "a baseline (`tfsift init`)"
	if r.History() == nil {
		return "Git history or " + baseline + " would confirm an edit."
	}
	switch absent := r.History().Absent(); {
	case errors.Is(absent, git.ErrNotRepository):
		return "The configuration is not in a git repository; its history or " + baseline + " would confirm an edit."
	case absent != nil:
		return "History was not read, because " + absent.Error() + "; it or " + baseline + " would confirm an edit."
	case len(r.History().Gaps()) > 0:
		return "The whole history or " + baseline + " would confirm an edit."
	}
	return "Git does not have all that they read, such as a -var or a data source; " + baseline + " would confirm an edit."
}
