package view

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsift/tfsift/model"
)

func address(text string) model.Address {
	a, err := model.ParseAddress(text)
	if err != nil {
		panic(err)
	}
	return a
}

// leaf is a planned, proven diff. An empty value is unset.
func leaf(origin model.Origin, at, path, previous, live, desired string) model.Diff {
	value := func(text string) model.Value {
		if text == "" {
			return model.Value{}
		}
		return str(text)
	}
	d := model.Diff{
		Verdict: model.Verdict{Origin: origin, Certain: true}, Address: address(at), Action: model.Update, Planned: true,
		Previous: value(previous), Live: value(live), Desired: value(desired),
	}
	d.Path, _ = model.ParsePath(path)
	d.ID = model.NewDiffID("", d.Address, "", d.Path)
	return d
}

func with(d model.Diff, change func(*model.Diff)) model.Diff {
	change(&d)
	return d
}

func forces(d *model.Diff)        { d.Action, d.ForcesReplacement = model.Replace, true }
func unplanned(d *model.Diff)     { d.Planned = false }
func guessedOrigin(d *model.Diff) { d.Certain = false }

func deleted(at string) model.Diff {
	return with(leaf(model.Edit, at, "", "x", "x", ""), func(d *model.Diff) {
		d.Action, d.Evidence = model.Delete, "Its block was removed from the configuration."
	})
}

func TestSectionsPutEveryDestroyInOnePlace(t *testing.T) {
	follows := func(d *model.Diff) { d.CausedBy = []model.DiffID{"x_vm.a:image"} }
	x := NewIndex(&model.Review{Diffs: []model.Diff{
		leaf(model.Edit, "x_queue.a", "ttl", "1", "1", "2"),
		leaf(model.Drift, "x_vm.a", "image", "v1", "v2", "v1"),
		with(leaf(model.Drift, "x_vm.a", "version", "1", "2", "3"), follows),
		with(with(leaf(model.Drift, "x_dns.a", "target", "v1", "v2", "v1"), follows), forces),
		with(leaf(model.Edit, "x_db.a", "engine", "15", "15", "16"), forces),
		with(leaf(model.Edit, "x_db.a", "zone", "a", "a", "b"), forces),
		with(leaf(model.Drift, "x_db.a", "note", "", "n", ""), func(d *model.Diff) { d.Action, d.Planned = model.Replace, false }),
		deleted("x_user.a"),
		with(leaf(model.Drift, "x_job.a", "state", "on", "off", "off"), unplanned),
		with(leaf(model.Drift, "x_lb.a", "port", "2", "2", "1"), func(d *model.Diff) { d.Undoes, d.Certain = &model.Apply{}, false }),
		with(leaf(model.Drift, "x_net.a", "mtu", "2", "2", "1"), guessedOrigin),
	}}, nil)
	listings, knockOns := x.Sections(x.All())
	var got []string
	for _, l := range listings {
		got = append(got, fmt.Sprintf("%s (%d)", l.Section.Title(), l.Count))
		for _, row := range l.Rows {
			got = append(got, x.RowLabel(row.Firsts()).String()+" "+x.RowWords(row, model.Undecided).Line(60))
		}
	}
	want := []string{
		"Branch is behind (1)", `x_lb.a port "2" → "1" (best guess)`,
		"Destroy (3)", `x_dns.a replaced: target "v2" → "v1" (drift)`, "x_db.a replaced: engine, zone (edit)", "x_user.a removed from the configuration",
		"External drift (2)", `x_vm.a image "v2" → "v1"`, `x_net.a mtu "2" → "1" (best guess)`,
		"Config edit (1)", `x_queue.a ttl "1" → "2"`,
		"Changed outside, and left alone by an apply (1)", `x_job.a state was "on", is "off"`,
	}
	if diff := cmp.Diff(want, got) + cmp.Diff(KnockOns{1: {2}, 4: {6}}, knockOns); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	const verdict = "Undoes 1 newer change · destroys 3 · undoes 1 outside change, and by best guess 1 more"
	if got := x.Summarize(func(int) bool { return true }).Verdict(); got != verdict {
		t.Errorf("the verdict is %q", got)
	}
}

func TestWords(t *testing.T) {
	block := model.MapValue(model.Entry{Key: "kind", Value: str("launch-template-of-some-length")}, model.Entry{Key: "port", Value: model.NumberValue("22")})
	for want, d := range map[string]model.Diff{
		`removes tags["Cost"] = "4711"`: leaf(model.Drift, "x_vm.a", `tags["Cost"]`, "", "4711", ""),
		`restores zone = "a"`:           leaf(model.Drift, "x_vm.a", "zone", "a", "", "a"),
		`has gained port = "22"`:        with(leaf(model.Drift, "x_vm.a", "port", "", "22", "22"), unplanned),
		`removes rule[0] = {kind = "launch-template-of-some-length", port = 22}`: with(leaf(model.Drift, "x_vm.a", "rule[0]", "", "", ""),
			func(d *model.Diff) { d.Live = block }),
		"reverts key (sensitive)": with(leaf(model.Drift, "x_vm.a", "key", "a", "b", "a"), func(d *model.Diff) {
			d.Previous, d.Live, d.Desired = d.Previous.MarkSensitive(), d.Live.MarkSensitive(), d.Desired.MarkSensitive()
		}),
		`data.x_ami.new.id "1" → "2"`: with(leaf(model.Input, "x_vm.a", "ami", "i-1", "i-1", "i-2"), func(d *model.Diff) {
			d.Input = &model.ChangedInput{Kind: model.DataSource, Source: "data.x_ami.new.id", Old: str("1"), New: str("2")}
		}),
		"renamed to db.x_db.main (no moved block)": with(deleted("x_db.a"), func(d *model.Diff) { d.Rename = &model.Rename{From: d.Address, To: address("module.db.x_db.main")} }),
		`"bob" left the count list`:                with(deleted("x_user.a[2]"), func(d *model.Diff) { d.Shift = &model.Shift{Removed: []model.Value{str("bob")}} }),
	} {
		if got := WordsOf(&d, model.Undecided).Line(80); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	now := time.Now()
	if got := Age(&model.Diff{Since: now.Add(-50 * time.Hour)}, now); got != "open 2 days" {
		t.Errorf("the age is %q", got)
	}
}

func TestAShortAddressNeverReadsAsAnother(t *testing.T) {
	labels := map[string]Label{}
	for _, text := range []string{
		"terraform_data.database", "module.data.aws_vpc.main", "data.aws_vpc.main", "output.url",
		`module.zone["production-europe-north-workloads"].azurerm_linux_virtual_machine_scale_set.web`,
		`module.zone["production-europe-south-workloads"].azurerm_linux_virtual_machine_scale_set.web`,
		`module.zone["production-europe-south-workloads"].azurerm_windows_virtual_machine_scale_set.web`,
		`aws_route53_record.certificate_validation["a.very.long.name.example.com"]`,
		`aws_route53_record.certificate_validation["a.very.long.name.example.org"]`,
	} {
		labels[text] = LabelOf(&model.Diff{Address: address(text)})
	}
	for width := 34; width < 100; width++ {
		seen := map[string]string{}
		for text, label := range labels {
			var neighbours []Label
			for _, other := range labels {
				neighbours = append(neighbours, other)
			}
			short := label.Fit(width, neighbours...)
			provider, _, _ := strings.Cut(label.Type, "_")
			isMarked := short == label || strings.Contains(short.String(), ellipsis)
			if other := seen[short.String()]; other != "" || !isMarked || !strings.HasPrefix(short.Type, provider) || Width(short.String()) > width {
				t.Fatalf("%s in %d cells reads %s, as does %q", text, width, short, other)
			}
			seen[short.String()] = text
		}
	}
}
