package review

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/internal/safefile"
	"github.com/tfsift/tfsift/model"
)

// AddRule saves a rule in each root that it is about, and records the baseline
// for what it covers. With notEdited, the covered diffs that may be edits are recorded as none.
func (s *Session) AddRule(_ context.Context, rule model.Rule, notEdited bool) (*model.Review, model.Rule, error) {
	asked := rule.Selector
	// A root's name depends on how its plan was given, so the file in that root must not depend on it.
	rule.Selector = asked.Without(model.RootFacet)
	if rule.Selector.IsZero() && !asked.IsZero() {
		rule.Selector, _ = model.ParseSelector("address:*")
	}
	var roots []*root
	for _, r := range s.roots {
		if r.holdsSecret(rule) {
			return nil, rule, errors.New("the rule holds a sensitive value, and its file is meant to be committed; name the attribute with path:, and keep the value out of the reason")
		}
		if asked.Only(model.RootFacet).Matches(&model.Diff{Root: r.name}) && r.concerns(rule.Selector) {
			roots = append(roots, r)
		}
	}
	if len(roots) == 0 {
		return nil, rule, fmt.Errorf("the selector '%s' matches no diff, resource or attribute; `tfsift report` lists addresses and paths", asked)
	}
	var added addedRule
	for _, r := range roots {
		var err error
		if added.rule, err = s.addRule(r, rule, notEdited, &added.edits); err != nil {
			return nil, rule, errors.Join(err, undo(added.edits))
		}
	}
	s.added = append(s.added, added)
	review, err := s.Reclassify()
	return review, added.rule, err
}

// addedRule is what it takes to undo an AddRule.
type addedRule struct {
	rule  model.Rule
	edits []model.FileEdit
}

// holdsSecret passes over a selector whose secret is also part of an address or attribute's name, and so is public.
func (r *root) holdsSecret(rule model.Rule) bool {
	secrets := r.plan.Secrets
	return secrets.In(rule.Reason) || secrets.In(rule.Name) || secrets.In(rule.Selector.Only(model.ValueFacet).String()) ||
		secrets.In(rule.Selector.String()) && !secrets.In(rules.Target(rule.Selector, r.plan))
}

func (r *root) concerns(selector model.Selector) bool {
	return slices.ContainsFunc(r.diffs, func(d model.Diff) bool { return selector.Matches(&d) }) || rules.Target(selector, r.plan) != ""
}

func (s *Session) addRule(r *root, rule model.Rule, notEdited bool, edits *[]model.FileEdit) (saved model.Rule, err error) {
	err = editRules(r.dir, edits, func(file *rules.File) error {
		saved, err = file.Add(rule, r.rules.Rules)
		return err
	})
	if err != nil {
		return saved, err
	}
	alone := rules.NewSet(saved)
	judged := slices.Clone(r.diffs)
	alone.Judge(judged, s.opts.Now())
	recording := r.recording(alone)
	for i, d := range judged {
		// What the baseline knows to be an edit yields only to a rule that names its path.
		if notEdited && (d.Ruling.Standing == model.Asks || d.Ruling.Standing == model.Lapsed && saved.Selector.Has(model.PathFacet)) {
			recording.Diffs[i].Answer = model.Ignore
		}
	}
	return saved, r.editBaseline(edits, func(b *baseline.Baseline) { b.Record(recording) })
}

// RemoveRule undoes the AddRule that returned rule. If the files have changed since, it only deletes the rule.
func (s *Session) RemoveRule(_ context.Context, rule model.Rule) (*model.Review, error) {
	for i, added := range slices.Backward(s.added) {
		if added.rule.Name != rule.Name {
			continue
		}
		s.added = slices.Delete(s.added, i, i+1)
		for _, edit := range slices.Backward(added.edits) {
			err := safefile.Replace(edit.File, edit.After, edit.Before)
			if errors.Is(err, safefile.ErrChanged) && filepath.Base(edit.File) == rules.FileName {
				_, err = removeRules(filepath.Dir(edit.File), func(r *model.Rule) bool { return r.Selector.Same(rule.Selector) })
			}
			if err != nil && !errors.Is(err, safefile.ErrChanged) {
				return nil, err
			}
		}
		return s.Reclassify()
	}
	return nil, fmt.Errorf("the rule %q was not added here; use `tfsift rule remove`", rule.Name)
}

func undo(edits []model.FileEdit) (err error) {
	for _, edit := range slices.Backward(edits) {
		err = errors.Join(err, safefile.Replace(edit.File, edit.After, edit.Before))
	}
	return err
}

// Rules returns the rules that apply in the root module, the nearest file's first.
func (o Options) Rules() ([]model.Rule, error) {
	if _, err := (Options{Dir: o.Dir}).inputs(); err != nil {
		return nil, err
	}
	set, err := rules.Load(o.dir())
	if err != nil {
		return nil, err
	}
	return set.Rules, nil
}

// RemoveRules deletes rules from the root module's own file. Each is given by its name or its selector.
func (o Options) RemoveRules(names []string) ([]model.Rule, error) {
	all, err := o.Rules()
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
		if dir := filepath.Dir(all[at].Source.File); dir != o.dir() {
			return nil, fmt.Errorf("the rule %q is in %s, which other roots may share; to remove it there, pass -C %s", all[at].Name, all[at].Source, dir)
		}
		doomed[all[at].Name] = true
	}
	return removeRules(o.dir(), func(r *model.Rule) bool { return doomed[r.Name] })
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

// update is safefile.Update that adds what it did to edits, unless that is nil.
func update(name string, edits *[]model.FileEdit, edit func([]byte) ([]byte, error)) error {
	done := model.FileEdit{File: name}
	err := safefile.Update(name, func(content []byte) (_ []byte, err error) {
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
