package origin_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestMergeKeepsWhatIsHeld(t *testing.T) {
	for _, test := range []struct{ name, previous, live, desired, held, want string }{
		{"an element", `{v: [a, b]}`, `{v: [a, c]}`, `{v: [a, b, d]}`, `v["c"]`, `{v: [a, c, b, d]}`},
		{"a field of a block", `{v: [{a: 1, b: 1}]}`, `{v: [{a: 2, b: 1}]}`, `{v: [{a: 1, b: 3}]}`, "v[0].a", `{v: [{a: 2, b: 3}]}`},
		{"an order", `{v: [a, b]}`, `{v: [b, a]}`, `{v: [a, c, b]}`, "v", `{v: [b, a, c]}`},
		{"a key, in tags_all too", `{tags: null, tags_all: {}}`, `{tags: {a: x}, tags_all: {a: x}}`, `{tags: {b: x}, tags_all: {b: x}}`,
			`tags["a"]`, `{tags: {a: x, b: x}, tags_all: {a: x, b: x}}`},
		{"a field of a document", `{v: {doc: {a: 1}}}`, `{v: {doc: {a: 1, b: 2}}}`, `{v: {doc: {a: 3}}}`, "v.b", `{v: {doc: {a: 3, b: 2}}}`},
		{"a line", `{v: "#\na = 1\nb = 1\n"}`, `{v: "#\na = 2\nb = 1\n"}`, `{v: "#\na = 1\nb = 3\n"}`, `v["a"]`, `{v: "#\na = 2\nb = 3\n"}`},
	} {
		t.Run(test.name, func(t *testing.T) {
			in := input(t, "", inPlace("acme_thing.a", test.previous, test.live, test.desired))
			got, err := classifier(t, in).Merge(&in.Plan.Changes[0], func(id model.DiffID) bool { return string(id) == "acme_thing.a:"+test.held })
			if err != nil || !got.Equal(value(test.want)) {
				t.Errorf("got %v, %v; want %v", got, err, value(test.want))
			}
		})
	}
}

func TestLeavesHaveThePathsOfLaterDiffs(t *testing.T) {
	const inStep = `{body: {doc: {a: [p]}}, ini: "#\nk = 1", rule: [{name: a, port: 1}], size: 1}`
	in := input(t, "", inPlace("acme_thing.a", inStep, "=", "="))
	var got []string
	for _, leaf := range classifier(t, in).Leaves(&in.Plan.Changes[0]) {
		if got = append(got, leaf.Path.String()); leaf.Branch {
			got[len(got)-1] += "/"
		}
	}
	want := `body/ body.a/ body.a["p"] ini/ ini["#"] ini["k"] rule/ rule["a"]/ rule["a"].name rule["a"].port size`
	if strings.Join(got, " ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, " "), want)
	}
	expect(t, input(t, "", inPlace("acme_thing.a", inStep, "=", `{body: {doc: {a: []}}, ini: "#\nk = 2", rule: [{name: a, port: 2}, {name: b}], size: 1}`)),
		`:body.a["p"] config`, `:ini["k"] config`, `:rule["a"].port config`, `:rule["b"] config`)
}

func TestDifferencesAreThoseOfMeaning(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want []string
	}{
		{`{ingress: [{description: p, self: false}, {description: q}], id: "?"}`, `{ingress: [{description: q}, {description: p, self: null}], id: "?"}`, nil},
		{`{body: '{"a":1,"b":2}', user_data: '{"a":1}'}`, `{body: '{"b": 2, "a": 1}', user_data: '{"a": 1}'}`, []string{"user_data"}},
		{`{command: [a, b]}`, `{command: [b, a]}`, []string{"command"}},
		{`{id: x, name: a}`, `{id: "?", name: A}`, []string{"id", "name"}},
		{`{name: a}`, "", []string{""}},
	} {
		in := input(t, "", inPlace("aws_security_group.a", test.a, "=", "="))
		var got []string
		for _, leaf := range classifier(t, in).Differences(&in.Plan.Changes[0], value(test.a), value(test.b)) {
			got = append(got, leaf.Path.String())
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s against %s differ at %q, want %q", test.a, test.b, got, test.want)
		}
	}
}
