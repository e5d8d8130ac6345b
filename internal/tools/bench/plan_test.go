package main

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

func TestGeneratedPlansHaveTheStatedChanges(t *testing.T) {
	for name, test := range map[string]struct {
		count, changed int
		instance       func(int) instance
	}{
		"one stack in five": {40, 8, estate(5)},
		"all":               {40, 40, estate(1)},
		"a set":             {1, 1, firewallOf(50)},
		"a policy":          {1, 1, policyOf(5000)},
	} {
		var text bytes.Buffer
		writePlan(&text, test.count, test.instance)
		plans, err := planparse.Read(&text, planparse.Options{})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if changed, unchanged := len(plans[0].Changes), len(plans[0].Unchanged); changed != test.changed || changed+unchanged != test.count {
			t.Errorf("%s: %d changed and %d unchanged", name, changed, unchanged)
		}
	}
}

func TestOneInTenCopiesKeepsItsChanges(t *testing.T) {
	recorded, err := readRecordedPlan(filepath.Join("..", "..", "..", recordedPlanFile))
	if err != nil {
		t.Fatal(err)
	}
	read := func(count int) *model.Plan {
		var text bytes.Buffer
		recorded.writeCopies(&text, count, model.BaselinePrefix+"x")
		plans, err := planparse.Read(&text, planparse.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return plans[0]
	}
	one, eleven := read(1), read(11)
	if len(one.Changes) == 0 || len(eleven.Changes) != 2*len(one.Changes) || len(eleven.Changes)+len(eleven.Unchanged) != 11*len(recorded.Changes) {
		t.Errorf("one copy has %d changes, and eleven have %d and %d unchanged instances", len(one.Changes), len(eleven.Changes), len(eleven.Unchanged))
	}
	if eleven.Baseline.Stored != model.BaselinePrefix+"x" {
		t.Errorf("state has the baseline %q", eleven.Baseline.Stored)
	}
}
