package origin_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/model"
)

// forSeeds runs a property on the same draws every time.
func forSeeds(t *testing.T, property func(t fatal, d dice)) {
	t.Helper()
	for seed := range uint64(enginetest.Rounds(t, 600)) {
		property(seeded{t, seed}, dice{rand.New(rand.NewPCG(seed, 0))})
	}
}

type seeded struct {
	t    *testing.T
	seed uint64
}

func (s seeded) Fatalf(format string, args ...any) {
	s.t.Fatalf("seed %d: %s", s.seed, fmt.Sprintf(format, args...))
}

type dice struct{ *rand.Rand }

func pick[T any](d dice, options ...T) T { return options[d.IntN(len(options))] }

// value draws from few words, so that repeats, normalizations and near misses are common.
func (d dice) value(depth int) model.Value {
	switch kind := d.IntN(9); {
	case depth == 0 || kind < 2:
		return value(pick(d, "a", "b", "A", "c", `""`, "null", "0", "1", "2", "true", "false", "^s1", "^s2", "[]", "{}"))
	case kind < 5:
		return d.object(depth)
	case kind < 7:
		items := make([]model.Value, d.IntN(5))
		for i := range items {
			items[i] = d.value(depth - 1)
		}
		return model.ListValue(items...)
	case kind == 7:
		return model.StringValue(d.object(depth).RevealJSON())
	}
	lines := make([]string, 2+d.IntN(6))
	for i := range lines {
		lines[i] = d.line()
	}
	return model.StringValue(strings.Join(lines, "\n"))
}

func (d dice) line() string { return pick(d, "a = 1", "a = 2", "b = 1", "c", "}", "") }

func (d dice) key() string { return pick(d, "name", "tags", "tags_all", "command", "rule", "v", "0") }

func (d dice) object(depth int) model.Value {
	entries := make([]model.Entry, 1+d.IntN(4))
	for i := range entries {
		entries[i] = model.Entry{Key: d.key(), Value: d.value(depth - 1)}
	}
	return model.MapValue(entries...)
}

// mutate changes one thing somewhere in v.
func (d dice) mutate(v model.Value) model.Value {
	switch {
	case v.Kind() == model.Map && v.Len() > 0 && d.IntN(5) > 0:
		entry := pick(d, v.Entries()...)
		return v.With(entry.Key, d.mutate(entry.Value))
	case v.Kind() == model.Map:
		return v.With(d.key(), pick(d, model.Value{}, d.value(1)))
	case v.Kind() == model.List && v.Len() > 0:
		return model.ListValue(mutateList(d, v.Items(), d.value(1), d.mutate)...)
	case strings.HasPrefix(v.Reveal(), "{"):
		return model.StringValue(d.mutate(value(v.Reveal())).RevealJSON())
	case strings.Contains(v.Reveal(), "\n"):
		return model.StringValue(strings.Join(mutateList(d, strings.Split(v.Reveal(), "\n"), d.line(), func(string) string { return d.line() }), "\n"))
	}
	return d.value(1)
}

func mutateList[T any](d dice, items []T, fresh T, change func(T) T) []T {
	items = slices.Clone(items)
	switch i, j := d.IntN(len(items)), d.IntN(len(items)); d.IntN(5) {
	case 0:
		return slices.Delete(items, i, i+1)
	case 1:
		return slices.Insert(items, i, fresh)
	case 2:
		items[i], items[j] = items[j], items[i]
	default:
		items[i] = change(items[i])
	}
	return items
}

func (d dice) mutations(v model.Value) model.Value {
	for range d.IntN(5) {
		v = d.mutate(v)
	}
	return v
}

func planOf(at string, previous, live, desired model.Value) origin.Input {
	return origin.Input{Plan: &model.Plan{Changes: []model.Change{
		{Address: address(at), Action: model.Update, Previous: previous, Live: live, Desired: desired},
	}}}
}

// The invariants include that applying every diff gives the desired value, and holding every diff the live one.
func TestAnyThreeValuesKeepTheInvariants(t *testing.T) {
	forSeeds(t, func(t fatal, d dice) {
		// An attribute that always changes keeps the merges from taking their short cuts.
		previous := d.object(4)
		in := planOf("acme_thing.a", previous.With("z", value("1")), d.mutations(previous).With("z", value("1")), d.mutations(previous).With("z", value("2")))
		c, change := classifier(t, in), &in.Plan.Changes[0]
		diffs := c.Diffs()
		checkInvariants(t, c, in.Plan, diffs)
		paths := map[string]bool{}
		for _, leaf := range c.Leaves(change) {
			paths[leaf.Path.String()] = true
		}
		for _, diff := range diffs {
			if !paths[diff.Path.String()] {
				t.Fatalf("%s is not among the leaves of %v", diff.ID, change)
			}
		}
		rest, _ := c.Merge(change, func(id model.DiffID) bool { return !strings.HasSuffix(string(id), ".a:z") })
		if left := c.Differences(change, change.Live.With("z", value("2")), rest); len(left) > 0 {
			t.Fatalf("no diff of %v accounts for %v", change, left)
		}
		if _, err := c.Merge(change, func(model.DiffID) bool { return d.IntN(2) == 0 }); err != nil {
			t.Fatalf("%v", err)
		}
	})
}

// settings is a resource in the abstract: what each of its independent places holds, where 0 is nothing.
type settings map[string]int

var containers = []string{"map", "set", "blocks", "json", "text", "top"}

// render spreads the settings over every kind of container.
func (s settings) render() model.Value {
	entries, items := map[string][]model.Entry{}, map[string][]model.Value{}
	lines := []string{"# settings"}
	for _, place := range slices.Sorted(maps.Keys(s)) {
		container, name, _ := strings.Cut(place, ".")
		held := model.StringValue("is-" + strconv.Itoa(s[place]))
		if container == "text" {
			lines = append(lines, "# about "+name)
		}
		switch {
		case s[place] == 0:
		case container == "set":
			items[container] = append(items[container], model.StringValue(name))
		case container == "blocks":
			items[container] = append(items[container], value("{name: "+name+"}").With("setting", held))
		case container == "text":
			lines = append(lines, name+" = "+held.Reveal())
		default:
			entries[container] = append(entries[container], model.Entry{Key: name, Value: held})
		}
	}
	return model.MapValue(entries["top"]...).With("map", model.MapValue(entries["map"]...)).
		With("set", model.ListValue(items["set"]...)).With("blocks", model.ListValue(items["blocks"]...)).
		With("json", model.StringValue(model.MapValue(entries["json"]...).RevealJSON())).
		With("text", model.StringValue(strings.Join(lines, "\n")))
}

// history draws three settings. Places are named so that a diff's path shows which it is about.
func (d dice) history() (previous, live, desired settings) {
	previous, live, desired = settings{}, settings{}, settings{}
	for i := range 14 {
		container, values := pick(d, containers...), 4
		if container == "set" {
			values = 2
		}
		place := fmt.Sprintf("%s.k%02d", container, i)
		previous[place] = d.IntN(values)
		live[place], desired[place] = pick(d, previous[place], d.IntN(values)), pick(d, previous[place], d.IntN(values))
	}
	// With a sibling that stays, blocks go by name on every side.
	previous["blocks.k99"], live["blocks.k99"], desired["blocks.k99"] = 1, 1, 1
	return previous, live, desired
}

func TestEachPlaceGetsItsOwnOriginAndDecision(t *testing.T) {
	forSeeds(t, func(t fatal, d dice) {
		previous, live, desired := d.history()
		in := planOf("acme_thing.a", previous.render(), live.render(), desired.render())
		c, change := classifier(t, in), &in.Plan.Changes[0]
		diffs, want, held := c.Diffs(), maps.Clone(desired), map[model.DiffID]bool{}
		for _, place := range slices.Sorted(maps.Keys(live)) {
			_, name, _ := strings.Cut(place, ".")
			var got []model.Origin
			hold := d.IntN(2) == 0
			for _, diff := range diffs {
				if strings.Contains(diff.Path.String(), name) {
					got, held[diff.ID] = append(got, diff.Origin), hold
				}
			}
			if origins := expectedOrigins(previous[place], live[place], desired[place]); !slices.Equal(got, origins) {
				t.Fatalf("%s is %v, want %v, in %v", place, got, origins, change)
			}
			if hold {
				want[place] = live[place]
			}
		}
		got, err := c.Merge(change, func(id model.DiffID) bool { return held[id] })
		if err != nil || !sorted(got).Equal(want.render()) {
			t.Fatalf("merged to %v, %v; want %v", got, err, want.render())
		}
	})
}

func expectedOrigins(previous, live, desired int) []model.Origin {
	switch {
	case previous == live && live == desired:
		return nil
	case previous == live:
		return []model.Origin{model.Edit}
	case previous == desired || live == desired:
		return []model.Origin{model.Drift}
	}
	return []model.Origin{model.Conflict}
}

// sorted puts a merged value's sets in the order that render gives them.
func sorted(v model.Value) model.Value {
	for _, name := range []string{"set", "blocks"} {
		items := slices.Clone(v.Get(name).Items())
		slices.SortFunc(items, func(a, b model.Value) int { return strings.Compare(a.String(), b.String()) })
		v = v.With(name, model.ListValue(items...))
	}
	return v
}

// giveNewMeaning replaces one leaf of v, also inside JSON, with a word that it does not have.
func (d dice) giveNewMeaning(v model.Value) model.Value {
	switch {
	case v.Kind() == model.Map && v.Len() > 0:
		entry := pick(d, v.Entries()...)
		return v.With(entry.Key, d.giveNewMeaning(entry.Value))
	case v.Kind() == model.List && v.Len() > 0:
		items, i := slices.Clone(v.Items()), d.IntN(v.Len())
		items[i] = d.giveNewMeaning(items[i])
		return model.ListValue(items...)
	case strings.HasPrefix(v.Reveal(), `{"`):
		return model.StringValue(d.giveNewMeaning(value(v.Reveal())).RevealJSON())
	}
	return model.StringValue(v.Reveal() + "-changed")
}

func TestAChangeOfMeaningIsNeverCertainNormalization(t *testing.T) {
	var objects []model.Change
	for _, name := range []string{"monday-a", "permadiff-a", "conflict-a", "rewrite-a", "jsonpolicy-a", "nullempty-a"} {
		for _, change := range recorded(t, "../../testdata/cases/"+name).Plan.Changes {
			if change.Address.Mode() == model.Managed && !change.Live.Unset() {
				objects = append(objects, change)
			}
		}
	}
	forSeeds(t, func(t fatal, d dice) {
		object := pick(d, objects...)
		was := pick(d, object.Live, object.Live, d.object(4))
		now := d.giveNewMeaning(was)
		for _, values := range [][3]model.Value{{was, was, now}, {was, now, was}, {was, now, now}, {now, now, was}} {
			diffs := classifier(t, planOf(object.Address.String(), values[0], values[1], values[2])).Diffs()
			if !slices.ContainsFunc(diffs, func(diff model.Diff) bool { return !diff.Event() && !diff.Noise() }) {
				t.Fatalf("%s hides the change in %v: %v", object.Address, values, diffs)
			}
		}
	})
}
