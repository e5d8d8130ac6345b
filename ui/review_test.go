package ui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestFirstScreenSaysWhatIsDestroyedUndoneAndYours(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		open(t, serving(stack()), at).
			shows("0 to add, 6 to change, 1 to destroy", "Destroys 1 resource - user.old: it is config").
			shows("Undoes 3 outside changes (1 in conflict)", "vm.web size, pool.app image, net.main tags", "Applies 3 edits of yours").
			shows("Conflict 1 Config edit 2 External drift 2 Provider normalization 2", "7 left to decide", "- user.old destroy it").
			at(`~ vm.web size "huge" → "medium"`).
			shows("It is conflict.", `previous "small"`, `live "huge"`, `desired "medium"`, `accept set to "medium"`, `ignore keep "huge"`)
	})
}

func TestWhatStartsFolded(t *testing.T) {
	replacing := normalized("disk.data", "zone", "A", "a")
	replacing.ForcesReplacement, replacing.Action = true, model.Replace
	diffs := append(stack(), replacing)
	for i := range 3 {
		diffs = append(diffs, drifted(fmt.Sprintf("subnet.s[%d]", i), "cost", "1", "2"))
	}
	s := open(t, serving(diffs), large).
		shows(`-/+ disk.data: zone "A" → "a" (provider normalization)`, `○ -/+ disk.data zone "A" → "a"`, `mail.ops to ? "ops@a"`, "Proven to mean the same: 1 diff").
		shows("pool.app image +1", `3 × subnet.s cost "2" → "1"`).
		lacks("role.ci", "version", "○ ~ subnet.s[1]")
	s.press("L").shows("role.ci policy", "↳ version", "○ ~ subnet.s[1]")
	s.press("H").lacks("○ ~ vm.web").press("l").shows("○ ~ vm.web")
}

func TestRegroupingKeepsTheCursor(t *testing.T) {
	diffs := append(stack(), edited("module.db.disk.a", "size", "1", "2"))
	s := open(t, serving(diffs), large).shows("vm.web").press("]]j").at("pool.app image")
	s.press("b").shows("8 diffs by resource").at(`image +1 drift "v2" → "v1"`)
	s.press("b").shows("root module 7", "module.db 1").at("pool.app image")
	s.press("b").shows("External drift 2").at("pool.app image")
}

func TestDetailHasRuleFixAndSource(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		diffs := stack()
		diffs[3].Ruling = model.Ruling{Standing: model.Lapsed, Rule: &model.Rule{Name: "rolled", Reason: "CI rolls it"}, Why: "You edited it."}
		open(t, serving(diffs), at).shows("vm.web").find("image").at("edit beats rule").press(tab, "z").
			shows("rule rolled lets the edit through. You edited it.", "reason CI rolls it", "fix Pin the image.", "source main.tf:7", "leads to version")
	})
}

func TestLongValuesGetADiffWhoseContextFolds(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		var script strings.Builder
		for i := range 400 {
			fmt.Fprintf(&script, "step %d\n", i)
		}
		changed := strings.Replace(script.String(), "step 200\n", "step two hundred\n", 1)
		s := open(t, serving([]model.Diff{edited("vm.web", "script", script.String(), changed)}), at).shows("vm.web").press(tab, "zG").
			shows("… 197 lines", "200 step 199 - 201 step 200 + 201 step two hundred 202 step 201")
		s.press("--G").shows("more) - 201 step 200 + 201 step two hundred … 200 lines")
		s.press("+++++G").shows("step 399").lacks("shows more")
	})
}

func TestSecretsShowOnlyWhereTheyChanged(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		old, rotated := text("hunter2-old\nline").MarkSensitive(), text("hunter2-new\nline").MarkSensitive()
		block := func(secret model.Value) model.Value {
			return model.MapValue(model.Entry{Key: "note", Value: text(strings.Repeat("long ", 40))}, model.Entry{Key: "token", Value: secret})
		}
		keyed := model.MapValue(model.Entry{Key: "hunter2-key", Value: text("x")}).MarkSensitive()
		s := open(t, serving([]model.Diff{
			newDiff(model.Drift, "db.a", "password", old, rotated, old),
			newDiff(model.Drift, "db.b", "auth", block(old), block(rotated), block(old)),
			newDiff(model.Drift, "db.c", "users", keyed, model.MapValue().MarkSensitive(), keyed),
		}), at)
		s.shows("live (sensitive) differs from previous", "desired (sensitive) same as previous")
		s.press("j", tab, "G").shows("- token = (sensitive)", "+ token = (sensitive)")
		s.press(esc, "j").at("db.c").press("r").shows("Checked").press("y")
		if err := s.end(); err != nil || strings.Contains(s.output(), "hunter2") {
			t.Errorf("Run returned %v after writing:\n%q", err, s.output())
		}
	})
}

func TestNoTextSteersTheTerminal(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		const hostile = "a\x1b]0;owned\x07\x1b[41m\u009b41m\u202eb"
		d := edited(fmt.Sprintf("vm.web[%q]", hostile), fmt.Sprintf("tags[%q]", hostile), hostile+"\n"+hostile, hostile)
		d.Evidence, d.Fix, d.Root, d.Source.File = hostile, hostile, hostile, hostile
		w := serving([]model.Diff{d})
		w.warnings = []string{hostile}
		s := open(t, w, at).shows(`\u001b]0;owned`)
		s.press(tab, "G").shows("EOT").press(esc, "w").shows("Warnings").press(esc, "bb").shows("by module")
		s.press("p").shows("Reason").press(esc, "r").shows("Checked").press("y")
		if err := s.end(); err != nil {
			t.Fatal(err)
		}
		for _, sequence := range []string{"\x1b]0;owned", "\x1b[41m", "\u009b", "\u202e"} {
			if strings.Contains(s.output(), sequence) {
				t.Errorf("%q reached the terminal", sequence)
			}
		}
	})
}

func TestFilterIsLiveAndShowsItsErrors(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		s := open(t, serving(stack()), at).shows("vm.web")
		s.press("/origin:dr").shows("origin:dr is not known", "○ ~ vm.web")
		s.press(enter, "ift").shows("2 of 7 diffs match origin:drift, and 2 with nothing to decide").lacks("is not known", "○ ~ vm.web")
		s.press(" nowhere").shows("No diff matches")
		s.press(esc).shows("Conflict 1 Config edit 2")
		s.find("role.ci").at("role.ci policy")
		s.find("path:version").at("↳ version")
	})
}

func TestResizingAndWideCharacters(t *testing.T) {
	wide := strings.Repeat("東京", 60)
	s := open(t, serving([]model.Diff{edited(`vm.web["`+wide+`"]`, "name", wide, wide+"都")}), large).at("東京")
	for row := range strings.Lines(s.text()) {
		if list, _, split := strings.Cut(row, "│"); split && (line{plain.of(list)}).width() != 104 {
			t.Errorf("the divider is out of line in %q", row)
		}
	}
	s.resize(size{30, 8})
	s.shows("too small")
	s.resize(small)
	s.at("東京").lacks("│").shows("q quit")
}

func TestEmptyAndErroredPlans(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		open(t, serving(nil), at).shows("No changes.").press("ajip/b?").shows("Help").quit()

		w := serving(nil)
		w.errored = true
		open(t, w, at).shows("The plan failed").lacks("No changes.")

		w = serving(stack())
		w.errored, w.warnings = true, slices.Repeat([]string{"A check failed."}, 9)
		open(t, w, at).shows("The plan failed", "w to read all 10").press("r").shows("Fix the error")
	})
}

func TestWheelScrollsWithoutCapturingTheMouse(t *testing.T) {
	s := open(t, serving(stack()), small).at("vm.web")
	s.press("\x1bOB", "\x1b[<65;5;9M").at("user.old").quit()
	if out := s.output(); !strings.Contains(out, "\x1b[?1007h") || !strings.Contains(out, "\x1b[?1007l") || strings.Contains(out, "\x1b[?1002h") {
		t.Errorf("the modes are wrong in %q", out)
	}
}

func TestColours(t *testing.T) {
	const dark, light = "\x1b]11;rgb:0000/0000/0000\a", "\x1b]11;rgb:ffff/ffff/ffff\a"
	for _, c := range []struct{ name, term, noColor, answer, want, unwanted string }{
		{"dark", "xterm-256color", "", dark, "38;5;210", "38;5;160"},
		{"light", "xterm-256color", "", light, "38;5;160", "38;5;210"},
		{"no answer", "xterm-256color", "", "", "[31", "38;5"},
		{"16 colours", "xterm-color", "", dark, "[31", "38;5"},
		{"NO_COLOR", "xterm-256color", "any", dark, "[7m", "[31"},
	} {
		t.Run(c.name, func(t *testing.T) {
			for name, value := range map[string]string{"TTY_FORCE": "1", "TERM": c.term, "NO_COLOR": c.noColor, "COLORTERM": "", "TMUX": ""} {
				t.Setenv(name, value)
			}
			s := open(t, serving(stack()), large).at("vm.web").press(c.answer, "j").at("Config edit")
			s.until(c.want, func() bool { return strings.Contains(strings.ReplaceAll(s.output(), ";7m", "[7m"), c.want) })
			if strings.Contains(s.output(), c.unwanted) {
				t.Errorf("%q is in %q", c.unwanted, s.output())
			}
		})
	}
}

// created is a new resource with the given attributes, as name and value in turn.
func created(address string, attributes ...string) model.Diff {
	var entries []model.Entry
	for pair := range slices.Chunk(attributes, 2) {
		entries = append(entries, model.Entry{Key: pair[0], Value: text(pair[1])})
	}
	d := newDiff(model.Edit, address, "", model.Value{}, model.Value{}, model.MapValue(entries...))
	d.Action = model.Create
	return d
}

func TestFoldedInstancesShowWhatDiffers(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		var few, many []model.Diff
		for i := range 40 {
			grant := map[bool]string{true: "sudo", false: "read"}[i == 2 || i == 35]
			many = append(many, created(fmt.Sprintf("policy.team[%d]", i), "grant", grant, "realm", "shop"))
		}
		few = many[:3]
		open(t, serving(few), at).shows("3 × policy.team differ in grant", `policy.team[0] grant = "read"`, `policy.team[2] grant = "sudo"`).lacks("each with this change")
		open(t, serving(many), at).at("40 × policy.team differ in grant").shows(`policy.team[35]`, `+ grant = "sudo"`)
		open(t, serving(many[3:33]), at).at("30 × policy.team create it").shows("each with this change", `grant = "read"`)
	})
}

func TestANewResourceShowsWhatMattersOnASmallScreen(t *testing.T) {
	group := created("firewall.open", "description", "for a test", "name", "open", "source", "0.0.0.0/0", "zone", "eu-west-1")
	for i := range 20 {
		group.Desired = group.Desired.With(fmt.Sprint("a_blank_", i), text("")).With(fmt.Sprint("a_computed_", i), model.UnknownValue())
	}
	diffs := append(stack(), group)
	for i := range 20 {
		diffs = append(diffs, drifted(fmt.Sprint("vm.v", i), "size", "1", fmt.Sprint(i+2)))
	}
	open(t, serving(diffs), small).at("vm.web").press("jjjj").at("+ firewall.open").shows(`source = "0.0.0.0/0"`, `zone = "eu-west-1"`)
}

func TestLongNamesAndValuesKeepWhatTellsThemApart(t *testing.T) {
	const id = "/subscriptions/00000000-1111/resourceGroups/images/providers/Microsoft.Compute/galleries/shared/images/web/versions/"
	var diffs []model.Diff
	for _, region := range []string{"north", "south"} {
		address := `module.landing_zone["production-europe-` + region + `-customer-facing-workloads"].azurerm_linux_virtual_machine_scale_set.web`
		diffs = append(diffs, drifted(address, "source_image_id", id+"1.0.3", id+"1.0.4"))
	}
	s := open(t, serving(diffs), small).at("north").at(`4" → …`).at(`3"`).press("j").at("south")
	s.shows(`versions/1.0.4" desired`, `1.0.3" ignore keep`).press("r").shows("Checked", `versions/1.0.3"`)
}

func TestSlashFindsAnyTextButNoSecret(t *testing.T) {
	hidden := newDiff(model.Drift, "db.main", "password", text("swordfish").MarkSensitive(), text("marlin").MarkSensitive(), text("swordfish").MarkSensitive())
	s := open(t, serving(append(stack(), hidden, created("role.new", "trusts", "arn:aws:iam::1234:root"))), large).at("vm.web")
	s.find("HUGE").shows("1 of 9 diffs").at("vm.web")
	s.find(`"pin the"`).shows("1 of 9 diffs").at("pool.app")
	s.press("/", ctrlU, "arn:aws:iam::1234", enter).shows("1 of 9 diffs").at("role.new")
	s.find("origin:drift !pool").shows("2 of 9 diffs").at("net.main")
	s.find("swordfish").shows("No diff matches").find("marlin").shows("No diff matches").find("sensitive").at("db.main")
}

func TestRulesAreListedEditedAndRemoved(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		w := serving(stack())
		s := open(t, w, at).at("vm.web").press("P").shows("There are no rules yet").press(esc)
		s.find("net.main").press("pfinance", enter).shows("Saved").press(esc, "P").at("r1 1 diff finance").shows("covers drift net.main")
		s.press("e", ctrlU, "origin:drift", tab, " and ops", tab, "soon", enter).shows("Write the last day as")
		s.press(ctrlU, "2099-12-31", enter).shows("Saved the rule r1", "until 2099-12-31").at("r1 4 diffs finance and ops")
		w.wantRules(t, "origin:drift # finance and ops")
		s.press("d").shows("Remove the rule r1?").press("n").lacks("Remove the rule").press("dy").shows("There are no rules yet")
		w.wantRules(t)
		s.press(esc, "u").shows("nothing to undo", "7 left")
	})
}

func TestHistoryArrivesAfterTheFirstScreen(t *testing.T) {
	unconfirmed := func(d model.Diff) model.Diff {
		d.Certain, d.Or = false, model.SetOf(model.Drift)
		return d
	}
	caused := func(d model.Diff, cause model.Cause) model.Diff {
		d.Cause = &cause
		return d
	}
	resize := model.Cause{File: "prod.tfvars", Line: 3, Name: "var.size", Commit: "1a2b3c4d5e", Author: "Ann", Subject: "Resize", Side: model.OnBranch}
	a, b, c, d := edited("vm.a", "size", "1", "2"), edited("disk.b", "bytes", "3", "4"), edited("db.c", "name", "x", "y"), edited("job.d", "cron", "5", "6")
	w := serving([]model.Diff{unconfirmed(a), unconfirmed(b), unconfirmed(c), unconfirmed(d)})
	w.awaitsHistory = true
	s := open(t, w, large).at("vm.a").shows("Reading git history").lacks("unconfirmed", "? ~", `? "`).press("a").at("disk.b")
	d.Origin = model.Drift
	w.refined <- []model.Diff{caused(a, resize), caused(b, resize), unconfirmed(c), caused(d, model.Cause{File: "main.tf", Line: 9, Commit: "9f8e7d6", Side: model.Behind})}
	s.shows("This branch is behind", "Branch is behind 1 Config edit 3", "1 edit is unconfirmed (db.c name)", "✓ ~ vm.a").lacks("Reading git", `? "`).at("disk.b")
	s.shows(`cause var.size in prod.tfvars:3, commit 1a2b3c4`)
	s.press("b").shows("by cause", `var.size in prod.tfvars:3 2 diffs, commit 1a2b3c4 by Ann, "Resize", on this branch`)
	s.press("bg").shows("by resource").at("job.d")
}

func TestTheSummaryOfALargePlanAgreesWithTheList(t *testing.T) {
	var diffs []model.Diff
	for i := range 500 {
		gone := newDiff(model.Edit, fmt.Sprintf("user.old[%d]", i), "", model.MapValue(), model.MapValue(), model.Value{})
		gone.Action = model.Delete
		diffs = append(diffs, gone, drifted(fmt.Sprintf("vm.web[%d]", i), "size", "1", "2"))
	}
	database := normalized("db.main", "encoding", "UTF8", "utf8")
	database.Action, database.ForcesReplacement = model.Replace, true
	open(t, serving(append(diffs, database)), small).
		shows("1 to add, 500 to change, 501 to destroy", "Destroys 501 resources - 500 × user.old: it is config").
		shows(`-/+ db.main: encoding "UTF8" → "utf8" (provider normalization)`, "Undoes 500 outside changes 500 × vm.web size")
}
