//go:build e2e && unix

package e2e

import (
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

func TestNoCallOfTheShimGetsPastItsFlags(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		s.Up(notedStack, "-var=note=first")
		useShim(t, s)
		s.Shell(`$REAL plan -out older && export TFSIFT_ARGS='--refuse action:destory' &&
			$TF version && TFSIFT_SHIM=off $TF plan && ! $TF plan -out older && test ! -e older`).Exits(0).Says("TFSIFT_ARGS takes")

		s.Shell(`tfsift plan --out checked && TFSIFT_ARGS='--ignore path:note' $TF apply checked`).Exits(0)
		wantWeb(t, s, 3, "first")
		// The plan has no change left that the selector matches.
		s.Shell(`export TFSIFT_ARGS='--ignore path:note'; $TF plan -out checked && $TF apply checked`).Exits(0)

		s.Shell(`rm *.tf; TFSIFT_ARGS='--refuse action:destroy' $TF destroy -auto-approve`).Exits(1).Says("--refuse forbids")
		s.Shell(`TFSIFT_ARGS='--refuse action:destroy' $TF plan`).Exits(1).Says("No configuration files")
		wantWeb(t, s, 3, "first")
		applyNow(s, "-destroy").Exits(0)
		expect(t, "objects", len(s.Things()), 0)
	})
}

func TestTheShimKeepsABaselineThatIsInTheFile(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, enginetest.Terraform)
	s.Up(notedStack, "-var=note=first")
	s.Tfsift("record", "-var=note=first").Exits(0)
	useShim(t, s)
	before := s.Read(".tfsift.baseline.json")
	s.Shell(`$TF apply -auto-approve`).Exits(0)
	if s.Read(".tfsift.baseline.json") == before {
		t.Error("the apply was not recorded")
	}
}

func TestTheShimTakesTheFlagsBesideASavedPlanAsTheEngineDoes(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		ruledStack(t, s)
		s.Write("other.tfvars", `note = "other"`)
		s.Shell(`$REAL plan -var note=second -out plain`).Exits(0)
		s.Shell(`$REAL workspace new staging && $TF apply plain`).Exits(1).Says(`"staging" is selected`)
		s.Shell(`$REAL workspace select default && $TF apply -var-file=other.tfvars plain`).Exits(1)
		wantWeb(t, s, 8, "first")
		s.Shell(`$TF apply -var note=second -destroy -target=fake_thing.absent plain`).Exits(0)
		wantWeb(t, s, 8, "second")
	})
}

func TestAPlanIsSavedThroughALinkAndNeverPrinted(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, enginetest.Terraform)
	ruledStack(t, s)
	s.Shell(`ln -s target link && $TF plan -out link && test -L link && test -s target`).Exits(0)
	s.Shell(`! $TF plan -out link -var absent=1 && test -L link && test ! -e target`).Exits(0)
	s.Shell(`$TF plan -out log >log`).Exits(1).Says("holds secrets")
}

func TestAnExpiredRuleIsNamedByTheShimAndByExport(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, enginetest.Terraform)
	ruledStack(t, s)
	s.Edit(".tfsift.hcl", "reason ", "expires = \"2020-01-01\"\n  reason ")
	for _, script := range []string{`tfsift export`, `tfsift audit`, `$TF plan -json`, `$TF plan -out saved`, `$TF apply saved`} {
		s.Shell(script).Says("Rule autoscaler expired")
	}
}
