package rules

import (
	"fmt"
	"testing"
	"time"

	"github.com/tfsift/tfsift/model"
)

var today = time.Date(2030, 6, 15, 23, 59, 0, 0, time.FixedZone("west", -8*60*60))

// text returns a string value, or an absent one for "" and an unknown one for "?".
func text(s string) model.Value {
	switch s {
	case "":
		return model.Value{}
	case "?":
		return model.UnknownValue()
	}
	return model.StringValue(s)
}

func diffAt(address, path string, origin model.Origin, previous, live, desired string) model.Diff {
	d := model.Diff{
		Address: must(model.ParseAddress(address)), Path: must(model.ParsePath(path)), Action: model.Update,
		Verdict: model.Verdict{Origin: origin, Certain: true, By: model.ByPlan}, Planned: true, Previous: text(previous), Live: text(live), Desired: text(desired),
	}
	d.ID = model.NewDiffID("", d.Address, "", d.Path)
	return d
}

// leaf returns a diff whose origin is proven.
func leaf(origin model.Origin, previous, live, desired string) model.Diff {
	return diffAt("t.a", `tags["k"]`, origin, previous, live, desired)
}

// or returns d as a guess that leaves other origins open.
func or(d model.Diff, others ...model.Origin) model.Diff {
	d.Certain, d.Or = false, model.SetOf(others...)
	return d
}

func with(d model.Diff, change func(*model.Diff)) model.Diff {
	change(&d)
	return d
}

func TestJudge(t *testing.T) {
	var (
		drift     = leaf(model.Drift, "a", "b", "a")
		ambiguous = or(leaf(model.Edit, "b", "b", "a"), model.Drift, model.Conflict)
		edit      = leaf(model.Edit, "a", "a", "b")
		event     = func(origin model.Origin, action model.Action, previous, live, desired string) model.Diff {
			return with(diffAt("t.a", "", origin, previous, live, desired), func(d *model.Diff) { d.Action = action })
		}
		sources = func(first, second string) model.Diff {
			item := model.MapValue(model.Entry{Key: "name", Value: text("team-a")}, model.Entry{Key: "sources", Value: model.ListValue(text(first), text(second))})
			return with(leaf(model.Drift, "", "", ""), func(d *model.Diff) { d.Live = item })
		}
		causedBy = func(id model.DiffID) model.Diff {
			return with(leaf(model.Edit, "a", "a", "?"), func(d *model.Diff) { d.CausedBy = []model.DiffID{id} })
		}
	)
	for _, c := range []struct {
		reason, selector string
		always           bool
		diff             model.Diff
		want             model.Standing
	}{
		{"an added item whose list the rule describes", "path:tags live:10.*", false, sources("10.1.0.0/16", "10.2.0.0/16"), model.Holds},
		{"the same, open to all as well", "path:tags live:10.*", false, sources("10.1.0.0/16", "0.0.0.0/0"), model.Asks},
		{"the same, by its name", "path:tags live:team-*", false, sources("team-a", "0.0.0.0/0"), model.Holds},
		{"the same, by a value that it has", "path:tags value:10.*", false, sources("10.1.0.0/16", "0.0.0.0/0"), model.Holds},
		{"desired is unknown", "path:tags", false, or(leaf(model.Conflict, "a", "b", "?"), model.Drift), model.Asks},
		{"a proven edit to an unknown value", "path:tags", false, leaf(model.Edit, "a", "a", "?"), model.Lapsed},
		{"the same, unproven", "path:tags", false, or(leaf(model.Edit, "a", "a", "?"), model.Edit, model.Conflict), model.Asks},
		{"the same, over an outside change", "path:tags", false, with(leaf(model.Conflict, "b", "b", "?"), func(d *model.Diff) { d.Or = model.SetOf(model.Drift) }), model.Asks},
		{"absorbed, and not edited", "path:tags", false, leaf(model.Drift, "b", "b", "a"), model.Holds},
		{"edited", "path:tags", false, edit, model.Lapsed},
		{"an edit that only state took", "path:tags", false, leaf(model.Edit, "b", "a", "b"), model.Lapsed},
		{"previous is desired", "path:tags", false, drift, model.Holds},
		{"no baseline", "path:tags", false, ambiguous, model.Asks},
		{"an unproven conflict", "path:tags", false, or(leaf(model.Conflict, "a", "b", "c"), model.Drift), model.Asks},
		{"not planned never lapses", "path:tags", false, with(leaf(model.Drift, "a", "b", "b"), func(d *model.Diff) { d.Planned = false }), model.Holds},
		{"certain normalization", "path:tags", false, leaf(model.Normalization, "A", "A", "a"), model.Holds},
		{"uncertain normalization may be an edit", "path:tags", false, or(leaf(model.Normalization, "A", "A", "a"), model.Edit, model.Conflict), model.Asks},
		{"always beats an edit", "path:tags", true, edit, model.Holds},
		{"another place", "path:tags_all", false, drift, model.Unruled},

		{"drift may have been absorbed", "origin:drift", false, ambiguous, model.Asks},
		{"a drift rule says that it lapsed", "origin:drift", false, edit, model.Lapsed},
		{"an addition may have been absorbed", "outside:added", false, or(leaf(model.Edit, "b", "b", ""), model.Drift), model.Asks},
		{"an addition in the configuration is none outside", "outside:added", false, or(leaf(model.Edit, "", "", "b"), model.Drift), model.Unruled},
		{"a removal outside is repaired", "outside:added", false, leaf(model.Drift, "a", "", "a"), model.Unruled},
		{"an edit over an addition", "outside:added", false, leaf(model.Conflict, "b", "b", "c"), model.Lapsed},
		{"another value", "value:z", false, ambiguous, model.Unruled},
		{"a normalization rule on this path", "origin:normalization path:tags", false, edit, model.Lapsed},
		{"a normalization rule on nothing in particular", "origin:normalization", false, ambiguous, model.Unruled},

		{"an attribute rule and a create", "path:*", true, event(model.Drift, model.Create, "a", "", "a"), model.Unruled},
		{"a value rule and a create", "value:a", false, event(model.Drift, model.Create, "a", "", "a"), model.Unruled},
		{"a negated path and a delete", "!path:tags", true, event(model.Edit, model.Delete, "a", "a", ""), model.Unruled},
		{"a resource that was deleted outside", "address:t.a", false, event(model.Drift, model.Create, "a", "", "a"), model.Holds},
		{"a new resource", "address:t.a", false, event(model.Edit, model.Create, "", "", "a"), model.Unruled},
		{"always does not stop a delete by the way", "address:t.a", true, event(model.Edit, model.Delete, "a", "a", ""), model.Unruled},
		{"always stops a delete that it names", `address:t.a path:""`, true, event(model.Edit, model.Delete, "a", "a", ""), model.Holds},

		{"computed beside its cause", "path:tags", false, causedBy("t.a:size"), model.Unruled},
		{"computed in a resource that is replaced downstream", "address:t.a", false, causedBy("t.up:size"), model.Unruled},
		{"a protected value that comes from upstream", "path:tags", false, causedBy("t.up:size"), model.Unruled},
		{"the same, where state may hold an outside change", "path:tags", false, with(causedBy("t.up:size"), func(d *model.Diff) { d.MayHideEdit = true }), model.Asks},
	} {
		diffs := []model.Diff{c.diff}
		NewSet(model.Rule{Selector: selector(c.selector), Always: c.always}).Judge(diffs, today)
		if got := diffs[0].Ruling; got.Standing != c.want || (got.Why == "") != (c.want == model.Unruled) {
			t.Errorf("%s: %s gives %v (%s), want %v", c.reason, c.selector, got.Standing, got.Why, c.want)
		}
	}
}

func TestARuleHoldsThroughItsLastDay(t *testing.T) {
	rule := func(name, lastDay string) model.Rule {
		return model.Rule{Name: name, Selector: selector("path:tags"), Expires: must(ParseDate(lastDay))}
	}
	diffs := []model.Diff{leaf(model.Drift, "a", "b", "a")}
	NewSet(rule("old", "2030-06-14")).Judge(diffs, today)
	if got := diffs[0].Ruling; got.Standing != model.Expired || got.Why != "The rule expired after 2030-06-14." {
		t.Errorf("a day late, the ruling is %+v", got)
	}
	NewSet(rule("old", "2030-06-14"), rule("current", "2030-06-15")).Judge(diffs, today)
	if got := diffs[0].Ruling; got.Standing != model.Holds || got.Rule.Name != "current" {
		t.Errorf("on the last day, the ruling is %+v", got)
	}
}

func TestAnOutputThatPassesOnKeptDriftIsHeld(t *testing.T) {
	cause := with(leaf(model.Drift, "a", "b", "b"), func(d *model.Diff) { d.Planned = false })
	follower := func(address string) model.Diff {
		return with(diffAt(address, "", model.Drift, "a", "a", "b"), func(d *model.Diff) { d.CausedBy = []model.DiffID{cause.ID} })
	}
	diffs := []model.Diff{cause, follower("output.o"), follower("t.downstream")}
	NewSet(model.Rule{Selector: selector("address:t.a path:tags")}).Judge(diffs, today)
	if diffs[1].Ruling.Standing != model.Holds || diffs[2].Ruling.Standing != model.Unruled {
		t.Errorf("the output %v, and the resource %v", diffs[1].Ruling.Standing, diffs[2].Ruling.Standing)
	}
}

func manyRules(rules, diffs int) (*Set, []model.Diff) {
	forms := []string{
		`address:module.app%d.* path:tags`, `address:*.web%d path:*.Owner`, `type:aws_kind%d`, `path:tags["Key%d"] outside:added`,
		`KEY%d !type:aws_kind1*`, `address:module.app%d.aws_kind7.web7["x"]`,
	}
	all := make([]model.Rule, rules)
	for i := range all {
		all[i] = model.Rule{Name: fmt.Sprint(i), Selector: selector(fmt.Sprintf(forms[i%len(forms)], i))}
	}
	found := make([]model.Diff, diffs)
	for i := range found {
		address := fmt.Sprintf("module.app%d.aws_kind%d.web%d", i%1499, i%1511, i)
		found[i] = diffAt(address, fmt.Sprintf(`tags["Key%d"]`, i%1523*7), model.Drift, "", "b", "")
	}
	return NewSet(all...), found
}

func TestTheFirstOfManyRulesKeepsADiff(t *testing.T) {
	set, diffs := manyRules(300, 1000)
	set.Judge(diffs, today)
	held := 0
	for _, d := range diffs {
		var want *model.Rule
		for i := range set.Rules {
			if want == nil && set.Rules[i].Selector.Matches(&d) {
				want, held = &set.Rules[i], held+1
			}
		}
		if d.Ruling.Rule != want {
			t.Fatalf("%s has the rule %v, want %v", d.ID, d.Ruling.Rule, want)
		}
	}
	if held == 0 || held == len(diffs) {
		t.Errorf("%d diffs were held, which proves nothing", held)
	}
}

func BenchmarkJudge1000RulesOver50000Diffs(b *testing.B) {
	set, diffs := manyRules(1000, 50_000)
	for b.Loop() {
		set.Judge(diffs, today)
	}
}

func TestARuleAsksWhenAllAroundItsPartTurnsUnknown(t *testing.T) {
	tags := func(owner string) model.Value { return model.MapValue(model.Entry{Key: "Owner", Value: text(owner)}) }
	unknown := func(unchecked bool, previous, live model.Value) model.Diff {
		return with(diffAt("t.a", "tags", model.Edit, "", "", "?"), func(d *model.Diff) {
			d.Previous, d.Live, d.MayHideEdit, d.CausedBy = previous, live, unchecked, []model.DiffID{"t.other:id"}
		})
	}
	drifted, absorbed := unknown(false, tags("a"), tags("b")), unknown(false, tags("b"), tags("b"))
	absorbed.Origin, absorbed.CausedBy = model.Conflict, nil
	for _, c := range []struct {
		selector string
		diff     model.Diff
		want     model.Standing
	}{
		{`path:tags["Owner"]`, drifted, model.Asks},
		{`path:tags["Owner"]`, absorbed, model.Asks},
		{`path:tags["Owner"]`, unknown(true, tags("b"), tags("b")), model.Asks},
		{`path:tags["Owner"]`, unknown(false, tags("b"), tags("b")), model.Unruled},
		{`path:tags.Owner`, unknown(true, text(`{"Owner": "a"}`), text(`{"Owner": "b"}`)), model.Asks},
		{`path:tags outside:added`, drifted, model.Asks},
		{`owner`, drifted, model.Asks},
		{`path:labels["Owner"]`, drifted, model.Unruled},
		{`address:t.b path:tags["Owner"]`, drifted, model.Unruled},
		{`path:tags["Owner"] value:c`, drifted, model.Unruled},
	} {
		diffs := []model.Diff{c.diff}
		if NewSet(model.Rule{Selector: must(model.ParseSelector(c.selector)), Always: true}).Judge(diffs, today); diffs[0].Ruling.Standing != c.want {
			t.Errorf("%s on %s is %s, want %s", c.selector, c.diff.Live, diffs[0].Ruling.Standing, c.want)
		}
	}
}
