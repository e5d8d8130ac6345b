package review

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
)

// Expired reports whether the rule's last day is over.
func Expired(rule *model.Rule) bool { return rules.Expired(rule, time.Now()) }

// ParseExpiry reads a rule's last day.
func ParseExpiry(text string) (time.Time, error) { return rules.ParseDate(text) }

// PruneExpired deletes the expired rules from the root module's own file. It needs no plan.
func (o Options) PruneExpired() ([]model.Rule, error) {
	if _, err := o.Rules(); err != nil {
		return nil, err
	}
	return removeRules(o.dir(), Expired)
}

// CanPlan reports whether the options give a plan, or a configuration to make one from.
func (o Options) CanPlan() bool { return len(o.Plans) > 0 || dirHas(o.dir(), isConfiguration) }

// Pruned is what [Session.Prune] deleted.
type Pruned struct {
	Rules []model.Rule
	// Instances has the addresses that the baseline forgot.
	Instances []string
	// Note, if set, says why rules were spared.
	Note string
}

// Prune deletes the rules that have expired or can match nothing any more, and the baseline's records of what is gone.
func (s *Session) Prune() (pruned Pruned, err error) {
	r, err := s.single("pruning")
	if err != nil {
		return pruned, err
	}
	if r.plan.Errored || r.plan.Incomplete || r.saved != nil && len(r.saved.Targets)+len(r.saved.Excludes) > 0 {
		return pruned, errors.New("this plan errored or is partial, so it does not show what is gone; prune with a full plan")
	}
	inventory := rules.NewInventory(r.plan, r.baseline.Elsewhere())
	shared := sharesRules(r.dir)
	if shared {
		pruned.Note = "Root modules below this one use its rules too, so only expired ones were looked for."
	}
	pruned.Rules, err = removeRules(r.dir, func(rule *model.Rule) bool {
		return rules.Expired(rule, s.opts.Now()) || !shared && inventory.Dead(rule)
	})
	if err != nil {
		return pruned, err
	}
	return pruned, r.editBaseline(nil, func(b *baseline.Baseline) { pruned.Instances = b.Prune(r.plan) })
}

// sharesRules reports whether a directory below dir is a root module: it is initialised, or has files of ours.
func sharesRules(dir string) (shared bool) {
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == dir+string(filepath.Separator) {
			return nil //nolint:nilerr // what cannot be read cannot be planned either
		}
		name := entry.Name()
		if filepath.Dir(path) != dir && (name == ".terraform" || name == ".terraform.lock.hcl" || strings.HasPrefix(name, ".tfsift.")) {
			shared = true
			return filepath.SkipAll
		}
		if entry.IsDir() && strings.HasPrefix(name, ".") {
			return filepath.SkipDir
		}
		return nil
	})
	return shared
}
