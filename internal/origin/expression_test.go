package origin_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// reading is a configuration in which acme_thing.down.v and output.o have the given expression.
func reading(expression string) string {
	return `resource "acme_thing" "up" {}
data "acme_document" "d" { text = acme_thing.up.id }
resource "acme_thing" "down" {
  v = ` + expression + `
}
output "o" {
  value = ` + expression + `
}`
}

// describeReader sums up the last diff at an address.
func describeReader(diffs []model.Diff, at string) (summary string) {
	for _, d := range diffs {
		switch {
		case d.Address.String() != at:
		case d.MayHideEdit:
			summary += "may hide an edit; "
		case d.KnockOn():
			summary += "knock-on; "
		default:
			summary += d.Origin.String() + "; "
		}
	}
	return strings.TrimSuffix(summary, "; ")
}

var (
	recreatedOutside = change("acme_thing.up", model.Create, `{id: id-1}`, "", `{id: "?"}`)
	resizedOutside   = inPlace("acme_thing.up", `{id: id-1, size: 1}`, `{id: id-1, size: 2}`, "=")
)

func TestEvaluationOnThePreviousStateFindsTheEditBehindAKnockOn(t *testing.T) {
	for _, test := range []struct {
		name, expression string
		up               model.Change
		before, after    string
		want             string
	}{
		{"an unknown id", `"${acme_thing.up.id}:80"`, recreatedOutside, `"id-1:80"`, `"?"`, "knock-on"},
		{"an edit beside it", `"${acme_thing.up.id}:443"`, recreatedOutside, `"id-1:80"`, `"?"`, "config"},
		{"a literal that becomes a reference", `acme_thing.up.id`, recreatedOutside, `old.example`, `"?"`, "config"},
		{"a document", `jsonencode({ a = acme_thing.up.id, b = [1] })`, recreatedOutside, `{doc: {a: id-1, b: [1]}}`, `"?"`, "knock-on"},
		{"an element dropped from it", `jsonencode({ a = acme_thing.up.id, b = [1] })`, recreatedOutside, `{doc: {a: id-1, b: [1, 2]}}`, `"?"`, "config"},
		{"a field dropped from it", `jsonencode({ a = acme_thing.up.id })`, recreatedOutside, `{doc: {a: id-1, b: 2}}`, `"?"`, "config"},
		{"arithmetic", `acme_thing.up.size * 10`, resizedOutside, "10", "20", "knock-on"},
		{"edited arithmetic", `acme_thing.up.size * 30`, resizedOutside, "10", "60", "config"},
		{"an edit that looks like the drift", `"v2-${acme_thing.up.size}"`, resizedOutside, "v1-1", "v2-2", "config"},
		{"files that are older than the plan", `"v1-${acme_thing.up.size}"`, resizedOutside, "v1-1", "v2-2", "may hide an edit"},
		{"what cannot be evaluated", `bcrypt(acme_thing.up.id)`, recreatedOutside, "x", `"?"`, "may hide an edit"},
	} {
		t.Run(test.name, func(t *testing.T) {
			in := input(t, reading(test.expression), test.up,
				inPlace("acme_thing.down", "{v: "+test.before+"}", "=", "{v: "+test.after+"}"), inPlace("output.o", test.before, "=", test.after))
			diffs := classifier(t, in).Diffs()
			for _, reader := range []string{"acme_thing.down", "output.o"} {
				if got := describeReader(diffs, reader); got != test.want {
					t.Errorf("%s: got %q, want %q", reader, got, test.want)
				}
			}
		})
	}
}

func TestAnEditOfADeletedObjectIsFoundBehindAnUnknownValue(t *testing.T) {
	for expression, want := range map[string]string{
		`"${acme_thing.up.id}:80"`:  "drift",
		`"${acme_thing.up.id}:443"`: "conflict",
		`data.acme_document.d.json`: "conflict",
	} {
		in := input(t, reading(expression), recreatedOutside, change("acme_thing.down", model.Create, `{v: "id-1:80"}`, "", `{v: "?"}`))
		if got := describeReader(classifier(t, in).Diffs(), "acme_thing.down"); got != want {
			t.Errorf("%s: got %q, want %q", expression, got, want)
		}
	}
}

func TestEachMemberOfAnUnknownCollectionIsQuestionedByItself(t *testing.T) {
	for _, test := range []struct{ expression, before, want string }{
		{`{ a = acme_thing.up.id, b = "${acme_thing.up.id}-y" }`, `{a: id-1, b: id-1-x}`, "knock-on; config"},
		{`[acme_thing.up.id, "new"]`, `[id-1]`, "knock-on; config"},
		{`["${acme_thing.up.id}-x", "z"]`, `[id-1, z]`, "config"},
	} {
		in := input(t, reading(test.expression), recreatedOutside, inPlace("acme_thing.down", "{v: "+test.before+"}", "=", `{v: "?"}`))
		if got := describeReader(classifier(t, in).Diffs(), "acme_thing.down"); got != test.want {
			t.Errorf("%s: got %q, want %q", test.expression, got, test.want)
		}
	}
}

func TestAnEditInAChainIsTheCauseOfWhatFollowsIt(t *testing.T) {
	const config = `resource "acme_thing" "up" {}
resource "acme_thing" "middle" { v = "${acme_thing.up.id}:443" }
resource "acme_thing" "down" { v = acme_thing.middle.v }`
	diffs := expect(t, input(t, config, recreatedOutside,
		inPlace("acme_thing.middle", `{v: "id-1:80"}`, "=", `{v: "?"}`), inPlace("acme_thing.down", `{v: "id-1:80"}`, "=", `{v: "?"}`)),
		"acme_thing.up: drift", "acme_thing.middle:v config", ":v config <- acme_thing.middle:v")
	if !strings.Contains(diffs[1].Evidence, `from "id-1:80" to "id-1:443"`) {
		t.Errorf("the evidence does not show the edit: %s", diffs[1].Evidence)
	}
}

func TestTheBaselineTellsWhatRemainsOfAKnockOn(t *testing.T) {
	down := func(previous, live, desired string) model.Change {
		return inPlace("acme_thing.down", "{v: "+previous+"}", "{v: "+live+"}", "{v: "+desired+"}")
	}
	for want, records := range map[string]*baseline.Baseline{
		":v config":                  baselineAfter(t, down("x", "x", "x"), model.Accept, down("x", "x", "x")),
		":v drift":                   baselineAfter(t, down("id-1", "x", "id-1"), model.Ignore, down("x", "x", "id-1")),
		":v drift <- acme_thing.up:": baselineAfter(t, down("w", "w", "id-1"), model.Accept, down("x", "x", "id-1")),
	} {
		in := input(t, reading("acme_thing.up.id"), recreatedOutside, down("x", "x", `"?"`))
		in.Baseline = records
		expect(t, in, "acme_thing.up: drift", want)
	}
}

func TestTheEngineTellsWhatIsBehindADeferredDataSource(t *testing.T) {
	deferred := change("data.acme_document.d", model.Read, "", "", `{text: "?", json: "?"}`)
	absorbed := inPlace("acme_thing.up", `{id: id-1, size: 2}`, "=", `{id: "?", size: 1}`)
	reader := func(desired string) model.Change {
		return inPlace("acme_thing.down", `{v: old}`, "=", "{v: "+desired+"}")
	}
	in := input(t, reading("data.acme_document.d.json"), absorbed, deferred, reader(`"?"`))

	diffs, question := classifier(t, in).Classify()
	holds := question.Holds(func(b model.Block) model.Block { return b })
	if got := describeReader(diffs, "acme_thing.down"); got != "may hide an edit" || !question.About(address("acme_thing.down")) {
		t.Fatalf("with no evidence, got %q", got)
	}
	if len(holds) != 1 || holds[0].Block.Name != "up" || !holds[0].Paths[0].IsWhole() {
		t.Errorf("the holds are %v", holds)
	}
	oneDirectory := func(model.Block) model.Block { return model.Block{Name: "shared"} }
	if holds := question.Holds(oneDirectory); len(holds) != 1 || holds[0].Paths[0].String() != "size" {
		t.Errorf("where the reader shares the cause's block, the holds are %v", holds)
	}

	for _, test := range []struct {
		isolated []model.Change
		want     string
	}{
		{[]model.Change{reader("old")}, "knock-on"},
		{[]model.Change{reader("new")}, "config"},
		{[]model.Change{deferred, reader(`"?"`)}, "conflict"},
		{[]model.Change{inPlace("acme_thing.down", `{v: applied meanwhile}`, "=", "=")}, "conflict"},
		{nil, "conflict"},
	} {
		in.Isolated = &model.Plan{Changes: test.isolated}
		if got := describeReader(classifier(t, in).Diffs(), "acme_thing.down"); got != test.want {
			t.Errorf("with %v, got %q, want %q", test.isolated, got, test.want)
		}
	}
}

func TestFromJSONAloneOnlyAValueThatIsPassedOnIsCertain(t *testing.T) {
	normalized := inPlace("acme_thing.up", `{id: id-1, tags: null}`, `{id: id-1, tags: {}}`, "=")
	for _, test := range []struct {
		up            model.Change
		before, after string
		want          string
	}{
		{normalized, `{id: id-1, tags: null}`, `{id: id-1, tags: {}}`, "knock-on"},
		{normalized, `{labels: null}`, `{labels: {}}`, "knock-on"},
		{resizedOutside, "1", "2", "knock-on"},
		{resizedOutside, `{a: {size: 1}}`, `{a: {size: 2}}`, "knock-on"},
		{resizedOutside, `{size: 1, other: 1}`, `{size: 2, other: 2}`, "may hide an edit"},
		{resizedOutside, "v1-1", "v2-2", "may hide an edit"},
	} {
		plan := &model.Plan{Changes: []model.Change{test.up, inPlace("output.o", test.before, "=", test.after)}, Outline: &model.Outline{
			Resources: []model.OutlineBlock{{Block: test.up.Address.Block()}},
			Outputs:   map[string]model.Expression{"o": {References: []string{"acme_thing.up"}}},
		}}
		diffs, question := classifier(t, origin.Input{Plan: plan, Config: eval.New(tfconfig.Load(t.TempDir(), tfconfig.Options{}), plan)}).Classify()
		if got := describeReader(diffs, "output.o"); got != test.want || question.Open() != (got != "knock-on") {
			t.Errorf("%s to %s: got %q, want %q", test.before, test.after, got, test.want)
		}
	}
}

func TestWhatReadsAnAdoptedHotfixIsAnEdit(t *testing.T) {
	const config = `resource "acme_thing" "up" { size = 2 }
resource "acme_thing" "down" { v = "size-${acme_thing.up.size}" }`
	expect(t, input(t, config, resizedOutside, inPlace("acme_thing.down", `{v: size-1}`, "=", `{v: size-2}`)), "acme_thing.up:size drift unplanned", ":v config")
}

func TestWhatWaitsForAnyWriteFollowsTheUpdatesBesideAReplacement(t *testing.T) {
	up := replacement("acme_thing.up", `{id: id-1, zone: moved, size: 1, revision: 1}`, `{id: "?", zone: east, size: 2, revision: "?"}`, "", "zone")
	up.Previous = value(`{id: id-1, zone: east, size: 1, revision: 1}`)
	read := change("data.acme_document.d", model.Read, "", "", `{text: "?", json: "?"}`)
	for _, expression := range []string{"acme_thing.up.revision", "data.acme_document.d.json"} {
		diffs := classifier(t, input(t, reading(expression), up, read, inPlace("acme_thing.down", `{v: 1}`, "=", `{v: "?"}`))).Diffs()
		if reader := diffs[len(diffs)-1]; !slices.Contains(reader.CausedBy, "acme_thing.up:size") {
			t.Errorf("%s: got %s, which would be ignored with the zone", expression, verdict(reader))
		}
	}
}

func TestAnOutsideChangeUnderAnUnknownValueIsProvenDriftOnlyIfNoEditReachesIt(t *testing.T) {
	reader := func(previous, live, desired string) model.Change {
		return inPlace("acme_thing.down", "{id: x, v: "+previous+"}", "{id: x, v: "+live+"}", "{id: x, v: "+desired+"}")
	}
	keptHotfix := baselineAfter(t, reader("id-1", "hotfix", "id-1"), model.Ignore, reader("hotfix", "hotfix", "id-1"))
	neverReadBack := baselineAfter(t, reader("old", "old", "id-1"), model.Accept, resizedOutside)
	replaced := replacement("acme_thing.up", `{id: id-1, zone: east}`, `{id: "?", zone: west}`, "", "zone")
	for name, test := range map[string]struct {
		records    *baseline.Baseline
		up, reader model.Change
		mayBeEdit  bool
	}{
		"drift upstream":   {keptHotfix, recreatedOutside, reader("hotfix", "hotfix", `"?"`), false},
		"an edit upstream": {keptHotfix, replaced, reader("hotfix", "hotfix", `"?"`), true},
		"a failed edit":    {neverReadBack, recreatedOutside, reader("id-1", "old", `"?"`), true},
	} {
		in := input(t, reading("acme_thing.up.id"), test.up, test.reader)
		in.Baseline = test.records
		diffs := classifier(t, in).Diffs()
		if d := diffs[len(diffs)-1]; d.MayBeEdit() != test.mayBeEdit {
			t.Errorf("%s: got %s: %s", name, verdict(d), d.Evidence)
		}
	}
}
