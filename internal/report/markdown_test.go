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
		wantAll(t, got, shortenedNotice, "An apply would undo", "### External drift (")
	}
}

func TestMarkdownShortensTheLeastImportantFirst(t *testing.T) {
	review := sample()
	for _, d := range crowd(4000).Diffs {
		d.Origin, d.ForcesReplacement = model.Normalization, false
		review.Diffs = append([]model.Diff{d}, review.Diffs...)
	}
	got := render(t, Markdown, Report{Review: review})
	wantAll(t, got, "Changed in both places.", "No longer configured.", "Proven to mean the same: 4,000 diffs", "more, left out", shortenedNotice)
}

func TestMarkdownProse(t *testing.T) {
	for text, want := range map[string]string{
		"It is plain, isn't it (yes)?":   "It is plain, isn't it (yes)?",
		"Ask @team about #12 and GH-13.": "Ask `@team` about `#12` and `GH-13`.",
		`Follows x_vm.a["two words"].`:   "Follows `x_vm.a[\"two words\"]`.",
		"Write `tags = {}`.":             "Write `tags = {}`.",
		`Write size = "a b", then plan.`: "Write `size = \"a b\"`, then plan.",
		"See www.example.com :smile:":    "See `www.example.com` `:smile`:",
	} {
		if got := markdownProse(text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}
