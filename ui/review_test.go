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
			shows("Destroys 1 resource user.old", "Undoes 3 outside changes vm.web.size, pool.app.image, net.main.tags", "Applies 3 edits of yours").
			shows("Conflict 1 Config edit 2 External drift 4 Provider normalization 2", "7 left to decide", "user.old destroy it").
			at(`vm.web size set to "medium"`).
			shows("It is conflict.", `previous "small"`, `live "huge"`, `desired "medium"`, `accept set to "medium"`, `ignore keep "huge"`)
	})
}

func TestWhatStartsFolded(t *testing.T) {
	replacing := respelled("disk.data", "zone", "A", "a")
	replacing.ForcesReplacement, replacing.Action = true, model.Replace
	diffs := append(stack(), replacing)
	for i := range 3 {
		diffs = append(diffs, drifted(fmt.Sprintf("subnet.s[%d]", i), "cost", "1", "2"))
	}
	s := open(t, serving(diffs), large).
		shows(`disk.data zone replaces: set to "a"`, "mail.ops to ? set to", "1 diff proven to mean the same").
		shows("pool.app image +1", `3 × subnet cost revert to "1"`).
		lacks("role.ci", "version", "○ subnet.s[1]")
	s.press("L").shows("role.ci policy", "↳ version", "○ subnet.s[1]")
	s.press("H").lacks("○ vm.web").press("l").shows("○ vm.web")
}

func TestRegroupingKeepsTheCursor(t *testing.T) {
	diffs := append(stack(), edited("module.db.disk.a", "size", "1", "2"))
	s := open(t, serving(diffs), large).shows("vm.web").press("]]j").at("pool.app image")
	s.press("b").shows("10 diffs by resource").at(`image +1 drift revert to "v1"`)
	s.press("b").shows("root module 9", "module.db 1").at("pool.app image")
	s.press("b").shows("External drift 4").at("pool.app image")
}

func TestDetailHasRuleFixAndSource(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		diffs := stack()
		diffs[3].Ruling = model.Ruling{Standing: model.Lapsed, Rule: &model.Rule{Name: "rolled", Reason: "CI rolls it"}, Why: "You edited it."}
		open(t, serving(diffs), at).shows("vm.web").find("image").at("rule lapsed").press(tab, "z").
			shows("rule rolled (lapsed) You edited it.", "reason CI rolls it", "fix Pin the image.", "source main.tf:7", "leads to version")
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
			shows("197 unchanged lines", "step 199 - step 200 + step two hundred step 201")
		s.press("--G").shows("… - step 200 + step two hundred … 200 unchanged lines")
		s.press("+++++G").shows("step 399").lacks("unchanged lines")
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
		s.press(tab, "G").shows("-live +desired").press(esc, "w").shows("Warnings").press(esc, "bb").shows("by module")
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
		s.press("/origin:dr").shows("origin:dr is not known", "○ vm.web")
		s.press(enter, "ift").shows("4 of 9 diffs").lacks("is not known", "○ vm.web")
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
		if list, _, split := strings.Cut(row, "│"); split && (line{plain.of(list)}).width() != 99 {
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
		open(t, w, at).shows("The plan errored").lacks("No changes.")

		w = serving(stack())
		w.errored, w.warnings = true, slices.Repeat([]string{"A check failed."}, 9)
		open(t, w, at).shows("The plan errored", "w to read all 10").press("r").shows("An errored plan cannot be applied")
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
