package planparse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/planparse"
)

func shorten(text string) string { return strings.ReplaceAll(text, "(sensitive)", "*") }

func TestMarksSpreadOverTheSides(t *testing.T) {
	for name, test := range map[string]struct{ change, want string }{
		"newly sensitive": {
			`"before":{"a":"1","b":"2"},"after":{"a":"3","b":"4"},"before_sensitive":false,"after_sensitive":{"a":true}`,
			`{"a": *, "b": "2"} -> {"a": *, "b": "4"}`,
		},
		"no longer sensitive": {
			`"before":{"m":{"k":"1"}},"after":{"m":{"k":"1"}},"before_sensitive":{"m":true},"after_sensitive":{"m":{}}`,
			`{"m": *} -> {"m": *}`,
		},
		"marked where the other side has nothing": {
			`"before":{"m":{"k":"1"}},"after":{},"after_unknown":{"m":true},"after_sensitive":{"m":{"k":true}}`,
			`{"m": {"k": *}} -> {"m": (known after apply)}`,
		},
		"a secret's map becomes a string": {
			`"before":{"v":{"k":"1"}},"after":{"v":"k=1"},"before_sensitive":{"v":{"k":true}}`,
			`{"v": {"k": *}} -> {"v": *}`,
		},
		"an item moves and loses its mark": {
			`"before":{"l":["s","p"]},"after":{"l":["p","s"]},"before_sensitive":{"l":[true,false]},"after_sensitive":{"l":[false,false]}`,
			`{"l": [*, "p"]} -> {"l": ["p", *]}`,
		},
		"an item moves, changes and gains a mark": {
			`"before":{"l":[{"k":"A","v":"old"},{"k":"B","v":"p"}]},"after":{"l":[{"k":"B","v":"p"},{"k":"A","v":"new"}]},"after_sensitive":{"l":[{},{"v":true}]}`,
			`{"l": [{"k": "A", "v": *}, {"k": "B", "v": "p"}]} -> {"l": [{"k": "B", "v": "p"}, {"k": "A", "v": *}]}`,
		},
		"an open item is added beside a secret": {
			`"before":{"l":["s"]},"after":{"l":["p","s"]},"before_sensitive":{"l":[true]},"after_sensitive":{"l":[false,true]}`,
			`{"l": [*]} -> {"l": ["p", *]}`,
		},
		"masks that agree are trusted": {
			`"before":{"l":["s1","p1"]},"after":{"l":["s2","p2"]},"before_sensitive":{"l":[true,false]},"after_sensitive":{"l":[true,false]}`,
			`{"l": [*, "p1"]} -> {"l": [*, "p2"]}`,
		},
		"a short tag in tags_all": {
			`"before":{"tags":{},"tags_all":{}},"after":{"tags":{"k":"s"},"tags_all":{"k":"s","o":"p"}},"after_sensitive":{"tags":{"k":true},"tags_all":{}}`,
			`{"tags": {}, "tags_all": {}} -> {"tags": {"k": *}, "tags_all": {"k": *, "o": "p"}}`,
		},
		"what a copy replaces": {
			`"before":{"copy":"former"},"after":{"copy":"long-enough","s":"long-enough"},"after_sensitive":{"s":true}`,
			`{"copy": *} -> {"copy": *, "s": *}`,
		},
		"no masks at all": {
			`"before":{"master_password":"a","port":"1"},"after":{"master_password":"b","min_password":8,"port":"2"}`,
			`{"master_password": *, "port": "1"} -> {"master_password": *, "min_password": 8, "port": "2"}`,
		},
		"masks that pick nothing": {
			`"before":{"pin":"a"},"after":{"pin":"b"},"before_sensitive":{},"after_sensitive":{}`,
			`{"pin": "a"} -> {"pin": "b"}`,
		},
		"an attribute that repeats a short secret": {
			`"before":{"input":"1","output":"1","n":"2"},"after":{"input":"3","output":"1"},"before_sensitive":{"input":true},"after_sensitive":{"input":true}`,
			`{"input": *, "n": "2", "output": *} -> {"input": *, "output": *}`,
		},
		"a twin with the server's additions": {
			`"before":{"manifest":{"d":{"k":"1"}},"object":{"d":{"k":"2"},"uid":"u"}},"after":{},"before_sensitive":{"manifest":{"d":{"k":true}}}`,
			`{"manifest": {"d": {"k": *}}, "object": {"d": {"k": *}, "uid": "u"}} -> {}`,
		},
		"a copy under the same name, and a text that quotes a field": {
			`"before":{"values":["a: 1\nlicence: L-123\n"],"metadata":{"values":"{\"a\":2}","notes":"Use\nL-123","chart":"c"}},"after":{},` +
				`"before_sensitive":{"values":[true]}`,
			`{"metadata": {"chart": "c", "notes": *, "values": *}, "values": [*]} -> {}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := read(t, planWith(changes(resource("t.a", "update", test.change)))).Changes[0]
			expect(t, shorten(fmt.Sprint(c.Live, " -> ", c.Desired)), test.want)
			expect(t, c.Previous.String(), c.Live.String())
		})
	}
}

func TestMarksReachAcrossDrift(t *testing.T) {
	const values, open, marked = `"before":{"s":"1"},"after":{"s":"2"}`, `,"after_sensitive":{}`, `,"after_sensitive":{"s":true}`
	for _, action := range []string{"no-op", "update"} {
		for _, masks := range [][2]string{{open, marked}, {marked, open}} {
			planned := changes(resource("t.a", action, `"before":{"s":"2"},"after":{"s":"2"}`+masks[0]))
			plan := read(t, planWith(planned, drift(resource("t.a", "update", values+masks[1]))))
			expect(t, shorten(lines(plan)[0]), "t.a "+action+`: {"s": *} | {"s": *} | {"s": *}`)
		}
	}
}

func TestCopiesAreMarkedWhereverTheSecretStands(t *testing.T) {
	const secret = `"tr0ub4dor&3"`
	inState := func(resource string) string {
		return `"prior_state":{"values":{"root_module":{"child_modules":[{"resources":[` + resource + `]}]}}}`
	}
	root := func(members string) string { return `"configuration":{"root_module":{` + members + `}}` }
	document := `"{\"user\":\"administrator\",\"db\":{\"Password\":\"tr0ub4dor\\u00263\"}}"`
	for name, source := range map[string]string{
		"changed resource":   changes(resource("t.s", "create", `"after":{"s":`+secret+`},"after_sensitive":{"s":true}`)),
		"unchanged resource": changes(resource("t.s", "no-op", `"before":{"l":[1,{"s":`+secret+`}]},"before_sensitive":{"l":[false,{"s":true}]}`)),
		"previous value":     drift(resource("t.s", "update", `"before":{"s":`+secret+`},"after":{"s":"x"},"after_sensitive":{"s":true}`)),
		"data source":        inState(`{"mode":"data","values":{"m":{"k":` + secret + `}},"sensitive_values":{"m":true}}`),
		"old data source":    inState(`{"mode":"data","values":{"secret_string":` + secret + `}}`),
		"field of JSON":      inState(`{"values":{"s":` + document + `},"sensitive_values":{"s":true}}`),
		"field of YAML":      inState(`{"values":{"s":"user: administrator\ndb:\n  password: 'tr0ub4dor&3'\n"},"sensitive_values":{"s":true}}`),
		"line of a script":   inState(`{"values":{"s":"USER=administrator\nDB_PASS='tr0ub4dor&3'\n"},"sensitive_values":{"s":true}}`),
		"part of a URL":      inState(`{"values":{"s":"mysql://administrator:tr0ub4dor&3@db"},"sensitive_values":{"s":true}}`),
		"unchanged output":   `"output_changes":{"o":{"actions":["no-op"],"before":` + secret + `,"after":` + secret + `,"after_sensitive":true}}`,
		"output in state":    `"prior_state":{"values":{"outputs":{"o":{"sensitive":true,"value":` + secret + `}}}}`,
		"variable":           `"variables":{"v":{"value":[` + secret + `]}},` + root(`"variables":{"v":{"sensitive":true}}`),
		"undeclared":         `"variables":{"db_password":{"value":` + secret + `}}`,
		"default":            root(`"variables":{"v":{"sensitive":true,"default":` + secret + `}}`),
		"module input":       root(`"module_calls":{"m":{"expressions":{"v":{"constant_value":` + secret + `}},"module":{"variables":{"v":{"sensitive":true}}}}}`),
		"constant output":    root(`"outputs":{"o":{"sensitive":true,"expression":{"constant_value":` + secret + `}}}`),
	} {
		t.Run(name, func(t *testing.T) {
			copies := changes(resource("t.copy", "create", `"after":{"url":"x://tr0ub4dor&3@host","user":"administrator"},"after_sensitive":{}`))
			check := `"checks":[{"status":"fail","address":{"to_display":"check.c"},"instances":[{"status":"fail","problems":[{"message":"got tr0ub4dor&3"}]}]}]`
			plan := read(t, planWith(copies, check, source))
			expect(t, shorten(plan.Changes[0].Desired.String()), `{"url": *, "user": "administrator"}`)
			expect(t, plan.FailedChecks, []string{"check.c: got (sensitive)"})
			if all := describe(plan); strings.Contains(all, "tr0ub4dor") {
				t.Errorf("the secret shows in %s", all)
			}
		})
	}
}

func TestAGeneratedValueIsASecretWhereAnUnchangedResourceUsesItAsOne(t *testing.T) {
	const id, hex = "n459bFtKMhCfjn1s", "9f8e7d6c5b4a32109f8e7d6c"
	unchanged := func(address, values string) string {
		return resource(address, "no-op", `"before":`+values+`,"before_sensitive":{}`)
	}
	generator := `"prior_state":{"values":{"root_module":{"resources":[{"type":"random_id","values":{"id":"` + id + `","hex":"` + hex + `"}}]}}}`
	large := unchanged("t.large", `{"text":"`+strings.Repeat("a ", 1<<20)+`"}`)
	for values, isSecret := range map[string]bool{
		`{"api_key":"` + id + `"}`:            true,
		`{"url":"redis://app:` + id + `@db"}`: true,
		`{"stripe_key":"sk_` + hex + `"}`:     true,
		`{"bucket":"logs-` + hex + `"}`:       false,
		`{"connection_string":"Server=tcp:db-` + hex + `.example.test,1433;Database=shop"}`: false,
	} {
		for _, first := range []string{"", large + ","} {
			plan := read(t, planWith(changes(first+unchanged("t.app", values)), generator))
			if plan.Secrets.In(id) != isSecret {
				t.Errorf("for %s after %d bytes, want %v", values, len(first), isSecret)
			}
		}
	}
}

func TestACopyOfAnUnchangedCredentialIsHiddenInALargePlan(t *testing.T) {
	const secret = "Tr0ub4dor-x9q"
	large := `{"text":"` + strings.Repeat("a ", 1<<20) + `"}`
	holder := `{"passphrase":"` + secret + `"}`
	update := resource("t.job", "update", `"before":{"command":"wait"},"after":{"command":"unlock `+secret+`"}`)
	for reason, text := range map[string]string{
		"as a change": planWith(changes(resource("t.large", "no-op", `"before":`+large) + "," + resource("t.disk", "no-op", `"before":`+holder) + "," + update)),
		"only in state, as in a targeted plan": planWith(changes(update),
			`"prior_state":{"values":{"root_module":{"resources":[{"mode":"managed","values":`+large+`},{"mode":"managed","values":`+holder+`}]}}}`),
	} {
		if all := describe(read(t, text)); strings.Contains(all, secret) {
			t.Errorf("%s: the secret shows in %s", reason, all)
		}
	}
}

func TestAnArgumentThatIsWrittenIsNoComputedCopy(t *testing.T) {
	plan := read(t, planWith(
		changes(resource("t.a", "create", `"after":{"a":"x","b":"x","c":"x"},"after_sensitive":{"a":true}`)),
		`"configuration":{"root_module":{"resources":[{"mode":"managed","type":"t","name":"a","expressions":{"a":{},"b":{}}}]}}`))
	expect(t, shorten(plan.Changes[0].Desired.String()), `{"a": *, "b": "x", "c": *}`)
}

func TestCopiesInVariablesAndOutline(t *testing.T) {
	plan := read(t, planWith(
		`"variables":{"pin":{"value":"1"},"plain":{"value":"2"},"copy":{"value":"tr0ub4dor&3"}}`,
		changes(resource("t.s", "no-op", `"before":{"s":"tr0ub4dor&3"},"before_sensitive":{"s":true}`)),
		`"configuration":{"root_module":{"variables":{"pin":{"sensitive":true},"copy":{"default":"tr0ub4dor&3"}},"module_calls":{"m":{"module":{
			"resources":[{"expressions":{"block":[{"s":{"constant_value":"tr0ub4dor&3"}}]}}]}}}}}`))
	expect(t, shorten(fmt.Sprint(plan.Variables)), `map[copy:* pin:* plain:"2"]`)
	expect(t, plan.Outline.Variables["copy"].Default.Sensitive(), true)
	expect(t, plan.Outline.Calls["m"].Module.Resources[0].Arguments["block"].Blocks[0]["s"].Constant.Sensitive(), true)
}

func TestOldOutputsAreSensitiveByDeclaration(t *testing.T) {
	plan := read(t, planWith(
		`"output_changes":{"o":{"actions":["update"],"before":"a","after":"b"}}`,
		`"configuration":{"root_module":{"outputs":{"o":{"sensitive":true}}}}`))
	expect(t, shorten(lines(plan)[0]), "output.o update: * | * | *")
}

func TestPlansInOneInputShareSecrets(t *testing.T) {
	user := planWith(changes(resource("t.a", "create", `"after":{"v":"tr0ub4dor&3"},"after_sensitive":{}`)))
	owner := planWith(`"output_changes":{"o":{"actions":["create"],"after":"tr0ub4dor&3","after_sensitive":true}}`)
	plans, err := planparse.Read(strings.NewReader(user+owner), planparse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, shorten(plans[0].Changes[0].Desired.String()), `{"v": *}`)
}

func TestErrorsQuoteNoInput(t *testing.T) {
	for _, text := range []string{
		planWith(`"variables":{"v":{"value":tr0ub4dor}}`),
		planWith(`"variables":{"tr0ub4dor":{"value":"tr0ub4dor\x"}}`),
		planWith(`"resource_changes":"tr0ub4dor"`),
		planWith(`"checks":[{"instances":"tr0ub4dor"}]`),
		planWith(changes(`{"address":"tr0ub4dor"}`)),
		`{"format_version":"tr0ub4dor"}`,
		`{"format_version":"1.0","variables":{"v":"tr0ub4dor`,
		"tr0ub4dor",
	} {
		if _, err := planparse.Read(strings.NewReader(text), planparse.Options{}); err == nil || strings.Contains(err.Error(), "tr0ub4dor") {
			t.Errorf("%s gave the error %v", text, err)
		}
	}
}

func TestKeptValuesAreNoSecrets(t *testing.T) {
	plans, err := planparse.Read(strings.NewReader(`{"format_version":"1.2","variables":{"tfsift_values":{"value":"[\"build-7f3a9c\"]"}},
		"configuration":{"root_module":{"variables":{"tfsift_values":{"sensitive":true}}}}}`), planparse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if line := `tag = "build-7f3a9c"`; plans[0].Secrets.ByLine().Redact(line) != line {
		t.Error("a kept value is hidden in the engine's output")
	}
}

func TestAWordOfASensitiveObjectIsShownWhereItIsWrittenOut(t *testing.T) {
	const values = `{"level":"info","pin":"postgres","stage":"web-production","value":"sesame"}`
	plan := read(t, planWith(
		`"variables":{"v":{"value":{"VERBOSITY":"info","environment":"production","password":"postgres"}}}`,
		changes(resource("t.a", "create", `"after":{"m":`+values+`},"after_sensitive":{"m":{"value":true}}`),
			resource("t.b", "create", `"after":{"copy":"open sesame"},"after_sensitive":{}`)),
		`"configuration":{"root_module":{"variables":{"v":{"sensitive":true}},
			"resources":[{"mode":"managed","type":"t","name":"a","expressions":{"m":{"constant_value":`+values+`}}}]}}`))
	expect(t, shorten(plan.Changes[0].Desired.String()), `{"m": {"level": "info", "pin": *, "stage": "web-production", "value": *}}`)
	expect(t, shorten(plan.Changes[1].Desired.String()), `{"copy": *}`)
}
