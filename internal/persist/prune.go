package persist

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
)

// Expired reports whether the rule's last day is over.
func Expired(rule *model.Rule) bool { return rules.Expired(rule, time.Now()) }

// PruneExpired deletes the expired rules from the root module's own file. It needs no plan.
func PruneExpired(opts rootmodule.Options) ([]model.Rule, error) {
	if _, err := Rules(opts); err != nil {
		return nil, err
	}
	return removeRules(filepath.Clean(opts.Dir), Expired)
}

// Pruned is what [Prune] deleted.
type Pruned struct {
	Rules []model.Rule
	// Instances has the addresses that the baseline forgot.
	Instances []string
	// Note, if set, says why rules were spared.
	Note string
}

// Prune deletes the rules that have expired or can match nothing any more, and the baseline's records of what is gone.
func Prune(r *rootmodule.Root) (pruned Pruned, err error) {
	if r.Plan.Errored || r.Partial() {
		return pruned, errors.New("this plan errored or is partial, so it does not show what is gone; prune with a full plan")
	}
	elsewhere, err := r.Store().Elsewhere()
	if err != nil {
		return pruned, err
	}
	inventory := rules.NewInventory(r.Plan, elsewhere)
	shared := sharesRules(r.Dir)
	if shared {
		pruned.Note = "Root modules below this one use its rules too, so only expired ones were looked for."
	}
	pruned.Rules, err = removeRules(r.Dir, func(rule *model.Rule) bool {
		isObsolete := !shared && inventory.IsObsolete(rule)
		return isObsolete || rules.Expired(rule, r.Options().Now())
	})
	if err != nil {
		return pruned, err
	}
	_, err = r.Store().UpdateFile(func(b *baseline.Baseline) { pruned.Instances = b.Prune(r.Plan, r.Options().Now()) })
	return pruned, err
}

// sharesRules reports whether a directory below dir is a root module: it is initialised, or has files of ours.
func sharesRules(dir string) (shared bool) {
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == dir+string(filepath.Separator) {
			return nil //nolint:nilerr // what cannot be read cannot be planned either
		}
		name := entry.Name()
		marksRoot := name == ".terraform" || name == ".terraform.lock.hcl" || strings.HasPrefix(name, ".tfsift.")
		if marksRoot && filepath.Dir(path) != dir {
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
