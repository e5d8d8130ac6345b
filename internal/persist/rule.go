// Package persist changes what tfsift stores for a root module: its rules and its baseline.
package persist

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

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
		var err error
		if added.Rule, err = addRule(r, rule, notEdited, &added.edits); err != nil {
			return AddedRule{}, errors.Join(err, userfile.Undo(added.edits))
		}
	}
	return added, nil
}

// AddedRule is a rule as it was saved, with what it takes to undo that.
type AddedRule struct {
	Rule  model.Rule
	edits []model.FileEdit
}

// holdsSecret passes over a selector whose secret is also part of an address or attribute's name, and so is public.
func holdsSecret(r *rootmodule.Root, rule model.Rule) bool {
	secrets := r.Plan.Secrets
	return secrets.In(rule.Reason) || secrets.In(rule.Name) || secrets.In(rule.Selector.Only(model.ValueFacet, model.LiveFacet).String()) ||
		secrets.In(rule.Selector.String()) && !secrets.In(rules.Target(rule.Selector, r.Plan))
}

func concerns(r *rootmodule.Root, selector model.Selector) bool {
	return slices.ContainsFunc(r.Diffs, func(d model.Diff) bool { return selector.Matches(&d) }) || rules.Target(selector, r.Plan) != ""
}

func addRule(r *rootmodule.Root, rule model.Rule, notEdited bool, edits *[]model.FileEdit) (saved model.Rule, err error) {
	err = editRules(r.Dir, edits, func(file *rules.File) error {
		saved, err = file.Add(rule, r.Rules.Rules)
		return err
	})
	if err != nil {
		return saved, err
	}
	alone := rules.NewSet(saved)
	judged := slices.Clone(r.Diffs)
	alone.Judge(judged, r.Options().Now())
	recording := r.Recording()
	overrules := notEdited && picksOnly(saved.Selector, judged)
	for i, d := range judged {
		inQuestion := d.Ruling.Standing == model.Asks && d.Treatment() == model.Unproven
		if notEdited && inQuestion || overrules && (d.Ruling.Standing == model.Asks || d.Ruling.Standing == model.Lapsed) {
			recording.Diffs[i].Answer = model.Ignore
		}
	}
	return saved, recordFor(saved, r, recording, edits)
}

// picksOnly reports whether a selector names a path, and its rule covers a single planned diff.
// Only then does the operator's word overrule what is known to be an edit.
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
			_, err = removeRules(filepath.Dir(edit.File), func(r *model.Rule) bool { return r.Selector.Same(a.Rule.Selector) })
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
	doomed := map[string]bool{}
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
		doomed[all[at].Name] = true
	}
	return removeRules(filepath.Clean(opts.Dir), func(r *model.Rule) bool { return doomed[r.Name] })
}

func removeRules(dir string, doomed func(*model.Rule) bool) (removed []model.Rule, err error) {
	err = editRules(dir, nil, func(file *rules.File) error {
		removed, err = file.Remove(doomed)
		return err
	})
	return removed, err
}

func editRules(dir string, edits *[]model.FileEdit, edit func(*rules.File) error) error {
	name := filepath.Join(dir, rules.FileName)
	return update(name, edits, func(content []byte) ([]byte, error) {
		file, err := rules.Parse(name, content)
		if err == nil {
			err = edit(file)
		}
		if err != nil {
			return nil, err
		}
		return file.Content()
	})
}

// update is userfile.Update that adds what it did to edits, unless that is nil.
func update(name string, edits *[]model.FileEdit, edit func([]byte) ([]byte, error)) error {
	done := model.FileEdit{File: name}
	err := userfile.Update(name, func(content []byte) (_ []byte, err error) {
		done.Before = content
		done.After, err = edit(content)
		return done.After, err
	})
	if err == nil && edits != nil {
		*edits = append(*edits, done)
	}
	return err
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
