package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const ruleConfig = `resource "t" "web" {
  size  = 3
  image = "two"
}

resource "t" "quiet" {
  key = "correct-horse"
}
`

func TestWhatARuleExports(t *testing.T) {
	for _, c := range []struct{ reason, selector, style, says, writes string }{
		{"drift, and not the edit beside it", "address:t.web", "ignore-changes", "t.web:image is not exported", "ignore_changes = [size]"},
		{"a place that has no diff", `address:t.quiet path:tags["cost"]`, "ignore-changes", "later edits", `ignore_changes = [tags["cost"]]`},
		{"a doubtful diff that it names", "path:image", "ignore-changes", "may be an edit of yours", "ignore_changes = [image]"},
		{"nothing without a diff or a place", "type:t outside:added", "ignore-changes", "is not exported", ruleConfig},
		{"no guard where nothing is replaced", "path:size", "guard", "no guard for size", ruleConfig},
		{"the live value, and never over an edit", "address:t.web", "adopt", "t.web:image is not adopted", "size  = 8\n  image = \"two\""},
	} {
		t.Run(c.reason, func(t *testing.T) {
			r := newRuleRoot(t)
			r.write("main.tf", ruleConfig)
			r.add(0, "Saved", c.selector)
			r.run(0, c.says, "export", "plan.json", "--as", c.style)
			r.run(0, c.says, "export", "plan.json", "--as", c.style, "--write")
			r.run(0, "This export changes no file", "export", "plan.json", "--as", c.style, "--write")
			if written, _ := os.ReadFile(filepath.Join(r.dir, "main.tf")); !strings.Contains(string(written), c.writes) {
				t.Errorf("got\n%s", written)
			}
		})
	}
}

func TestExportAndAuditWithoutSources(t *testing.T) {
	r := newRuleRoot(t)
	r.add(0, "Saved", "path:size")
	r.run(0, "its block was not found", "export", "plan.json")
	r.run(0, "# Add to t.web:\nlifecycle {\n  ignore_changes = [size]\n}\n", "export", "plan.json")
	r.run(1, "use one of ignore-changes, guard, adopt", "export", "plan.json", "--as", "hcl")
	r.run(1, "no configuration", "audit", "plan.json")
	r.write("main.tf", `resource "t" "web" {}`)
	r.run(2, "Cannot tell for t.quiet", "audit", "plan.json")
	r.write("main.tf", ruleConfig)
	r.run(0, "No resource has ignore_changes", "audit", "plan.json")
}

func TestAuditOfRecordedPlans(t *testing.T) {
	t.Setenv("TFSIFT_CACHE_DIR", t.TempDir())
	for _, c := range []struct {
		name, command string
		code          int
		says          string
	}{
		{"masked-a", "audit", 2, "May be masked edits\n  docker_container.worker  image\n    configured  \"shop/worker:v2.20.3\""},
		{"masked-a", "report", 0, "docker_container.worker: ignore_changes may be masking an edit of image"},
		{"image-a", "audit", 2, "ignored on purpose\n  kubernetes_deployment_v1.rolled"},
		{"image-a", "audit", 2, `'address:kubernetes_deployment_v1.pinned path:spec[0].template[0].spec[0].container["app"].image'`},
		{"policytags-a", "audit", 0, "No edit is masked"},
	} {
		ruleRoot{t, filepath.Join("..", "..", "testdata", "cases", c.name, "config")}.run(c.code, c.says, c.command, filepath.Join("..", "plan.json"))
	}
}

func TestExportOfSelectedDiffs(t *testing.T) {
	for _, c := range []struct{ reason, selector, style, says, writes string }{
		{"drift, and not what may be an edit", "address:t.web", "adopt", "t.web:image is left out", "size  = 8\n  image = \"two\""},
		{"what may be an edit, by its path", "path:image", "adopt", "the selector names its path", "size  = 3\n  image = \"one\""},
		{"in another style", "origin:drift", "ignore-changes", "later edits", "ignore_changes = [size]"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			r := newRuleRoot(t)
			r.write("main.tf", ruleConfig)
			r.run(0, c.says, "export", "plan.json", "--as", c.style, "--select", c.selector, "--write")
			if written, _ := os.ReadFile(filepath.Join(r.dir, "main.tf")); !strings.Contains(string(written), c.writes) {
				t.Errorf("got\n%s", written)
			}
			r.run(1, "matches no change", "export", "plan.json", "--select", "path:sise")
		})
	}
}
