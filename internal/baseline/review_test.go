package baseline_test

import (
	"testing"
	"time"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
)

// stores is one state's baseline, as the file and state have it.
type stores struct {
	t                  testing.TB
	workspace, lineage string
	// content is the file, which several states may share.
	content *[]byte
	// inState stands for tfsift.tf, and stored is what its resource has.
	inState bool
	stored  string
}

func newStores(t testing.TB) stores { return stores{t: t, workspace: "default", content: new([]byte)} }

func (s *stores) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *stores) store(plan *model.Plan) baseline.Store {
	plan.Baseline = model.BaselineResource{Declared: s.inState, Stored: s.stored, Planned: s.stored}
	return baseline.Store{Workspace: s.workspace, Lineage: s.lineage, Plan: plan}
}

func (s *stores) load(plan *model.Plan) *baseline.Baseline {
	s.t.Helper()
	b, err := s.store(plan).Open(*s.content)
	s.must(err)
	return b
}

// review takes a plan through the real classifier and rules.
func (s *stores) review(in origin.Input, ruleSet *rules.Set) baseline.Recording {
	s.t.Helper()
	b := s.load(in.Plan)
	in.Baseline = b
	classifier, err := origin.New(in)
	s.must(err)
	diffs := classifier.Diffs()
	ruleSet.Judge(diffs, time.Now())
	r := baseline.Recording{View: baseline.View{Plan: in.Plan, Aligner: classifier.Aligner}, Rules: ruleSet, Reviewed: b}
	for i := range diffs {
		r.Diffs = append(r.Diffs, baseline.Decided{Diff: &diffs[i]})
	}
	if s.inState {
		r.Rules = nil
	}
	return r
}

func (s *stores) writeFile(plan *model.Plan, edit func(*baseline.Baseline)) {
	s.t.Helper()
	content, err := s.store(plan).Edited(*s.content, edit)
	s.must(err)
	*s.content = content
}

// write changes the baseline in state if there is one, as apply and record do.
func (s *stores) write(plan *model.Plan, edit func(*baseline.Baseline)) {
	s.t.Helper()
	if !s.inState {
		s.writeFile(plan, edit)
		return
	}
	b := s.load(plan)
	edit(b)
	s.stored = b.EncodeForState()
}

// expect leaves the baseline as it is once the engine has started to apply the plan.
func (s *stores) expect(r baseline.Recording) {
	s.t.Helper()
	if s.inState {
		s.stored = s.load(r.Plan).ExpectInState(r)
	} else {
		s.writeFile(r.Plan, func(b *baseline.Baseline) { b.Expect(r) })
	}
}

func onBothStores(t *testing.T, test func(t *testing.T, inState bool)) {
	t.Helper()
	t.Run("file", func(t *testing.T) { test(t, false) })
	t.Run("state", func(t *testing.T) { test(t, true) })
}
