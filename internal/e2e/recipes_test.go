package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/tfsift/tfsift/internal/enginetest"
)

var (
	yamlBlock     = regexp.MustCompile("(?s)```yaml\n(.*?)```")
	tfsiftCommand = regexp.MustCompile(`(?m)^ *(?:- )?(?:run: )?(tfsift (?:report|check|apply|record)\b.*)$`)
)

func recipes(t *testing.T, pattern *regexp.Regexp) (found []string) {
	t.Helper()
	page, err := os.ReadFile("../../docs/pipelines.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range pattern.FindAllStringSubmatch(strings.ReplaceAll(string(page), "\r\n", "\n"), -1) {
		found = append(found, match[1])
	}
	if found == nil {
		t.Fatalf("nothing on the page matches %s", pattern)
	}
	return found
}

func TestRecipesAreValidWorkflows(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, enginetest.Terraform)
	args := []string{"-shellcheck=", "-pyflakes="}
	for i, block := range recipes(t, yamlBlock) {
		var recipe struct{ Jobs map[string]yaml.Node }
		if err := yaml.Unmarshal([]byte(block), &recipe); err != nil {
			t.Errorf("%v in:\n%s", err, block)
		}
		if recipe.Jobs != nil {
			args = append(args, fmt.Sprint(i, ".yml"))
			s.Write(args[len(args)-1], block)
		}
	}
	s.Finish(s.Command(enginetest.Require(t, "actionlint"), args...)).Exits(0)
}

func TestRecipeCommands(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, enginetest.Terraform)
	s.Up(`resource "fake_thing" "a" {
	  name = "a"
	  size = 3
	}`)
	s.Change("a", func(thing *enginetest.Thing) { thing.Size = 8 })
	s.Run("plan", "-input=false", "-out=tfplan")
	plan := s.Run("show", "-json", "tfplan")
	for _, file := range []string{"plan.json", "live/eu/plan.json", "live/us/plan.json"} {
		s.Write(file, plan)
	}
	s.Env = append(s.Env, "SHOWFILE=plan.json", "GITHUB_STEP_SUMMARY=summary.md")

	for _, command := range recipes(t, tfsiftCommand) {
		result := s.Shell(command)
		switch {
		case strings.HasPrefix(command, "tfsift check"):
			result.Exits(2).Says("fake_thing.a")
		case strings.HasPrefix(command, "tfsift report") && !strings.Contains(command, ">"):
			result.Exits(0).Says("→ 3")
		default:
			result.Exits(0)
		}
	}

	for _, file := range []string{"comment.md", "summary.md", "review.md", "drift.sarif", ".tfsift.baseline.json"} {
		if content := s.Read(file); !strings.Contains(content, "fake_thing.a") {
			t.Errorf("%s does not name the resource:\n%s", file, content)
		}
	}
	if size := s.Thing("a").Size; size != 3 {
		t.Errorf("the size is %d after the apply", size)
	}
}
