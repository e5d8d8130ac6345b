//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

var usedByExpressions = configtest.Files{
	"data/a.txt": "a\n", "data/crlf.txt": "\ufeffa\r\n", "data/binary": "\xff\x00", "data/deep/b.txt": "b",
	"data/list.tftpl":  "%{ for item in items ~}\n${upper(item)}: ${name}\n%{ endfor ~}\n",
	"data/outer.tftpl": `${jsonencode({ n = n, text = file("data/a.txt") })}`,
	"modules/child/main.tf": `
variable "size" { type = string }
output "out" { value = [var.size, path.module, file("${path.module}/../../data/a.txt")] }`,
	"inputs.tf": `
locals { template = "n is $${n}" }
module "child" {
  source = "./modules/child/"
  size   = 3
}
variable "typed" { type = set(string) }
variable "object" { type = object({ a = number, b = optional(list(string), [1]), c = optional(bool) }) }
variable "not_null" {
  nullable = false
  default  = "fallback"
}`,
	"terraform.tfvars": "typed = [2, 1, 2]\nobject = { a = \"1\" }\nnot_null = null\n",
}

// Each expression is tried in try(), so that a failure must be the engine's too.
func TestExpressionsGiveWhatTheEnginesGive(t *testing.T) {
	expressions := strings.Split(strings.TrimSpace(string(configtest.Must(os.ReadFile("testdata/expressions.txt")))), "\n")
	var outputs strings.Builder
	for i, expression := range expressions {
		fmt.Fprintf(&outputs, "output \"o%d\" { value = [try(%s, \"it fails\")] }\n", i, expression)
	}
	for _, engine := range []enginetest.Engine{enginetest.Terraform, enginetest.Tofu} {
		t.Run(string(engine), func(t *testing.T) {
			plan := planOfOutputs(t, enginetest.Require(t, string(engine)), outputs.String())
			config := eval.New(tfconfig.Load(".", tfconfig.Options{}), plan)
			if len(plan.Changes) != len(expressions) {
				t.Fatalf("the plan has %d outputs for %d expressions", len(plan.Changes), len(expressions))
			}
			planned := map[model.Address]model.Value{}
			for _, change := range plan.Changes {
				planned[change.Address] = change.Desired
			}
			for i, expression := range expressions {
				address := model.OutputAddress(fmt.Sprint("o", i))
				if got, want := config.Setting(address, model.Path{}).Value, planned[address]; !got.Equal(want) {
					t.Errorf("%s: got %s, want %s", expression, got, want)
				}
			}
		})
	}
}

func planOfOutputs(t *testing.T, engine, outputs string) *model.Plan {
	t.Helper()
	usedByExpressions.Write(t)
	if err := os.WriteFile("outputs.tf", []byte(outputs), 0o600); err != nil {
		t.Fatal(err)
	}
	var shown []byte
	for _, args := range [][]string{{"init"}, {"plan", "-no-color", "-out=plan"}, {"show", "-json", "plan"}} {
		var stderr strings.Builder
		var err error
		cmd := exec.Command(engine, args...)
		cmd.Env, cmd.Stderr = append(os.Environ(), "CHECKPOINT_DISABLE=1"), &stderr
		if shown, err = cmd.Output(); err != nil {
			t.Fatalf("%s: %v\n%s", args[0], err, stderr.String())
		}
	}
	return configtest.Must(planparse.Read(strings.NewReader(string(shown)), planparse.Options{}))[0]
}
