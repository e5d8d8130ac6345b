//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/template"

	"go.yaml.in/yaml/v3"

	"github.com/tfsift/tfsift/internal/enginetest"
)

// recipe returns the block of docs/ci.md whose first line is a comment with that name.
func recipe(t *testing.T, name string) string {
	t.Helper()
	page, err := os.ReadFile("../../docs/ci.md")
	if err != nil {
		t.Fatal(err)
	}
	match := regexp.MustCompile("(?s)```\\w+\n(# " + regexp.QuoteMeta(name) + "\n.*?)```").FindStringSubmatch(strings.ReplaceAll(string(page), "\r\n", "\n"))
	if match == nil {
		t.Fatalf("the page has no recipe %s", name)
	}
	return match[1]
}

func decodeRecipe[T workflow | gitlabCI | atlantisRepos | oneLiner](t *testing.T, name string) (decoded T) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(recipe(t, name)), &decoded); err != nil {
		t.Fatal(err)
	}
	return decoded
}

// team has a repository whose main is applied. An autoscaler has since set web's size to 8, and a refresh through the shim has
// saved that into state, so that only the record there tells it from an edit. The branch "edit" changes web's note.
type team struct {
	*enginetest.Stack
	t *testing.T
}

// newTeam keeps the root module in the directory root of the repository.
func newTeam(t *testing.T, root string) team {
	t.Helper()
	t.Parallel()
	enginetest.Require(t, "git")
	s := team{enginetest.New(t, enginetest.Terraform), t}
	s.Env = append(s.Env, "HOME="+s.TempDir, "GIT_CONFIG_NOSYSTEM=1", "ORIGIN="+s.Dir, "ROOT="+root)
	s.Write(root+"/main.tf", fmt.Sprintf(`
terraform {
  backend "local" { path = %q }
}
resource "fake_thing" "web" {
  name = "web"
  size = 3
  note = "first"
}`, filepath.Join(s.TempDir, "state")))
	s.Write(root+"/.tfsift.hcl", autoscalerRule)
	s.Write(".gitignore", ".terraform/\n")
	s.sh(`git config --global user.name Operator; git config --global user.email operator@example.test
		tfsift shim "$HOME/opt"; git init -q -b main
		(cd $ROOT; terraform init; tfsift init; tfsift apply --auto-approve)
		git add $ROOT/*.tf $ROOT/.tfsift.hcl $ROOT/.terraform.lock.hcl .gitignore; git commit -qm Start`)
	scale(s.Stack, "web", 8)
	s.sh(`"$HOME/opt/terraform" -chdir=$ROOT apply -refresh-only -auto-approve; git switch -qc edit`)
	s.Edit(root+"/main.tf", "first", "second")
	s.sh(`git commit -qam 'Change the note'; git switch -q main`)
	return s
}

func (s team) sh(script string) enginetest.Result {
	s.t.Helper()
	return s.Shell("set -e\n" + script).Exits(0)
}

// job runs steps in a fresh clone, ../job, until one fails.
func (s team) job(clone string, steps ...string) (result enginetest.Result) {
	s.t.Helper()
	s.sh(`rm -rf ../job; git clone -q ` + clone + ` "file://$ORIGIN" ../job`)
	for _, step := range steps {
		if result = s.Shell("set -e; cd ../job\n" + strings.ReplaceAll(step, "/opt/tfsift", "$HOME/opt")); result.Code != 0 {
			break
		}
	}
	return result
}

func (s team) wantComment(file string) {
	s.t.Helper()
	if comment := s.Read(file); !strings.Contains(comment, "Change the note") || !strings.Contains(comment, "autoscaler") {
		s.t.Errorf("the report does not name the branch's commit and the rule:\n%s", comment)
	}
}

type workflow struct {
	Jobs map[string]struct{ Steps []struct{ Run string } }
}

// steps returns the scripts of a job. Its actions only check out, install and upload.
func (w workflow) steps(job string) (scripts []string) {
	for _, step := range w.Jobs[job].Steps {
		if step.Run != "" {
			scripts = append(scripts, step.Run)
		}
	}
	return scripts
}

func TestRecipesAreValidWorkflows(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, enginetest.Terraform)
	for _, name := range []string{".github/workflows/terraform.yml", ".github/workflows/drift.yml", ".github/actions/tools/action.yml"} {
		s.Write(name, recipe(t, name))
	}
	s.Write(".git/HEAD", "")
	s.Finish(s.Command(enginetest.Require(t, "actionlint"), "-shellcheck=", "-pyflakes=")).Exits(0)
}

func TestGitHubRecipe(t *testing.T) {
	s := newTeam(t, ".")
	w := decodeRecipe[workflow](t, ".github/workflows/terraform.yml")
	s.Write("../bin/gh", "#!/bin/sh\ncp \"$5\" \"$ORIGIN/../posted.md\"\n")
	s.Env = append(s.Env, "GITHUB_BASE_REF=main", "NUMBER=1", "PATH="+s.sh(`chmod +x ../bin/gh; printf %s "$PWD/../bin:$PATH"`).Stdout)

	s.job("--branch edit", w.steps("review")...).Exits(0)
	s.wantComment("../posted.md")
	wantWeb(t, s.Stack, 8, "first")

	s.sh(`git merge -q edit`)
	s.Change("web", func(web *enginetest.Thing) { web.Users = []string{"hotfix"} })
	s.job("--depth 1", w.steps("apply")...).Exits(0)
	wantWeb(t, s.Stack, 8, "second")
	if users := s.Thing("web").Users; len(users) != 1 {
		t.Errorf("the hotfix is gone: %v", users)
	}

	s.Edit("main.tf", `name = "web"`, `name = "renamed"`)
	s.sh(`git commit -qam Rename`)
	s.job("--depth 1", w.steps("apply")...).Exits(1).Says("--refuse forbids")
	wantWeb(t, s.Stack, 8, "second")
}

func TestNightlyRecipe(t *testing.T) {
	s := newTeam(t, "live/web")
	steps := decodeRecipe[workflow](t, ".github/workflows/drift.yml").steps("drift")
	s.Env = append(s.Env, "GITHUB_STEP_SUMMARY=summary.md")
	s.job("--depth 1", steps...).Exits(0).Says("Check passed")

	s.Change("web", func(web *enginetest.Thing) { web.Note = "by hand" })
	s.job("--depth 1", steps...).Exits(2)
	sarif := s.Read("../job/drift.sarif")
	if strings.Count(sarif, `"level":"warning"`) != 1 || strings.Contains(sarif, "web size") || !strings.Contains(sarif, `"uri":"live/web/main.tf"},"region":{"startLine":8,`) {
		t.Errorf("want one warning, at the note's line, and none for the ruled size:\n%s", sarif)
	}

	s.Write("live/broken/main.tf", "resource {")
	s.sh(`git add live/broken; git commit -qm Break`)
	s.job("--depth 1", steps...).Exits(1).Says("there is no plan of live/broken")
}

type gitlabCI map[string]struct {
	Before    []string `yaml:"before_script"`
	Script    []string
	After     []string `yaml:"after_script"`
	Artifacts struct{ Paths []string }
}

func (ci gitlabCI) steps(job string) []string {
	return slices.Concat(ci["default"].Before, ci[job].Script, ci[job].After)
}

func TestGitLabRecipe(t *testing.T) {
	s := newTeam(t, ".")
	ci := decodeRecipe[gitlabCI](t, ".gitlab-ci.yml")
	s.Env = append(s.Env, "CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main")
	s.job("--single-branch --branch edit", ci.steps("review")...).Exits(0)
	s.wantComment("../job/" + ci["review"].Artifacts.Paths[0])

	s.sh(`git merge -q edit`)
	artifact := ci["plan"].Artifacts.Paths[0]
	s.job("--depth 1", append(ci.steps("plan"), "cp "+artifact+" ..")...).Exits(0)
	s.job("--depth 1", append([]string{"cp ../" + artifact + " ."}, ci.steps("apply")...)...).Exits(0)
	wantWeb(t, s.Stack, 8, "second")
}

type atlantisRepos struct {
	Repos     []struct{ Workflow string }
	Workflows map[string]map[string]struct{ Steps []struct{ Run string } }
}

func TestAtlantisRecipe(t *testing.T) {
	s := newTeam(t, ".")
	config := decodeRecipe[atlantisRepos](t, "repos.yaml")
	stage := func(name string) (script string) {
		for _, step := range config.Workflows[config.Repos[0].Workflow][name].Steps {
			script += step.Run + "\n"
		}
		return script
	}
	s.Env = append(s.Env, "WORKSPACE=default", "PLANFILE="+filepath.Join(s.Dir, "..", "job", "default.tfplan"))
	s.job("--depth 1 --branch edit", `COMMENT_ARGS='\-\t\a\r\g\e\t,\x\.\y\[\"\a\ \b\"\]'`+"\n"+stage("plan")).Exits(0).Says("No changes.")
	s.job("--depth 1 --branch edit", stage("plan")+stage("apply")).Exits(0).
		Says("Plan: 0 to add, 1 to change, 0 to destroy.", "Apply complete! Resources: 0 added, 1 changed, 0 destroyed.").
		Omits("terraform_data", "size", "Warning")
	s.sh(`test ! -e "$PLANFILE"`)
	wantWeb(t, s.Stack, 8, "second")
}

// oneLiner has the settings of Spacelift, Digger and Terrateam.
type oneLiner struct {
	Plan      string
	Workflows map[string]struct{ Plan struct{ Steps []yaml.Node } }
	Engine    struct {
		Command string `yaml:"override_tf_cmd"`
	}
}

func TestOneLineRecipes(t *testing.T) {
	s := newTeam(t, ".")
	var spacelift strings.Builder
	run := struct {
		Lock, Refresh bool
		PlanFileName  string
		Targets       []string
	}{true, true, "saved", nil}
	var digger struct{ Run string }
	if err := template.Must(template.New("").Parse(decodeRecipe[oneLiner](t, ".spacelift/workflow.yml").Plan)).Execute(&spacelift, run); err != nil {
		t.Fatal(err)
	}
	if err := decodeRecipe[oneLiner](t, "digger.yml").Workflows["default"].Plan.Steps[1].Decode(&digger); err != nil {
		t.Fatal(err)
	}
	terrateam := decodeRecipe[oneLiner](t, ".terrateam/config.yml").Engine.Command + " plan -out saved"

	s.Env = append(s.Env, "DIGGER_PLANFILE=saved")
	s.sh(`git merge -q edit`)
	for _, plan := range []string{spacelift.String(), digger.Run, terrateam} {
		s.job("--depth 1", "terraform init", plan, "terraform apply -auto-approve saved").Exits(0)
		wantWeb(t, s.Stack, 8, "second")
	}
}

func TestHCPRecipe(t *testing.T) {
	enginetest.Require(t, "curl")
	enginetest.Require(t, "jq")
	s := newTeam(t, ".")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer token" || r.URL.Path != "/api/v2/runs/run-1/plan/json-output" {
			http.NotFound(w, r)
			return
		}
		http.ServeFile(w, r, filepath.Join(s.Dir, "..", "run.json"))
	}))
	defer server.Close()
	s.Env = append(s.Env, "TOKEN=token", "RUN_ID=run-1", "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1")
	gate := func() enginetest.Result {
		s.sh(`terraform plan -out ../run; terraform show -json ../run >../run.json`)
		return s.job("--depth 1", strings.Replace(recipe(t, "gate.sh"), "https://app.terraform.io", server.URL, 1))
	}
	gate().Exits(1).Says("would undo")
	scale(s.Stack, "web", 3)
	gate().Exits(0)
}
