package origin_test

import (
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestTheOriginsThatAPlanAloneLeavesOpen(t *testing.T) {
	const edit, drift, conflict = model.Edit, model.Drift, model.Conflict
	for _, test := range []struct {
		reason, previous, live, desired string
		want                            model.OriginSet
	}{
		{"an outside change", "1", "2", "1", model.SetOf(drift)},
		{"state may hold an outside change", "1", "1", "2", model.SetOf(edit, drift, conflict)},
		{"a second outside change may lie over a saved one", "1", "2", "3", model.SetOf(drift, conflict)},
	} {
		change := inPlace("acme_thing.a", "{v: "+test.previous+"}", "{v: "+test.live+"}", "{v: "+test.desired+"}")
		d := classifier(t, input(t, "", change)).Diffs()[0]
		if got := d.Or | model.SetOf(d.Origin); got != test.want || d.Certain != (d.Or == 0) {
			t.Errorf("%s: got %v, certain %t", test.reason, got.List(), d.Certain)
		}
	}
}

func TestAProvenConflictInAValueWithHiddenPartsMayUndoDrift(t *testing.T) {
	for _, test := range []struct {
		reason, previous, live, desired string
		secret, want                    bool
	}{
		{"a secret document", `{"host":"a","pin":"1"}`, `{"host":"a","pin":"2"}`, `{"host":"b","pin":"1"}`, true, true},
		{"a connection string", "host=a;pin=1", "host=a;pin=2", "host=b;pin=1", true, true},
		{"lines in base64", "YQpiCmMK", "YQpiCmQK", "ZQpiCmMK", false, true},
		{"fields between any signs", "a:1", "a:2", "b:1", true, true},
		{"a URL", "https://a/1", "https://a/2", "https://b/1", true, true},
		{"a rotation that was saved into state twice", "a,2", "a,3", "b,1", true, true},
		{"two ends of one word", "db1-old", "db1-new", "db2-old", true, true},
		{"fields in base64", "aD1hO3BpbjE=", "aD1hO3BpbjI=", "aD1iO3BpbjE=", false, true},
		{"a password with a new number", "pass-word-1", "pass-word-2", "pass-word-3", true, false},
		{"a random key in base64", "3q2_7wAB-g==", "yv66vgAC_w==", "_u36zgAD-Q==", true, false},
		{"a secret of one word", "one", "two", "three", true, false},
		{"a plain value", "a=1", "a=2", "a=3", false, false},
	} {
		object := func(text string) model.Value {
			v := model.StringValue(text)
			if test.secret {
				v = v.MarkSensitive()
			}
			return model.MapValue(model.Entry{Key: "id", Value: model.StringValue("x")}, model.Entry{Key: "v", Value: v})
		}
		inStep := inPlace("acme_thing.a", "{}", "=", "=")
		inStep.Previous, inStep.Live, inStep.Desired = object(test.previous), object(test.previous), object(test.previous)
		both := inStep
		both.Action, both.Live, both.Desired = model.Update, object(test.live), object(test.desired)
		in := input(t, "", both)
		in.Baseline = baselineAfter(t, inStep, model.Accept, inStep)
		if d := expect(t, in, ":v conflict")[0]; !d.Certain || d.MayBe(model.Drift) != test.want {
			t.Errorf("%s: %+v", test.reason, d.Verdict)
		}
	}
}
