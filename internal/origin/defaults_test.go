package origin_test

import "testing"

func TestWhatMeansUnsetAgainstNone(t *testing.T) {
	for _, test := range []struct{ live, desired, want string }{
		{`{wait: false}`, `{wait: null}`, `:wait normalization?`},
		{`{wait: null}`, `{wait: false}`, `:wait normalization?`},
		{`{wait: null}`, `{wait: true}`, `:wait config`},
		{`{rotate_secret: null}`, `{rotate_secret: false}`, `:rotate_secret normalization?`},
		{`{delay: 0}`, `{delay: null}`, `:delay normalization?`},
		{`{max_uses: 0}`, `{max_uses: null}`, `:max_uses config`},
		{`{level: ""}`, `{level: LOG_LEVEL_UNSPECIFIED}`, `:level normalization?`},
		{`{affinity: NONE}`, `{affinity: ""}`, `:affinity normalization?`},
		{`{affinity: NONE}`, `{affinity: COOKIE}`, `:affinity config`},
		{`{tags: {a: NONE}}`, `{tags: {}}`, `:tags["a"] config`},
		{`{limits: {a: 0, b: 1}}`, `{limits: {b: 1}}`, `:limits["a"] config`},
		{`{sizes: [0, 1]}`, `{sizes: [1]}`, `:sizes["0"] config`},
		{`{boot: [{order: -1, menu: ""}]}`, `{boot: []}`, `:boot[0] normalization?`},
		{`{cache: []}`, `{cache: [{enabled: false}]}`, `:cache[0] normalization?`},
		{`{cache: [{enabled: false, size: 5}]}`, `{cache: []}`, `:cache[0] normalization?`},
		{`{cache: []}`, `{cache: [{enabled: false, size: 5}]}`, `:cache[0] config`},
		{`{cache: [{enabled: true}]}`, `{cache: []}`, `:cache[0] config`},
		{`{cache: [{enabled: false, size: 0}]}`, `{cache: [{enabled: false, size: 5}]}`, `:cache[0].size normalization?`},
		{`{cache: [{enabled: false, size: 4}]}`, `{cache: [{enabled: false, size: 5}]}`, `:cache[0].size config`},
		{`{cache: [{enabled: true, size: 0}]}`, `{cache: [{enabled: true, size: 5}]}`, `:cache[0].size config`},
		{`{enabled: false, size: 0}`, `{enabled: false, size: 5}`, `:size config`},
		{`{level: "OFF"}`, `{level: null}`, `:level normalization?`},
		{`{level: null}`, `{level: "OFF"}`, `:level config`},
		{`{delay: 0s}`, `{delay: null}`, `:delay normalization?`},
		{`{max_age: 0s}`, `{max_age: null}`, `:max_age config`},
		{`{ingress: []}`, `{ingress: [{ports: []}]}`, `:ingress[0] config`},
		{`{body: {doc: {a: 1, debug: false}}}`, `{body: {doc: {a: 1}}}`, `:body.debug normalization?`},
		{`{body: {doc: {a: 1}}}`, `{body: {doc: {a: 1, debug: false}}}`, `:body.debug config`},
		{`{body: {doc: {a: 1, created_at: x}}}`, `{body: {doc: {a: 1}}}`, `:body.created_at normalization?`},
		{`{body: "a: 1\ndebug: false\n"}`, `{body: "a: 1\n"}`, `:body.debug config`},
		{`{policy: {doc: {Statement: [{Sid: s, Condition: {Bool: {k: false}}}]}}}`, `{policy: {doc: {Statement: [{Sid: s}]}}}`,
			`:policy.Statement["s"].Condition.Bool.k config`},
	} {
		t.Run(test.live+" to "+test.desired, func(t *testing.T) {
			expect(t, input(t, "", inPlace("acme_thing.a", test.live, "=", test.desired)), test.want)
		})
	}
}

func TestAValueThatIsWrittenIsNoDefault(t *testing.T) {
	change := inPlace("acme_thing.a", `{wait: null}`, "=", `{wait: false}`)
	expect(t, input(t, `resource "acme_thing" "a" {}`, change), `:wait normalization?`)
	expect(t, input(t, `resource "acme_thing" "a" { wait = false }`, change), `:wait config`)
}

func TestAnOutsideChangeToFalseIsNoDefault(t *testing.T) {
	expect(t, input(t, "", inPlace("acme_thing.a", `{wait: true}`, `{wait: false}`, `{wait: null}`)), `:wait conflict`)
	expect(t, input(t, "", inPlace("acme_thing.a", `{cache: []}`, `{cache: [{enabled: false}]}`, `{cache: []}`)), `:cache[0] drift`)
}

func TestASensitiveBlockInWhichNoValueChanges(t *testing.T) {
	const config = "resource \"acme_thing\" \"a\" {\n pager {\n key = var.key\n }\n}\nvariable \"key\" {}"
	for desired, want := range map[string]string{
		`[{key: k, level: null, uid: "?"}]`:   `:pager normalization?`,
		`[{key: new, level: null, uid: "?"}]`: `:pager config`,
		`[{key: "?", level: "", uid: u}]`:     `:pager config`,
	} {
		c := inPlace("acme_thing.a", `{pager: [{key: k, level: "", uid: u}]}`, "=", `{pager: `+desired+`}`)
		c.Live, c.Desired = c.Live.With("pager", c.Live.Get("pager").MarkSensitive()), c.Desired.With("pager", c.Desired.Get("pager").MarkSensitive())
		c.Previous = c.Live
		expect(t, input(t, config, c), want)
	}
}

func TestAnUpdateThatOnlyFillsInNewAttributes(t *testing.T) {
	const config = `resource "acme_thing" "a" {}`
	expect(t, input(t, config, inPlace("acme_thing.a", `{zones: null}`, "=", `{zones: "?"}`)), `: normalization?`, `:zones normalization? <- :`)
	expect(t, input(t, config, inPlace("acme_thing.a", `{zones: [a]}`, "=", `{zones: "?"}`)), `: config?`, `:zones config? <- :`)
}
