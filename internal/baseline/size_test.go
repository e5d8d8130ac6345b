package baseline_test

import (
	"bytes"
	"fmt"
	"os"
	"testing"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// monday returns a recorded plan of 42 AWS and other resources, with all their values.
func monday(s *stores) origin.Input {
	content, err := os.ReadFile("../../testdata/cases/monday-a/plan.json")
	s.must(err)
	plans, err := planparse.Read(bytes.NewReader(content), planparse.Options{Keep: func(model.Address) bool { return true }})
	s.must(err)
	content, err = os.ReadFile("../../testdata/golden/schemas.json")
	s.must(err)
	schemas, err := planparse.ReadSchemas(bytes.NewReader(content))
	s.must(err)
	return origin.Input{Plan: plans[0], Schemas: schemas}
}

func TestTheBaselineAddsAtMostAQuarterToState(t *testing.T) {
	s := newStores(t)
	s.inState = true
	in := monday(&s)
	// OpenTofu writes state without indentation. Besides its values, a resource of this stack takes up this much there.
	const perResource = 290
	state := 0
	for _, c := range in.Plan.Changes {
		if c.Address.Mode() == model.Managed && !c.Previous.Unset() {
			state += perResource + len(c.Previous.RevealJSON())
		}
	}
	recording := s.review(in, rules.NewSet())
	for i, d := range recording.Diffs {
		recording.Diffs[i].Applied = d.Origin != model.Drift
	}
	s.expect(recording)
	added := perResource + 2*len(s.stored) // as input and as output
	if t.Logf("%d bytes on %d", added, state); added > state/4 {
		t.Errorf("the baseline adds %d bytes to %d", added, state)
	}
}

// BenchmarkReading5000 loads the baseline of 5,000 resources from state, and recalls a diff of each.
func BenchmarkReading5000(b *testing.B) {
	s := newStores(b)
	s.inState = true
	in := monday(&s)
	seed := in.Plan.Changes
	in.Plan.Changes = nil
	for i := 0; len(in.Plan.Changes) < 5000; i++ {
		if c := seed[i%len(seed)]; c.Address.Mode() == model.Managed && !c.Live.Unset() && !c.Desired.Unset() {
			c.Address, _ = model.ParseAddress(fmt.Sprintf("module.m%d.%s", i, c.Address))
			id := model.StringValue(fmt.Sprint(i))
			c.MovedFrom, c.Previous, c.Live, c.Desired = model.Address{}, c.Previous.With("id", id), c.Live.With("id", id), c.Desired.With("id", id)
			in.Plan.Changes = append(in.Plan.Changes, c)
		}
	}
	recording := s.review(in, rules.NewSet())
	s.write(in.Plan, func(records *baseline.Baseline) { records.Record(recording) })
	for b.Loop() {
		records := s.load(in.Plan)
		for i := range in.Plan.Changes {
			c := &in.Plan.Changes[i]
			id := c.Previous.Get("id")
			records.Of(recording.Aligner, c).Recall(&model.Diff{Path: model.AttributePath("id"), Previous: id, Live: id, Desired: id})
		}
	}
}
