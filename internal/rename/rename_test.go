package rename_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/internal/rename"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// object reads the members of a YAML map. The value "?" is unknown, and one that starts with ^ is sensitive.
func object(members string) model.Value {
	v, _, _ := document.ParseYAML("{" + members + "}")
	for _, e := range v.Entries() {
		if e.Value.Reveal() == "?" {
			v = v.With(e.Key, model.UnknownValue())
		} else if strings.HasPrefix(e.Value.Reveal(), "^") {
			v = v.With(e.Key, e.Value.MarkSensitive())
		}
	}
	return v
}

func change(at string, action model.Action, live, desired model.Value) model.Change {
	address, err := model.ParseAddress(at)
	if err != nil {
		panic(err)
	}
	return model.Change{Address: address, Action: action, Previous: live, Live: live, Desired: desired}
}

func gone(at, live string) model.Change { return change(at, model.Delete, object(live), model.Value{}) }

func made(at, desired string) model.Change {
	return change(at, model.Create, model.Value{}, object(`id: "?", `+desired))
}

func updated(at, live, desired string) model.Change {
	return change(at, model.Update, object(live), object(desired))
}

// marked returns one diff for each change, marked.
func marked(t testing.TB, config string, changes []model.Change) (diffs []model.Diff) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range changes {
		diffs = append(diffs, model.Diff{Address: c.Address, Action: c.Action, Planned: true})
	}
	sources := tfconfig.Load(dir, tfconfig.Options{})
	rename.Find(rename.Input{Plan: &model.Plan{Changes: changes}, Configure: func(p *model.Plan) model.Config { return eval.New(sources, p) }}).Mark(diffs)
	return diffs
}

const subnets = `
resource "vpc" "c" {}
resource "vpc" "d" {}
resource "subnet" "c" { vpc = vpc.c.id }
resource "subnet" "d" { vpc = "${vpc.d.id}" }`

func TestRenames(t *testing.T) {
	drifted := gone("db.a", "id: x1, size: 9")
	drifted.Previous = object("id: x1, size: 2")
	for why, c := range map[string]struct {
		config  string
		changes []model.Change
		want    []string
	}{
		"what is computed, empty or in another order does not count": {
			changes: []model.Change{gone("db.a", `id: x1, zones: [a, b], note: "", policy: '{"a":1,"b":2}'`), made("module.m.db.b", `zones: [b, a], policy: '{"b": 2, "a": 1}'`)},
			want:    []string{"db.a module.m.db.b []"},
		},
		"an outside change does not hide it": {changes: []model.Change{drifted, made("db.b", "size: 2")}, want: []string{"db.a db.b []"}},
		"count became for_each": {
			changes: []model.Change{gone("db.a[0]", "id: x1, team: red"), gone("db.a[1]", "id: x2, team: blue"), made(`db.a["blue"]`, "team: blue"), made(`db.a["red"]`, "team: red")},
			want:    []string{`db.a[0] db.a["red"] []`, `db.a[1] db.a["blue"] []`},
		},
		"another type is another object":     {changes: []model.Change{gone("db.a", "size: 1"), made("disk.a", "size: 1")}},
		"another argument is another object": {changes: []model.Change{gone("db.a", "id: x1, size: 1, zone: a"), made("db.b", "size: 1, zone: b")}},
		"a default that the server stored":   {changes: []model.Change{gone("db.a", "id: x1, size: 1, class: standard"), made("db.b", "size: 1")}, want: []string{"db.a db.b [class]"}},
		"a place that is not named counts":   {changes: []model.Change{gone("db.a", "id: x1, size: 1, zone: a"), made("db.b", "size: 1")}},
		"another secret is another object":   {changes: []model.Change{gone("db.a", "id: x1, key: ^one"), made("db.b", "key: ^two")}},
		"no argument is no evidence":         {changes: []model.Change{gone("db.a", "id: x1"), made("db.b", "")}},
		"two objects for one place":          {changes: []model.Change{gone("db.a", "size: 1"), gone("db.b", "size: 1"), made("db.c", "size: 1")}},
		"two places for one object":          {changes: []model.Change{gone("db.a", "size: 1"), made("db.b", "size: 1"), made("db.c", "size: 1")}},
		"equal objects that keep their keys or names": {
			changes: []model.Change{
				gone("ip.a[0]", "v: 4"), gone("ip.a[1]", "v: 4"), made("ip.b[1]", "v: 4"), made("ip.b[0]", "v: 4"),
				gone("key.a", "bits: 8"), gone("key.b", "bits: 8"), made("module.m.key.b", "bits: 8"), made("module.m.key.a", "bits: 8"),
			},
			want: []string{"ip.a[0] ip.b[0] []", "ip.a[1] ip.b[1] []", "key.a module.m.key.a []", "key.b module.m.key.b []"},
		},
		"the name in its id outlasts an edit": {
			changes: []model.Change{gone("db.a", "id: dbs/shop, label: shop, size: 1"), made("db.b", "label: shop, size: 2")},
			want:    []string{"db.a db.b [size]"},
		},
		"the same name elsewhere is another object": {changes: []model.Change{
			gone("db.a", "id: east/shop, label: shop, site: east"), made("db.b", "label: shop, site: west"),
			gone("chart.a", "id: shop, name: shop, namespace: test"), made("chart.b", "name: shop, namespace: prod"),
		}},
		"children that differ only in a renamed parent": {
			config: subnets,
			changes: []model.Change{
				gone("subnet.a", "id: s1, vpc: v1, cidr: low"), gone("subnet.b", "id: s2, vpc: v2, cidr: low"), made("subnet.c", `vpc: "?", cidr: low`), made("subnet.d", `vpc: "?", cidr: low`),
				gone("vpc.a", "id: v1, team: red"), gone("vpc.b", "id: v2, team: blue"), made("vpc.c", "team: blue"), made("vpc.d", "team: red"),
			},
			want: []string{"subnet.a subnet.d []", "subnet.b subnet.c []", "vpc.a vpc.d []", "vpc.b vpc.c []"},
		},
		"the child of a new parent is new": {
			config:  subnets,
			changes: []model.Change{gone("subnet.a", "id: s1, vpc: v1, cidr: low"), made("subnet.c", `vpc: "?", cidr: low`), gone("vpc.a", "id: v1, team: red"), made("vpc.c", "team: blue")},
		},
	} {
		var got []string
		for _, d := range marked(t, c.config, c.changes) {
			if r := d.Rename; r != nil && d.Action == model.Delete {
				got = append(got, fmt.Sprint(r.From, r.To, r.Edited))
			}
		}
		if difference := cmp.Diff(c.want, got); difference != "" {
			t.Errorf("%s (-want +got):\n%s", why, difference)
		}
	}
}

func TestShifts(t *testing.T) {
	const config = "resource \"user\" \"u\" {\n  count = 3\n  name = var.names[count.index]\n  seat = var.seats[count.index]\n}"
	for want, changes := range map[string][]model.Change{
		`"bo" left the list behind count, so 2 other instances only shift`: {
			updated("user.u[1]", "id: 1, name: bo", "id: 1, name: cy"), updated("user.u[2]", "id: 2, name: cy", "id: 2, name: di"), gone("user.u[3]", "id: 3, name: di"),
		},
		`"al" joined the list behind count, so 1 other instance only shifts`: {updated("user.u[0]", "id: 0, name: bo", "id: 0, name: al"), made("user.u[1]", "name: bo")},
		`The list behind count was reordered`:                                {updated("user.u[0]", "id: 0, name: al", "id: 0, name: bo"), updated("user.u[1]", "id: 1, name: bo", "id: 1, name: al")},
		`(sensitive) left`:                                                   {updated("user.u[0]", "id: 0, name: ^al", "id: 0, name: ^bo"), gone("user.u[1]", "id: 1, name: ^bo")},
		// The seats stay where they are, so the name alone is edited.
		``: {updated("user.u[0]", "id: 0, name: al, seat: a", "id: 0, name: bo, seat: a"), gone("user.u[1]", "id: 1, name: bo, seat: b")},
	} {
		hints := slices.DeleteFunc(marked(t, config, changes), func(d model.Diff) bool { return d.Hint == "" })
		if len(hints) != min(len(want), 1) || want != "" && !strings.HasPrefix(hints[0].Hint, want) {
			t.Errorf("want %q once, got %+v", want, hints)
		}
	}
}

func BenchmarkTenThousandRenames(b *testing.B) {
	var changes []model.Change
	for i := range 10_000 {
		arguments := fmt.Sprintf("size: 1, zone: z%d, name: n%d", i%3, i)
		changes = append(changes, gone(fmt.Sprintf("db.a[%d]", i), arguments), made(fmt.Sprintf(`db.a["n%d"]`, i), arguments))
	}
	for b.Loop() {
		marked(b, "", changes)
	}
}
