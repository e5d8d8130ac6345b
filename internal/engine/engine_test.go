//go:build unix

package engine

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// scripted returns an engine that is the given shell script.
func scripted(t *testing.T, script string) Engine {
	t.Helper()
	dir := t.TempDir()
	program := filepath.Join(dir, "terraform")
	if err := os.WriteFile(program, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	return Named(program, dir)
}

func TestPlanReportsResourcesAndErrors(t *testing.T) {
	engine := scripted(t, `
echo '{"type":"refresh_start","hook":{"resource":{"addr":"a.one"}}}'
echo '{"type":"planned_change","change":{"resource":{"addr":"a.two"}}}'
echo '{"type":"diagnostic","diagnostic":{"severity":"warning","summary":"Deprecated"}}'
echo '{"type":"diagnostic","diagnostic":{"severity":"error","summary":"Bad value","detail":"Use another.","range":{"filename":"main.tf","start":{"line":7}},"snippet":{"code":"password = hunter2"}}}'
echo 'from a wrapper' >&2
exit 1`)
	var reached []string
	err := engine.Plan(t.Context(), PlanRequest{OnResource: func(address string) { reached = append(reached, address) }})

	if want := []string{"a.one", "a.two"}; !slices.Equal(reached, want) {
		t.Errorf("reached %v, want %v", reached, want)
	}
	want := "terraform plan failed:\n\nError: Bad value\n  on main.tf line 7\n\nUse another.\n\nfrom a wrapper"
	if err == nil || err.Error() != want {
		t.Errorf("got %q, want %q", err, want)
	}
}

func TestCancelInterruptsOnceAndWaits(t *testing.T) {
	engine := scripted(t, `
trap 'echo interrupt >> signals; stopping=1' INT
echo '{"hook":{"resource":{"addr":"a.one"}}}'
while [ -z "$stopping" ]; do sleep 0.02; done
sleep 2.5 # longer than Await waits for anything else
echo saved >> signals
exit 1`)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := Await(ctx, func() error { return engine.Plan(ctx, PlanRequest{OnResource: func(string) { cancel() }}) })

	if !errors.Is(err, ErrInterrupted) {
		t.Errorf("got %v, want ErrInterrupted", err)
	}
	if got, _ := os.ReadFile(filepath.Join(engine.Dir, "signals")); string(got) != "interrupt\nsaved\n" {
		t.Errorf("the engine saw %q, want one interrupt and time to save", got)
	}
}

func TestCancelGivesUpWorkThatRunsNoEngine(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := Await(ctx, func() error {
		cancel()
		<-t.Context().Done()
		return nil
	})
	if !errors.Is(err, ErrInterrupted) {
		t.Errorf("got %v, want ErrInterrupted", err)
	}
}

// TestOurDeathInterruptsOnce runs itself again, as the process that is killed.
func TestOurDeathInterruptsOnce(t *testing.T) {
	if program := os.Getenv("DOOMED_ENGINE"); program != "" {
		die := func(string) { _ = syscall.Kill(os.Getpid(), syscall.SIGKILL) }
		t.Fatal(Named(program, filepath.Dir(program)).Plan(t.Context(), PlanRequest{OnResource: die}))
	}
	engine := scripted(t, `
trap 'echo interrupt >> signals; stopping=1' INT
sleep 0.2
echo '{"hook":{"resource":{"addr":"a.one"}}}'
for i in $(seq 3000); do [ -n "$stopping" ] || sleep 0.02; done
sleep 0.2
cat signals > fifo`)
	if err := syscall.Mkfifo(filepath.Join(engine.Dir, "fifo"), 0o600); err != nil {
		t.Fatal(err)
	}
	doomed := exec.Command(os.Args[0], "-test.run", t.Name())
	doomed.Env = append(os.Environ(), "DOOMED_ENGINE="+engine.Program)
	if err := doomed.Run(); err == nil || doomed.ProcessState.Exited() {
		t.Fatalf("it ended with %v, and was not killed", err)
	}
	if got, _ := os.ReadFile(filepath.Join(engine.Dir, "fifo")); string(got) != "interrupt\n" {
		t.Errorf("the engine saw %q, want one interrupt", got)
	}
}

func TestShowPrefersTheEnginesFailure(t *testing.T) {
	engine := scripted(t, `echo "no providers; args=[$TF_CLI_ARGS]" >&2; exit 1`)
	t.Setenv("TF_CLI_ARGS", "-lock-timeout=5m")
	err := engine.Show(t.Context(), "tfplan", func(io.Reader) error { return errors.New("empty input") })
	if err == nil || !strings.HasSuffix(err.Error(), "no providers; args=[]") {
		t.Errorf("got %v", err)
	}
}

func TestMissingEngineNamesTheRemedy(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	err := Named("tofu", ".").Plan(t.Context(), PlanRequest{})
	if err == nil || !strings.Contains(err.Error(), "cannot find tofu; install it") {
		t.Errorf("got %v", err)
	}
}

func TestDetect(t *testing.T) {
	const lock = ".terraform.lock.hcl"
	for reason, test := range map[string]struct {
		files        map[string]string
		likely, want Kind
	}{
		"nothing tells":               {want: Terraform},
		"only the plan tells":         {likely: OpenTofu, want: OpenTofu},
		"a .tofu file":                {files: map[string]string{"main.tofu": ""}, want: OpenTofu},
		"OpenTofu's lock file":        {files: map[string]string{lock: `# maintained by "tofu init".`}, want: OpenTofu},
		"the lock file beats a .tofu": {files: map[string]string{lock: `# maintained by "terraform init".`, "x.tofu": ""}, want: Terraform},
		"a Terragrunt unit":           {files: map[string]string{"terragrunt.hcl": "", lock: `"tofu init"`}, want: Terragrunt},
	} {
		t.Run(reason, func(t *testing.T) {
			dir := t.TempDir()
			t.Setenv("PATH", dir)
			for name, content := range test.files {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if got := Detect(dir, test.likely).Kind; got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

// The script does as Terragrunt does: it stops its engine at the second interrupt, or else much later.
func TestTerragruntIsMadeToPassAnInterruptOnAtOnce(t *testing.T) {
	engine := scripted(t, `
trap 'echo interrupt >> signals; seen=x$seen' INT
echo '{"hook":{"resource":{"addr":"a.one"}}}'
for i in $(seq 750); do [ "$seen" = xx ] || sleep 0.02; done
exit 1`)
	engine.Kind = Terragrunt
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := engine.Plan(ctx, PlanRequest{OnResource: func(string) { cancel() }})
	if got, _ := os.ReadFile(filepath.Join(engine.Dir, "signals")); string(got) != "interrupt\ninterrupt\n" || !errors.Is(err, ErrInterrupted) {
		t.Errorf("Terragrunt saw %q, and the plan gave %v", got, err)
	}
}

func TestAnEngineThatRefusesVariablesKeepsItsFirstError(t *testing.T) {
	engine := scripted(t, `case $* in *-var*) echo "flag provided but not defined: -var" ;; *) echo "not initialised" ;; esac >&2; exit 1`)
	engine.PlanArgs = Args{ValueArg("var", "a=b")}
	if _, err := engine.Schemas(t.Context()); err == nil || !strings.HasSuffix(err.Error(), "not initialised") {
		t.Errorf("got %v", err)
	}
}

func TestAPlanThatReportsAnErrorFailsWhateverItsExitCode(t *testing.T) {
	const failure = `echo '{"type":"diagnostic","diagnostic":{"severity":"error","summary":"Failed to read variables file"}}'`
	if err := scripted(t, failure).Plan(t.Context(), PlanRequest{}); !Failed(err) || !strings.Contains(err.Error(), "Failed to read") {
		t.Errorf("got %v", err)
	}
	if err := scripted(t, failure+`; echo '{"type":"version"}'`).Plan(t.Context(), PlanRequest{}); err != nil {
		t.Errorf("a second try that passed gave %v", err)
	}
}

func TestAPipeThatTheEngineOpensByItselfIsRefused(t *testing.T) {
	e := scripted(t, "exit 0")
	if err := syscall.Mkfifo(filepath.Join(e.Dir, "a.auto.tfvars"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := e.Run(t.Context(), Streams{}, "plan", nil); err == nil || !strings.Contains(err.Error(), "-var-file") {
		t.Errorf("got %v", err)
	}
}

func TestVariablesComeThroughAPipeAsOftenAsTheyAreRead(t *testing.T) {
	engine := scripted(t, `pipe=${2#-var-file=}; [ -p "$pipe" ] && cat "$pipe" "$pipe" >got`)
	variables := strings.Repeat("a = 1\n", 100_000)
	if err := engine.Plan(t.Context(), PlanRequest{Args: Args{VariablesArg}, Variables: variables}); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(filepath.Join(engine.Dir, "got")); string(got) != variables+variables {
		t.Errorf("the engine read %d bytes, want twice %d", len(got), len(variables))
	}
}

func TestAnApplyLeavesTheEnvironmentsArgumentsWhereTheEngineTakesThem(t *testing.T) {
	t.Setenv("TF_CLI_ARGS", "-no-color")
	t.Setenv("TF_CLI_ARGS_apply", "-var a=1")
	t.Setenv("TF_IN_AUTOMATION", "")
	e := scripted(t, `printf %s "$*|$TF_CLI_ARGS|$TF_CLI_ARGS_apply|$TF_IN_AUTOMATION"`)
	e.PlanArgs, _ = PlanArgs([]string{"-var=a=2"}, true)
	for takesVariables, want := range map[bool]string{
		true:  "apply -input=false -var=a=2 saved|-no-color|-var a=1|",
		false: "apply -input=false saved||-no-color|",
	} {
		var got strings.Builder
		e.TakesVariablesAtApply = takesVariables
		if err := e.Apply(t.Context(), ApplyRequest{File: "saved", Streams: Streams{Stdout: &got, Stderr: io.Discard}}); err != nil || got.String() != want {
			t.Errorf("got %q and %v, want %q", &got, err, want)
		}
	}
}

func TestTheBackupOfAnEncryptedStateOutlastsAChangeOfTheBaseline(t *testing.T) {
	for changed, want := range map[string]string{"tfsift": "older", "other": "newer"} {
		e := scripted(t, "cat decrypted")
		write := func(name, content string) {
			if err := os.WriteFile(filepath.Join(e.Dir, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		write("terraform.tfstate", `{"encrypted_data": "x"}`)
		write("terraform.tfstate.backup", "older")
		write("decrypted", `{"resources": []}`)
		backup := e.LocalBackup(t.Context(), StateAccess{})
		write("terraform.tfstate.backup", "newer")
		write("decrypted", `{"resources": [{"mode": "managed", "type": "terraform_data", "name": "`+changed+`"}]}`)
		backup.RestoreIfOnlyBaselineChanged()
		if got, _ := os.ReadFile(filepath.Join(e.Dir, "terraform.tfstate.backup")); string(got) != want {
			t.Errorf("after a change of %s, the backup is the %s one", changed, got)
		}
	}
}

func TestTerragruntStartsTheEngineBehindGitHubsWrapper(t *testing.T) {
	dir := t.TempDir()
	for name, script := range map[string]string{
		"terragrunt": "#!/bin/sh\n\"$TG_TF_PATH\"; tofu",
		"terraform":  "#!/usr/bin/env node\n", "terraform-bin": "#!/bin/sh\necho unit",
		"tofu": "#!/usr/bin/env node\n", "tofu-bin": "#!/bin/sh\necho dependency",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	for _, named := range []string{"terraform", filepath.Join(dir, "terraform")} {
		t.Setenv("TG_TF_PATH", named)
		var stdout strings.Builder
		err := Named("terragrunt", dir).Apply(t.Context(), ApplyRequest{Streams: Streams{Stdout: &stdout, Stderr: io.Discard}})
		if stdout.String() != "unit\ndependency\n" || err != nil {
			t.Errorf("with TG_TF_PATH=%s, got %q and %v", named, &stdout, err)
		}
	}
}

func TestStateIsReadThroughANoisyWrapper(t *testing.T) {
	for printed, lineage := range map[string]string{`echo '{"lineage": "ours"}'`: "ours", "true": ""} {
		engine := scripted(t, `echo "[command]/opt/terraform $*"; `+printed+`; echo '::debug::exitcode: 0'`)
		if state, err := engine.State(t.Context(), StateAccess{}); err != nil || state.Lineage != lineage {
			t.Errorf("got the lineage %q and %v, want %q", state.Lineage, err, lineage)
		}
	}
}
