package baseline_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

// itemForms are the ways in which an item is written, with # for its number.
var itemForms = map[string]string{
	"plain values":   "'10.0.#.2'",
	"repeated flags": "'--allow=#'",
	"named blocks":   "{'name': 'n#', 'proto': 'tcp'}",
	"small blocks":   "{'port': #, 'proto': 'tcp'}",
	"alike blocks":   "{'port': #, 'proto': 'tcp', 'zone': 'a'}",
	"documents":      `'{\"port\":#}'`,
	"YAML":           `'image:\n  tag: v#\nreplicas: #\nzone: a\n'`,
}

// listBench releases one ordered list, the attribute v, and keeps all drift.
type listBench struct {
	*bench
	shape *model.Shape
	// skipsReadBack stands for a saved plan that the engine applies.
	skipsReadBack bool
}

func newListBench(t *testing.T, inState bool, items string) listBench {
	b := listBench{bench: newBench(t), shape: &model.Shape{Form: model.ListForm, Settable: true}}
	b.inState = inState
	b.schemas = model.Schemas{"fake_thing": {Form: model.ObjectForm, Fields: map[string]*model.Shape{"v": b.shape}}}
	b.record(listOf(items), listOf(items), listOf(items))
	return b
}

func listOf(items string) string { return "'v': [" + items + "]" }

func (b listBench) plan(state, live, config string) model.Change {
	return b.change(listOf(state), listOf(live), listOf(config))
}

// release returns the list that an apply leaves, and what its plan showed.
func (b listBench) release(plan model.Change) (result model.Value, shown string) {
	recording, held := b.review(plan), map[model.DiffID]bool{}
	for i, d := range recording.Diffs {
		held[d.ID] = d.Origin == model.Drift
		recording.Diffs[i].Applied = !held[d.ID]
	}
	merged, err := recording.Aligner.Merge(&plan, func(id model.DiffID) bool { return held[id] })
	b.must(err)
	if b.skipsReadBack {
		b.expect(recording)
	} else {
		plan.Previous, plan.Live = merged, merged
		b.finish(recording, plan, nil)
	}
	return merged.Get("v"), describe(recording)
}

func TestAReleaseTellsASavedItemFromItsNeighbours(t *testing.T) {
	const own, hotfix = "{'port': 1, 'proto': 'tcp', 'zone': 'a'}", "{'port': 9, 'proto': 'tcp', 'zone': 'a'}"
	const noted = "{'note': 'x', 'port': 9, 'proto': 'tcp', 'zone': 'a'}"
	for _, test := range []struct {
		reason, first, live, second, want string
		isLone                            bool
	}{
		{reason: "an edit in a sorted list", first: "'a', 'b'", live: "'a', 'b', 'x'", second: "'a', 'c'", want: "'a', 'c', 'x'"},
		{reason: "an edit behind the hotfix", first: "'a', 'b'", live: "'a', 'x', 'b'", second: "'a', 'c'", want: "'a', 'x', 'c'"},
		{reason: "an edit of a flag's value", first: "'-e', 'a'", live: "'-e', 'x', '-e', 'a'", second: "'-e', 'b'", want: "'-e', 'x', '-e', 'b'"},
		{reason: "an edit before a repeated flag", first: "'-e', 'a'", live: "'-e', 'a', '-e', 'x'", second: "'-e', 'b'", want: "'-e', 'b', '-e', 'x'"},
		{reason: "a new flag like the saved one", first: "'-e', 'a'", live: "'-e', 'a', '-e', 'x'", second: "'-e', 'a', '-e', 'b'", want: "'-e', 'a', '-e', 'x', '-e', 'b'"},
		{reason: "and with that one in front", first: "'-e', 'a'", live: "'-e', 'x', '-e', 'a'", second: "'-e', 'a', '-e', 'b'", want: "'-e', 'x', '-e', 'a', '-e', 'b'"},
		{reason: "and with none before", first: "'run'", live: "'run', '-e', 'x'", second: "'run', '-e', 'b'", want: "'run', '-e', 'x', '-e', 'b'"},
		{reason: "a removed flag beside the saved one", first: "'-e', 'a'", live: "'-e', 'x', '-e', 'a'", want: "'-e', 'x'"},
		{reason: "an adopted flag", first: "'-e', 'a'", live: "'-e', 'a', '-e', 'x'", second: "'-e', 'a', '-e', 'x'", want: "'-e', 'a', '-e', 'x'"},
		{reason: "an adopted value", first: "'b'", live: "'b', 'a'", second: "'b', 'a'", want: "'b', 'a'"},
		{reason: "a block that is adopted with one more field", first: own, live: own + "," + hotfix, second: own + "," + noted, want: own + "," + noted},
		{reason: "a first block of one's own", live: hotfix, second: own, want: hotfix + "," + own},
		{reason: "a block of which there can only be one", live: hotfix, second: own, want: own, isLone: true},
		{reason: "a value that was changed on both sides", first: "'z', 'b'", live: "'z', 'x'", second: "'z', 'c'", want: "'z', 'c'"},
		{
			reason: "a new block takes no drift from the one that it replaces", first: "{'name': 'z'}, {'name': 'a', 'port': 1}", live: "{'name': 'z'}, {'name': 'a', 'port': 9}",
			second: "{'name': 'z'}, {'name': 'b', 'port': 1}", want: "{'name': 'z'}, {'name': 'b', 'port': 1}",
		},
	} {
		t.Run(test.reason, func(t *testing.T) {
			b := newListBench(t, true, test.first)
			b.shape.Lone, b.skipsReadBack = test.isLone, true
			b.release(b.plan(test.first, test.live, test.first))
			got, shown := b.release(b.plan(test.live, test.live, test.second))
			if !got.Equal(b.plan("", "", test.want).Desired.Get("v")) || strings.Contains(shown, "?") {
				t.Errorf("%s leaves %s, want %s", shown, got, test.want)
			}
		})
	}
}

func TestAFlagThatBothSidesAddIsKeptForEachValue(t *testing.T) {
	b := newListBench(t, true, "'-e', 'a'")
	got, shown := b.release(b.plan("'-e', 'a'", "'-e', 'a', '-e', 'x'", "'-e', 'a', '-e', 'b'"))
	if got.RevealJSON() != `["-e","a","-e","x","-e","b"]` {
		t.Errorf("%s leaves %s", shown, got)
	}
	const both = "'-e', 'a', '-e', 'x', '-e', 'b'"
	if got, shown = b.release(b.plan(both, both, "'-e', 'a', '-e', 'c'")); got.RevealJSON() != `["-e","a","-e","x","-e","c"]` {
		t.Errorf("%s leaves %s", shown, got)
	}
}

func TestAnUnknownItemDoesNotReplaceASavedOne(t *testing.T) {
	b := newListBench(t, true, "'a'")
	b.release(b.plan("'a'", "'x', 'a'", "'a'"))
	plan := b.plan("'x', 'a'", "'x', 'a'", "")
	plan.Desired = plan.Desired.With("v", model.ListValue(model.UnknownValue()))
	if got, shown := b.release(plan); !strings.HasSuffix(shown, `v["x"] drift`) {
		t.Errorf("%s leaves %s", shown, got)
	}
}

func TestASavedSecretItemIsKept(t *testing.T) {
	b := newListBench(t, true, "'a'")
	b.shape.Element = &model.Shape{Sensitive: true}
	b.release(b.plan("'a'", "'x', 'a'", "'a'"))
	if got, shown := b.release(b.plan("'x', 'a'", "'x', 'a'", "'b'")); got.RevealJSON() != `["x","b"]` {
		t.Errorf("%s leaves %s", shown, got.RevealJSON())
	}
}

func TestAnItemWithNoRecordIsAQuestion(t *testing.T) {
	b := newBench(t, "path:v")
	b.record("'v': ['a', 'b']", "'v': ['a', 'b']", "'v': ['a', 'b']")
	b.shows(b.change("'v': ['a', 'x', 'b']", "'v': ['a', 'x', 'b']", "'v': ['a', 'c']"), `v[1] config asks; v["b"] config asks`)
}

// item is one of a simulated list. An edit changes its number, and not its id.
type item struct{ id, number int }

// listWorld has what people did to a list.
type listWorld struct {
	random       *rand.Rand
	form         string
	config, live []item
	// numbers has those that are still unused, and outside the ids of the items that were added, changed or removed outside.
	numbers        []int
	outside, added map[int]bool
	// fixed is the id of an item that nobody touches, if any.
	fixed int
}

func (w *listWorld) newItem() item {
	number := 10 + w.numbers[0]
	w.numbers = w.numbers[1:]
	return item{number, number}
}

func (w *listWorld) text(items ...item) string {
	texts := make([]string, len(items))
	for i, it := range items {
		texts[i] = strings.ReplaceAll(w.form, "#", fmt.Sprint(it.number))
	}
	return strings.Join(texts, ", ")
}

// change adds, edits or removes an item, and returns the list with that item's id.
func (w *listWorld) change(items []item, mayTouch func(item) bool) (changed []item, id int) {
	fresh, at := w.newItem(), w.random.IntN(len(items)+1)
	switch items = slices.Clone(items); {
	case at == len(items) || !mayTouch(items[at]) || w.random.IntN(4) == 0:
		return slices.Insert(items, at, fresh), fresh.id
	case w.random.IntN(3) == 0:
		id = items[at].id
		return slices.Delete(items, at, at+1), id
	}
	items[at].number = fresh.number
	return items, items[at].id
}

// changeOutside takes an item that it edits for a new one: nothing says where that belongs among those that the configuration adds.
func (w *listWorld) changeOutside(onlyAdds bool) {
	var id int
	before := len(w.live)
	w.live, id = w.change(w.live, func(it item) bool {
		mayTouchOwn := it.id != w.fixed && !onlyAdds
		return mayTouchOwn || w.added[it.id]
	})
	w.outside[id], w.added[id] = true, len(w.live) > before
	if at := slices.IndexFunc(w.live, func(it item) bool { return it.id == id }); at >= 0 {
		w.live[at].id = w.live[at].number
		w.outside[w.live[at].id] = true
	}
}

// wanted returns the items that a release must leave, by their JSON.
func (w *listWorld) wanted(b listBench) map[string]item {
	wanted := map[string]item{}
	for isOutside, items := range map[bool][]item{false: w.config, true: w.live} {
		for _, it := range items {
			if w.outside[it.id] == isOutside {
				wanted[b.plan("", "", w.text(it)).Desired.Get("v").Item(0).RevealJSON()] = it
			}
		}
	}
	return wanted
}

// keepsOrder reports whether the items that two lists share come in one order.
func keepsOrder(before, after []item) bool {
	var positions []int
	for _, it := range after {
		if at := slices.IndexFunc(before, func(other item) bool { return other.id == it.id }); at >= 0 {
			positions = append(positions, at)
		}
	}
	return slices.IsSorted(positions)
}

func TestRandomReleasesKeepOutsideItemsAndTheirOrder(t *testing.T) {
	for name, form := range itemForms {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(100) {
				releaseAtRandom(t, form, seed)
			}
		})
	}
}

func releaseAtRandom(t *testing.T, form string, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 7))
	w := &listWorld{random: random, form: form, numbers: random.Perm(80), outside: map[int]bool{}, added: map[int]bool{}}
	for range 1 + random.IntN(3) {
		w.config = append(w.config, w.newItem())
	}
	// A list that is sorted by chance looks like a set.
	if random.IntN(2) == 0 {
		slices.SortFunc(w.config, func(a, b item) int { return a.number - b.number })
	}
	// A flag that occurs once is the same flag, whoever added it.
	if strings.Contains(form, "--") {
		w.fixed = w.config[0].id
	}
	w.live = w.config
	onlyAdds := seed%4 < 2
	b := newListBench(t, seed%2 == 0, w.text(w.config...))
	b.skipsReadBack = seed%4 == 0
	var log []string
	for range 4 {
		state := w.live
		if len(w.outside) == 0 || random.IntN(3) == 0 {
			w.changeOutside(onlyAdds)
		}
		if random.IntN(5) > 0 {
			w.config, _ = w.change(w.config, func(it item) bool { return !w.outside[it.id] && it.id != w.fixed })
		}
		got, shown := b.release(b.plan(w.text(state...), w.text(w.live...), w.text(w.config...)))
		log = append(log, fmt.Sprintf("state %v, live %v, configured %v: %s\n  leaves %s", state, w.live, w.config, shown, got))
		asks := strings.Contains(shown, "?")
		if asks && b.skipsReadBack {
			return // the last apply may have failed
		}
		wanted := w.wanted(b)
		var result []item
		for _, v := range got.Items() {
			if it, isWanted := wanted[v.RevealJSON()]; isWanted {
				result = append(result, it)
				delete(wanted, v.RevealJSON())
			}
		}
		hasRightItems := len(wanted) == 0 && len(result) == got.Len()
		isInOrder := keepsOrder(w.live, result) && keepsOrder(w.config, result)
		if !hasRightItems || !isInOrder || asks || strings.Contains(shown, "conflict") {
			t.Errorf("seed %d:\n%s", seed, strings.Join(log, "\n"))
			return
		}
		w.live = result
	}
}

func TestARuleOnAddedBlocksStaysOutOfTheOnlyOne(t *testing.T) {
	for isLone, want := range map[bool]string{false: "drift", true: "drift holds"} {
		b := newBench(t, "path:v outside:added")
		v := &model.Shape{Form: model.ListForm, Settable: true, Lone: isLone, Element: &model.Shape{Form: model.ObjectForm}}
		b.schemas = model.Schemas{"fake_thing": {Form: model.ObjectForm, Fields: map[string]*model.Shape{"v": v}}}
		const own, widened = "'v': [{'from': [{'name': 'office'}]}]", "'v': [{'from': [{'name': 'office'}, {'name': 'all'}]}]"
		b.shows(b.change(own, widened, own), `v[0].from["all"] `+want)
	}
}
