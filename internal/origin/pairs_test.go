package origin_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/model"
)

// misjudgedPairs are the pairs that tfsift is known to get wrong. docs/measurements.md has the figures.
var misjudgedPairs = strings.Fields("a14 a17 a33 a48 b01 b10 b19")

// TestPairsFromBugReports reads what state and the configuration held in public reports. The labels are a model's.
func TestPairsFromBugReports(t *testing.T) {
	lines, err := os.ReadFile("testdata/pairs.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(lines)) {
		pair, _, _ := document.Parse(line)
		id, same := pair.Get("id").Reveal(), pair.Get("same") == model.BoolValue(true)
		object := func(side string) model.Value {
			return model.MapValue(model.Entry{Key: pair.Get("attribute").Reveal(), Value: pair.Get(side)})
		}
		c := change(pair.Get("resource_type").Reveal()+".a", model.Update, "", "", "")
		c.Previous, c.Live, c.Desired = object("state"), object("state"), object("config")
		diffs := classifier(t, origin.Input{Plan: &model.Plan{Changes: []model.Change{c}}}).Diffs()

		if !same && !slices.ContainsFunc(diffs, func(d model.Diff) bool { return !d.Noise() }) {
			t.Errorf("%s is a real change, and is called certain normalization", id)
		}
		isReal := slices.ContainsFunc(diffs, func(d model.Diff) bool { return d.Origin != model.Normalization })
		if decidable := pair.Get("decidable") == model.BoolValue(true); decidable && (isReal == same) != slices.Contains(misjudgedPairs, id) {
			t.Errorf("%s: real change %t; mend that, or misjudgedPairs", id, isReal)
		}
	}
}
