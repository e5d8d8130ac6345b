package engine

import (
	"slices"
	"strings"
	"testing"
)

func TestEngineArgumentsInEitherForm(t *testing.T) {
	got := ParseArgs([]string{"-var", "a=b=c", "--var-file=x", "-destroy", "-target", "-odd", "-refresh=false"}).Words()
	if want := []string{"-var=a=b=c", "-var-file=x", "-destroy", "-target=-odd", "-refresh=false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPlanArgsTakeWhatTheEnvironmentAdds(t *testing.T) {
	t.Setenv("TF_CLI_ARGS", `-var-file "a b" -auto-approve`)
	t.Setenv("TF_CLI_ARGS_plan", "-lock=false -refresh=false -var x=1")
	t.Setenv("TF_CLI_ARGS_apply", "-target=t.n -backup=-")
	for toApply, want := range map[bool][]string{
		false: {"-lock=false", "-refresh=false", "-var=x=1", "-var-file=a b", "-var=x=2"},
		true:  {"-lock=false", "-var=x=1", "-target=t.n", "-backup=-", "-var-file=a b", "-var=x=2"},
	} {
		if args, err := PlanArgs([]string{"-var", "x=2"}, toApply); err != nil || !slices.Equal(args.Words(), want) {
			t.Errorf("to apply: %t; got %q and %v, want %q", toApply, args.Words(), err, want)
		}
	}
}

func TestFlagsThatOnlyAPlanWouldSee(t *testing.T) {
	for _, c := range []struct{ general, plan, apply, typed, want string }{
		{plan: "-destroy -lock=false -var a=1 -var b=2", want: "-destroy"},
		{plan: "-replace=t.a -target=t.a", apply: "-replace=t.b -target=t.a", want: "-replace"},
		{plan: "-var-file=a -refresh=false", typed: "-var-file a -refresh=true"},
		{plan: "-var role=reader", apply: "-var role=writer"},
		{general: "-var-file=a -destroy"},
		{plan: "-refresh=false -minimal-refresh"},
		{plan: "-refresh=true -destroy=false"},
	} {
		t.Setenv("TF_CLI_ARGS", c.general)
		t.Setenv("TF_CLI_ARGS_plan", c.plan)
		t.Setenv("TF_CLI_ARGS_apply", c.apply)
		args, err := PlanArgs(strings.Fields(c.typed), true)
		if got := strings.Join(args.OnlyForPlan(), " "); got != c.want || err != nil {
			t.Errorf("%+v: got %q and %v", c, got, err)
		}
	}
}
