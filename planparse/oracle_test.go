package planparse_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// describe prints all that a plan holds.
func describe(plan *model.Plan) string {
	var parts []string
	for _, c := range plan.Changes {
		parts = append(parts, fmt.Sprintf("%+v", c))
	}
	rest := *plan
	rest.Changes, rest.Outline, rest.Secrets = nil, nil, nil
	return fmt.Sprintf("%s\n%+v\n%s", strings.Join(parts, "\n"), rest, describeOutline(plan.Outline))
}

func describeOutline(module *model.Outline) string {
	if module == nil {
		return ""
	}
	text := fmt.Sprint(module.Resources, module.Outputs, module.Variables)
	for _, name := range slices.Sorted(maps.Keys(module.Calls)) {
		call := module.Calls[name]
		text += fmt.Sprint(name, call.Source, call.Arguments, call.Depends, describeOutline(call.Module))
	}
	return text
}

func decodeJSON(t *testing.T, text string) (tree any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); err != nil {
		t.Fatal(err)
	}
	return tree
}

func eachRecordedPlan(t *testing.T, test func(t *testing.T, text string)) {
	files, _ := filepath.Glob("../testdata/*/*/plan.json")
	if len(files) == 0 {
		t.Fatal("no recorded plans")
	}
	for _, file := range files {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			test(t, string(text))
		})
	}
}

func TestRecordedPlansInAnyLayout(t *testing.T) {
	eachRecordedPlan(t, func(t *testing.T, text string) {
		expect(t, describe(read(t, prettySorted(t, text))), describe(read(t, text)))
	})
}

func TestAgreesWithTerraformJSON(t *testing.T) {
	eachRecordedPlan(t, func(t *testing.T, text string) {
		var want tfjson.Plan
		want.UseJSONNumber(true)
		if err := want.UnmarshalJSON([]byte(text)); err != nil {
			t.Fatal(err)
		}
		plan := readWith(t, text, planparse.Options{Keep: keepAll})
		// The baseline's resource is no change, and has a field of its own.
		isBaseline := func(r *tfjson.ResourceChange) bool { return r.Address == model.BaselineAddress.String() }
		expect(t, plan.Baseline.Stored != "", slices.ContainsFunc(want.ResourceChanges, isBaseline))
		want.ResourceChanges = slices.DeleteFunc(want.ResourceChanges, isBaseline)
		want.Config.RootModule.Resources = slices.DeleteFunc(want.Config.RootModule.Resources, func(r *tfjson.ConfigResource) bool {
			return r.Address == model.BaselineAddress.String()
		})
		got, driftOnly := map[string]model.Change{}, 0
		for _, c := range plan.Changes {
			if got[c.Address.String()+c.Deposed] = c; c.DriftOnly {
				driftOnly++
			}
		}
		expect(t, len(plan.Changes)-driftOnly, len(want.ResourceChanges)+len(want.OutputChanges))
		for _, r := range want.ResourceChanges {
			c := got[r.Address+r.DeposedKey]
			expectChange(t, c, r.Change)
			expect(t, []string{c.MovedFrom.String(), string(c.Reason), c.Address.Type()}, []string{r.PreviousAddress, string(r.ActionReason), r.Type})
		}
		for name, change := range want.OutputChanges {
			expectChange(t, got["output."+name], change)
		}
		for _, r := range want.ResourceDrift {
			c := got[r.Address+r.DeposedKey]
			expectValue(t, c.Previous, r.Change.Before, nil, r.Change.BeforeSensitive)
			expectValue(t, c.Live, r.Change.After, nil, r.Change.AfterSensitive)
		}
		for name, variable := range want.Variables {
			expectValue(t, plan.Variables[name], variable.Value, nil, want.Config.RootModule.Variables[name].Sensitive)
		}
		expect(t, plan.EngineVersion, want.TerraformVersion)
		expect(t, len(plan.Outline.Resources), len(want.Config.RootModule.Resources))
	})
}

func expectChange(t *testing.T, got model.Change, want *tfjson.Change) {
	t.Helper()
	action := model.Action(want.Actions[0])
	if want.Actions.Replace() {
		action = model.Replace
	}
	expect(t, got.Action, action)
	expect(t, got.Importing, want.Importing != nil)
	expect(t, len(got.ReplacePaths), len(want.ReplacePaths))
	expectValue(t, got.Live, want.Before, nil, want.BeforeSensitive)
	expectValue(t, got.Desired, want.After, want.AfterUnknown, want.AfterSensitive)
}

// expectValue compares got with terraform-json's tree and its two masks.
func expectValue(t *testing.T, got model.Value, want, unknown, sensitive any) {
	t.Helper()
	if sensitive == true && want != nil && !got.Sensitive() {
		t.Errorf("%s is not sensitive", got)
	}
	if unknown == true {
		expect(t, got.Kind(), model.Unknown)
		return
	}
	switch want := want.(type) {
	case nil:
		expect(t, got.Unset(), true)
	case map[string]any:
		unknowns, _ := unknown.(map[string]any)
		marks, _ := sensitive.(map[string]any)
		for _, key := range slices.Concat(slices.Collect(maps.Keys(want)), slices.Collect(maps.Keys(unknowns))) {
			expectValue(t, got.Get(key), want[key], unknowns[key], marks[key])
		}
		for _, entry := range got.Entries() {
			_, known := want[entry.Key]
			expect(t, known || entry.Value.HoldsUnknown(), true)
		}
		expect(t, got.Kind(), model.Map)
	case []any:
		expect(t, []int{int(got.Kind()), got.Len()}, []int{int(model.List), len(want)})
		for i, item := range want {
			expectValue(t, got.Item(i), item, itemOf(unknown, i), itemOf(sensitive, i))
		}
	default:
		if decodeJSON(t, got.RevealJSON()) != want {
			t.Errorf("got %s, want %#v", got, want)
		}
	}
}

func itemOf(mask any, index int) any {
	if items, _ := mask.([]any); index < len(items) {
		return items[index]
	}
	return nil
}
