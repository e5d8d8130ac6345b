package report

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

func TestSampleReports(t *testing.T) {
	for format, name := range map[Format]string{Text: "sample.txt", Markdown: "sample.md", JSON: "sample.json", SARIF: "sample.sarif"} {
		file, got := filepath.Join("testdata", name), render(t, format, Report{Review: sample(), ObeyCommand: "tfsift plan plan.json --out tfsift.tfplan", Version: "1.2.3"})
		if *update {
			if err := os.WriteFile(file, []byte(got), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		want := strings.ReplaceAll(string(must(os.ReadFile(file))), "\r\n", "\n")
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestAnErroredPlanNeverReadsAsClean(t *testing.T) {
	for _, format := range []Format{Text, Markdown} {
		got := render(t, format, Report{Review: &model.Review{Errored: true}})
		if wantAll(t, got, erroredNotice); strings.Contains(got, "changes nothing") {
			t.Errorf("it reads as clean:\n%s", got)
		}
		wantAll(t, render(t, format, Report{Review: &model.Review{}}), "changes nothing")
	}
}

func TestWhatARuleKeepsIsNotUndoneButAPlainApplyIsWarnedOf(t *testing.T) {
	ruled := drift("x_vm.web", "zone", func(d *model.Diff) {
		d.Action, d.ForcesReplacement = model.Replace, true
		d.Ruling = model.Ruling{Standing: model.Holds, Rule: &model.Rule{Name: "moved"}}
	})
	for _, format := range []Format{Text, Markdown} {
		got := render(t, format, Report{Review: &model.Review{Diffs: []model.Diff{ruled}}, ObeyCommand: "tfsift plan tfplan --out exact"})
		wantAll(t, got, "Plan, with the rules obeyed: 0 to add, 0 to change, 0 to destroy", "Nothing destroyed or undone", "Kept by a rule (1)")
		if wantAll(t, got, "this plan would undo what rules keep (1 change)", "tfsift plan tfplan --out exact"); strings.Contains(got, "will be replaced") {
			t.Errorf("%s counts what a rule keeps:\n%s", format, got)
		}
	}
}

func TestLongValuesShowWhereTheyDiffer(t *testing.T) {
	padding := strings.Repeat("é", 5000)
	review := &model.Review{Diffs: []model.Diff{drift("x_vm.a", "script", func(d *model.Diff) {
		d.Live, d.Desired = str(padding+"outside"+padding), str(padding+"written"+padding)
		d.Previous = d.Desired
	})}}
	wantAll(t, render(t, Text, Report{Review: review}), padding+"outside"+padding, padding+"written"+padding)
	got := render(t, Markdown, Report{Review: review})
	if wantAll(t, got, "éoutsideé", "éwrittené", shortenedNotice); len(got) > 5000 {
		t.Errorf("the comment has %d bytes", len(got))
	}
}

func TestFoldedObjectsShowWhatDiffers(t *testing.T) {
	review := &model.Review{}
	for i, grant := range []string{"read", "read", "sudo"} {
		review.Diffs = append(review.Diffs, drift(fmt.Sprintf("x_policy.team[%d]", i), "", func(d *model.Diff) {
			d.Origin, d.Action, d.Previous, d.Live = model.Edit, model.Create, model.Value{}, model.Value{}
			d.Desired = model.MapValue(model.Entry{Key: "grant", Value: str(grant)}, model.Entry{Key: "realm", Value: str("shop")})
		}))
	}
	for _, format := range []Format{Text, Markdown} {
		got := render(t, format, Report{Review: review})
		_, odd, _ := strings.Cut(got, "x_policy.team[2] has")
		odd, _, _ = strings.Cut(odd, "x_policy.team[0]")
		if wantAll(t, odd, `grant = "sudo"`); strings.Count(got, "realm") != 1 {
			t.Errorf("what all share is not said once:\n%s", got)
		}
	}
}

func TestNoListOfAddressesIsPrintedTwice(t *testing.T) {
	review := &model.Review{}
	for i := range 4 {
		address := fmt.Sprintf("x_vm.web[%d]", i)
		cause := drift(address, "image")
		review.Diffs = append(review.Diffs, cause, drift(address, "size"),
			drift(address, "version", func(d *model.Diff) { d.CausedBy = []model.DiffID{cause.ID} }),
			drift(address, "name", func(d *model.Diff) { d.Origin = model.Edit }))
	}
	for _, format := range []Format{Text, Markdown} {
		got := render(t, format, Report{Review: review})
		if wantAll(t, got, "the same 4 as under External drift", "version"); strings.Count(got, "x_vm.web[3]") != 1 {
			t.Errorf("an address is not there once:\n%s", got)
		}
	}
}

func TestHistoryGroupsByCommitAndPutsWhatIsBehindFirst(t *testing.T) {
	resize := &model.Cause{File: "prod.tfvars", Line: 3, Name: "var.size", Commit: "1a2b3c4d5e", Author: "Ann", Subject: "Resize", Side: model.OnBranch}
	review := &model.Review{Base: "main", ToConfirm: "A full clone would confirm them.", Diffs: []model.Diff{
		drift("x_vm.a", "size", func(d *model.Diff) { d.Origin, d.Cause = model.Edit, resize }),
		drift("x_db.b", "name", func(d *model.Diff) { d.Origin, d.Certain, d.Or = model.Edit, false, model.SetOf(model.Drift) }),
		drift("x_disk.c", "bytes", func(d *model.Diff) { d.Origin, d.Cause = model.Edit, resize }),
		drift("x_net.d", "range"),
		drift("x_job.e", "cron", func(d *model.Diff) {
			d.Cause = &model.Cause{File: "main.tf", Line: 9, Commit: "9f8e7d6c", Side: model.Behind}
		}),
	}}
	for _, format := range []Format{Text, Markdown} {
		got := render(t, format, Report{Review: review})
		rest := got
		for _, next := range []string{
			"This branch is behind main", "Branch is behind (1)", "x_job.e", "External drift (1)", "x_net.d", "Config edit (3)",
			"1a2b3c4 by Ann", "on this branch", "x_vm.a", "x_disk.c", "x_db.b", "A full clone",
		} {
			var found bool
			if _, rest, found = strings.Cut(rest, next); !found {
				t.Fatalf("%q is missing or out of order in:\n%s", next, got)
			}
		}
		if wantAll(t, got, "var.size at prod.tfvars:3"); strings.Count(got, "The best guess is") != 1 || strings.Count(got, "Resize") != 1 {
			t.Errorf("want the commit once, and a mark on the one guess alone:\n%s", got)
		}
	}
}

func TestTextNamesEveryObjectOfARow(t *testing.T) {
	review := crowd(300)
	for i := range review.Diffs {
		review.Diffs[i].Live, review.Diffs[i].Origin, review.Diffs[i].ForcesReplacement = str("same"), model.Drift, false
	}
	got := render(t, Text, Report{Review: review})
	if rows := strings.Count(got, "Changed outside."); rows != 1 {
		t.Errorf("got %d rows, want 1", rows)
	}
	for _, d := range review.Diffs {
		wantAll(t, got, d.Address.String())
	}
}

func TestAKnockOnThatMayHideAnEditIsNotFoldedAway(t *testing.T) {
	cause := drift("x_net.a", "range", func(d *model.Diff) { d.Ruling = model.Ruling{Standing: model.Holds, Rule: &model.Rule{Name: "net"}} })
	reader := drift("x_policy.b", "body", func(d *model.Diff) {
		d.CausedBy, d.Certain, d.MayHideEdit, d.Evidence = []model.DiffID{cause.ID}, false, true, "It may be edited too."
	})
	got := render(t, Markdown, Report{Review: &model.Review{Diffs: []model.Diff{cause, reader}}})
	open, _, _ := strings.Cut(got, "<details>")
	if wantAll(t, got, "It may be edited too."); !strings.Contains(open, "may hide an edit") {
		t.Errorf("it reads as settled:\n%s", got)
	}
}

func TestAConflictInADocumentShowsTheOutsideChangeToo(t *testing.T) {
	got := render(t, Text, Report{Review: &model.Review{Diffs: []model.Diff{drift("x_app.a", "connections", func(d *model.Diff) {
		d.Previous, d.Live, d.Desired = str(`{"name": "blob"}`), str(`{"name": "queue"}`), model.Value{}
	})}}})
	_, outside, _ := strings.Cut(strings.Join(strings.Fields(got), " "), "Before that, outside Terraform:")
	wantAll(t, outside, `- "name": "blob"`, `+ "name": "queue"`)
}

func TestEachKindOfReplacementHasItsSignAndTotals(t *testing.T) {
	for replacement, want := range map[model.Replacement][]string{
		model.DeleteThenCreate: {"1 to add, 0 to change, 1 to destroy", "-/+ x_vm.a will be replaced"},
		model.CreateThenDelete: {"1 to add, 0 to change, 1 to destroy", "+/- x_vm.a will be replaced"},
		model.CreateAndForget:  {"1 to add, 0 to change, 0 to destroy", "+ x_vm.a will be created anew"},
	} {
		wantAll(t, render(t, Text, Report{Review: &model.Review{Diffs: []model.Diff{drift("x_vm.a", "zone", func(d *model.Diff) {
			d.Action, d.ForcesReplacement, d.Replacement = model.Replace, true, replacement
		})}}}), want...)
	}
}

func TestTextEndsWithTheDestroysAndTheVerdict(t *testing.T) {
	review := sample()
	review.Workspace, review.LastApply = "staging", &model.Apply{By: "Ann"}
	lines := strings.Split(strings.TrimSpace(render(t, Text, Report{Review: review})), "\n")
	wantAll(t, strings.Join(lines[len(lines)-8:], "\n"), "Last applied by Ann", "--ignore origin:drift", "would destroy 2 resources", "x_db.old", "x_vm.web")
	wantAll(t, lines[len(lines)-1], "workspace staging", "Destroys 2", "undoes 5 outside changes")
}

func TestATerminalGetsColourAndWrappedSentences(t *testing.T) {
	const width = 70
	got := render(t, Text, Report{Review: sample(), Colour: true, Width: width})
	wantAll(t, got, "\x1b[1;31m- x_db.old")
	bare := regexp.MustCompile("\x1b.*?m").ReplaceAllString(got, "")
	if difference := cmp.Diff(strings.Fields(render(t, Text, Report{Review: sample()})), strings.Fields(bare)); difference != "" {
		t.Errorf("the words differ from those in a log:\n%s", difference)
	}
	for line := range strings.Lines(bare) {
		if view.Width(line) > width+1 {
			t.Errorf("too long: %s", line)
		}
	}
}

func TestAnOpenChangeHasItsAgeAndAnInputItsHeading(t *testing.T) {
	now := time.Date(2030, 1, 31, 0, 0, 0, 0, time.UTC)
	review := &model.Review{Diffs: []model.Diff{
		drift("x_net.a", "port", func(d *model.Diff) { d.Planned, d.Open, d.Since = false, true, now.AddDate(0, 0, -12) }),
		drift("x_vm.b", "image", func(d *model.Diff) {
			d.Origin, d.Input = model.Input, &model.ChangedInput{Kind: model.DataSource, Source: "data.x_image.latest.id", Old: str("v1"), New: str("v2")}
		}),
	}}
	for _, format := range []Format{Text, Markdown} {
		wantAll(t, render(t, format, Report{Review: review, Now: now}), "open 12 days", "2030-01-19", "Changed input (1)")
	}
	open, _, _ := strings.Cut(render(t, Markdown, Report{Review: review, Now: now}), "<details>")
	wantAll(t, open, `data.x_image.latest.id "v1"`, "open 12 days")
}

func TestADocumentIsPrintedOnce(t *testing.T) {
	policy := func(a, b, c int) model.Value {
		return model.MapValue(model.Entry{Key: "policy", Value: str(fmt.Sprintf(`{"a": %d, "b": %d, "c": %d, "untouched": true}`, a, b, c))})
	}
	plan := &model.Plan{Changes: []model.Change{
		{Address: must(model.ParseAddress("x_policy.a")), Action: model.Update, Previous: policy(1, 1, 1), Live: policy(7, 1, 1), Desired: policy(1, 8, 9)},
	}}
	classifier := must(origin.New(origin.Input{Plan: plan}))
	review := &model.Review{Diffs: classifier.Diffs()}
	for i := 1; i < len(review.Diffs); i++ {
		review.Diffs[i].Cause = &model.Cause{File: "main.tf", Line: i, Commit: fmt.Sprint("commit", i), Subject: fmt.Sprint("Subject ", i)}
	}
	for _, format := range []Format{Text, Markdown} {
		got := render(t, format, Report{Review: review, Aligners: view.Aligners{"": classifier.Aligner}})
		if wantAll(t, got, "External drift (1)", "Config edit (2)", "Subject 1", "Subject 2", "policy.a", "policy.c"); strings.Count(got, "untouched") != 1 {
			t.Errorf("the document is not there once:\n%s", got)
		}
	}
}
