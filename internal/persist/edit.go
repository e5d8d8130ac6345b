package persist

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/internal/userfile"
	"github.com/tfsift/tfsift/model"
)

var errSecretInRule = errors.New("the rule holds a sensitive value, and its file is meant to be committed; name the attribute with path:, and keep the value out of the reason")

// RulesOf returns the rules that apply in the roots. One in a file that they share is there once.
func RulesOf(roots []*rootmodule.Root) (all []model.Rule) {
	seen := map[model.Location]bool{}
	for _, r := range roots {
		for _, rule := range r.Rules.Rules {
			if !seen[rule.Source] {
				seen[rule.Source], all = true, append(all, rule)
			}
		}
	}
	return all
}

// EditRule gives a saved rule the arguments of next, and records the baseline for what it then covers, as [AddRule] does.
func EditRule(roots []*rootmodule.Root, rule, next model.Rule) error {
	r, err := owner(roots, rule)
	switch next.Name = rule.Name; {
	case err != nil:
		return err
	case holdsSecret(r, next):
		return errSecretInRule
	case next.Selector.Has(model.RootFacet):
		return errors.New("a rule cannot have a root: term; it applies where its file is")
	}
	done, err := editRules(r.Dir, func(file *rules.File) error { return file.Edit(next) })
	if err != nil {
		return err
	}
	edited := AddedRule{model.SavedRule{Rule: next}, []model.FileEdit{done}}
	if err := edited.Record(r, r.Recording()); err != nil {
		return errors.Join(err, userfile.Undo(edited.edits))
	}
	return nil
}

// DeleteRule removes a saved rule from its file.
func DeleteRule(roots []*rootmodule.Root, rule model.Rule) error {
	r, err := owner(roots, rule)
	if err == nil {
		_, err = removeRules(r.Dir, func(other *model.Rule) bool { return other.Name == rule.Name })
	}
	return err
}

// owner returns the root whose own file has the rule. A file further up may serve roots that are not under review.
func owner(roots []*rootmodule.Root, rule model.Rule) (*rootmodule.Root, error) {
	dir := filepath.Dir(rule.Source.File)
	at := slices.IndexFunc(roots, func(r *rootmodule.Root) bool { return filepath.Clean(r.Dir) == dir })
	if at < 0 {
		return nil, fmt.Errorf("the rule %q is in %s, which other roots may share; edit that file, or run `tfsift rule remove` with -C %s", rule.Name, rule.Source, dir)
	}
	return roots[at], nil
}
