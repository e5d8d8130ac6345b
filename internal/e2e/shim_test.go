//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsift/tfsift/internal/enginetest"
)

const (
	scaledStack = `
variable "note" { description = "What to write" }
resource "fake_thing" "web" {
  name   = "web"
  size   = 3
  note   = var.note
  labels = {}
  lifecycle { ignore_changes = [] }
}
output "note" { value = var.note }
`
	autoscalerRule = `
rule "autoscaler" {
  selector = "path:size"
  reason   = "The autoscaler owns it"
}
`
)

// useShim puts the shim first on the stack's PATH, and returns its directory. Scripts call it as $TF, and the engine as $REAL.
func useShim(t *testing.T, s *enginetest.Stack) string {
	t.Helper()
	dir := filepath.Join(s.TempDir, "shim")
	s.Tfsift("shim", dir).Exits(0)
	s.Env = append(s.Env, "PATH="+dir+":"+s.Shell(`printf %s "$PATH"`).Stdout, "TF="+string(s.Engine), "REAL="+enginetest.Require(t, string(s.Engine)))
	return dir
}

func scale(s *enginetest.Stack, name string, size int) {
	s.Change(name, func(thing *enginetest.Thing) { thing.Size = size })
}

func wantWeb(t *testing.T, s *enginetest.Stack, size int, note string) {
	t.Helper()
	if web := s.Thing("web"); web.Size != size || web.Note != note {
		t.Fatalf("web has size %d and note %q, want %d and %q", web.Size, web.Note, size, note)
	}
}

// incidental matches what differs between two runs of an engine, colour resets, and the shim's line on what it left out.
var incidental = regexp.MustCompile(`"@timestamp":"[^"]*"|after \d+s|"elapsed_seconds":\d+|\x1b\[0m|.*tfsift: 1 change left out.*\n`)

// The shim with a rule and the baseline's record must print what the engine prints with ignore_changes.
func TestShimSpeaksAsTheEngine(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, shimmed *enginetest.Stack) {
		plain := enginetest.New(t, shimmed.Engine)
		plain.Env = append(plain.Env, "TF="+string(plain.Engine))
		plain.Write("main.tf", strings.Replace(scaledStack, "ignore_changes = []", "ignore_changes = [size]", 1))
		useShim(t, shimmed)
		shimmed.Write("main.tf", scaledStack)
		shimmed.Write(".tfsift.hcl", autoscalerRule)
		shimmed.Tfsift("init").Exits(0)
		same := func(exitCode int, script string) {
			t.Helper()
			want, got := plain.Shell(script).Exits(exitCode), shimmed.Shell(script).Exits(exitCode)
			transcript := func(r enginetest.Result) string {
				return incidental.ReplaceAllString(r.Stdout+"\nstderr:\n"+r.Stderr, "")
			}
			if diff := cmp.Diff(transcript(want), transcript(got)); diff != "" {
				t.Errorf("%s (-engine +shim):\n%s", script, diff)
			}
		}

		same(0, `$TF init >/dev/null && echo yes | $TF apply -var note=1`)
		scale(plain, "web", 8)
		scale(shimmed, "web", 8)
		same(0, `$TF plan -var note=1 -detailed-exitcode`)
		same(2, `echo 2 | $TF plan -out saved -detailed-exitcode -no-color`)
		same(0, `cd .. && $TF -chdir=stack apply -no-color saved`)
		same(1, `echo y | $TF apply -var note=3 -auto-approve -auto-approve=0`)
		same(0, `TF_CLI_ARGS=-json TF_CLI_ARGS_plan=-destroy TF_CLI_ARGS_apply="-var 'note=4' -auto-approve" $TF apply`)
		wantWeb(t, shimmed, 8, "4")
		same(1, `$TF plan -input=false; $TF plan -bogus; $TF apply -json; $TF apply absent; $TF apply -help; $TF output; $TF -no-color apply`)
		same(0, `echo yes | $TF destroy -var note=4 -no-color`)
	})
}

func TestShimAppliesSavedPlansByTheRules(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, enginetest.Terraform)
	useShim(t, s)
	s.Up(scaledStack, "-var=note=1")
	s.Write(".tfsift.hcl", autoscalerRule)
	scale(s, "web", 8)

	s.Shell(`$REAL plan -var note=2 -out plain >/dev/null && $TF apply -no-color plain`).Exits(0).Says(`"1" -> "2"`).Omits("8 -> 3")
	wantWeb(t, s, 8, "2")

	// A plan is stale once state has moved, though a new one could be made.
	s.Shell(`$REAL plan -var note=3 -out plain`).Exits(0)
	s.Shell(`$TF apply -auto-approve -var note=2 -replace fake_thing.absent && $REAL taint fake_thing.web && $REAL untaint fake_thing.web`).Exits(0)
	s.Shell(`$TF apply plain`).Exits(1).Says("Saved plan is stale")

	// What an operator accepted against a rule stands, until the rules change.
	s.Shell(`TFSIFT_ARGS="--accept path:size" $TF plan -var note=2 -out chosen`).Exits(0).Says("size")
	s.Write(".tfsift.hcl", strings.Replace(autoscalerRule, "reason", "always = true\n  reason", 1))
	s.Shell(`$TF apply chosen`).Exits(0)
	wantWeb(t, s, 8, "2")
	s.Shell(`tfsift plan --accept path:size --out chosen -- -var note=2 && $TF apply chosen`).Exits(0)
	wantWeb(t, s, 3, "2")
}

func TestShimSaysThatRulesNeedARefresh(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, enginetest.Terraform)
	useShim(t, s)
	s.Up(scaledStack, "-var=note=1")
	s.Write(".tfsift.hcl", autoscalerRule)
	s.Shell(`$TF plan -var note=2`).Exits(0).Omits("without a full refresh")
	s.Shell(`TF_CLI_ARGS_apply=-refresh=false $TF apply -auto-approve -var note=2`).Exits(0).Says("without a full refresh")
}

func TestAnApplyWithoutARefreshAsksBeforeItOverwritesAKeptValue(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		useShim(t, s)
		s.Up(scaledStack+`resource "fake_thing" "other" { name = "other" }`, "-var=note=1")
		s.Write(".tfsift.hcl", autoscalerRule)
		const apply = `TF_CLI_ARGS_apply=-refresh=false $TF apply -auto-approve -var note=`
		scale(s, "other", 8)
		reads := s.Reads("other")
		s.Shell(apply + "2").Exits(0)
		expect(t, "reads of what is not written", s.Reads("other"), reads)

		scale(s, "web", 8)
		s.Shell(apply+"3").Exits(1).Says("fake_thing.web:size", "--confirm")
		s.Write(".tfsift.hcl", "")
		s.Tfsift("apply", "--auto-approve", "--ignore", "origin:drift", "-refresh=false", "-var=note=3").Exits(1).Says("fake_thing.web:size")
		wantWeb(t, s, 8, "2")

		s.Write(".tfsift.hcl", autoscalerRule)
		s.Fail(enginetest.Reading, "web", "The API is down")
		refusal := s.Shell(apply+"3").Exits(1).Says("could not be read", "--confirm")
		wantWeb(t, s, 8, "2")
		s.Shell("TFSIFT_ARGS='" + regexp.MustCompile(`--confirm \w+`).FindString(refusal.Stderr) + "' " + apply + "3").Exits(0)
		expect(t, "note", s.Thing("web").Note, "3")
	})
}

func TestShimKeepsSecretsAndLeavesNoFailedPlan(t *testing.T) {
	t.Parallel()
	const secret, token = "correct-horse-battery", "short-lived-token"
	s := enginetest.New(t, enginetest.Terraform)
	useShim(t, s)
	s.Env = append(s.Env, "TF_VAR_password="+secret)
	s.Up(`
variable "password" { sensitive = true }
variable "token" { ephemeral = true }
variable "note" { default = "1" }
resource "fake_thing" "web" {
  name   = "web"
  size   = 3
  note   = var.note
  secret = var.password
  tags   = { copy = nonsensitive("${var.note}:${var.password}") }
}
output "copy" { value = fake_thing.web.tags }`, "-var=token=x")
	s.Write(".tfsift.hcl", autoscalerRule)
	scale(s, "web", 8)

	// No plan carries the ephemeral variable, and it is asked for only once.
	result := s.Shell(`printf '`+token+`\nyes\n' | $TF apply -var note=2`).Exits(0).Says("2:(sensitive)").Omits(secret, token)
	if asked := strings.Count(result.Stdout, "var.token"); asked != 1 {
		t.Errorf("the variable was asked for %d times", asked)
	}
	wantWeb(t, s, 8, "2")

	s.Shell(`$REAL plan -var token=x -out saved`).Exits(0)
	s.Fail(enginetest.Reading, "web", "the server refused "+secret)
	s.Shell(`$TF plan -var token=x -out saved`).Exits(1).Says("Planning failed", "the server refused (sensitive)").Omits(secret)
	if _, err := os.Stat(filepath.Join(s.Dir, "saved")); err == nil {
		t.Error("a plan was left at -out")
	}
}

func TestShimPassesInterruptsOn(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, enginetest.Terraform)
	shim := filepath.Join(useShim(t, s), "terraform")
	s.Up(scaledStack, "-var=note=1")
	s.Write(".tfsift.hcl", autoscalerRule)

	s.Stall(enginetest.Writing, "web")
	log := filepath.Join(s.Dir, "log")
	cmd := s.Command("sh", "-c", `exec "$0" apply -auto-approve -var note=2 >"$1" 2>&1`, shim, log)
	wait := s.Start(cmd)
	s.AwaitStall()
	for _, answer := range []string{"Interrupt received", "Two interrupts received"} {
		if err := cmd.Process.Signal(syscall.SIGINT); err != nil {
			t.Fatal(err)
		}
		s.Shell(`for i in $(seq 1200); do grep -q "` + answer + `" log && exit; sleep .1; done; cat log; exit 1`).Exits(0)
	}
	wait().Exits(1)
}

func TestShimFindsTheRealEngine(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, enginetest.Terraform)
	shim := useShim(t, s)
	s.Up(scaledStack, "-var=note=1")
	scale(s, "web", 8)
	// As a version manager does, this runs the first other terraform on PATH, which is the shim.
	s.Write("manager/terraform", "#!/bin/sh\necho \"$*\" >>"+filepath.Join(s.Dir, "calls")+"\nexec "+filepath.Join(shim, "terraform")+" \"$@\"\n")
	s.Shell(`chmod +x manager/terraform`).Exits(0)
	managed := "PATH=" + shim + ":$PWD/manager:$PATH; "

	s.Shell(managed + `terraform plan -var note=1 -detailed-exitcode`).Exits(2)
	if calls := s.Read("calls"); calls != "plan -var note=1 -detailed-exitcode\n" {
		t.Errorf("with no rules, the engine was called so:\n%s", calls)
	}
	s.Write(".tfsift.hcl", autoscalerRule)
	s.Shell(managed + `terraform plan -var note=1 -detailed-exitcode`).Exits(0)
	// tfsift's own plan must show what the shim's would leave out.
	s.Shell(managed+`tfsift report --format json -- -var note=1`).Exits(0).Says(`"planned":true`, `"decision":"ignore"`)
	s.Shell("PATH=" + shim + " terraform version").Exits(1).Says("the real terraform is not on PATH")
	s.Tfsift("shim", "manager").Exits(1).Says("is not tfsift's")
}

func TestShimHidesAnIDThatOnlyThePlanKnowsToBeSecret(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, enginetest.Terraform)
	useShim(t, s)
	s.Up(webWith("") + `resource "fake_thing" "user" {
  name   = "user"
  secret = fake_thing.web.id
}
output "web" { value = "at ${fake_thing.web.id}" }`)
	s.Write(".tfsift.hcl", autoscalerRule)
	id := s.Thing("web").ID
	s.Shell("$TF plan -no-color").Exits(0).Says("fake_thing.web: Refreshing state... [id=(sensitive)]").Omits(id)
	s.Shell("$TF plan -json").Exits(0).Says(`"refresh_start"`).Omits(id)
	s.AtTerminal("$TF plan", "").Exits(0).Says("fake_thing.web: Refreshing state...").Omits(id)

	// The new id is a secret too, and no plan has it yet.
	for _, apply := range []string{"$TF apply -auto-approve", "tfsift apply --auto-approve --"} {
		result := s.Shell(apply+" -replace=fake_thing.web").Exits(0).Says("fake_thing.web: Creation complete", `web = "at (sensitive)"`)
		result.Omits(id, s.Thing("web").ID)
	}
}

func TestAProvisionersTerraformObeysItsOwnRules(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, enginetest.Terraform)
	useShim(t, s)
	s.Write("inner/main.tf", scaledStack)
	s.Shell("cd inner && $REAL init && $REAL apply -auto-approve -var note=1").Exits(0)
	s.Write("inner/.tfsift.hcl", autoscalerRule)
	scale(s, "web", 8)
	s.Write("main.tf", `resource "terraform_data" "release" {
  provisioner "local-exec" { command = "terraform -chdir=inner apply -auto-approve -var note=2" }
}`)
	s.Shell(`$TF init && TFSIFT_ARGS="--accept address:terraform_data.release" $TF apply -auto-approve`).Exits(0)
	wantWeb(t, s, 8, "2")
}

func TestOnlyAPersonAnswersTheShimsQuestions(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, enginetest.Terraform)
	useShim(t, s)
	s.Up(scaledStack, "-var=note=1")
	scale(s, "web", 8)
	s.Run("apply", "-refresh-only", "-auto-approve", "-var=note=1")
	s.Write(".tfsift.hcl", autoscalerRule)
	const apply = "$TF apply -no-color -var note=2"

	s.Shell("echo yes | "+apply).Exits(1).Says("needs your answer", "TFSIFT_ARGS")
	s.AtTerminal(apply+" -auto-approve", "yes\n").Exits(1).Says("needs your answer")
	s.AtTerminal(apply, "no\n").Exits(1).Says("needs your answer", "Apply cancelled")
	wantWeb(t, s, 8, "1")
	s.AtTerminal(apply, "yes\n").Exits(0).Says("Best guess: set to 3", "If you approve")
	wantWeb(t, s, 3, "2")
}

func TestTheShimStartsTheEngineOnceWhereTfsiftIsNotUsed(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, enginetest.Terraform)
	s.Up(scaledStack, "-var=note=1")
	s.Shell("git init -q").Exits(0)
	starts := logStarts(t, s)
	useShim(t, s)
	s.Shell("$TF plan -var=note=2 -out=saved && $TF apply -auto-approve -var=note=3").Exits(0)
	expect(t, "the engine's starts", starts(), "plan apply")
}
