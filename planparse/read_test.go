package planparse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// planWith returns a plan that has the given sections.
func planWith(sections ...string) string {
	return `{"format_version":"1.2","planned_values":{},` + strings.Join(sections, ",") + "}"
}

func changes(entries ...string) string {
	return `"resource_changes":[` + strings.Join(entries, ",") + "]"
}

func drift(entries ...string) string { return `"resource_drift":[` + strings.Join(entries, ",") + "]" }

// resource returns an entry whose change has the given action and further members.
func resource(address, action, members string) string {
	return fmt.Sprintf(`{"address":%q,"change":{"actions":[%q],%s}}`, address, action, members)
}

func keepAll(model.Address) bool { return true }

func readWith(t *testing.T, text string, opts planparse.Options) *model.Plan {
	t.Helper()
	plans, err := planparse.Read(strings.NewReader(text), opts)
	if err != nil || len(plans) != 1 {
		t.Fatalf("got %d plans, error %v", len(plans), err)
	}
	return plans[0]
}

func read(t *testing.T, text string) *model.Plan {
	t.Helper()
	return readWith(t, text, planparse.Options{})
}

// lines describes each change as "address action: previous | live | desired".
func lines(plan *model.Plan) (lines []string) {
	for _, c := range plan.Changes {
		lines = append(lines, fmt.Sprintf("%s %s: %s | %s | %s", c.Address, c.Action, c.Previous, c.Live, c.Desired))
	}
	return lines
}

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(planparse.Saved{})); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestThreeValues(t *testing.T) {
	drifted := drift(resource("t.a", "update", `"before":{"n":1},"after":{"n":2}`))
	updated := changes(resource("t.a", "update", `"before":{"n":2},"after":{"n":3}`))
	idle := changes(resource("t.a", "no-op", `"before":{"n":2},"after":{"n":2}`))
	for name, test := range map[string]struct{ plan, want string }{
		"an edit":                   {planWith(updated), `t.a update: {"n": 2} | {"n": 2} | {"n": 3}`},
		"drift first":               {planWith(drifted, updated), `t.a update: {"n": 1} | {"n": 2} | {"n": 3}`},
		"drift last":                {planWith(updated, drifted), `t.a update: {"n": 1} | {"n": 2} | {"n": 3}`},
		"drift before a no-op":      {planWith(drifted, idle), `t.a no-op: {"n": 1} | {"n": 2} | {"n": 2}`},
		"drift after a no-op":       {planWith(idle, drifted), `t.a no-op: {"n": 1} | {"n": 2} | {"n": 2}`},
		"deleted outside, and gone": {planWith(drift(resource("t.a", "delete", `"before":{"n":1},"after":null`))), `t.a no-op: {"n": 1} | (absent) | (absent)`},
		"deleted outside, and made again": {
			planWith(drift(resource("t.a", "delete", `"before":{"n":1},"after":null`)), changes(resource("t.a", "create", `"before":null,"after":{"n":1}`))),
			`t.a create: {"n": 1} | (absent) | {"n": 1}`,
		},
		"numbers stay exact": {
			planWith(changes(resource("t.a", "create", `"after":{"big":9007199254740993,"fine":0.10000000000000000001,"huge":1E+400}`))),
			`t.a create: (absent) | (absent) | {"big": 9007199254740993, "fine": 0.10000000000000000001, "huge": 1E+400}`,
		},
		"escapes in keys and strings": {
			planWith(changes(resource("t.a", "create", `"after":{"\u0061":"\u003c\ud83d\ude00\"\/"}`))),
			`t.a create: (absent) | (absent) | {"a": "<😀\"/"}`,
		},
		"a dropped key and a shorter list are not shared away": {
			planWith(changes(resource("t.a", "update", `"before":{"l":[1,2],"m":{"a":1,"b":2}},"after":{"l":[1],"m":{"a":1}}`))),
			`t.a update: {"l": [1, 2], "m": {"a": 1, "b": 2}} | {"l": [1, 2], "m": {"a": 1, "b": 2}} | {"l": [1], "m": {"a": 1}}`,
		},
		"a string is not the number that it spells": {
			planWith(changes(resource("t.a", "update", `"before":{"n":"1"},"after":{"n":1}`))),
			`t.a update: {"n": "1"} | {"n": "1"} | {"n": 1}`,
		},
	} {
		t.Run(name, func(t *testing.T) { expect(t, lines(read(t, test.plan)), []string{test.want}) })
	}
}

func TestUnknownsMergeIntoDesired(t *testing.T) {
	for members, want := range map[string]string{
		`"after":{"a":1},"after_unknown":{"id":true,"a":false}`:             `{"a": 1, "id": ?}`,
		`"after":{"l":[1,null]},"after_unknown":{"l":[false,true]}`:         `{"l": [1, ?]}`,
		`"after":{"l":[]},"after_unknown":{"l":[true]}`:                     `{"l": [?]}`,
		`"after":{"b":[{"x":1}]},"after_unknown":{"b":[{"y":true}]}`:        `{"b": [{"x": 1, "y": ?}]}`,
		`"after":{"m":null},"after_unknown":{"m":{},"gone":[]}`:             `{"m": null}`,
		`"after":null,"after_unknown":true`:                                 `?`,
		`"after":{"id":"74D93920-ED26-11E3-AC10-0800200C9A66","n":"other"}`: `{"id": ?, "n": "other"}`,
	} {
		desired := read(t, planWith(changes(resource("t.a", "create", members)))).Changes[0].Desired
		expect(t, strings.ReplaceAll(desired.String(), "(known after apply)", "?"), want)
	}
}

func TestActions(t *testing.T) {
	type outcome struct {
		Action      model.Action
		Replacement model.Replacement
	}
	for actions, want := range map[string]outcome{
		`"read"`:            {Action: model.Read},
		`"forget"`:          {Action: model.Forget},
		`"delete","create"`: {model.Replace, model.DeleteThenCreate},
		`"create","delete"`: {model.Replace, model.CreateThenDelete},
		`"create","forget"`: {model.Replace, model.CreateAndForget},
		`"forget","create"`: {model.Replace, model.CreateAndForget},
		`"teleport"`:        {Action: "teleport"},
		`"no-op","melt"`:    {Action: "no-op+melt"},
		`"\u001b[2J"`:       {Action: `\u001b[2J`},
		``:                  {Action: "unspecified"},
	} {
		c := read(t, planWith(changes(`{"address":"t.a","change":{"actions":[`+actions+`]}}`))).Changes[0]
		expect(t, outcome{c.Action, c.Replacement}, want)
	}
}

func TestNoOpsThatDoSomethingAreChanges(t *testing.T) {
	plan := read(t, planWith(changes(
		`{"address":"t.new","previous_address":"t.old","change":{"actions":["no-op"],"before":{},"after":{}}}`,
		resource("t.imported", "no-op", `"before":{},"after":{},"importing":{"id":"i-1"}`),
		`{"address":"t.same","previous_address":"t.same","change":{"actions":["no-op"],"importing":null}}`,
	)))
	expect(t, lines(plan), []string{"t.new no-op: {} | {} | {}", "t.imported no-op: {} | {} | {}"})
	expect(t, plan.Changes[0].MovedFrom.String(), "t.old")
	expect(t, plan.Changes[1].Importing, true)
	expect(t, fmt.Sprint(plan.Unchanged), "[t.same]")
}

func TestKeepPicksUnchangedValues(t *testing.T) {
	text := planWith(
		changes(resource("t.a", "no-op", `"before":{"n":1},"after":{"n":1}`), resource("t.b", "no-op", `"before":{},"after":{}`)),
		`"output_changes":{"kept":{"actions":["no-op"],"before":1,"after":1},"other":{"actions":["no-op"],"before":2,"after":2}}`,
	)
	plan := readWith(t, text, planparse.Options{Keep: func(a model.Address) bool { return a.String() == "t.a" || a.String() == "output.kept" }})
	expect(t, lines(plan), []string{`t.a no-op: {"n": 1} | {"n": 1} | {"n": 1}`, "output.kept no-op: 1 | 1 | 1"})
	expect(t, fmt.Sprint(plan.Unchanged), "[t.b]")
}

func TestDriftFollowsItsObject(t *testing.T) {
	moveAndRefill := changes(
		resource("t.old", "create", `"before":null,"after":{"n":9}`),
		`{"address":"t.new","previous_address":"t.old","change":{"actions":["update"],"before":{"n":2},"after":{"n":1}}}`,
	)
	for _, address := range []string{`"address":"t.new","previous_address":"t.old"`, `"address":"t.old"`, `"mode":"managed","type":"t","name":"old"`} {
		plan := read(t, planWith(moveAndRefill, drift(`{`+address+`,"change":{"actions":["update"],"before":{"n":1},"after":{"n":2}}}`)))
		expect(t, lines(plan), []string{`t.old create: (absent) | (absent) | {"n": 9}`, `t.new update: {"n": 1} | {"n": 2} | {"n": 1}`})
	}
}

func TestDriftWithoutAddress(t *testing.T) {
	for members, want := range map[string]string{
		`"mode":"managed","index":2`:                     "t.a[2]",
		`"mode":"data","index":"x\"${y}"`:                `data.t.a["x\"$${y}"]`,
		`"module_address":"module.m[0]","index":null`:    "module.m[0].t.a",
		`"mode":"managed","module_address":"module.net"`: "module.net.t.a",
	} {
		c := read(t, planWith(drift(`{"type":"t","name":"a",`+members+`,"change":{"actions":["update"],"before":{},"after":{}}}`))).Changes[0]
		expect(t, c.Address.String(), want)
		expect(t, c.DriftOnly, true)
	}
}

func TestDeposedObjectIsApartFromTheCurrentOne(t *testing.T) {
	plan := read(t, planWith(
		drift(resource("t.a", "update", `"before":{"n":1},"after":{"n":2}`)),
		changes(`{"address":"t.a","deposed":"00c0ffee","change":{"actions":["delete"],"before":{"n":0},"after":null}}`,
			resource("t.a", "no-op", `"before":{"n":2},"after":{"n":2}`)),
	))
	expect(t, lines(plan), []string{`t.a delete: {"n": 0} | {"n": 0} | (absent)`, `t.a no-op: {"n": 1} | {"n": 2} | {"n": 2}`})
	expect(t, plan.Changes[0].Deposed, "00c0ffee")
	expect(t, plan.Changes[1].DriftOnly, false)
}

func TestReplacementFacts(t *testing.T) {
	c := read(t, planWith(changes(`{"address":"t.a","action_reason":"replace_because_cannot_update",
		"change":{"actions":["delete","create"],"replace_paths":[["ami"],["disk",0,"size"],["rule",{"port":1},"x"]]}}`))).Changes[0]
	expect(t, fmt.Sprint(c.Reason, ": ", c.ReplacePaths), "replace_because_cannot_update: [ami disk[0].size rule]")
}

func TestProviderNames(t *testing.T) {
	for _, name := range []string{"aws", "aws.west", "registry.terraform.io/hashicorp/aws", `provider["example.com/acme/aws"].west`} {
		entry := fmt.Sprintf(`{"address":"t.a","provider_name":%q,"change":{"actions":["create"]}}`, name)
		expect(t, read(t, planWith(changes(entry))).Changes[0].Provider, "aws")
	}
}

func TestOutputs(t *testing.T) {
	expect(t, lines(read(t, planWith(`"output_changes":{
		"added":{"actions":["create"],"before":null,"after":[1]},
		"removed":{"actions":["delete"],"before":"x","after":null},
		"was_null":{"actions":["update"],"before":null,"after":{}},
		"later":{"actions":["update"],"before":1,"after_unknown":true},
		"wrapped":{"change":{"actions":["update"],"before":1,"after":2}}}`))), []string{
		"output.added create: (absent) | (absent) | [1]",
		"output.later update: 1 | 1 | (known after apply)",
		`output.removed delete: "x" | "x" | (absent)`,
		"output.was_null update: null | null | {}",
		"output.wrapped update: 1 | 1 | 2",
	})
}

func TestOtherPlannedWork(t *testing.T) {
	invocation := `{"address":"action.bell.ring","config_values":{"times":2,"pin":"1"},"config_sensitive":{"pin":true},"config_unknown":{}}`
	plan := read(t, planWith(
		`"deferred_changes":[{"resource_change":`+resource("module.m[*].t.a[*]", "create", `"after":{}`)+`,"reason":"instance_count_unknown"}]`,
		`"action_invocations":[`+invocation+`]`,
		`"deferred_action_invocations":[{"reason":"deferred_prereq","action_invocation":{"address":"module.m.action.bell.late[0]"}}]`,
		`"quantum_changes":[{}],"empty_changes":[],"remarks":[1],"complete":true`,
	))
	expect(t, lines(plan), []string{
		"module.m[*].t.a[*] create: (absent) | (absent) | {}",
		"module.m.action.bell.late[0] invoke: (absent) | (absent) | (absent)",
		`action.bell.ring invoke: (absent) | (absent) | {"pin": (sensitive), "times": 2}`,
	})
	expect(t, plan.Changes[0].Deferred, "instance_count_unknown")
	expect(t, plan.Changes[1].Deferred, "deferred_prereq")
	expect(t, plan.Unread, []string{"quantum_changes"})
	expect(t, plan.Incomplete, true)
}

func TestStatus(t *testing.T) {
	type status struct{ Errored, Incomplete, OpenTofu bool }
	tofuResource := changes(`{"address":"t.a","provider_name":"registry.opentofu.org/acme/t","change":{"actions":["no-op"]}}`)
	for text, want := range map[string]status{
		`{"format_version":"1.2","errored":true}`:                                 {Errored: true},
		planWith(`"complete":false`):                                              {Incomplete: true},
		planWith(`"resource_changes":null,"prior_state":null,"complete":null`):    {},
		planWith(`"terraform_version":"1.11.5","errored":false`):                  {OpenTofu: true},
		planWith(`"terraform_version":"1.11.5","errored":false,"applyable":true`): {},
		planWith(`"terraform_version":"1.7.0","errored":false`):                   {},
		planWith(`"terraform_version":"1.7.0"`, tofuResource):                     {OpenTofu: true},
	} {
		plan := read(t, text)
		expect(t, status{plan.Errored, plan.Incomplete, plan.OpenTofu}, want)
	}
}

func TestFailedChecks(t *testing.T) {
	plan := read(t, planWith(`"checks":[
		{"address":{"to_display":"check.up"},"status":"pass"},
		{"address":{"to_display":"check.later"},"status":"unknown"},
		{"address":{"to_display":"check.broken"},"status":"error"},
		{"address":{"to_display":"t.a"},"status":"fail","instances":[
			{"address":{"to_display":"t.a[0]"},"status":"pass"},
			{"address":{"to_display":"t.a[1]"},"status":"fail","problems":[{"message":"too\nsmall"}]}]}]`,
		`"condition_results":[{"address":"t.b","result":false,"unknown":true},{"address":"t.c","result":false,"error_message":"no"}]`))
	expect(t, plan.FailedChecks, []string{"check.broken: the plan has no message for it", `t.a[1]: too\nsmall`, "t.c: no"})
}

func TestOutline(t *testing.T) {
	outline := read(t, planWith(`"configuration":{"root_module":{
		"variables":{"size":{"default":3},"lease":{"ephemeral":true}},
		"outputs":{"id":{"expression":{"references":["module.m.id"]}}},
		"module_calls":{"m":{"source":"./m","depends_on":["t.b"],"expressions":{"n":{"constant_value":null}},"module":{"resources":[
			{"mode":"data","type":"t","name":"a","count_expression":{"references":["var.n"]},"expressions":{
				"call":{},
				"disk":[{"size":{"constant_value":8}}],
				"timeouts":{"create":{"references":["var.wait"]}},
				"link":{"references":{"constant_value":"x"}}}}]}}}}}`)).Outline
	call := outline.Calls["m"]
	block := call.Module.Resources[0]
	expect(t, fmt.Sprint(outline.Variables["size"].Default, outline.Variables["lease"].Ephemeral, outline.Outputs["id"].References), "3 true [module.m.id]")
	expect(t, fmt.Sprintln(call.Source, call.Depends, call.Arguments["n"].Constant), "./m [t.b] null\n")
	expect(t, fmt.Sprint(block.Block, block.Depends, block.Arguments["call"]), "data.t.a [var.n] {(absent) [] []}")
	expect(t, block.Arguments["disk"].Blocks[0]["size"].Constant.String(), "8")
	expect(t, block.Arguments["timeouts"].Blocks[0]["create"].References, []string{"var.wait"})
	expect(t, block.Arguments["link"].Blocks[0]["references"].Constant.String(), `"x"`)
}

func TestDependenciesOfChangedInstances(t *testing.T) {
	state := `"prior_state":{"values":{"root_module":{"resources":[
		{"depends_on":["module.m.t.x"],"address":"t.a"},{"address":"t.a","deposed_key":"1","depends_on":["t.y"]},{"address":"t.b","depends_on":["t.z"]}]}}}`
	planned := changes(resource("t.a", "delete", `"before":{}`), resource("t.b", "no-op", `"before":{}`))
	for _, text := range []string{planWith(planned, state), planWith(state, planned)} {
		expect(t, fmt.Sprint(read(t, text).Dependencies), "map[t.a:[module.m.t.x t.y]]")
	}
}
