package apply_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/enginetest"
	"github.com/tfsift/tfsift/model"
)

func TestWithNothingIgnoredTheReviewedPlanIsApplied(t *testing.T) {
	f := newFixture(t, reviewed, readBack)
	f.must(f.apply())
	f.applied(reviewed)
}

func TestWithAllIgnoredNothingIsPlannedOrApplied(t *testing.T) {
	f := newFixture(t, reviewed)
	f.must(f.apply("address:*"))
	if plans, applies := f.engine.CallsOf("plan"), f.engine.CallsOf("apply"); len(plans) != 1 || len(applies) != 0 {
		t.Errorf("the engine planned %d times and applied %d times", len(plans), len(applies))
	}
}

func TestTheSecondPlanIsMadeInASandboxAndAppliedOutsideIt(t *testing.T) {
	f := newFixture(t, reviewed, exact, readBack)
	f.must(f.apply("origin:drift"))
	f.applied(exact)

	second := f.engine.CallsOf("plan")[1]
	if !strings.Contains(second.Overlay, "ignore_changes = [size]") || second.Dir != f.root.Dir {
		t.Errorf("the second plan started in %s, with the overlay\n%s", second.Dir, second.Overlay)
	}
	if !strings.Contains(second.Variables, password) || strings.Contains(strings.Join(second.Args, " "), password) {
		t.Errorf("the reviewed variables must go through a pipe, but it has %q and the arguments are %q", second.Variables, second.Args)
	}
	if _, err := os.Stat(second.Sandbox); err == nil {
		t.Error("the sandbox is still there")
	}
	if files := f.files(); !slices.Equal(files, []string{baseline.FileName, "main.tf"}) {
		t.Errorf("the root module has %v", files)
	}
}

func TestAPinKeepsOneElementAndItsValueStaysOutOfFiles(t *testing.T) {
	merged := web("'volumes':['a']", "'volumes':['a','outside']", "'volumes':['a','c','outside']")
	f := newFixture(t, web("'volumes':['a']", "'volumes':['a','outside']", "'volumes':['a','c']"), merged, merged)
	f.must(f.apply("origin:drift"))
	f.applied(merged)
	second := f.engine.CallsOf("plan")[1]
	if !strings.Contains(second.Overlay, "volumes =") || strings.Contains(second.Overlay, "outside") || !strings.Contains(second.Variables, "outside") {
		t.Errorf("the overlay is\n%s\nand the variables are\n%s", second.Overlay, second.Variables)
	}
}

func TestASecondPlanThatDoesSomethingElseIsRefused(t *testing.T) {
	for want, second := range map[string]enginetest.Answer{
		"It is ignored, but":               reviewed,
		`where "v2" was accepted`:          web("'size':2,'image':'v1'", "'size':8,'image':'v1'", "'size':8,'image':'v3'"),
		"is not in the new plan":           web("'size':2,'image':'v1'", "'size':8,'image':'v1'", "'size':8,'image':'v1'"),
		"changed outside since the review": web("'size':2,'image':'v1'", "'size':8,'image':'hotfix'", "'size':8,'image':'v2'"),
		"Error: (sensitive) is wrong":      {Error: "Error: " + password + " is wrong"},
	} {
		t.Run(want, func(t *testing.T) { newFixture(t, reviewed, second).refuses(want, "origin:drift") })
	}
}

func TestOnlyTheSameSurpriseCountsAsConfirmed(t *testing.T) {
	f := newFixture(t, reviewed, web("'size':2,'image':'v1'", "'size':8,'image':'v1'", "'size':8,'image':'v3'"))
	candidate, err := f.prepare("origin:drift")
	f.must(err)
	var mismatch *model.Mismatch
	if _, err := candidate.Approve(nil); !errors.As(err, &mismatch) {
		t.Fatalf("got %v, want a mismatch", err)
	}
	other := slices.Clone(mismatch.Surprises)
	other[0].Desired = model.StringValue("v4")
	if _, err := candidate.Approve(other); err == nil {
		t.Error("confirming v4 let v3 through")
	}
	plan, err := candidate.Approve(mismatch.Surprises)
	f.must(err)
	if changes := plan.Checked.Outcome.Changes; len(changes) != 1 || changes[0].Desired.Reveal() != "v3" {
		t.Errorf("the summary has %v, want the confirmed value alone", changes)
	}
}

func TestAnEditAfterTheReviewIsRefused(t *testing.T) {
	f := newFixture(t, reviewed, exact)
	f.must(os.WriteFile(filepath.Join(f.root.Dir, "late.tf"), []byte(`provider "acme" { region = "elsewhere" }`), 0o600))
	f.refuses("late.tf", "origin:drift")
}

func TestAFailedApplyIsRedactedAndReadBack(t *testing.T) {
	f := newFixture(t, reviewed, exact, web("'size':8,'image':'v1'", "'size':8,'image':'v1'", "'size':2,'image':'v2'"))
	f.engine.Apply = enginetest.Answer{Output: "sending " + password + "\n", Error: "refused " + password + "\n"}
	if err := f.apply("origin:drift"); err == nil || err.Error() != "terraform apply failed" {
		t.Errorf("got %v", err)
	}
	if output := f.output.String(); !strings.HasPrefix(output, "sending (sensitive)\nrefused (sensitive)\n") {
		t.Errorf("it printed %q", output)
	}
	if !slices.Contains(f.files(), baseline.FileName) {
		t.Error("the ignored size went into state, and the baseline does not say so")
	}
}

func TestAnApplyThatNeverStartedRecordsNothing(t *testing.T) {
	f := newFixture(t, reviewed, exact, readBack)
	f.engine.Apply.Error = "Error: Saved plan is stale\n"
	if err := f.apply("origin:drift"); err == nil || slices.Contains(f.files(), baseline.FileName) {
		t.Errorf("got %v, and the files %v", err, f.files())
	}
}

func TestAPlanIsAppliedOnlyToItsOwnState(t *testing.T) {
	elsewhere := exact
	elsewhere.Lineage = "production"
	newFixture(t, reviewed, elsewhere).refuses("another state", "origin:drift")
}

func TestAnotherStateIsNotReadBackIntoTheBaseline(t *testing.T) {
	elsewhere := readBack
	elsewhere.Lineage = "production"
	f := newFixture(t, reviewed, elsewhere)
	f.must(f.apply())
	f.applied(reviewed)
	if output := f.output.String(); !strings.Contains(output, "another state") {
		t.Errorf("it printed %q", output)
	}
}

func TestAPlanWithAPathInTheSandboxIsRefused(t *testing.T) {
	leaking := exact
	leaking.Output = strings.Replace(exact.Output, `"errored"`,
		`"prior_state":{"values":{"root_module":{"resources":[{"address":"data.acme_file.ca","values":{"path":"$SANDBOX/ca.pem"}}]}}},"errored"`, 1)
	newFixture(t, reviewed, leaking).refuses("temporary directory", "origin:drift")
}

func TestATerraformThatIsTooOldIsRefused(t *testing.T) {
	old := reviewed
	old.Output = strings.Replace(old.Output, "1.15.5", "1.3.9", 1)
	newFixture(t, old).refuses("1.4 or later", "origin:drift")
}

func TestAfterAnUpdateByAnSDKProviderStateIsEnough(t *testing.T) {
	for reason, test := range map[string]struct {
		stored string
		plans  int
	}{
		"state has what was planned":      {`"v2"`, 2},
		"the provider stored a rewriting": {`"sha256:ab"`, 3},
	} {
		t.Run(reason, func(t *testing.T) {
			f := newFixture(t, reviewed, exact, readBack)
			f.root.Schemas = model.Schemas{"acme_vm": {Form: model.ObjectForm, Fields: map[string]*model.Shape{"id": {Settable: true, Computed: true}}}}
			f.engine.State = `{"lineage":"staging","resources":[{"mode":"managed","type":"acme_vm","name":"web",
				"instances":[{"attributes":{"id":"vm-1","size":8,"image":` + test.stored + `}}]}]}`
			f.must(f.apply("origin:drift"))
			if plans := len(f.engine.CallsOf("plan")); plans != test.plans {
				t.Errorf("the engine planned %d times, want %d", plans, test.plans)
			}
			f.engine.Plans = []enginetest.Answer{readBack}
			f.review(f.root.Dir)
			if size := f.root.Diffs[0]; size.Origin != model.Drift || !size.Certain {
				t.Errorf("the size that was saved into state now reads as: %s", size.Evidence)
			}
		})
	}
}
