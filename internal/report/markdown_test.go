package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

const gitHubLimit = 65_536

func TestMarkdownFitsInAComment(t *testing.T) {
	huge := strings.Repeat("`<a ::x:: ", 20_000)
	noisy := crowd(400)
	for range 3000 {
		noisy.Warnings = append(noisy.Warnings, huge)
	}
	giant := &model.Review{}
	for i := range 40 {
		giant.Diffs = append(giant.Diffs, drift(fmt.Sprintf("x_vm.a[%q]", fmt.Sprint(i, huge)), fmt.Sprintf("tags[%q]", huge), func(d *model.Diff) {
			d.Root, d.Evidence, d.Live, d.Action = huge, huge, str(fmt.Sprint(i, huge)), model.Action(huge)
		}))
	}
	for name, review := range map[string]*model.Review{"many diffs": crowd(20_000), "many warnings": noisy, "huge names": giant} {
		got := render(t, Markdown, Report{Review: review})
		if len(got) >= gitHubLimit {
			t.Errorf("%s: %d bytes", name, len(got))
		}
		wantAll(t, got, shortenedNotice, "outside changes", "External drift (")
	}
}

func TestMarkdownShortensTheLeastImportantFirst(t *testing.T) {
	review := crowd(4000)
	for i := range review.Diffs {
		review.Diffs[i].Origin, review.Diffs[i].ForcesReplacement = model.Normalization, false
	}
	review.Diffs = append(review.Diffs, sample().Diffs...)
	got := render(t, Markdown, Report{Review: review})
	wantAll(t, got, "Changed in both places.", "No longer configured.", "Provider normalization, proven (4,000)", "more rows left out", shortenedNotice)
}

func TestMarkdownProse(t *testing.T) {
	for text, want := range map[string]string{
		"It is plain, isn't it (yes)?":        "It is plain, isn't it (yes)?",
		"Ask @team about #12 and GH-13.":      "Ask `@team` about `#12` and `GH-13`.",
		`Follows x_vm.a["two words"].`:        "Follows `x_vm.a[\"two words\"]`.",
		"Write `tags = {}`.":                  "Write `tags = {}`.",
		`Write size = "a b", then plan.`:      "Write `size = \"a b\"`, then plan.",
		"See www.example.com :smile:":         "See `www.example.com :smile`:",
		"A baseline (`tfsift init`), or git.": "A baseline (`tfsift init`), or git.",
	} {
		if got := markdownProse(text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestOneCommitDoesNotFillTheComment(t *testing.T) {
	review := &model.Review{}
	for i := range 300 {
		review.Diffs = append(review.Diffs, drift(fmt.Sprintf("x_vm.service_%d", i), "image", func(d *model.Diff) {
			d.Origin, d.Evidence, d.Desired = model.Edit, "Changed by commit 1a2b3c4.", str(fmt.Sprint("shop:", i))
			d.Previous, d.Source = d.Live, model.Location{File: "main.tf", Line: i + 1}
			d.Cause = &model.Cause{File: "main.tf", Line: i + 1, Commit: "1a2b3c4d", Author: "Ann", Subject: "Roll the shop"}
			if i == 150 {
				d.Action, d.ForcesReplacement = model.Replace, true
			}
		}))
	}
	got := render(t, Markdown, Report{Review: review})
	open, folded, _ := strings.Cut(got, "<details>")
	wantAll(t, open, "Replaces 1", "`x_vm.service_150` will be replaced", "Config edit (299)", "and 289 more")
	wantAll(t, folded, `"shop:299"`, "main.tf:300")
	if strings.Count(open, "\n") > 30 || strings.Count(got, "Roll the shop") > 3 || strings.Contains(got, shortenedNotice) {
		t.Errorf("the comment is\n%s", got)
	}
}
