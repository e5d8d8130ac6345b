package planparse_test

import (
	"testing"

	"github.com/tfsift/tfsift/planparse"
)

func TestWhatJSONCannotTell(t *testing.T) {
	const (
		state  = `"prior_state":{"values":{"root_module":{"child_modules":[{"resources":[{"mode":"managed"},{"mode":"data"}]}]}}}`
		config = `"configuration":{"root_module":{"resources":[{"mode":"managed","type":"t","name":"a"},{"mode":"data","type":"t","name":"d"}]}}`
	)
	unchanged, created := changes(resource("t.a", "no-op", `"before":{}`)), changes(resource("t.a", "create", `"after":{}`))
	version := func(v string) string { return `"terraform_version":"` + v + `"` }
	for name, c := range map[string]struct {
		sections         []string
		failed, targeted bool
	}{
		"1.3 saves no failed plan":       {[]string{version("1.3.9"), state, config, unchanged}, false, false},
		"1.5, all planned":               {[]string{version("1.5.7"), state, config, unchanged}, true, false},
		"1.4, an object left out":        {[]string{version("1.4.0"), state, created}, true, true},
		"OpenTofu, all planned":          {[]string{version("1.11.5"), `"errored":false`, state, config, unchanged}, false, false},
		"OpenTofu, a new block left out": {[]string{version("1.11.5"), `"errored":false`, config, changes()}, false, true},
		"1.8 says that it is complete":   {[]string{version("1.8.0"), `"errored":false,"complete":true`, state, config}, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			plan := read(t, planWith(c.sections...))
			expect(t, [2]bool{plan.MayHaveFailed, plan.MayBeTargeted}, [2]bool{c.failed, c.targeted})
		})
	}
}

func TestASavedPlanSaysThatItFailed(t *testing.T) {
	for errored, message := range map[bool]string{false: numberField(1, 3), true: numberField(20, 1)} {
		saved, err := readSaved(zipped(map[string]string{"tfplan": message}))
		if err != nil {
			t.Fatal(err)
		}
		plan := read(t, planWith(`"terraform_version":"1.5.7"`, changes()))
		saved.Amend(plan)
		expect(t, [2]bool{plan.Errored, plan.MayHaveFailed}, [2]bool{errored, false})
	}
	plan := read(t, planWith(`"terraform_version":"1.5.7"`, changes()))
	new(planparse.Saved).Amend(plan) // an encrypted plan says nothing
	expect(t, plan.MayHaveFailed, true)
}
