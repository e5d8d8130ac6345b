package report

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

var str = model.StringValue

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// drift returns an outside change of an attribute, from "old" to "new", that the plan undoes.
func drift(address, path string, edits ...func(*model.Diff)) model.Diff {
	d := model.Diff{
		Address: must(model.ParseAddress(address)), Path: must(model.ParsePath(path)),
		Action: model.Update, Planned: true, Verdict: model.Verdict{Origin: model.Drift, Certain: true, By: model.ByPlan, Evidence: "Changed outside."},
		Previous: str("old"), Live: str("new"), Desired: str("old"),
	}
	for _, edit := range edits {
		edit(&d)
	}
	d.ID = model.NewDiffID(d.Root, d.Address, d.Deposed, d.Path)
	return d
}

// sample has one of each kind of row.
func sample() *model.Review {
	rule := &model.Rule{Name: "scaling", Reason: "The autoscaler owns it"}
	tag := func(d *model.Diff) { d.Previous, d.Desired = model.Value{}, model.Value{} }
	follower := func(d *model.Diff) {
		d.Origin, d.CausedBy = model.Conflict, []model.DiffID{"x_vm.web:zone"}
		d.Previous, d.Desired = d.Live, model.UnknownValue()
	}
	return &model.Review{Warnings: []string{"The plan is targeted."}, Diffs: []model.Diff{
		drift("x_vm.web", "size", func(d *model.Diff) {
			d.Ruling = model.Ruling{Standing: model.Holds, Rule: rule, Why: "Only the outside moved."}
		}),
		drift("x_vm.web", "zone", func(d *model.Diff) {
			d.Origin, d.Desired, d.Evidence = model.Conflict, str("third"), "Changed in both places."
			d.Action, d.ForcesReplacement, d.Source = model.Replace, true, model.Location{File: "my stack/main.tf", Line: 7}
		}),
		drift("x_dns.web", "target", follower),
		drift("x_dns.web", "id", follower),
		drift("x_net.a", `tags["Cost"]`, tag),
		drift("x_net.b", `tags["Cost"]`, tag),
		drift("x_disk.a", `tags["Cost"]`, tag, func(d *model.Diff) { d.Root = "prod" }),
		drift("x_db.main", "password", func(d *model.Diff) {
			d.Previous, d.Live, d.Desired = str("hunter1").MarkSensitive(), str("hunter2").MarkSensitive(), str("hunter1").MarkSensitive()
		}),
		drift("x_db.old", "", func(d *model.Diff) {
			d.Origin, d.Action, d.Evidence = model.Edit, model.Delete, "No longer configured."
			d.Previous, d.Live, d.Desired = model.MapValue(), model.MapValue(), model.Value{}
		}),
		drift("x_job.a", "timeout", func(d *model.Diff) {
			d.Origin, d.Certain, d.Evidence, d.Fix = model.Normalization, false, "The same duration.", "Write `timeout = \"60s\"`."
			d.Previous, d.Live, d.Desired = str("60s"), str("60s"), str("1m")
		}),
		drift("x_job.a", "labels", func(d *model.Diff) {
			d.Origin, d.Planned, d.Evidence = model.Normalization, false, "Null reads back as empty."
			d.Previous, d.Live, d.Desired = model.NullValue(), model.MapValue(), model.MapValue()
		}),
	}}
}

// crowd returns a review of many diffs that have nothing in common.
func crowd(size int) *model.Review {
	review := &model.Review{}
	for i := range size {
		review.Diffs = append(review.Diffs, drift(fmt.Sprintf("x_vm.web[%d]", i), "note", func(d *model.Diff) {
			d.Origin, d.Live = model.Origins()[i%4], str(fmt.Sprint("##[é]", i))
			d.ForcesReplacement = i%3 == 0
		}))
	}
	return review
}

// site names files as the diffs do.
type site struct{}

func (site) Name() string                        { return "" }
func (site) Dir() string                         { return "envs/prod" }
func (site) Source(d *model.Diff) model.Location { return d.Source }
func (site) Anchor() string                      { return "." }

func withSites(r Report) Report {
	r.Sites = map[string]Site{"": site{}}
	for i := range r.Review.Diffs {
		r.Sites[r.Review.Diffs[i].Root] = site{}
	}
	return r
}

func render(t testing.TB, f Format, r Report) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, f, withSites(r)); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func wantAll(t testing.TB, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from:\n%s", part, got[:min(len(got), 4000)])
		}
	}
}

func TestParseFormatNamesTheChoices(t *testing.T) {
	_, err := ParseFormat("yaml")
	wantAll(t, fmt.Sprint(err), `"yaml"`, "json, markdown, sarif, text")
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestEveryFormat(t *testing.T) {
	for format := range writers {
		t.Run(string(format), func(t *testing.T) {
			if err := Write(fullDisk{}, format, withSites(Report{Review: sample()})); !errors.Is(err, errFull) {
				t.Errorf("a failed write gave %v", err)
			}
			if got := render(t, format, Report{Review: sample()}); strings.Contains(got, "hunter") {
				t.Errorf("a secret is in:\n%s", got)
			}
			// The knock-on must show although its cause does not.
			got := render(t, format, Report{Review: sample(), Filter: must(model.ParseSelector("type:x_dns"))})
			if wantAll(t, got, "x_dns.web", "The plan is targeted."); strings.Contains(got, "x_db") {
				t.Errorf("the filter let x_db into:\n%s", got)
			}
		})
	}
}

func BenchmarkWrite(b *testing.B) {
	report := withSites(Report{Review: crowd(100_000)})
	for format := range writers {
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				if err := Write(io.Discard, format, report); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
