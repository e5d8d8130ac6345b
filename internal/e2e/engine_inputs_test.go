//go:build e2e && unix

package e2e

import (
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

const notedStack = `
variable "note" { default = "default" }
resource "fake_thing" "web" {
  name = "web"
  size = 3
  note = var.note
}`

// ruledStack has the shim, the baseline in state, and a size of 8 that a rule keeps. So each apply needs a second plan.
func ruledStack(t *testing.T, s *enginetest.Stack) {
	t.Helper()
	s.Up(notedStack, "-var=note=first")
	s.Write(".tfsift.hcl", autoscalerRule)
	s.Tfsift("init").Exits(0)
	s.Tfsift("record", "--", "-var=note=first").Exits(0)
	useShim(t, s)
	scale(s, "web", 8)
}

// behindShim puts a program of the engine's name on PATH, between the shim and the real one.
func behindShim(s *enginetest.Stack, script string) {
	s.Write("../wrapper/"+string(s.Engine), script)
	path := s.Shell(`chmod +x ../wrapper/*; printf %s "${PATH%%:*}:$(cd ../wrapper; pwd):${PATH#*:}"`).Exits(0).Stdout
	s.Env = append(s.Env, "PATH="+path)
}

func TestPipedVariablesReachEveryRunOfTheEngine(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		ruledStack(t, s)
		for note, script := range map[string]string{
			"piped":      `echo 'note = "piped"' | tfsift apply --auto-approve -- -var-file /dev/stdin`,
			"redirected": `echo 'note = "redirected"' >../file; $TF apply -auto-approve -var-file=/dev/stdin <../file`,
			"named":      `mkfifo v.json; echo '{"note": "named"}' >v.json & TF_CLI_ARGS=-var-file=v.json tfsift apply --auto-approve`,
			"descriptor": `echo 'note = "descriptor"' | $TF apply -auto-approve -var-file=/dev/fd/7 7<&0 </dev/null`,
		} {
			s.Shell(script).Exits(0)
			wantWeb(t, s, 8, note)
		}
	})
}

func TestAPlanThatReportsAnErrorIsNotApplied(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		ruledStack(t, s)
		s.Write("broken.tfvars", `note = "unclosed`)
		for _, script := range []string{
			`tfsift apply --auto-approve -- -var-file=absent.tfvars`,
			`tfsift check -- -var-file=broken.tfvars`,
			`tfsift apply --auto-approve -- destroy`,
			`TF_CLI_ARGS_plan=-destroy tfsift apply --auto-approve`,
			`TF_CLI_ARGS="-var 'note=first" tfsift apply --auto-approve`,
			`$TF apply -auto-approve -var-file=broken.tfvars`,
			`$TF apply -auto-approve -json -var-file=absent.tfvars`,
			`$TF plan -out=saved -var-file=absent.tfvars`,
			`$TF destroy -destroy -auto-approve`,
			`TF_CLI_ARGS="-var 'note=first" $TF apply -auto-approve`,
		} {
			s.Shell(script).Exits(1)
			wantWeb(t, s, 8, "first")
		}
		// The engines call this an error, and go on.
		s.Shell(`TF_PLUGIN_CACHE_DIR=$PWD/absent $TF plan -var note=first`).Exits(0)
	})
}

func TestTheWarningsOfAPlanAreShown(t *testing.T) {
	enginetest.OnBoth(t, func(_ *testing.T, s *enginetest.Stack) {
		s.Up(notedStack)
		s.Write("prod.tfvars", `ntoe = "misspelt"`)
		applyNow(s, "-var-file=prod.tfvars", "-target=fake_thing.web").Exits(0).Says("Warning: Value for undeclared variable", "ntoe").Omits("targeting is in effect")
	})
}

func TestAnApplyPlansWithTheArgumentsForApply(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		ruledStack(t, s)
		s.Write("my values.tfvars", `note = "it's; set"`)
		behindShim(s, "#!/bin/sh\n"+`echo "$* [$TF_CLI_ARGS $TF_CLI_ARGS_apply]" >>../calls; exec "$REAL" "$@"`)
		s.Shell(`TF_CLI_ARGS_plan=-lock=false TF_CLI_ARGS_apply='-auto-approve -var-file="my values.tfvars"' tfsift apply --auto-approve`).Exits(0)
		wantWeb(t, s, 8, "it's; set")
		s.Shell(`grep ^apply ../calls`).Exits(0).Omits("-lock=false")

		s.Change("web", func(web *enginetest.Thing) { web.Note = "adopted" })
		s.Shell(`TF_CLI_ARGS_plan='-var-file="my values.tfvars"' tfsift export --as adopt --select path:note --write`).Exits(0)
		expect(t, "the file", strings.TrimSpace(s.Read("my values.tfvars")), `note = "adopted"`)
	})
}

func TestAWrapperThatHidesChangesAndInputSkipsNoApproval(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(notedStack, "-var=note=first")
		s.Write(".tfsift.hcl", autoscalerRule)
		useShim(t, s)
		behindShim(s, "#!/bin/sh\n"+`"$REAL" "$@" </dev/null; code=$?; [ $code = 2 ] || exit $code`)

		s.Shell(`$TF plan -detailed-exitcode`).Exits(2)
		s.Shell(`echo no | $TF apply`).Exits(1).Says("Apply cancelled")
		s.Shell(`$TF destroy`).Exits(1).Says("Do you really want")
		scale(s, "web", 8)
		s.Shell(`$TF apply -refresh-only -var note=first`).Exits(1).Says("Would you like to update")
		wantWeb(t, s, 8, "first")

		s.Tfsift("init").Exits(0)
		for _, note := range []string{"second", "third"} {
			s.Shell(`echo yes | $TF apply -var note=` + note).Exits(0).Omits("Warning")
			wantWeb(t, s, 8, note)
		}
	})
}

func TestTheShimTakesThePlaceOfGitHubsWrapper(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, enginetest.Terraform)
	ruledStack(t, s)
	behindShim(s, "#!/usr/bin/env node\nprocess.exit(9)")
	s.Shell(`ln -s "$REAL" ../wrapper/terraform-bin; GITHUB_OUTPUT=../outputs $TF plan -no-color -detailed-exitcode`).Exits(0)
	s.Shell(`cat ../outputs`).Says("stdout<<", `"first" -> "default"`).Omits("format_version", "8 -> 3")
	expect(t, "the output exitcode", s.Shell(`sed -n '/^exitcode<</{n;p;}' ../outputs`).Stdout, "2\n")
}

// The wrapper does as later versions of OpenTofu do: it takes --chdir DIR, and -json-into FILE where there is no -json.
func TestFlagsOfLaterEnginesKeepTheRules(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, enginetest.Tofu)
	ruledStack(t, s)
	if s.Shell(`cd ..; $TF --chdir stack destroy -auto-approve`).Code == 0 {
		t.Fatal("the shim took a command line that the engine refuses")
	}
	behindShim(s, `#!/bin/sh
if [ "$1" = --chdir ]; then dir=$2; shift 2; set -- "-chdir=$dir" "$@"; fi
for word; do
  shift
  case $word in -json-into=*) into=${word#*=} ;; -json) json=1; set -- "$@" "$word" ;; *) set -- "$@" "$word" ;; esac
done
[ -z "$into" ] || { [ -z "$json" ] || exit 1; "$REAL" "$@" -json >"$into"; }
exec "$REAL" "$@"`)

	s.Shell(`$TF plan -var note=first -json-into events; cat events`).Exits(0).Says("change_summary").Omits("planned_change")
	s.Shell(`TF_CLI_ARGS_plan=-json-into=events tfsift report`).Exits(0)
	s.Shell(`cd ..; $TF --chdir stack apply -auto-approve -var note=second`).Exits(0)
	wantWeb(t, s, 8, "second")
}

func TestTheShimGeneratesConfigurationBesideAKeptValue(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		ruledStack(t, s)
		s.Write("import.tf", "import {\n  to = terraform_data.found\n  id = \"found\"\n}\n")
		s.Shell(`$TF plan -no-color -var note=second -generate-config-out=generated.tf -out=saved`).Exits(0).Says("config will be generated").Omits("8 -> 3")
		s.Shell(`cat generated.tf`).Says(`resource "terraform_data" "found"`)
		s.Shell(`$TF apply saved && $TF state list`).Exits(0).Says("1 imported")
		wantWeb(t, s, 8, "second")
	})
}

func TestRefuseGoesByThePlanThatWouldBeApplied(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(notedStack, "-var=note=first")
		useShim(t, s)
		s.Change("web", func(web *enginetest.Thing) { web.Zone = "moved" })
		id := s.Thing("web").ID
		s.Env = append(s.Env, "TFSIFT_ARGS=--refuse action:destroy")
		for _, script := range []string{
			`tfsift apply --auto-approve --refuse action:destroy`,
			`tfsift plan --out saved --refuse action:destroy`,
			`$TF plan`,
			`$TF apply -auto-approve`,
			`$TF destroy -auto-approve`,
			`tfsift plan --out saved && $TF apply saved`,
			`$REAL plan -out saved && $TF apply saved`,
		} {
			s.Shell(script).Exits(1).Says("--refuse forbids", "fake_thing.web").Omits("(delete) (delete)")
		}
		s.Shell(`TFSIFT_ARGS='--ignore path:a|b --refuse action:destroy' $TF apply -auto-approve`).Exits(1).Says("put quotes")
		applyNow(s, "--refuse", "edit:branch").Exits(1).Says("needs --base")
		expect(t, "note", s.Thing("web").Note, "first")

		// With the zone kept, the edit of the note is an update.
		applyNow(s, "--ignore", "path:zone", "--refuse", "action:update").Exits(1).Says("note (update)")
		applyNow(s, "--ignore", "path:zone", "--refuse", "action:destroy", "--refuse", "action:replace", "--refuse", "path:zone").Exits(0)
		expect(t, "id and note", [2]string{s.Thing("web").ID, s.Thing("web").Note}, [2]string{id, "default"})
	})
}
