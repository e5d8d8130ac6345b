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
	t                       testing.TB
	dir, workspace, lineage string
	// content is the file, which several states may share.
	content *[]byte
	// inState stands for tfsift.tf, and stored is what its resource has.
	inState bool
	stored  string
	now     time.Time
}

func newStores(t testing.TB) stores {
	return stores{t: t, workspace: "default", content: new([]byte), now: time.Date(2030, 1, 31, 9, 0, 0, 0, time.UTC)}
}

func (s *stores) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *stores) store(plan *model.Plan) baseline.Store {
	plan.Baseline = model.BaselineResource{Declared: s.inState, Stored: s.stored, Planned: s.stored}
	return baseline.Store{Dir: s.dir, Workspace: s.workspace, Lineage: s.lineage, Plan: plan}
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
	return s.reviewWith(s.load(in.Plan), in, ruleSet)
}

func (s *stores) reviewWith(b *baseline.Baseline, in origin.Input, ruleSet *rules.Set) baseline.Recording {
	s.t.Helper()
	in.Baseline = b
	classifier, err := origin.New(in)
	s.must(err)
	diffs := classifier.Diffs()
	ruleSet.Judge(diffs, time.Now())
	r := baseline.Recording{Plan: in.Plan, Aligner: classifier.Aligner, Config: in.Config, Reviewed: b, Whole: true, Now: s.now}
	for i := range diffs {
		r.Diffs = append(r.Diffs, baseline.Decided{Diff: &diffs[i]})
	}
	return r
}

// readBack records what an apply has left, as tfsift does once the engine has ended.
func (s *stores) readBack(applied baseline.Recording, after origin.Input, failure error) {
	s.t.Helper()
	s.write(after.Plan, func(b *baseline.Baseline) {
		b.Expect(applied, true)
		outcome := baseline.Failed
		if failure == nil {
			outcome = baseline.Succeeded
			for _, c := range applied.Plan.Changes {
				b.Succeed([]model.Address{c.Address})
			}
		}
		recording := s.reviewWith(b, after, rules.NewSet())
		recording.After = outcome
		b.Record(recording)
	})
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
		s.write(r.Plan, func(b *baseline.Baseline) { b.Expect(r, true) })
	} else {
		s.writeFile(r.Plan, func(b *baseline.Baseline) { b.Expect(r, false) })
	}
}

func onBothStores(t *testing.T, test func(t *testing.T, inState bool)) {
	t.Helper()
	t.Run("file", func(t *testing.T) { test(t, false) })
	t.Run("state", func(t *testing.T) { test(t, true) })
}

func (s *stores) recordAsIs(r baseline.Recording) {
	s.t.Helper()
	s.write(r.Plan, func(b *baseline.Baseline) { b.Record(r) })
}
