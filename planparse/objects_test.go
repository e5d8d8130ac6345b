package planparse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

func readWithObjects(t *testing.T, text string) *model.Plan {
	t.Helper()
	plans, err := planparse.Read(strings.NewReader(text), planparse.Options{Objects: func(model.Address) bool { return true }})
	if err != nil {
		t.Fatal(err)
	}
	return plans[0]
}

func TestUnchangedObjectsAndDataSourcesCanBeLookedUp(t *testing.T) {
	plan := readWithObjects(t, `{"format_version":"1.2","resource_changes":[{"address":"t.a","change":{"actions":["no-op"],
		"before":{"pin":"1234","size":1},"after":{"pin":"1234","size":1},"before_sensitive":{"pin":true},"after_sensitive":{"pin":true}}}],
		"prior_state":{"values":{"root_module":{"resources":[{"address":"data.t.d","mode":"data","values":{"zone":"b"},"sensitive_values":{}}]}}}}`)
	for text, want := range map[string]string{"t.a": `{"pin": (sensitive), "size": 1}`, "data.t.d": `{"zone": "b"}`, "t.other": "(absent)"} {
		address, _ := model.ParseAddress(text)
		if got := plan.Objects.Object(address).String(); got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
}

func TestAShortSecretIsMarkedInEveryMirror(t *testing.T) {
	for attribute, repeats := range model.Mirrors {
		for _, mask := range []string{`{"pin":true}`, "true"} {
			values := fmt.Sprintf(`{%q:{"pin":"1234"},%q:{"env":"a","pin":"1234"}}`, repeats.Original, attribute)
			plan := readWithObjects(t, fmt.Sprintf(`{"format_version":"1.2","resource_changes":[{"address":"t.a","change":
				{"actions":["create"],"after":%s,"after_sensitive":{%q:%s}}}]}`, values, repeats.Original, mask))
			if shown := plan.Changes[0].Desired.String(); strings.Contains(shown, "1234") || mask == "true" && strings.Contains(shown, "pin") {
				t.Errorf("with the mask %s, %s shows %s", mask, attribute, shown)
			}
		}
	}
}

func TestOfEqualObjectsNearDriftTheFirstIsListed(t *testing.T) {
	unchanged := func(address, values string) string {
		return resource(address, "no-op", fmt.Sprintf(`"before":%s,"after":%[1]s`, values))
	}
	instances := []string{unchanged("subnet.far", `{"network":"n-2"}`)}
	for i := range 500 {
		instances = append(instances, unchanged(fmt.Sprintf("subnet.a[%d]", i), `{"network":"n-1"}`))
	}
	instances = append(instances, unchanged("route.a", `{"network":"n-1"}`), unchanged("subnet.b", `{"network":"n-1","size":1}`))
	drifted := resource("network.a", "update", `"before":{"id":"n-1","subnets":[]},"after":{"id":"n-1","subnets":["a"]}`)
	plan := readWith(t, planWith(drift(drifted), changes(instances...)), planparse.Options{Objects: func(model.Address) bool { return false }})
	expect(t, fmt.Sprint(plan.NearDrift), "[subnet.a[0] route.a subnet.b]")
	expect(t, plan.Objects.Object(plan.NearDrift[2]).String(), `{"network": "n-1", "size": 1}`)
}
