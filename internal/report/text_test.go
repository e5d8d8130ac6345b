package report

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsift/tfsift/model"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

func TestSampleReports(t *testing.T) {
	for format, name := range map[Format]string{Text: "sample.txt", Markdown: "sample.md", JSON: "sample.json", SARIF: "sample.sarif"} {
		file, got := filepath.Join("testdata", name), render(t, format, Report{Review: sample(), Anchor: "plan.json", Version: "1.2.3"})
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

func TestWhatIsIgnoredIsNeitherUndoneNorDestroyed(t *testing.T) {
	review := sample()
	choices := must(review.Choose(model.Selection{Accept: []model.Selector{must(model.ParseSelector("type:x_job"))}}))
	got := render(t, Text, Report{Review: review, Decisions: review.Decide(choices)})
	if strings.Contains(got, undoneTitle) || strings.Contains(got, destroyedTitle) {
		t.Errorf("it warns of what is ignored:\n%s", got)
	}
	wantAll(t, got, "do not destroy it", "(delete, ignored)", "(update, accepted)")
}

func TestLongValuesShowWhereTheyDiffer(t *testing.T) {
	padding := strings.Repeat("é", 5000)
	got := render(t, Text, Report{Review: &model.Review{Diffs: []model.Diff{drift("x_vm.a", "script", func(d *model.Diff) {
		d.Live, d.Desired = str(padding+"outside"+padding), str(padding+"written"+padding)
		d.Previous = d.Desired
	})}}})
	if wantAll(t, got, "live     …é", "éoutsideé", "éwrittené"); len(got) > 2000 {
		t.Errorf("the report has %d bytes", len(got))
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
