package ui

import (
	"fmt"
	"testing"
	"time"

	"github.com/tfsift/tfsift/model"
)

func TestARuleNeedsOnlyAReason(t *testing.T) {
	w := serving(stack())
	s := open(t, w, small).at("user.old").find("image")
	s.press("ap", enter).shows("Type a reason first")
	s.press("just a pipeline", enter).shows("Saved the rule r1").at(`keeps image = "v2" (rule)`)
	w.wantRules(t, "address:pool.app path:image # just a pipeline")
	s.press("u").shows("Undid saving the rule r1").at("✓ ~ pool.app")
	w.wantRules(t)
}

func TestKeysTypedAheadOfARuleAreNotLost(t *testing.T) {
	w := serving(stack())
	if err := open(t, w, small).at("user.old").press("/image", enter, "pwhy", enter, esc, "gjiq").end(); err != nil {
		t.Fatal(err)
	}
	w.wantRules(t, "address:pool.app path:image # why")
	wantChoices(t, w.remembered, model.Choices{"user.old:": ignored})
}

func TestARuleHasThreeScopesInWordsAndALastDay(t *testing.T) {
	const tag = `tags["T"]`
	w := serving([]model.Diff{drifted("vpc.a", tag, "", "1"), drifted("vpc.b", tag, "", "2"), drifted("disk.z", tag, "", "3")})
	s := open(t, w, small).at("vpc.a").press("p")
	s.shows("(•) " + tag + " on vpc.a 1 change ( ) " + tag + " on every vpc 2 changes ( ) " + tag + " on every resource 3 changes Reason")
	s.press("policy", down, down, down, up).shows("(•) "+tag+" on every vpc", "~ vpc.b").lacks("disk.z")
	s.press(tab, "soon", enter).shows("Write the last day as").press(ctrlU, "2099-12-31", enter).shows("Saved")
	if w.wantRules(t, "type:vpc path:"+tag+" # policy"); w.rules[0].Expires.Format(time.DateOnly) != "2099-12-31" {
		t.Errorf("it expires on %v", w.rules[0].Expires)
	}
}

func TestAFoldedRowGetsOneRule(t *testing.T) {
	var diffs []model.Diff
	for i := range 15 {
		diffs = append(diffs, drifted(fmt.Sprintf("module.m[%d].vm.x", i), "image", "1", "2"))
	}
	w := serving(diffs)
	open(t, w, small).at("(15)").press("p").shows("(•) image on every module.m[*].vm.x 15 changes").press("why", enter).shows("Saved the rule")
	w.wantRules(t, "address:module.m[*].vm.x path:image # why")
}

func TestAHeadingGetsARuleForItsOrigin(t *testing.T) {
	w := serving(stack())
	open(t, w, small).at("user.old").press("]]p").shows("(•) any external drift on every resource").press("ops", enter).shows("Saved the rule")
	w.wantRules(t, "origin:drift # ops")
}

func TestARuleForAddedElementsStaysOutOfTheOthers(t *testing.T) {
	added := newDiff(model.Drift, "fw.edge", "rule", model.Value{}, model.MapValue(model.Entry{Key: "port", Value: str("22")}), model.Value{})
	added.Path = added.Path.Child(model.Step{Kind: model.ElementStep, Name: "ssh"})
	w := serving([]model.Diff{added})
	open(t, w, small).at("fw.edge").press("pwhy", down).shows("(•) anything added to rule on fw.edge").press(enter).shows("Saved")
	w.wantRules(t, "address:fw.edge path:rule outside:added # why")
}

func TestTheSelectorOfANewRuleCanBeEdited(t *testing.T) {
	w := serving(stack())
	s := open(t, w, small).at("user.old").find("image").press("pwhy", ctrlE, ctrlU, "origin:dr", enter).shows("is not known", "Correct the selector first")
	s.press("ift !path:state").shows("~ net.main").lacks("job.sync").press(enter).shows("Saved the rule")
	w.wantRules(t, "origin:drift !path:state # why")
}

func TestARuleAsksAboutWhatMayBeAnEdit(t *testing.T) {
	const question = "Did you make this change?"
	w := serving(stack())
	s := open(t, w, small).at("user.old").find("vm.web").press("pwhy", enter).shows(question, `size "huge" → "medium"`)
	s.press(esc).at("(answer this)")
	s.press("upwhy", enter).shows(question).press("y").shows("accepted your edit", "✓ ~ vm.web")
	if w.wantRules(t, "address:vm.web path:size # why"); w.notEdited {
		t.Error("a yes was taken for a no")
	}
	s.press("uupwhy", enter).shows(question).press("n").shows("= ~ vm.web").quit()
	if w.wantRules(t, "address:vm.web path:size # why"); !w.notEdited {
		t.Error("the no did not reach the workflow")
	}
}

func TestRulesAreListedEditedAndRemoved(t *testing.T) {
	w := serving(stack())
	s := open(t, w, small).at("user.old").press("P").shows("There are no rules")
	s.find("net.main").press("pfinance", enter).shows("Saved").press(esc, "P").at("r1 1 change finance").shows("~ net.main")
	s.press("e", " and ops", tab, "2099-12-31", tab, ctrlU, "origin:drift", enter).shows("Saved the rule r1", "until 2099-12-31").at("r1 4 changes finance and ops")
	w.wantRules(t, "origin:drift # finance and ops")
	s.press("d").shows("Remove the rule r1?").press("n").lacks("Remove the rule").press("dy").shows("Removed the rule r1")
	w.wantRules(t)
	s.press("u").shows("nothing to undo")
}
