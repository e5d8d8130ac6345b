package review

import (
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

func eachRecordedPlan(t *testing.T, test func(*testing.T, *Session, *model.Review)) {
	plans, _ := filepath.Glob("../../testdata/cases/*/plan.json")
	if len(plans) == 0 {
		t.Fatal("there are no recorded plans")
	}
	for _, plan := range plans {
		t.Run(filepath.Base(filepath.Dir(plan)), func(t *testing.T) {
			s := New(Options{Dir: filepath.Join(filepath.Dir(plan), "config"), Plans: []string{plan}})
			defer s.Close()
			loaded, err := s.Load(t.Context(), func(model.Progress) {})
			if err != nil {
				t.Fatal(err)
			}
			if !loaded.Errored {
				test(t, s, loaded)
			}
		})
	}
}

func mustDecide(t *testing.T, s *Session, choices model.Choices) *decided {
	t.Helper()
	d, err := s.decide("a test", choices)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestPrintedSelectorsGiveTheScreensDecisions(t *testing.T) {
	eachRecordedPlan(t, func(t *testing.T, s *Session, loaded *model.Review) {
		random := rand.New(rand.NewPCG(1, 2))
		for range 20 {
			choices := model.Choices{}
			for _, diff := range loaded.Diffs {
				choices[diff.ID] = model.Choice{Decision: model.Decision(random.IntN(3))}
			}
			d := mustDecide(t, s, choices)
			if d.selection(nil).AppliesNothing() {
				continue
			}
			again, err := loaded.Choose(*d.spelledOut())
			if err != nil {
				t.Fatal(err)
			}
			for i, decision := range loaded.Decide(again) {
				if diff := loaded.Diffs[i]; diff.Planned && (decision == model.Ignore) != (d.decisions[i] == model.Ignore) {
					t.Fatalf("%s: the selectors say %s, and the screen said %s", diff.ID, decision, d.decisions[i])
				}
			}
		}
	})
}

// The reviewed plan applies every diff, so it must pass the check with nothing ignored, and fail it with any real change ignored.
func TestTheCheckNoticesEachIgnoredDiffOfRecordedPlans(t *testing.T) {
	eachRecordedPlan(t, func(t *testing.T, s *Session, loaded *model.Review) {
		surprises := func(choices model.Choices) []model.Diff {
			d := mustDecide(t, s, choices)
			verdict, err := d.selection(nil).Check(d.plan, false)
			if err != nil {
				t.Fatal(err)
			}
			return verdict.Surprises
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
	eachRecordedPlan(t, func(t *testing.T, s *Session, loaded *model.Review) {
		choices := model.Choices{}
		for _, diff := range loaded.Diffs {
			choices[diff.ID] = model.Choice{Decision: model.Ignore}
		}
		for _, targetsOnly := range []bool{false, true} {
			script, err := s.Script(choices, ScriptOptions{Shell: POSIX, TargetsOnly: targetsOnly})
			if err != nil || script.Text != "# Nothing is left to apply, so there is no command.\n" {
				t.Errorf("got %q and %v", script.Text, err)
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

func TestEngineArgumentsInEitherForm(t *testing.T) {
	got := parseEngineArgs([]string{"-var", "a=b=c", "--var-file=x", "-destroy", "-target", "-odd", "-refresh=false"}).words()
	if want := []string{"-var=a=b=c", "-var-file=x", "-destroy", "-target=-odd", "-refresh=false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRedactorFindsSecretsAcrossWritesAndLines(t *testing.T) {
	var secrets model.Secrets
	secrets.Add(model.StringValue("first line of a key\nsecond line of it").MarkSensitive())
	var out strings.Builder
	r := redactor{to: &out, secrets: secrets.ByLine()}
	for _, chunk := range []string{"key = first li", "ne of a key\n  second", " line of it"} {
		if _, err := r.Write([]byte(chunk)); err != nil {
			t.Fatal(err)
		}
	}
	r.flush()
	if want := "key = (sensitive)\n  (sensitive)"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
