package script

import (
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/apply"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

func eachRecordedPlan(t *testing.T, test func(*testing.T, *rootmodule.Root, *model.Review)) {
	plans, _ := filepath.Glob("../../../testdata/cases/*/plan.json")
	if len(plans) == 0 {
		t.Fatal("there are no recorded plans")
	}
	for _, plan := range plans {
		t.Run(filepath.Base(filepath.Dir(plan)), func(t *testing.T) {
			loader := rootmodule.NewLoader(rootmodule.Options{Dir: filepath.Join(filepath.Dir(plan), "config"), Plans: []string{plan}})
			defer loader.Close()
			roots, err := loader.Open(t.Context(), func(model.Progress) {})
			if err == nil {
				err = roots[0].Classify()
			}
			if err != nil {
				t.Fatal(err)
			}
			if !roots[0].Plan.Errored {
				test(t, roots[0], &model.Review{Diffs: roots[0].Diffs})
			}
		})
	}
}

func mustDecide(t *testing.T, root *rootmodule.Root, choices model.Choices) apply.Decisions {
	t.Helper()
	d, err := apply.Decide(root, choices)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestPrintedSelectorsGiveTheScreensDecisions(t *testing.T) {
	eachRecordedPlan(t, func(t *testing.T, root *rootmodule.Root, loaded *model.Review) {
		random := rand.New(rand.NewPCG(1, 2))
		for range 20 {
			choices := model.Choices{}
			for _, diff := range loaded.Diffs {
				choices[diff.ID] = model.Choice{Decision: model.Decision(random.IntN(3))}
			}
			d := mustDecide(t, root, choices)
			if d.Selection(nil).AppliesNothing() {
				continue
			}
			for _, selection := range []*model.Selection{selectorsFor(d), shortestSelection(d)} {
				again, err := loaded.Choose(*selection)
				if err != nil {
					t.Fatal(err)
				}
				for i, decision := range loaded.Decide(again) {
					if diff := loaded.Diffs[i]; diff.Planned && (decision == model.Ignore) != (d.Of[i] == model.Ignore) {
						t.Fatalf("%s: the selectors say %s, and the screen said %s", diff.ID, decision, d.Of[i])
					}
				}
			}
		}
	})
}

func TestASelectionOfOneSelectorIsFoundAgain(t *testing.T) {
	eachRecordedPlan(t, func(t *testing.T, root *rootmodule.Root, loaded *model.Review) {
		for _, diff := range loaded.Diffs {
			for _, terms := range []string{"origin:" + diff.Origin.String(), "address:" + diff.Address.String()} {
				selector, _ := model.ParseSelector(terms)
				choices, _ := loaded.Choose(model.Selection{Ignore: []model.Selector{selector}})
				if d, err := apply.Decide(root, choices); err == nil && len(d.Questions) == 0 && !d.Selection(nil).AppliesNothing() {
					if got := shortestSelection(d); length(got) > 2*len(" --ignore "+terms) {
						t.Errorf("for --ignore %s it prints %v", terms, *got)
					}
				}
			}
		}
	})
}

// The reviewed plan applies every diff, so it must pass the check with nothing ignored, and fail it with any real change ignored.
func TestTheCheckNoticesEachIgnoredDiffOfRecordedPlans(t *testing.T) {
	eachRecordedPlan(t, func(t *testing.T, root *rootmodule.Root, loaded *model.Review) {
		surprises := func(choices model.Choices) []model.Diff {
			d := mustDecide(t, root, choices)
			result, err := d.Selection(nil).Check(root.Plan, false)
			if err != nil {
				t.Fatal(err)
			}
			return result.Surprises
		}
		if found := surprises(nil); len(found) > 0 {
			t.Fatal(&model.Mismatch{Surprises: found})
		}
		for _, diff := range loaded.Diffs {
			if diff.Planned && !diff.KnockOn() && !diff.Noise() && diff.Address.Mode() != model.Data &&
				len(surprises(model.Choices{diff.ID: {Decision: model.Ignore}})) == 0 {
				t.Errorf("%s is ignored and applied, and the check passed", diff.ID)
			}
		}
	})
}

func TestAnEmptySelectionHasNoCommand(t *testing.T) {
	eachRecordedPlan(t, func(t *testing.T, root *rootmodule.Root, loaded *model.Review) {
		choices := model.Choices{}
		for _, diff := range loaded.Diffs {
			choices[diff.ID] = model.Choice{Decision: model.Ignore}
		}
		for _, targetsOnly := range []bool{false, true} {
			script := Propose(mustDecide(t, root, choices), Options{Shell: POSIX, TargetsOnly: targetsOnly})
			if script.Text != "# Nothing is left to apply, so there is no command.\n" {
				t.Errorf("got %q", script.Text)
			}
		}
	})
}

func TestPOSIXScriptsKeepTextAsText(t *testing.T) {
	sh, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("this test needs sh on PATH")
	}
	words := []string{`-target=a.b["it's"]`, "$(echo broke)", "`echo broke`", "a b", "*", "!", "~", `\`, "#", "two\nlines", "", "é"}
	text := POSIX.format(script{
		comments: []string{"one\necho broke", "two\recho broke", `ends with \`},
		commands: [][]string{append([]string{"printf", "%s|"}, words...), {"false"}, {"echo", "broke"}},
	})
	if got, _ := exec.Command(sh, "-c", text).CombinedOutput(); string(got) != strings.Join(words, "|")+"|" {
		t.Errorf("the script\n%s\nprinted %q", text, got)
	}
}

func TestPowerShellScript(t *testing.T) {
	got := PowerShell.format(script{
		comments: []string{"one\u2028two"}, inWorkspace: "dev",
		commands: [][]string{{`C:\My Tools\tofu.exe`, "apply", `-target=a.b["it's ’ $x"]`}, {"tofu", "-destroy", "-target=a.b"}},
	})
	want := `#Requires -Version 7.3
# one\u2028two
$env:TF_WORKSPACE = 'dev'
& 'C:\My Tools\tofu.exe' apply '-target=a.b["it''s ’’ $x"]'
if ($LASTEXITCODE -eq 0) { tofu -destroy '-target=a.b' }
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
