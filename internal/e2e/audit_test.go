//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

func TestAudit(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Write("app/main.tf", `variable "zone" {}
resource "fake_thing" "inner" {
  name = "inner"
  zone = var.zone
  note = base64gzip(var.zone)
  lifecycle {
    ignore_changes  = all
    prevent_destroy = true
  }
}`)
		s.Up(`variable "size" { default = 2 }
locals { zone = "zone-1" }
module "app" {
  source = "./app"
  zone   = local.zone
}
resource "fake_thing" "a" {
  name   = "a"
  note   = module.app == null ? "" : "same"
  size   = var.size
  secret = "first-secret-value"
  policy = jsonencode({ a = 1 })
  tags   = { team = "web", made = timestamp() }
  lifecycle { ignore_changes = [note, size, secret, policy, tags["cost"], tags["made"]] }
}`)
		s.Tfsift("record").Exits(0)
		s.Change("a", func(x *enginetest.Thing) { x.Tags["cost"], x.Policy = "4711", `{ "a": 1 }` })
		s.Tfsift("audit").Exits(0).Says("Outside changes", `"4711"`, "Normalizations", "No edit is masked",
			"tfsift rule add 'address:fake_thing.a path:size'").Omits("Note:")

		state := s.Read("terraform.tfstate")
		s.Edit("main.tf", "zone-1", "zone-2", "first-secret", "other-secret")
		// The evaluator lacks base64gzip: only the throwaway plan can tell the note.
		audit := s.Tfsift("audit", "--", "-var", "size=3").Exits(2).Omits("Note:", "secret-value", "could not be worked out").Says(
			"module.app.fake_thing.inner  zone", `"zone-2"`, `"zone-1"`, "module.app.fake_thing.inner  note", "configured  3", "fake_thing.a  secret")
		// The baseline could not record the note, so that alone is in doubt.
		if strings.Count(audit.Stdout, "has been edited") != 3 || strings.Count(audit.Stdout, "Cannot tell") != 1 {
			t.Errorf("want three edits and one doubt:\n%s", audit.Stdout)
		}
		if s.Read("terraform.tfstate") != state || !strings.Contains(s.Read("app/main.tf"), "= all") {
			t.Error("the audit changed a file")
		}
		s.Tfsift("report").Exits(0).Says(`is masking an edit of zone: configured "zone-2", live "zone-1"`).Omits("secret-value")
	})
}

func TestARuleBesideAGuardLetsTheEditThrough(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(`locals { image = "app:v1" }
resource "terraform_data" "image" { triggers_replace = local.image }
resource "fake_thing" "a" {
  name  = "a"
  image = local.image
  lifecycle {
    ignore_changes       = [image]
    replace_triggered_by = [terraform_data.image]
  }
}`)
		s.Tfsift("rule", "add", "type:fake_thing path:image", "--reason", "digest", "--not-edited").Exits(0)
		before := s.Thing("a").ID
		s.Edit("main.tf", "app:v1", "app:v2")
		if s.Tfsift("apply", "--auto-approve").Exits(0); s.Thing("a").ID == before {
			t.Error("the edit has not shipped")
		}
	})
}

func TestAnIgnoredInputIsNoMaskedEdit(t *testing.T) {
	inSituation(t, func(s situation) {
		s.publish("jammy", "jammy-1", "a")
		s.publish("noble", "noble-1", "a")
		s.upWithBaseline(webWith("zone = " + latestImage))
		s.publish("jammy", "jammy-2", "a")
		s.Tfsift("export", "--select", "origin:input", "--write").Exits(0)
		s.Tfsift("audit").Exits(0).Says("Changed inputs", `"jammy-2"`)
		s.Tfsift("report").Exits(0).Omits("masking an edit")

		s.Edit("main.tf", "jammy.state", "noble.state")
		s.Tfsift("audit").Exits(2).Says("Masked edits", `"noble-1"`)
	})
}
