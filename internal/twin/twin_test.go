package twin_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/internal/twin"
	"github.com/tfsift/tfsift/model"
)

// diffsOf folds a change, and describes the diffs that are no knock-ons.
func diffsOf(t *testing.T, change model.Change) string {
	t.Helper()
	plan := &model.Plan{Changes: []model.Change{change}}
	twin.Fold(plan)
	var lines []string
	for _, d := range configtest.Must(origin.New(origin.Input{Plan: plan})).Diffs() {
		if !d.KnockOn() {
			lines = append(lines, fmt.Sprintf("%s %s %s>%s", d.Path, d.Origin, d.Live, d.Desired))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

func TestManifest(t *testing.T) {
	resource := func(manifest, object string) model.Value {
		return configtest.Value(`{"manifest": ` + manifest + `, "object": ` + object + "}")
	}
	const written, object = `{"size": 1, "v": 1}`, `{"size": "1", "v": "1", "uid": null, "server": "s"}`
	const drifted = `{"size": "9", "v": "1", "uid": null, "server": "s"}`
	env := func(items string) string { return `{"env": [` + items + "]}" }
	const a, a5, fullA, fullA5, fullB = `{"name": "A", "value": "1"}`, `{"name": "A", "value": "5"}`, `{"name": "A", "value": "1", "from": {"key": null}}`,
		`{"name": "A", "value": "5", "from": {"key": null}}`, `{"name": "B", "value": "2", "from": {"key": null}}`
	for _, c := range []struct {
		reason                  string
		previous, live, desired model.Value
		want                    string
	}{
		{"drift", resource(written, object), resource(written, drifted), resource(written, object), `manifest["size"] drift "9">1`},
		{"drift that a refresh has saved", resource(written, drifted), resource(written, drifted), resource(written, object), `manifest["size"] drift "9">1`},
		{
			"an edit beside drift", resource(written, object), resource(written, drifted), resource(`{"size": 1, "v": "2"}`, `{"size": "1", "v": "2", "uid": null, "server": "s"}`),
			`manifest["size"] drift "9">1; manifest["v"] config "1">"2"`,
		},
		{
			"an edit of what has drifted", resource(written, object), resource(written, drifted), resource(`{"size": "2", "v": 1}`, `{"size": "2", "v": "1", "uid": null, "server": "s"}`),
			`manifest["size"] conflict "9">"2"`,
		},
		{
			"an edit of the server's default", resource(written, object), resource(written, object),
			resource(`{"size": 1, "v": 1, "server": "t"}`, `{"size": "1", "v": "1", "uid": null, "server": "t"}`), `manifest["server"] config "s">"t"`,
		},
		{
			"an item added outside", resource(env(a), env(fullA)), resource(env(a), env(fullB+","+fullA)), resource(env(a5), env(fullA5)),
			`manifest["env"]["A"].value config "1">"5"; manifest["env"]["B"] drift {"name": "B", "value": "2"}>(absent)`,
		},
	} {
		change := model.Change{Address: configtest.Address("kubernetes_manifest.m"), Action: model.Update, Previous: c.previous, Live: c.live, Desired: c.desired}
		if got := diffsOf(t, change); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.reason, got, c.want)
		}
	}
}

func TestManifestKeepsItsMarks(t *testing.T) {
	resource := func(password string) model.Value {
		data := model.MapValue(model.Entry{Key: "pin", Value: model.StringValue("1234").MarkSensitive()})
		return configtest.Value(`{"object": {"pin": "`+password+`"}}`).With("manifest", data)
	}
	change := model.Change{Address: configtest.Address("kubernetes_manifest.m"), Action: model.Update, Previous: resource("1234"), Live: resource("4711"), Desired: resource("1234")}
	if got := diffsOf(t, change); got != `manifest["pin"] drift (sensitive)>(sensitive)` {
		t.Errorf("got %s", got)
	}
}

func TestRelease(t *testing.T) {
	resource := func(arguments, values string) model.Value {
		return configtest.Value("{" + arguments + `, "metadata": {"values": ` + strconv.Quote(values) + "}}")
	}
	const one, two = `"values": ["image:\n  tag: v1\nsize: 2\n"]`, `"values": ["image:\n  tag: v0\nsize: 2\n", "image:\n  tag: v1\n"]`
	const set = `"values": ["image:\n  tag: v0\nsize: 2\n"], "set": [{"name": "image.tag", "value": "v1"}]`
	const applied, rolled = `{"image": {"tag": "v1"}, "size": 2}`, `{"image": {"tag": "v7"}, "size": 2}`
	for _, c := range []struct{ reason, arguments, previous, live, want string }{
		{"a roll", one, applied, rolled, `values[0].image.tag drift "v7">"v1"`},
		{"a roll that a refresh has saved", one, rolled, rolled, `values[0].image.tag drift "v7">"v1"`},
		{"the document that wins", two, applied, rolled, `values[1].image.tag drift "v7">"v1"`},
		{"a set wins", set, applied, rolled, `set["image.tag"].value drift "v7">"v1"`},
		{"a value that is added", one, applied, `{"image": {"tag": "v1"}, "size": 2, "debug": true}`, `values[0].debug drift true>(absent)`},
		{"a credential", one, applied, `{"image": {"tag": "v1"}, "size": 2, "password": "Rotated-Secret-1"}`, `values[0].password drift (sensitive)>(absent)`},
		{"a value that is dropped", one, applied, `{"image": {"tag": "v1"}}`, `values[0].size drift (absent)>2`},
		{
			"a place that no argument can show", one + `, "set": [{"name": "l[0]", "value": "x"}]`, `{"image": {"tag": "v1"}, "size": 2, "l": ["x"]}`, `{"image": {"tag": "v7"}, "size": 2, "l": ["y"]}`,
			`metadata drift {"values": "{\"image\": {\"tag\": \"v7\"}, \"size\": 2, \"l\": [\"y\"]}"}>(known after apply)`,
		},
		{"in sync", set, applied, applied, ""},
		{"Helm's own reading", `"values": ["a: yes\nb: null\nc: [on]\n"], "set": [{"name": "n", "value": "2"}, {"name": "l[0]", "value": "x"}, {"name": "t", "value": "TRUE"}],
			"set_sensitive": [{"name": "a\\.b.pw", "value": "p"}]`, "=", `{"a": true, "c": [true], "n": 2, "l": ["x"], "t": true, "a.b": {"pw": "(sensitive value)"}}`, ""},
		{"values that are reused", one + `, "reuse_values": true`, "=", `{"image": {"tag": "v1"}, "size": 2, "old": 1}`, ""},
	} {
		if c.previous == "=" {
			c.previous = c.live
		}
		change := model.Change{
			Address: configtest.Address("helm_release.r"), Action: model.Update, Previous: resource(c.arguments, c.previous).With("version", model.StringValue("1")),
			Live:    resource(c.arguments, c.live).With("version", model.StringValue("1")),
			Desired: resource(c.arguments, c.live).With("version", model.StringValue("2")).With("metadata", model.UnknownValue()),
		}
		if got, want := diffsOf(t, change), strings.TrimPrefix(c.want+`; version config "1">"2"`, "; "); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.reason, got, want)
		}
	}
}
