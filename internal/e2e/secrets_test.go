//go:build e2e

package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
	"github.com/tfsift/tfsift/internal/export"
	"github.com/tfsift/tfsift/internal/report"
)

// canary is in every secret, so that one search finds any of them.
const canary = "kanarie"

const secretStack = `
variable "token" { sensitive = true }
variable "unused" { sensitive = true }
variable "strict" { default = false }

locals {
  copy = nonsensitive(var.token)
}

resource "fake_thing" "marked" {
  name   = "marked"
  secret = "${local.copy}-own"
  size   = 1
  tags   = { token = var.token, team = "blue" }
  labels = sensitive({ (local.copy) = "key" })
  users  = [var.token, "ann"]
  steps  = ["first", var.token]
  policy = jsonencode({ token = var.token })
  zone   = "a"
}

resource "fake_thing" "copied" {
  name   = "copied"
  note   = "a line\nexport TOKEN=${local.copy}\nanother line"
  tags   = { token = local.copy, encoded = base64encode(local.copy), team = "blue" }
  labels = { (local.copy) = "key" }
  users  = [local.copy, "ann"]
  policy = jsonencode({ Statement = [{ Sid = local.copy, Effect = "Allow" }], Version = "1" })
  rule {
    name = local.copy
    port = 1
  }
  lifecycle {
    precondition {
      condition     = !var.strict
      error_message = "Refused ${local.copy}."
    }
  }
}

resource "fake_thing" "masked" {
  name   = "masked"
  secret = var.token
  note   = local.copy
  lifecycle {
    ignore_changes = [secret, note]
  }
}

check "token" {
  assert {
    condition     = local.copy == ""
    error_message = "The token is ${local.copy}."
  }
}

output "marked" {
  value     = fake_thing.marked
  sensitive = true
}

output "copied" {
  value = { token = local.copy }
}
`

// spyScript stands before the engine. It notes the arguments, and the configuration that the engine is about to read.
const spyScript = `#!/bin/sh
echo "$@" >>%[1]q
for argument; do
  case $argument in -chdir=*) find "${argument#-chdir=}" -type f \( -name '*.tf' -o -name '*.tf.json' \) -exec cat {} + >>%[1]q ;; esac
done
exec %[2]q "$@"
`

// spyOnEngine returns the name of the spy's notes.
func spyOnEngine(t *testing.T, s *enginetest.Stack) string {
	t.Helper()
	enginetest.Require(t, "sh")
	dir := t.TempDir()
	notes := filepath.Join(dir, "notes")
	s.Write("../spy/"+string(s.Engine), fmt.Sprintf(spyScript, notes, enginetest.Require(t, string(s.Engine))))
	spy := filepath.Join(s.Dir, "..", "spy", string(s.Engine))
	if err := os.Chmod(spy, 0o700); err != nil {
		t.Fatal(err)
	}
	s.Env = append(s.Env, "PATH="+filepath.Dir(spy)+string(os.PathListSeparator)+os.Getenv("PATH"))
	return notes
}

func TestNoSecretGetsOut(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		const first, second, rotated = canary + "-first", canary + `-"second"<&>`, canary + "-rotated"
		leaks := []string{canary, base64.StdEncoding.EncodeToString([]byte(canary[:6]))}
		s.Env = append(s.Env, "TF_VAR_token="+first, "TF_VAR_unused="+canary+"-unused")
		s.Up(secretStack)
		s.Change("marked", func(thing *enginetest.Thing) {
			thing.Secret, thing.Size, thing.Tags["token"] = rotated, 8, rotated
		})
		s.Change("copied", func(thing *enginetest.Thing) {
			thing.Users, thing.Tags["copy"], thing.Rules[0].Port = append(thing.Users, "outsider"), rotated, 2
		})
		s.Env = append(s.Env, "TF_VAR_token="+second)
		s.Run("plan", "-input=false", "-out=saved.tfplan")
		plan := s.Run("show", "-json", "saved.tfplan")
		s.Write("plan.json", plan)
		s.Write("cut.json", plan[:strings.Index(plan, first)+len(first)])
		s.Write("broken.json", strings.Replace(plan, `"`+first+`"`, first, 1))
		notes := spyOnEngine(t, s)
		run := func(code int, args ...string) enginetest.Result {
			t.Helper()
			return s.Tfsift(args...).Exits(code).Omits(leaks...)
		}

		for _, format := range report.Formats() {
			run(0, "report", "plan.json", "--format", format).Says("fake_thing.marked", "secret", "check.token")
		}
		run(2, "check", "saved.tfplan")
		run(1, "report", "cut.json")
		run(1, "report", "broken.json")
		run(1, "check", "--", "-var=strict=true").Says("Refused")
		run(2, "audit").Says("fake_thing.masked")

		selection := []string{"--ignore", "path:users origin:drift", "--ignore", "path:size", myEdits}
		run(0, append([]string{"command", "plan.json"}, selection...)...)
		run(0, "command", "plan.json", "--targets-only", "--accept", "address:fake_thing.marked path:size")
		run(0, "rule", "add", "address:fake_thing.marked path:secret", "plan.json", "--reason", "Rotated", "--always")
		run(0, "rule", "add", `path:tags["copy"]`, "plan.json", "--reason", "Copied")
		run(0, "rule", "list")
		for _, style := range export.Names() {
			s.Tfsift("export", "plan.json", "--as", style).Omits(leaks...)
		}
		run(0, append([]string{"plan", "--out", "checked.tfplan"}, selection...)...)

		mend := s.Fail(enginetest.Writing, "copied", "rejected "+second)
		run(1, append([]string{"apply", "--auto-approve"}, selection...)...).Says("rejected")
		mend()
		run(0, "apply", "--auto-approve", "--ignore", "address:fake_thing.copied path:users")
		run(0, "record")
		if got := s.Thing("marked"); got.Secret != rotated || got.Tags["token"] != second {
			t.Errorf("the secrets were not applied as decided: %+v", got)
		}
		s.Fail(enginetest.Reading, "copied", "unreadable "+second)
		run(1, "check").Says("unreadable")

		if seen, err := os.ReadFile(notes); !strings.Contains(string(seen), "-chdir=") {
			t.Errorf("the spy saw no plan with overrides (%v):\n%s", err, seen)
		}
		wantCleanFiles(t, leaks, notes, filepath.Join(s.Dir, "..", ".."), s.TempDir)
	})
}

// wantCleanFiles searches all files but those that are the engine's, the cloud's or the test's own.
func wantCleanFiles(t *testing.T, leaks []string, roots ...string) {
	t.Helper()
	theirs := regexp.MustCompile(`^(terraform\.tfstate|cloud\.json|(plan|cut|broken)\.json$|(saved|checked)\.tfplan$)`)
	for _, root := range roots {
		err := filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || theirs.MatchString(entry.Name()) {
				return err
			}
			content, err := os.ReadFile(file)
			for _, leak := range leaks {
				if strings.Contains(string(content), leak) {
					t.Errorf("%s has a secret", file)
				}
			}
			return err
		})
		if err != nil {
			t.Error(err)
		}
	}
}

const guessedStack = `
variable "pin" { sensitive = true }
variable "strict" { default = false }
resource "fake_thing" "app" {
  name   = "app"
  secret = var.pin
  tags   = { DB_PASSWORD = "` + canary + `-old", REPLICAS = "two" }
  note   = "#!/bin/sh\nexport API_TOKEN=` + canary + `-old\nsleep 1\n"
  policy = jsonencode({ env = [{ name = "SMTP_PASSWORD", value = "` + canary + `-old" }] })
  users  = ["redis://app:` + canary + `-old@cache"]
  lifecycle {
    precondition {
      condition     = !var.strict
      error_message = "Refused ${nonsensitive(var.pin)}."
    }
  }
}
resource "fake_thing" "door" {
  name = "door-${nonsensitive(var.pin)}"
  note = "opens with ${nonsensitive(var.pin)}"
}
output "api_token" { value = "` + canary + `-stays" }
output "tags" { value = fake_thing.app.tags }
`

func TestNoCredentialOrShortSecretGetsOutThroughTheEngine(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		const pin = "Zq7x"
		s.Env = append(s.Env, "TF_VAR_pin="+pin)
		s.Up(guessedStack)
		s.Tfsift("shim", "../bin").Exits(0)
		shim := func(code int, args ...string) enginetest.Result {
			t.Helper()
			return s.Finish(s.Command(filepath.Join(s.Dir, "..", "bin", string(s.Engine)), args...)).Exits(code).Omits(canary, pin)
		}
		s.Tfsift("rule", "add", "path:size", "--reason", "Scaled").Exits(0)
		s.Write("main.tf", strings.NewReplacer("-old", "-new", "two", "three", "opens", "closes").Replace(guessedStack))
		shim(0, "plan").Says("DB_PASSWORD", "three", "closes with")
		shim(1, "plan", "-var=strict=true").Says("Refused")
		for line := range strings.Lines(shim(0, "apply", "-auto-approve", "-json").Stdout) {
			if !json.Valid([]byte(line)) {
				t.Errorf("this event is no JSON: %s", line)
			}
		}
		if got := s.Thing("app").Tags["DB_PASSWORD"]; got != canary+"-new" {
			t.Errorf("the credential was applied as %q", got)
		}

		s.Write("main.tf", guessedStack)
		s.Tfsift("apply", "--auto-approve").Exits(0).Omits(canary, pin).Says("api_token")

		// A hidden value is kept and edited like any other.
		s.Change("app", func(thing *enginetest.Thing) { thing.Tags["DB_PASSWORD"] = canary + "-rotated" })
		s.Tfsift("rule", "add", `path:tags["DB_PASSWORD"]`, "--reason", "Rotated").Exits(0).Omits(canary)
		s.Edit("main.tf", "two", "four")
		s.Tfsift("apply", "--auto-approve").Exits(0).Omits(canary, pin)
		if got := s.Thing("app").Tags; got["DB_PASSWORD"] != canary+"-rotated" || got["REPLICAS"] != "four" {
			t.Errorf("under the rule, the tags are %v", got)
		}
		s.Edit("main.tf", `DB_PASSWORD = "`+canary+"-old", `DB_PASSWORD = "`+canary+"-edited")
		s.Tfsift("apply", "--auto-approve").Exits(0).Omits(canary, pin)
		if got := s.Thing("app").Tags["DB_PASSWORD"]; got != canary+"-edited" {
			t.Errorf("the edit under the rule gave %q", got)
		}

		s.Write("broken.tf", `resource "fake_thing" "broken" { password = "`+canary+`" }`)
		s.Tfsift("check").Exits(1).Omits(canary).Says("password")
		shim(1, "plan").Says("password")
	})
}

// No plan has the id of a new thing, and the provider's error repeats what was made from it.
func TestAnErrorDoesNotRepeatASecretThatTheFailedApplyMade(t *testing.T) {
	t.Parallel()
	const stack = `resource "fake_thing" "key" { name = "key" }
data "fake_document" "vault" { text = sensitive("${upper(fake_thing.key.id)}-in-the-vault") }
resource "fake_thing" "user" {
  name   = "user"
  secret = %s
}`
	for name, test := range map[string]struct {
		expression, secret string
		isKnown            bool
	}{
		"evaluated":          {`"${upper(fake_thing.key.id)}-is-the-key"`, "THING-1-is-the-key", true},
		"from a data source": {`data.fake_document.vault.rendered`, "THING-1-in-the-vault", true},
		"beyond evaluation":  {`textencodebase64("${fake_thing.key.id}-is-the-key", "UTF-8")`, base64.StdEncoding.EncodeToString([]byte("thing-1-is-the-key")), false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := enginetest.New(t, enginetest.Terraform)
			s.Write("main.tf", fmt.Sprintf(stack, test.expression))
			s.Run("init")
			s.Fail(enginetest.Writing, "user", "too weak: "+test.secret)
			result := s.Tfsift("apply", "--auto-approve").Exits(1).Omits(test.secret)
			if test.isKnown {
				result.Says("too weak: (sensitive)")
			} else if saved, err := os.ReadFile(regexp.MustCompile(`\S+apply-messages-\d+.txt`).FindString(result.Stderr)); !strings.Contains(string(saved), "too weak") {
				t.Errorf("the error was not saved: %v\n%s", err, result.Output())
			}
		})
	}
}

func TestNoCommandShowsACredentialInAnInstanceKey(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, enginetest.Terraform)
	s.Write("terraform.tfvars", `hooks = { "https://app:`+canary+`-1@hooks/a" = "first", "https://app:`+canary+`-2@hooks/a" = "second" }`)
	s.Up(`
variable "hooks" {}
resource "fake_thing" "hook" {
  for_each = var.hooks
  name     = each.value
  size     = 1
  zone     = "a"
}`)
	s.Change("first", func(thing *enginetest.Thing) { thing.Size = 5 })
	s.Change("second", func(thing *enginetest.Thing) { thing.Size = 6 })
	s.Run("apply", "-refresh-only", "-auto-approve")

	// Each answer names one of the two, and means the same in the next run.
	refusal := s.Tfsift("apply", "--ignore", "origin:drift", "--auto-approve").Exits(1).Omits(canary).Output()
	keep := regexp.MustCompile(`to keep 5: --ignore '(.*) is:question'`).FindStringSubmatch(refusal)
	revert := regexp.MustCompile(`to keep 6: --ignore '(.*)'`).FindStringSubmatch(refusal)
	if keep == nil || revert == nil {
		t.Fatal(refusal)
	}
	s.Tfsift("command", "--ignore", keep[1]).Exits(0).Omits(canary).Says("tfsift plan")
	s.Tfsift("apply", "--refuse", "action:update", "--auto-approve").Exits(1).Omits(canary).Says("fake_thing.hook")
	s.Tfsift("rule", "add", keep[1], "--not-edited", "--reason", "Scaled by hand").Exits(0).Omits(canary)
	for _, style := range export.Names() {
		s.Tfsift("export", "--as", style).Omits(canary)
	}
	s.Tfsift("apply", "--accept", revert[1], "--auto-approve").Exits(0).Omits(canary)
	if first, second := s.Thing("first").Size, s.Thing("second").Size; first != 5 || second != 1 {
		t.Errorf("the sizes are %d and %d, want 5 and 1", first, second)
	}
	if rules := s.Read(".tfsift.hcl"); strings.Contains(rules, canary) {
		t.Error(rules)
	}

	s.Edit("terraform.tfvars", canary+"-2", canary+"-3")
	s.Tfsift("report").Exits(0).Omits(canary).Says("renamed")
	s.Tfsift("export", "--as", "moved").Omits(canary)
}
