package origin_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

// repeated joins n copies of a layout, each with its number.
func repeated(n int, layout string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(layout, i)
	}
	return strings.Join(parts, ", ")
}

func find(t *testing.T, diffs []model.Diff, id model.DiffID) model.Diff {
	t.Helper()
	at := slices.IndexFunc(diffs, func(d model.Diff) bool { return d.ID == id })
	if at < 0 {
		t.Fatalf("there is no diff %s", id)
	}
	return diffs[at]
}

func TestAnEditAmongManyOutsideChangesLeadsTheCauses(t *testing.T) {
	const many = 150
	live := "{id: x, tags: {" + repeated(many, "k%03d: v") + ", z: old}}"
	in := input(t, "", inPlace("acme_thing.a", `{id: x, tags: {z: old}}`, live, `{id: "?", tags: {z: new}}`))
	id := find(t, classifier(t, in).Diffs(), "acme_thing.a:id")
	if id.Origin != model.Edit || len(id.CausedBy) != many+1 || id.CausedBy[0] != `acme_thing.a:tags["z"]` {
		t.Errorf("the id is %v with %d causes, first %s", id.Origin, len(id.CausedBy), id.CausedBy[0])
	}
}

func TestAReaderFindsItsCauseAmongManyInstances(t *testing.T) {
	const config = `resource "acme_thing" "up" { count = 150 }
resource "acme_thing" "down" { v = acme_thing.up[parseint(file("unknown"), 10)].id }`
	var changes []model.Change
	for i := range 150 {
		changes = append(changes, change(fmt.Sprintf("acme_thing.up[%d]", i), model.Create, fmt.Sprintf("{id: id-%03d}", i), "", `{id: "?"}`))
	}
	in := input(t, config, append(changes, inPlace("acme_thing.down", `{v: id-149}`, "=", `{v: "?"}`))...)
	if got := find(t, classifier(t, in).Diffs(), "acme_thing.down:v").CausedBy; !slices.Equal(got, []model.DiffID{"acme_thing.up[149]:"}) {
		t.Errorf("the causes are %v", got)
	}
}

func TestAKnockOnWhoseCausesAreCutShortIsUncertain(t *testing.T) {
	const many = 1500
	before := "{" + repeated(many, "c%04d: x") + ", tags: {" + repeated(many, "k%04d: a") + "}}"
	after := "{" + repeated(many, `c%04d: "?"`) + ", tags: {" + repeated(many, "k%04d: b") + "}}"
	diffs := classifier(t, input(t, `resource "acme_thing" "a" {}`, inPlace("acme_thing.a", before, "=", after))).Diffs()
	if first := diffs[0]; len(first.CausedBy) != many {
		t.Errorf("the first knock-on has %d causes", len(first.CausedBy))
	}
	if last := diffs[many-1]; last.Certain || !strings.Contains(last.Evidence, "1499 more, too many to list") {
		t.Errorf("the last knock-on has %d causes, and says %q", len(last.CausedBy), last.Evidence)
	}
}

func TestItemsOfALongSetArePairedAsInAShortOne(t *testing.T) {
	for _, n := range []int{2, 100} {
		rules := func(ttl string) string {
			return "{ingress: [" + repeated(n, "{a: a%03[1]d, b: b%03[1]d, c: x, ttl: "+ttl+"}") + "]}"
		}
		diffs := classifier(t, input(t, "", inPlace("aws_security_group.a", rules("1"), rules("2"), rules("3")))).Diffs()
		if len(diffs) != n || slices.ContainsFunc(diffs, func(d model.Diff) bool { return d.Origin != model.Conflict }) {
			t.Errorf("%d items give %d diffs, such as %s", n, len(diffs), verdict(diffs[0]))
		}
	}
}

func TestAnElementOfASplatFollowsOneInstance(t *testing.T) {
	const config = `resource "acme_thing" "up" { count = 2 }
resource "acme_thing" "down" {
  count = 3
  v     = "${element(acme_thing.up[*].size, count.index)} GB"
}`
	up := func(i string) model.Change { return inPlace("acme_thing.up["+i+"]", `{size: 1}`, `{size: 2}`, "=") }
	down := func(i string) model.Change { return inPlace("acme_thing.down["+i+"]", `{v: 1 GB}`, "=", `{v: 2 GB}`) }
	diffs := classifier(t, input(t, config, up("0"), up("1"), down("1"), down("2"))).Diffs()
	if d := find(t, diffs, "acme_thing.down[1]:v"); !d.Certain || !slices.Equal(d.CausedBy, []model.DiffID{"acme_thing.up[1]:size"}) {
		t.Errorf("got %s", verdict(d))
	}
	if d := find(t, diffs, "acme_thing.down[2]:v"); !d.Certain || !slices.Contains(d.CausedBy, "acme_thing.up[0]:size") {
		t.Errorf("where the index wraps around, got %s", verdict(d))
	}
}
