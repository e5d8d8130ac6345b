package ui

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestDecidingMovesOnAndCanBeUndone(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		w := serving(stack())
		s := open(t, w, at).at("vm.web")
		s.press("a").at("user.old").press("i").at("queue.jobs").shows("Destroys nothing", "0 to destroy", "5 left")
		s.press("u").at("○ - user.old").shows("Undid ignoring user.old", "Destroys 1 resource")
		s.press(ctrlR).at("= - user.old do not destroy it")
		s.press("uuu").shows("nothing to undo").press("UU").shows("5 left").quit()
		wantChoices(t, w.remembered, model.Choices{"vm.web:size": accepted, "user.old:": ignored})
	})
}

func TestIgnoringAGroupSkipsUncertainNormalization(t *testing.T) {
	w := serving(stack())
	s := open(t, w, large).at("vm.web").press("]]]").at("Provider normalization")
	s.press("i").shows("Ignored 1 diff", "Skipped 1 diff with a ?").at("mail.ops").quit()
	wantChoices(t, w.remembered, model.Choices{"role.ci:policy": ignoredInBulk})
}

func TestBulkDecisionsKeepToTheFilterAndSpareSingleRows(t *testing.T) {
	w := serving(stack())
	s := open(t, w, small).at("vm.web").find("origin:drift").at("pool.app").press("i").at("net.main")
	s.press("A").shows("Kept 1 decision").quit()
	wantChoices(t, w.remembered, model.Choices{"pool.app:image": ignored, `net.main:tags["Team"]`: acceptedInBulk})

	w.plans = append(w.plans, stack())
	open(t, w, small).shows("Restored 2 decisions").find("origin:drift").press("A").shows("2 of 7 diffs", "✓ decided").quit()
	wantChoices(t, w.remembered, model.Choices{"pool.app:image": acceptedInBulk, `net.main:tags["Team"]`: acceptedInBulk})
}

func TestRangesAndMarks(t *testing.T) {
	w := serving(stack())
	s := open(t, w, large).at("vm.web")
	// The range passes over a heading, and must not take in the rest of its group.
	s.press("vjji").shows("Ignored 2 diffs").at("queue.jobs")
	s.press(" jj ", "a").shows("Accepted 2 diffs").quit()
	wantChoices(t, w.remembered, model.Choices{
		"vm.web:size": ignoredInBulk, "user.old:": ignoredInBulk, "queue.jobs:ttl": acceptedInBulk, `net.main:tags["Team"]`: acceptedInBulk,
	})
}

func TestOnlyItsOwnRowBeatsARule(t *testing.T) {
	diffs := stack()
	diffs[3].Ruling = model.Ruling{Standing: model.Holds, Rule: &model.Rule{Name: "rolled"}}
	s := open(t, serving(diffs), large).at("vm.web").press("]]a").shows("Left 1 diff under a rule", `rule: keep "v2"`)
	s.find("image").press("a").at("✓ ~ pool.app image despite rule")
}

func TestKnockOnsAndUnplannedDiffsTakeNoDecision(t *testing.T) {
	reader := edited("dns.app", "target", "v2", "v1")
	reader.Origin, reader.CausedBy = model.Drift, []model.DiffID{"pool.app:image"}
	w := serving(append(stack(), reader))
	s := open(t, w, large).at("vm.web")
	s.find("path:version").press("i").shows("This knock-on follows its cause. Decide on pool.app image.")
	s.find("job.sync").press("a").shows("nothing to decide")
	s.find("dns.app").press("i").shows("Ignored by itself").at(`keep "v2"`).quit()
	wantChoices(t, w.remembered, model.Choices{"dns.app:target": ignored})
}

func TestANewPlanKeepsDecisionsOnUnchangedDiffs(t *testing.T) {
	next := stack()
	next[0].Live = text("tiny")
	w := serving(stack(), next)
	s := open(t, w, large).at("vm.web").press("ai").at("queue.jobs")
	s.press("R").shows("1 decision kept", "Dropped 1 decision", "○ ~ vm.web").at("queue.jobs").quit()
	wantChoices(t, w.remembered, model.Choices{"user.old:": ignored})
}

func TestSchemasMoveNoCursorAndLoseNoDecision(t *testing.T) {
	w := serving([]model.Diff{
		drifted("fw.a", "rule[0].port", "1", "2"), drifted("fw.b", "rule[0]", "1", "2x"), drifted("fw.b", "rule[1]", "3", "4"),
		edited("vm.web", "zone", "A", "a"),
	})
	s := open(t, w, large).at("vm.web").press("niai").shows("1 accepted · 2 ignored").at("vm.web")
	w.refined <- []model.Diff{
		drifted("fw.a", `rule["ssh"]`, "1", "2"), drifted("fw.b", `rule["web"]`, "5", "6"), normalized("vm.web", "zone", "A", "a"),
	}
	s.shows("Provider normalization", "2 decisions no longer fit").at("vm.web").quit()
	wantChoices(t, w.remembered, model.Choices{`fw.a:rule["ssh"]`: ignored})
}

func TestPersistNeedsOnlyAReason(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		w := serving(stack())
		s := open(t, w, at).at("vm.web").find("image")
		s.press("ap", enter).shows("Type a reason first")
		s.press("quite a pipeline", enter).shows("Saved the rule r1").at(`rule: keep "v2"`)
		w.wantRules(t, "address:pool.app path:image # quite a pipeline")
		s.press("u").shows("Undid saving the rule r1").at("✓ ~ pool.app")
		w.wantRules(t)
		s.press("U").shows("Redid").at("= ~ pool.app")
		w.wantRules(t, "address:pool.app path:image # quite a pipeline")
	})
}

func TestKeysTypedAheadOfARuleAreNotLost(t *testing.T) {
	w := serving(stack())
	if err := open(t, w, small).at("vm.web").press("/image", enter, "pwhy", enter, esc, "gjiq").end(); err != nil {
		t.Fatal(err)
	}
	w.wantRules(t, "address:pool.app path:image # why")
	wantChoices(t, w.remembered, model.Choices{"vm.web:size": ignored})
}

func TestPersistShowsWhatEachScopeMatches(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		w := serving([]model.Diff{
			drifted(`module.m["a"].vm.x[0]`, `tags["T"]`, "", "1"), drifted(`module.m["b"].vm.x[1]`, `tags["T"]`, "", "2"),
			drifted("vm.y", `tags["T"]`, "", "3"), drifted("disk.z", `tags["T"]`, "", "4"),
		})
		s := open(t, w, at).at("vm.x[0]").press("p").
			shows("(•) this diff 1 diff", "this resource 1 diff", "all its instances 2 diffs", "this type 3 diffs", "everywhere 4 diffs")
		s.press(tab, tab, tab).shows(`drift module.m["b"].vm.x[1] tags["T"]`).press("policy", enter).shows("2 left")
		w.wantRules(t, `address:module.m[*].vm.x path:tags["T"] # policy`)
	})
}

func TestPersistOnAGroup(t *testing.T) {
	w := serving(stack())
	open(t, w, large).at("vm.web").press("]]p").shows("these 3 diffs", "this origin 4 diffs").press("ops", enter).shows("Saved 3 rules")
	w.wantRules(t, "address:pool.app path:image # ops", `address:net.main path:tags["Team"] # ops`, "address:job.sync path:state # ops")
}

func TestTheQuestionAboutAnEditTakesYForYes(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		const question = `Did you change size to "medium"?`
		w := serving(stack())
		s := open(t, w, at).at("vm.web").press("pwhy", enter).shows(question)
		s.press(esc).shows("It does not keep vm.web size").at("! ~ vm.web")
		s.press("upwhy", enter).shows(question).press("y").shows("accepted your edit", "✓ ~ vm.web")
		if w.wantRules(t, "address:vm.web path:size # why"); w.notEdited {
			t.Error("a yes was taken for a no")
		}
		s.press("u").at("○ ~ vm.web").press("pwhy", enter).shows(question).press("n").shows("= ~ vm.web").quit()
		if w.wantRules(t, "address:vm.web path:size # why"); !w.notEdited {
			t.Error("the no did not reach the workflow")
		}
	})
}

func TestTheQuestionAboutSeveralEditsHasTheirValues(t *testing.T) {
	secret := newDiff(model.Edit, "queue.a", "token", text("swordfish").MarkSensitive(), text("swordfish").MarkSensitive(), text("marlin").MarkSensitive())
	diffs := []model.Diff{secret, edited("queue.a", "ttl", "30", "60")}
	for i := range 30 {
		diffs = append(diffs, edited(fmt.Sprint("queue.b", i), "ttl", strings.Repeat("long-", 20)+"old", strings.Repeat("long-", 20)+"new"))
	}
	s := open(t, serving(diffs), small).shows("queue.a").press("pwhy", ctrlE, ctrlU, "type:queue", enter)
	s.shows("Did you make any of these 32 changes?", `queue.a ttl "30" → "60"`, "queue.a token (sensitive)", `old" → …`, "more", "Keep the live values")
	s.lacks("swordfish", "marlin")
}

func TestTheSelectorOfANewRuleCanBeEdited(t *testing.T) {
	atBothSizes(t, func(t *testing.T, at size) {
		w := serving(stack())
		s := open(t, w, at).at("vm.web").find("image").press("pwhy", ctrlE, ctrlU, "origin:dr", enter).shows("is not known", "Correct the selector first")
		s.press("ift !path:state").shows("drift net.main tags").lacks("drift job.sync").press(enter).shows("Saved the rule")
		w.wantRules(t, "origin:drift !path:state # why")
	})
}

func TestARuleForAddedElementsStaysOutOfTheOthers(t *testing.T) {
	added := newDiff(model.Drift, "fw.edge", "rule", model.Value{}, model.MapValue(model.Entry{Key: "port", Value: text("22")}), model.Value{})
	added.Path = added.Path.Child(model.Step{Kind: model.ElementStep, Name: "ssh"})
	w := serving([]model.Diff{added})
	s := open(t, w, large).at("fw.edge").press("pwhy", tab).shows("(•) added elements")
	s.press(enter).shows("Saved")
	w.wantRules(t, "address:fw.edge path:rule outside:added # why")
}
