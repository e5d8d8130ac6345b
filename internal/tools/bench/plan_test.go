package main

import (
	"bytes"
	"testing"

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
