package origin_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// value reads YAML's short form of JSON. The string "?" is unknown, one that starts with ^ is
// sensitive, and {doc: X} is X as JSON in a string. No text is an absent value.
func value(text string) model.Value {
	if text == "" {
		return model.Value{}
	}
	v, _, ok := document.ParseYAML("[" + text + "]")
	if !ok {
		panic("not a value: " + text)
	}
	return marked(v.Item(0))
}

func marked(v model.Value) model.Value {
	switch text := v.Reveal(); {
	case text == "?":
		return model.UnknownValue()
	case strings.HasPrefix(text, "^"):
		return model.StringValue(text[1:]).MarkSensitive()
	case v.Get("doc").Kind() != model.Absent:
		return model.StringValue(v.Get("doc").RevealJSON())
	case v.Kind() == model.List:
		items := slices.Clone(v.Items())
		for i := range items {
			items[i] = marked(items[i])
		}
		return model.ListValue(items...)
	case v.Kind() == model.Map:
		entries := slices.Clone(v.Entries())
		for i := range entries {
			entries[i].Value = marked(entries[i].Value)
		}
		return model.MapValue(entries...)
	}
	return v
}

func address(text string) model.Address {
	a, err := model.ParseAddress(text)
	if err != nil {
		panic(err)
	}
	return a
}

// change builds a change. A value of "=" repeats the one before it.
func change(at string, action model.Action, previous, live, desired string) model.Change {
	if live == "=" {
		live = previous
	}
	if desired == "=" {
		desired = live
	}
	return model.Change{Address: address(at), Action: action, Previous: value(previous), Live: value(live), Desired: value(desired)}
}

// inPlace builds an update, or a no-op where the plan changes nothing.
func inPlace(at, previous, live, desired string) model.Change {
	c := change(at, model.Update, previous, live, desired)
	if c.Live.Equal(c.Desired) {
		c.Action = model.NoOp
	}
	return c
}

func replacement(at, live, desired string, reason model.Reason, forcing ...string) model.Change {
	c := change(at, model.Replace, live, "=", desired)
	c.Reason = reason
	for _, text := range forcing {
		path, err := model.ParsePath(text)
		if err != nil {
			panic(err)
		}
		c.ReplacePaths = append(c.ReplacePaths, path)
	}
	return c
}

// input makes a plan of the changes, with the given configuration if there is one.
func input(t *testing.T, config string, changes ...model.Change) origin.Input {
	t.Helper()
	in := origin.Input{Plan: &model.Plan{Changes: changes}}
	if config != "" {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(config), 0o600); err != nil {
			t.Fatal(err)
		}
		sources := tfconfig.Load(dir, tfconfig.Options{})
		if warnings := sources.Warnings(); len(warnings) > 0 {
			t.Fatal(warnings)
		}
		in.Config = eval.New(sources, in.Plan)
	}
	return in
}

// verdict sums a diff up: id, origin, ? if uncertain for another reason than lack of proof, flags, and its causes after an arrow.
func verdict(d model.Diff) string {
	line := string(d.ID) + " " + d.Origin.String()
	for _, flag := range []struct {
		set  bool
		text string
	}{{!d.Certain && !d.Unconfirmed(), "?"}, {!d.Planned, " unplanned"}, {d.ForcesReplacement, " forces"}, {d.Bookkeeping, " bookkeeping"}} {
		if flag.set {
			line += flag.text
		}
	}
	for _, cause := range d.CausedBy {
		line += " <- " + string(cause)
	}
	return line
}

// expect checks every diff of a plan. Ids at the address of its last change are written without it.
func expect(t *testing.T, in origin.Input, want ...string) []model.Diff {
	t.Helper()
	c := classifier(t, in)
	diffs := c.Diffs()
	checkInvariants(t, c, in.Plan, diffs)
	last := in.Plan.Changes[len(in.Plan.Changes)-1].Address.String() + ":"
	var got []string
	for _, d := range diffs {
		got = append(got, strings.ReplaceAll(verdict(d), last, ":"))
	}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("diffs (-want +got):\n%s", difference)
	}
	return diffs
}
