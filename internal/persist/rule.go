// Package persist changes what tfsift stores for a root module: its rules and its baseline.
package persist

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/internal/userfile"
	"github.com/tfsift/tfsift/model"
)

// AddRule saves a rule in each root that it is about, and records the baseline
// for what it covers. With notEdited, the covered diffs that may be edits are recorded as none.
func AddRule(all []*rootmodule.Root, rule model.Rule, notEdited bool) (AddedRule, error) {
	asked := rule.Selector
	// A root's name depends on how its plan was given, so the file in that root must not depend on it.
	rule.Selector = asked.Without(model.RootFacet)
	if rule.Selector.IsZero() && !asked.IsZero() {
		rule.Selector, _ = model.ParseSelector("address:*")
	}
	var roots []*rootmodule.Root
	for _, r := range all {
		if holdsSecret(r, rule) {
			return AddedRule{}, errSecretInRule
		}
		if asked.Only(model.RootFacet).Matches(&model.Diff{Root: r.Name}) && concerns(r, rule.Selector) {
			if err := rules.CheckNames(rule.Selector, r.Diffs); err != nil {
				return AddedRule{}, err
			}
			roots = append(roots, r)
		}
	}
	if len(roots) == 0 {
		return AddedRule{}, fmt.Errorf("the selector '%s' matches no change, resource or attribute; `tfsift report` lists addresses and paths", asked)
	}
	var added AddedRule
	for _, r := range roots {
		if err := added.addTo(r, rule, notEdited); err != nil {
			return AddedRule{}, errors.Join(err, userfile.Undo(added.edits))
		}
	}
	return added, nil
}

// AddedRule is a rule as it was saved, with what it takes to undo that.
type AddedRule struct {
	model.SavedRule
	edits []model.FileEdit
}

// holdsSecret reports whether a rule spells out a secret. Text that is also part of an address or of an attribute's name is public, and does not count.
func holdsSecret(r *rootmodule.Root, rule model.Rule) bool {
	secrets := r.Plan.Secrets
	inValueTerms := secrets.In(rule.Selector.Only(model.ValueFacet, model.LiveFacet).String())
	inOtherTerms := secrets.In(rule.Selector.String()) && !secrets.In(rules.FindPlace(rule.Selector, r.Plan))
	return secrets.In(rule.Reason) || secrets.In(rule.Name) || inValueTerms || inOtherTerms
}

func concerns(r *rootmodule.Root, selector model.Selector) bool {
	return slices.ContainsFunc(r.Diffs, func(d model.Diff) bool { return selector.Matches(&d) }) || rules.FindPlace(selector, r.Plan) != ""
}

// addTo saves the rule in one root, and records what it covers there.
func (a *AddedRule) addTo(r *rootmodule.Root, rule model.Rule, notEdited bool) error {
	done, err := editRules(r.Dir, func(file *rules.File) (err error) {
		a.Rule, err = file.Add(rule, r.Rules.Rules)
		return err
	})
	if err != nil {
		return err
	}
	a.edits = append(a.edits, done)
	judged, recording := slices.Clone(r.Diffs), r.Recording()
	rules.NewSet(a.Rule).Judge(judged, r.Options().Now())
	overrules := notEdited && picksOnly(a.Selector, judged)
	for i, d := range judged {
		isAnswered := notEdited && d.Ruling.Standing == model.Asks && d.Treatment() == model.Unproven
		isOverruled := overrules && slices.Contains([]model.Standing{model.Asks, model.Lapsed}, d.Ruling.Standing)
		if isAnswered || isOverruled {
			recording.Diffs[i].Answer = model.Ignore
		}
	}
	return a.Record(r, recording)
}

// Record records the instances that the rule reaches in the baseline. Undoing the rule undoes this too.
func (a *AddedRule) Record(r *rootmodule.Root, recording baseline.Recording) error {
	recording.Whole, recording.Only = false, func(address model.Address) bool { return a.Selector.Reaches(address, "") }
	done, err := r.Store().UpdateFile(func(b *baseline.Baseline) { b.Record(recording) })
	if err != nil || bytes.Equal(done.Before, done.After) {
		return err
	}
	if a.edits = append(a.edits, done); !slices.Contains(a.BaselineFiles, done.File) {
		a.BaselineFiles = append(a.BaselineFiles, done.File)
	}
	return nil
}

// picksOnly reports whether a selector names a path, and its rule covers a single planned diff.
// Only then does --not-edited also apply to a diff that is known to be an edit.
func picksOnly(selector model.Selector, judged []model.Diff) bool {
	covered := 0
	for i := range judged {
		if d := &judged[i]; d.Planned && d.Ruling.Standing != model.Unruled {
			covered++
		}
	}
	return covered == 1 && selector.Has(model.PathFacet)
}

// Undo restores the files as they were before the rule. If they have changed since, it only deletes the rule.
func (a AddedRule) Undo() error {
	for _, edit := range slices.Backward(a.edits) {
		err := userfile.Replace(edit.File, edit.After, edit.Before)
		if errors.Is(err, userfile.ErrChanged) && filepath.Base(edit.File) == rules.FileName {
			_, err = removeRules(filepath.Dir(edit.File), func(r *model.Rule) bool { return r.Selector.Same(a.Selector) })
		}
		if err != nil && !errors.Is(err, userfile.ErrChanged) {
			return err
		}
	}
	return nil
}

// Rules returns the rules that apply in the root module, the nearest file's first.
func Rules(opts rootmodule.Options) ([]model.Rule, error) {
	dir, err := opts.RootDir()
	if err != nil {
		return nil, err
	}
	set, err := rules.Load(dir)
	if err != nil {
		return nil, err
	}
	return set.Rules, nil
}

// RemoveRules deletes rules from the root module's own file. Each is given by its name or its selector.
func RemoveRules(opts rootmodule.Options, names []string) ([]model.Rule, error) {
	all, err := Rules(opts)
	if err != nil {
		return nil, err
	}
	unwanted := map[string]bool{}
	for _, name := range names {
		at := slices.IndexFunc(all, func(r model.Rule) bool { return r.Name == name })
		if selector, err := model.ParseSelector(name); at < 0 && err == nil {
			at = slices.IndexFunc(all, func(r model.Rule) bool { return r.Selector.Same(selector) })
		}
		if at < 0 {
			return nil, fmt.Errorf("no rule has the name or selector '%s'; `tfsift rule list` shows them", name)
		}
		if dir := filepath.Dir(all[at].Source.File); dir != filepath.Clean(opts.Dir) {
			return nil, fmt.Errorf("the rule %q is in %s, which other roots may share; to remove it there, pass -C %s", all[at].Name, all[at].Source, dir)
		}
		unwanted[all[at].Name] = true
	}
	return removeRules(filepath.Clean(opts.Dir), func(r *model.Rule) bool { return unwanted[r.Name] })
}

func removeRules(dir string, test func(*model.Rule) bool) (removed []model.Rule, err error) {
	_, err = editRules(dir, func(file *rules.File) error {
		removed, err = file.Remove(test)
		return err
	})
	return removed, err
}

// editRules changes the rules file in a directory, and returns what it did.
func editRules(dir string, edit func(*rules.File) error) (model.FileEdit, error) {
	done := model.FileEdit{File: filepath.Join(dir, rules.FileName)}
	err := userfile.Update(done.File, func(content []byte) ([]byte, error) {
		file, err := rules.Parse(done.File, content)
		if err == nil {
			err = edit(file)
		}
		if err != nil {
			return nil, err
		}
		done.Before, done.After = content, file.Content()
		return done.After, nil
	})
	return done, err
}

// Covered returns the diffs that a rule covers, by how it would bear on them if it were the only one.
func Covered(review *model.Review, rule model.Rule) map[model.Standing][]*model.Diff {
	diffs := slices.Clone(review.Diffs)
	rules.NewSet(rule).Judge(diffs, time.Now())
	covered := map[model.Standing][]*model.Diff{}
	for i := range diffs {
		if d := &diffs[i]; d.Ruling.Standing != model.Unruled {
			covered[d.Ruling.Standing] = append(covered[d.Ruling.Standing], d)
		}
	}
	return covered
}
