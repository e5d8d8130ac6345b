package ui

import (
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestDecidingMovesOnAndCanBeUndone(t *testing.T) {
	w := serving(stack())
	s := open(t, w, small).at("user.old")
	s.press("i").at("vm.web").shows("= - user.old keeps it", "(staging) Undoes 3").press("a").at("pool.app").shows("✓ ~ vm.web")
	s.press("uu").at("- user.old removed").shows("Undid ignoring user.old", "Destroys 1").press("u").shows("nothing to undo")
	s.press("iadk").at("External drift").quit()
	wantChoices(t, w.remembered, model.Choices{"vm.web:size": accepted, "user.old:": ignored})
}

func TestIgnoringAHeadingSkipsAGuessAtNormalization(t *testing.T) {
	w := serving(stack())
	s := open(t, w, large).at("user.old").press("]]]]").at("Provider normalization")
	s.press("i").shows("Ignored 1 change", "Skipped 1 change whose best guess is normalization").at("mail.ops").quit()
	wantChoices(t, w.remembered, model.Choices{"role.ci:policy": ignoredInBulk})
}

func TestIgnoringTheDestroyHeadingHoldsBackEveryDestroy(t *testing.T) {
	guess := replacing(normalized("disk.a", "zone", "A", "a"))
	guess.Certain = false
	s := open(t, serving(append(chain(), guess, deleted("user.old"))), small).shows("Destroys 3")
	s.press("g").at("Destroy (3)").press("i").shows("Ignored 3 changes", "(staging) Undoes 1 outside change")
}

func TestBulkDecisionsKeepToTheFilterAndSpareSingleRows(t *testing.T) {
	w := serving(stack())
	s := open(t, w, small).at("user.old").find("origin:drift").at("pool.app").press("i").at("net.main")
	s.press("A").shows("Kept 1 decision").quit()
	wantChoices(t, w.remembered, model.Choices{"pool.app:image": ignored, `net.main:tags["Team"]`: acceptedInBulk})

	w.plans = append(w.plans, stack())
	open(t, w, small).shows("Restored 2 decisions").find("origin:drift").press("A").shows("✓ ~ pool.app").quit()
	wantChoices(t, w.remembered, model.Choices{"pool.app:image": acceptedInBulk, `net.main:tags["Team"]`: acceptedInBulk})
}

func TestSelectedRowsAreDecidedTogether(t *testing.T) {
	w := serving(stack())
	open(t, w, small).at("user.old").press(" j ").shows("accept: apply 2 rows").press("i").shows("Ignored 2 changes").quit()
	wantChoices(t, w.remembered, model.Choices{"user.old:": ignoredInBulk, "vm.web:size": ignoredInBulk})
}

func TestOnlyItsOwnRowBeatsARule(t *testing.T) {
	diffs := stack()
	diffs[3].Ruling = model.Ruling{Standing: model.Holds, Rule: &model.Rule{Name: "rolled"}}
	s := open(t, serving(diffs), large).at("user.old").press("]]a").shows("Left 1 to a rule", `= ~ pool.app keeps image = "v2" (rule)`)
	s.find("image").press("a").at(`✓ ~ pool.app image "v2" → "v1" (despite rule)`)
}

func TestKnockOnsFollowTheirCause(t *testing.T) {
	w := serving(append(stack(), following(stack()[3], edited("dns.app", "target", "v2", "v1"))))
	s := open(t, w, large).at("user.old")
	s.find("path:version").press("i").shows("That follows from pool.app image. Decide on this.").at("pool.app image")
	s.find("job.sync").press("a").shows("nothing to decide")
	s.find("dns.app").press("i").shows(`= ~ dns.app keeps target = "v2"`).quit()
	wantChoices(t, w.remembered, model.Choices{"dns.app:target": ignored})
}

func TestANewPlanKeepsDecisionsOnUnchangedDiffs(t *testing.T) {
	next := stack()
	next[0].Live = str("tiny")
	w := serving(stack(), next)
	s := open(t, w, large).at("user.old").press("ia").at("pool.app")
	s.press("R").shows("1 decision kept", "Dropped 1 decision", "tiny").lacks("✓").at("pool.app").quit()
	wantChoices(t, w.remembered, model.Choices{"user.old:": ignored})
}

func TestSchemasMoveNoCursorAndLoseNoDecision(t *testing.T) {
	w := serving([]model.Diff{
		drifted("fw.a", "rule[0].port", "1", "2"), drifted("fw.b", "rule[0]", "1", "2x"), drifted("fw.b", "rule[1]", "3", "4"),
		edited("vm.web", "zone", "A", "a"),
	})
	s := open(t, w, large).at("fw.a").press("iai").at("vm.web")
	w.refined <- []model.Diff{
		drifted("fw.a", `rule["ssh"]`, "1", "2"), drifted("fw.b", `rule["web"]`, "5", "6"), normalized("vm.web", "zone", "A", "a"),
	}
	s.shows("Provider normalization", "2 decisions no longer fit").at("vm.web").quit()
	wantChoices(t, w.remembered, model.Choices{`fw.a:rule["ssh"]`: ignored})
}
