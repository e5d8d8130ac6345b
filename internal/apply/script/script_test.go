package script

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/apply"
	"github.com/tfsift/tfsift/internal/engine"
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
		commands: [][]word{append(literal("printf", "%s|"), literal(words...)...), literal("false"), literal("echo", "broke")},
	})
	if got, _ := exec.Command(sh, "-c", text).CombinedOutput(); string(got) != strings.Join(words, "|")+"|" {
		t.Errorf("the script\n%s\nprinted %q", text, got)
	}
}

func TestPowerShellScript(t *testing.T) {
	got := PowerShell.format(script{
		comments: []string{"one\u2028two"}, inWorkspace: "dev",
		commands: [][]word{literal(`C:\My Tools\tofu.exe`, "apply", `-target=a.b["it's ’ $x"]`), literal("tofu", "-destroy", "-target=a.b")},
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

func TestAScriptRunsOnlyWithItsEnvironment(t *testing.T) {
	const value = `it's "$HOME" * é`
	for shell, program := range map[Shell][]string{POSIX: {"sh"}, PowerShell: {"pwsh", "-NoProfile", "-Command", "-"}} {
		t.Run(string(shell), func(t *testing.T) {
			for _, name := range []string{program[0], "printf"} {
				if _, err := exec.LookPath(name); err != nil {
					t.Skip("this test needs " + name + " on PATH")
				}
			}
			dashed, plain := environmentName("db-clé"), environmentName("db_cl_")
			text := shell.format(script{commands: [][]word{
				append(literal("printf", "ran:%s|%s|"), word{"-var=db-clé=", dashed}, word{"-var=db_cl_=", plain}),
				literal("printf", "ran:next"),
			}})
			run := func(env ...string) string {
				cmd := exec.Command(program[0], program[1:]...)
				// It is typed, so that PowerShell goes on after an error, and after a program that has succeeded.
				cmd.Env, cmd.Stdin = append(cmd.Environ(), env...), strings.NewReader("printf before\n"+text+"\n")
				output, _ := cmd.Output()
				return string(output)
			}
			if got := run(dashed+"="+value, plain+"=other"); !strings.Contains(got, "ran:-var=db-clé="+value+"|-var=db_cl_=other|") || !strings.Contains(got, "ran:next") {
				t.Errorf("the script\n%s\nprinted %q", text, got)
			}
			if got := run(dashed + "=" + value); strings.Contains(got, "ran:") {
				t.Errorf("with a variable unset, the script\n%s\nprinted %q", text, got)
			}
		})
	}
}

func TestOnlyAHarmlessVariableIsPrinted(t *testing.T) {
	const config = `provider "t" {
  region = var.region
  header = var.gateway
}`
	const plan = `{"format_version":"1.2",
"variables":{"region":{"value":"eu-west-1"},"gateway":{"value":"open-sesame"},"x":{"value":"last"},"marked":{"value":"7"}},
"configuration":{"root_module":{"variables":{"region":{},"gateway":{},"x":{},"marked":{"sensitive":true}}}},
"resource_changes":[
 {"address":"t.a[\"blue\"]","change":{"actions":["create"],"after_sensitive":{"body":true},
  "after":{"name":"web-prod","tags":{"team":"core"},"body":"{\"wifi\":\"correct-horse\"}","db_password":"unmarked-one"}}},
 {"address":"data.t.b","change":{"actions":["read"],"after":{"header":"only-in-a-query"}}}]}`
	dir := t.TempDir()
	for name, content := range map[string]string{"main.tf": config, "plan.json": plan} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	loader := rootmodule.NewLoader(rootmodule.Options{Dir: dir, Plans: []string{filepath.Join(dir, "plan.json")}})
	defer loader.Close()
	roots, err := loader.Open(t.Context(), func(model.Progress) {})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ why, assignment, reads string }{
		{"a part of a name", "x=prod", ""},
		{"an instance's key", "x=blue", ""},
		{"a small number", "x=30", ""},
		{"a bool", "x=true", ""},
		{"nothing, which the shell would take for unset", "x=", ""},
		{"a map that the plan shows", `x={team = "core"}`, ""},
		{"a provider's region", "region=eu-west-1", ""},
		{"not the region that was planned", "region=pasted-here", "TF_VAR_region"},
		{"another setting of a provider", "gateway=open-sesame", "TF_VAR_gateway"},
		{"a part of a sensitive argument", "x=correct-horse", "TF_VAR_x"},
		{"an unmarked credential", "x=unmarked-one", "TF_VAR_x"},
		{"an argument of a data source", "x=only-in-a-query", "TF_VAR_x"},
		{"a map that the plan shows in part", `x={team = "core", name = "open-sesame"}`, "TF_VAR_x"},
		{"a PIN", "x=482913", "TF_VAR_x"},
		{"a sensitive number", "marked=7", "TF_VAR_marked"},
		{"an ephemeral number", "unlisted=8", "TF_VAR_unlisted"},
		{"a slip", "x:open-sesame", "TFSIFT_VALUE_1"},
	} {
		w := writer{root: roots[0], harmless: harmlessIn(roots[0])}
		got := w.flags(engine.Args{engine.ValueArg("var", c.assignment)})[0]
		if isPrinted := got.text == "-var="+c.assignment; got.variable != c.reads || isPrinted != (c.reads == "") {
			t.Errorf("%s: -var %s became %+v, want it to read %q", c.why, c.assignment, got, c.reads)
		}
	}
}
