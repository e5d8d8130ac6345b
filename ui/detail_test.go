package ui

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestOnlyAConflictHasAThirdValue(t *testing.T) {
	s := open(t, serving(stack()), small).at("user.old")
	s.find("vm.web").press(enter).shows(`It is conflict. last applied "small" - live now "huge" + after apply "medium"`)
	s.press(esc).find("queue.jobs").press(enter).shows(`It is config. - live now "30" + after apply "60"`).lacks("last applied")
	s.press("i").at(`= ~ queue.jobs keeps ttl = "30"`)
}

func TestTheDetailHasRuleFixSourceAndKnockOns(t *testing.T) {
	diffs := stack()
	diffs[3].Ruling = model.Ruling{Standing: model.Lapsed, Rule: &model.Rule{Name: "rolled", Reason: "CI rolls it"}, Why: "You edited it."}
	open(t, serving(diffs), small).at("user.old").find("image").at("(despite rule)").press(enter).
		shows("rule rolled lets the edit through. You edited it.", "reason CI rolls it", "fix Pin the image.", "because of this ~ version", "source main.tf:7")
}

// chain is an object that was deleted outside, a reader that is replaced for it, and one that is updated.
func chain() []model.Diff {
	owner := created("entity.owner", "name", "o")
	owner.Origin, owner.Previous = model.Drift, owner.Desired
	reads := func(address, path string) model.Diff {
		return following(owner, newDiff(model.Drift, address, path, str("id-1"), str("id-1"), model.UnknownValue()))
	}
	return []model.Diff{owner, replacing(reads("module.app.job.release", "trigger")), reads("policy.owner", "subject")}
}

func TestAReplacementIsToldAsAChainFromItsCause(t *testing.T) {
	s := open(t, serving(chain()), small).shows("Replaces 1").at("-/+ app.job.release").press(enter)
	s.shows("module.app.job.release will be replaced", "1. entity.owner was deleted outside Terraform. 2. An apply creates it again")
	s.shows(`3. trigger follows from that, and forces replacement: - live now "id-1" + after apply (known after apply) It is destroyed first`)
	s.shows("Also changes because of entity.owner ~ policy.owner subject")
	s.press(esc, "n").at("entity.owner").shows("Because of this, module.app.job.release will be replaced.", "a accept: create again, and destroy 1")
}

func TestALongValueIsADiffWithALittleContext(t *testing.T) {
	var script strings.Builder
	for i := range 400 {
		fmt.Fprintf(&script, "step %d\n", i)
	}
	changed := strings.Replace(script.String(), "step 200\n", "step two hundred\n", 1)
	s := open(t, serving([]model.Diff{edited("vm.web", "script", script.String(), changed)}), small).shows("- 201 step 200 + 201 step two hundred")
	s.press(enter).shows("… 197 lines", "200 step 199 - 201 step 200 + 201 step two hundred 202 step 201")
	s.press("sG").shows("step 399").press("/step 12", enter).shows("step 123").lacks("step 399")
}

func TestSecretsStayHiddenOnEveryPage(t *testing.T) {
	old, rotated := str("hunter2-old\nline").MarkSensitive(), str("hunter2-new\nline").MarkSensitive()
	block := func(secret model.Value) model.Value {
		return model.MapValue(model.Entry{Key: "note", Value: str(strings.Repeat("long ", 40))}, model.Entry{Key: "token", Value: secret})
	}
	keyed := model.MapValue(model.Entry{Key: "hunter2-key", Value: str("x")}).MarkSensitive()
	s := open(t, serving([]model.Diff{
		newDiff(model.Drift, "db.a", "password", old, rotated, old),
		newDiff(model.Drift, "db.b", "auth", block(old), block(rotated), block(old)),
		newDiff(model.Drift, "db.c", "users", keyed, model.MapValue().MarkSensitive(), keyed),
	}), large).at("reverts password (sensitive)")
	s.press("j", enter).shows("- token = (sensitive)", "+ token = (sensitive)").press("S").shows("what looks like a credential")
	s.press(esc, "j").at("db.c").press("p").shows("Reason").press(esc, "r").shows("Checked").press(enter)
	if err := s.end(); err != nil || strings.Contains(s.output(), "hunter2") {
		t.Errorf("Run returned %v after writing:\n%q", err, s.output())
	}
}

func TestAKeyRevealsOnlyWhatWasGuessed(t *testing.T) {
	guess := func(s string) model.Value { return str(s).MarkCredential().RedactCredentials() }
	marked := func(s string) model.Value { return str(s).MarkSensitive() }
	s := open(t, serving([]model.Diff{
		newDiff(model.Edit, "app.web", "db_password", guess("old-guess"), guess("old-guess"), guess("new-guess")),
		newDiff(model.Edit, "app.web", "pin", marked("old-mark"), marked("old-mark"), marked("new-mark")),
	}), large)
	s.at("db_password").shows("S shows it").lacks("-guess")
	s.press("S").shows(`"old-guess"`, `"new-guess"`, "pin = (sensitive)").lacks("-mark").quit()
	s.lacks("-guess")
}

func TestNoTextSteersTheTerminal(t *testing.T) {
	const hostile = "a\x1b]0;owned\x07\x1b[41m\u009b41m\u202eb"
	d := edited(fmt.Sprintf("vm.web[%q]", hostile), fmt.Sprintf("tags[%q]", hostile), hostile+"\n"+hostile, hostile)
	d.Evidence, d.Fix, d.Root, d.Source.File = hostile, hostile, hostile, hostile
	w := serving([]model.Diff{d})
	w.warnings = []string{hostile}
	s := open(t, w, large).shows(`\u001b]0;owned`)
	s.press(enter).shows("EOT").press("s").shows("/ find").press(esc, "p").shows("Reason").press(esc, "r").shows("Checked").press(enter)
	if err := s.end(); err != nil {
		t.Fatal(err)
	}
	for _, sequence := range []string{"\x1b]0;owned", "\x1b[41m", "\u009b", "\u202e"} {
		if strings.Contains(s.output(), sequence) {
			t.Errorf("%q reached the terminal", sequence)
		}
	}
}
