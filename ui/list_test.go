package ui

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tfsift/tfsift/model"
)

func TestTheListIsTheSummary(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		open(t, serving(stack()), at).
			shows("stack (staging) Destroys 1 · undoes 3 outside changes").
			shows("Destroy (1) › - user.old removed from the configuration Conflict (1)", `~ vm.web size "huge" → "medium" External drift (2)`).
			shows(`~ pool.app image "v2" → "v1" ~ net.main tags["Team"] "b" → "a" Config edit (1) ~ queue.jobs ttl "30" → "60"`).
			shows("Provider normalization (2), 1 by best guess", `to "ops@a" → "Ops@A" (`, "guess)", "▸ Changed outside, and left alone by an apply (1)").
			lacks("job.sync", "version")
	})
}

func TestTheFooterSaysWhatEachKeyDoesToThisRow(t *testing.T) {
	s := open(t, serving(append(stack(), replacing(edited("db.main", "engine", "15", "16")))), small)
	s.at("user.old").shows("a accept: destroy i ignore: keep it", "r apply… ? keys")
	s.press("j").at("db.main").shows("a accept: replace i ignore: keep it")
	s.find("pool.app").shows(`a accept: revert to "v1" i ignore: keep "v2"`)
	s.find("job.sync").at("job.sync").shows("p always keep").lacks("a accept")
}

func TestAGuessLooksLikeOneOnItsRowAndInTheTitle(t *testing.T) {
	guess := drifted("vm.b", "size", "1", "2")
	guess.Certain, guess.Or, guess.Previous = false, model.SetOf(model.Edit), guess.Live
	s := open(t, serving([]model.Diff{drifted("vm.a", "size", "1", "2"), guess}), large)
	s.shows("Undoes 1 outside change, and by best guess 1 more", "External drift (2), 1 by best guess")
	s.press("j").at("guess)").shows("The best guess is an outside change, but it may be an edit.", `a accept: set to "1"`)
}

func TestEveryDestroyOfALargePlanIsOnTheFirstScreen(t *testing.T) {
	var diffs []model.Diff
	var destroyed []string
	for i := range 300 {
		name := fmt.Sprintf("thing.r%d", i)
		d := edited(name, "input", fmt.Sprint("a", i), "b")
		switch i % 60 {
		case 7:
			d = deleted(name)
		case 30:
			d = replacing(edited(name, "availability_zone_of_the_primary_instance", "europe-north-1a", "europe-north-1b"))
			diffs = append(diffs, following(d, edited(fmt.Sprint("dns.a", i), "to", "1", "2")), following(d, edited(fmt.Sprint("dns.b", i), "to", "1", "2")))
		}
		if diffs = append(diffs, d); d.Destroys() {
			destroyed = append(destroyed, name+" ")
		}
	}
	s := open(t, serving(diffs), small).shows("Destroys 10", "Destroy (10)", "dns.* (10)", "Config edit (290)").shows(destroyed...)
	if rows := strings.Count(s.text(), " thing.r") + strings.Count(s.text(), " dns.*"); rows < 15 {
		t.Errorf("only %d rows are changes:\n%s", rows, s.text())
	}
	s.find("destroy").shows("10 found").find("action:destroy").shows("10 found")
}

// place returns the row and the column of a text.
func (s *screen) place(wanted string) [2]int {
	for y, row := range strings.Split(s.text(), "\n") {
		if before, _, found := strings.Cut(row, wanted); found {
			return [2]int{y, len([]rune(before))}
		}
	}
	return [2]int{-1, -1}
}

func TestTheColumnsAndTheDividerHoldStill(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		s := open(t, serving(stack()), at).shows("r apply")
		column, divider := s.place("removed from")[1], s.place("─")[0]
		s.find("net.main").press("i").at(`keeps tags["Team"]`).shows("r apply")
		if s.place("keeps tags")[1] != column || s.place("─")[0] != divider {
			t.Errorf("the values were in column %d and the divider in row %d:\n%s", column, divider, s.text())
		}
	})
}

func TestAlikeChangesShareARowThatUnfolds(t *testing.T) {
	var diffs []model.Diff
	for i := range 3 {
		diffs = append(diffs, drifted(fmt.Sprintf("subnet.s[%d]", i), "cost", "1", "2"))
	}
	s := open(t, serving(diffs), small).at(`subnet.s[*] (3) cost "2" → "1"`)
	s.press("lji").shows("= ~ subnet.s[0]", "(1 ignored)").press("hh").at("subnet.s[*] (3)").lacks("= ~ subnet.s[0]")
}

func TestFoldedInstancesShowWhatDiffers(t *testing.T) {
	var many []model.Diff
	for i := range 40 {
		grant := map[bool]string{true: "sudo", false: "read"}[i == 2 || i == 35]
		many = append(many, created(fmt.Sprintf("policy.team[%d]", i), "grant", grant, "realm", "shop"))
	}
	open(t, serving(many[:3]), small).shows("they differ in grant", `policy.team[0] grant = "read"`, `policy.team[2] grant = "sudo"`)
	open(t, serving(many), small).at("policy.team[*] (40)").shows(`policy.team[35] has: + grant = "sudo"`)
}

func TestLongNamesAndValuesKeepWhatTellsThemApart(t *testing.T) {
	const id = "/subscriptions/00000000-1111/resourceGroups/images/providers/Microsoft.Compute/galleries/shared/images/web/versions/"
	address := func(region string) string {
		return `module.landing_zone["production-europe-` + region + `-customer-facing-workloads"].azurerm_linux_virtual_machine_scale_set.web`
	}
	diffs := []model.Diff{drifted(address("north"), "image", id+"1.0.3", id+"1.0.4"), drifted(address("south"), "image", id+"1.0.3", id+"1.0.4")}
	s := open(t, serving(diffs), small).at("nor").at("azurerm_").at(".web").shows(`versions/1.0.4" → "…`, `versions/1.0.3"`).press("j").at("sou")
	s.press(enter).until("the true address", func() bool { return strings.Contains(strings.Join(strings.Fields(s.text()), ""), address("south")) })
}

func TestWhatComesBeforeAllElse(t *testing.T) {
	last := &model.Apply{Commit: "1a2b3c4d5e", By: "Ann", Time: time.Date(2030, 1, 31, 9, 30, 0, 0, time.UTC)}
	behind := drifted("job.d", "cron", "5", "6")
	behind.Undoes = last
	w := serving(append(stack(), behind))
	w.lastApply, w.warnings = last, []string{"Rule hotfix expired."}
	s := open(t, w, large).at("job.d")
	s.shows("Undoes 1 newer change", "it would undo 1 change applied by Ann on 2030-01-31", "Rule hotfix expired. Last applied by Ann", "1a2b3c4. Branch is behind (1)")
	s.press("Ar").shows("First answer 1 question").press("ga").shows("✓ ~ job.d").lacks("answer this").press("r").shows("Checked")
}

func TestInputsRenamesAndOpenChangesSayWhatTheyAre(t *testing.T) {
	image := newDiff(model.Input, "vm.a", "ami", str("i-1"), str("i-1"), str("i-2"))
	image.Input = &model.ChangedInput{Kind: model.DataSource, Source: "data.image.latest.id", Old: str("i-1"), New: str("i-2")}
	gone, renamed := deleted("db.old"), created("db.main")
	gone.Rename = &model.Rename{From: gone.Address, To: renamed.Address}
	renamed.Rename = gone.Rename
	port := drifted("fw.edge", "port", "443", "22")
	port.Planned, port.Open, port.Since = false, true, time.Now().Add(-73*time.Hour)
	w := serving([]model.Diff{image, gone, renamed, port})
	s := open(t, w, large).at("db.old renamed to db.main")
	s.shows("Changed input (1)", `data.image.latest.id "i-1" → "i-2"`, `fw.edge port was "443", is "22" (open 3 days)`, "m move instead")
	if s.press("m").shows("+patch for moved").press("w").shows("Wrote 1 file").quit(); len(w.written) != 1 {
		t.Errorf("wrote %v", w.written)
	}
}

func TestTheFilterIsLiveAndShowsItsErrors(t *testing.T) {
	s := open(t, serving(stack()), small).shows("vm.web")
	s.press("/origin:dr").shows("origin:dr is not known", "~ vm.web")
	s.press(enter, "ift").shows("4 found").lacks("is not known", "~ vm.web")
	s.press(" nowhere").shows("Nothing matches")
	s.press(esc).shows("Conflict (1)")
	s.find("path:version").at("version → (known after apply)")
}

func TestSlashFindsAnyTextButNoSecret(t *testing.T) {
	hidden := newDiff(model.Drift, "db.main", "password", str("swordfish").MarkSensitive(), str("marlin").MarkSensitive(), str("swordfish").MarkSensitive())
	s := open(t, serving(append(stack(), hidden, created("role.new", "trusts", "arn:aws:iam::1234:root"))), large).at("user.old")
	s.find("HUGE").shows("1 found").at("vm.web")
	s.find(`"pin the"`).shows("1 found").at("pool.app")
	s.press("/", ctrlU, "arn:aws:iam::1234", enter).shows("1 found").at("role.new")
	s.find("swordfish").shows("0 found").find("marlin").shows("0 found").find("sensitive").at("db.main")
}

func TestResizingAndWideCharacters(t *testing.T) {
	wide := strings.Repeat("東京", 60)
	s := open(t, serving([]model.Diff{edited(`vm.web["`+wide+`"]`, "name", wide, wide+"都")}), large).at("東京").at("都")
	s.resize(size{30, 8})
	s.shows("too small")
	s.resize(small)
	s.at("東京").shows(`京" → "…`, `都"`, "? keys")
}

func TestEmptyAndFailedPlans(t *testing.T) {
	s := open(t, serving(nil), small).shows("No changes.")
	s.press("aipdsSemn][hl A", enter, "?").shows("Keys").quit()

	w := serving(nil)
	w.errored = true
	open(t, w, small).shows("The plan failed").lacks("No changes.")

	w = serving(stack())
	w.errored, w.warnings = true, slices.Repeat([]string{"A check failed."}, 9)
	open(t, w, small).shows("The plan failed", "w reads all 10").press("r").shows("Fix the error").press("w").shows("Warnings")
}

func TestHistoryArrivesAfterTheFirstScreen(t *testing.T) {
	a, b := edited("vm.a", "size", "1", "2"), edited("disk.b", "bytes", "3", "4")
	b.Certain = false
	w := serving([]model.Diff{a, b})
	w.awaitsHistory = true
	s := open(t, w, large).at("vm.a").shows("Reading git history").press("a").at("disk.b").at("best guess")
	b.Certain, b.Evidence = true, "Changed by commit 1a2b3c4."
	b.Cause = &model.Cause{File: "prod.tfvars", Line: 3, Commit: "1a2b3c4d5e", Author: "Ann", Subject: "Resize", Side: model.OnBranch}
	w.refined <- []model.Diff{a, b}
	s.shows(`Changed by commit 1a2b3c4 by Ann, "Resize", on this branch (prod.tfvars:3).`, "✓ ~ vm.a").lacks("Reading git", "best guess").at("disk.b")
}

func TestTheHelpIsOnePageAndTheManualHasItsKeys(t *testing.T) {
	manual, err := os.ReadFile("../docs/screen.md")
	if err != nil {
		t.Fatal(err)
	}
	s := open(t, serving(stack()), small).at("user.old").press("?").shows("tfsift help selectors", "creates first").lacks("more ↓")
	seen := map[string]bool{}
	for _, b := range loaded(t.Context(), stack(), small).list.keys() {
		if b.help != "" {
			s.shows(b.label() + " " + b.help)
		}
		if b.help != "" && !strings.Contains(string(manual), "`"+b.label()+"`") {
			t.Errorf("the manual lacks the key %s", b.label())
		}
		for key := range strings.FieldsSeq(b.keys) {
			if seen[key] {
				t.Errorf("%s has two meanings", key)
			}
			seen[key] = true
		}
	}
	s.press("q").at("user.old")
}

func TestValuesThatWouldBeCutGetALineOfTheirOwn(t *testing.T) {
	var diffs []model.Diff
	for i := range 30 {
		diffs = append(diffs, edited(fmt.Sprintf("aws_cloudwatch_event_rule.reconcile_%d", i), "schedule_expression", fmt.Sprintf("rate(%d minutes)", i), "rate(90 minutes)"))
	}
	s := open(t, serving(append(diffs, normalized("role.ci", "policy", "a", " a"))), small)
	s.shows(`schedule_expression "rate(0 minutes)" → "rate(90 minutes)"`, "more rows · Provider normalization (1) ─")
	for i := range diffs {
		s.at(fmt.Sprintf("_%d ", i)).shows(fmt.Sprintf(`schedule_expression "rate(%d minutes)" → "rate(90 minutes)"`, i)).press("j")
	}
	s.at("Provider normalization").shows("↑ ").lacks("↓ ")
}

func TestAResourceThatOnlyFollowsIsInTheList(t *testing.T) {
	cause := edited("db.main", "port", "1", "2")
	diffs := []model.Diff{cause, following(cause, edited("db.main", "revision", "1", "2"))}
	for i := range 5 {
		diffs = append(diffs, following(cause, edited(fmt.Sprintf("dns.r%d", i), "target", "1", "2")))
	}
	open(t, serving(diffs[:3]), small).shows(`~ db.main port "1" → "2" ~ dns.r0 target "1" → "2" (follows) ─`)
	s := open(t, serving(diffs), small).at("db.main").press("j").at("dns.* (5) only because of a change above").shows("~ dns.r4")
	s.press("i").shows("That follows from db.main port.").at("db.main")
}
