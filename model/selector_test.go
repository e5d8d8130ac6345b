package model_test

import (
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

func selector(t *testing.T, text string) model.Selector {
	t.Helper()
	s, err := model.ParseSelector(text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func diffAt(a model.Address, p model.Path) *model.Diff {
	return &model.Diff{ID: model.NewDiffID("", a, "", p), Address: a, Path: p, Action: model.Update, Verdict: model.Verdict{Origin: model.Drift}}
}

func TestSelectorTerms(t *testing.T) {
	d := diffAt(address(t, `module.web["eu west"].aws_vpc.main[0]`), path(t, `tags["Cost Center"]`))
	d.Live, d.Desired = list(text("vol3"), number("80")), text("hunter2").MarkSensitive()
	for text, want := range map[string]bool{
		"":                              true,
		"origin:drift":                  true,
		"!origin:drift":                 false,
		"origin:con*":                   false,
		"origin:drift action:replace":   false,
		"action:destroy":                false,
		"  origin:drift\taction:update": true,
		"type:aws_*":                    true,
		"type:aws":                      false,
		"address:module.web":            true,
		"address:module.we":             false,
		`address:module.web["eu west"]`: true,
		"address:*.aws_vpc.main":        true,
		"address:*.aws_vpc.mai":         false,
		"address:*main[1]":              false,
		"address:*main[?]":              false,
		"address:*a*a*n":                true,
		"path:tags":                     true,
		"path:tag":                      false,
		`path:tags["Cost Center"]`:      true,
		`path:tags["Cost"]`:             false,
		`path:tags["Cost*"]`:            true,
		`path:tags["Cost\*"]`:           false,
		"path:tags.Cost*":               true,
		`path:""`:                       false,
		"outside:added":                 true,
		"outside:removed":               false,
		"value:vol3":                    true,
		"value:80":                      true,
		"value:vol":                     false,
		"value:hunter*":                 false,
		"COST":                          true,
		`"cost center"`:                 true,
		"!vpc":                          false,
	} {
		expect(t, text, selector(t, text).Matches(d), want)
	}
}

func TestLiveAndWorkspaceTerms(t *testing.T) {
	for _, c := range []struct {
		selector string
		live     model.Value
		want     bool
	}{
		{"live:2..20", number("2"), true},
		{"live:2..20", number("20"), true},
		{"live:2..20", number("0"), false},
		{"live:2..20", number("100"), false},
		{"live:2..20", text("8"), true},
		{"live:2..20", text("8Gi"), false},
		{"live:2..20", number("8").MarkSensitive(), false},
		{"live:..20", model.Value{}, false},
		{"live:2..", number("1e3"), true},
		{"live:-1.5..0", number("-0.5"), true},
		{"live:5", number("8"), false},
		{"live:shop/web:*", text("shop/web:v7"), true},
		{`live:"a..b"`, text("a..b"), true},
		{"workspace:prod*", number("8"), true},
		{"workspace:staging", number("8"), false},
	} {
		d := diffAt(address(t, "t.a"), path(t, "size"))
		d.Workspace, d.Previous, d.Live, d.Desired = "production", number("5"), c.live, number("5")
		expect(t, c.selector+" on "+c.live.String(), selector(t, c.selector).Matches(d), c.want)
	}
}

func TestBadSelectorsNameTheRemedy(t *testing.T) {
	for text, remedy := range map[string]string{
		"orign:drift":    "use origin",
		"origin:drifted": "use one of",
		"origin: drift":  "no space",
		`path:tags["a`:   "not closed",
		"path:a..b":      "write one like",
		"!":              "before a term",
		"live:20..2":     "lower number first",
		"live:2...20":    "not a range",
		"live:a..b":      "double quotes",
	} {
		if _, err := model.ParseSelector(text); err == nil || !strings.Contains(err.Error(), remedy) {
			t.Errorf("%s gave the error %v", text, err)
		}
	}
}

func TestADiffsOwnSelectorTakesStarsLiterally(t *testing.T) {
	own := diffAt(address(t, `t.a["*"]`), path(t, `m["*"]`)).Selector()
	expect(t, "another instance", own.Matches(diffAt(address(t, `t.a["b"]`), path(t, `m["*"]`))), false)
	expect(t, "another key", own.Matches(diffAt(address(t, `t.a["*"]`), path(t, `m["b"]`))), false)
}

func FuzzParseSelector(f *testing.F) {
	for _, seed := range []string{`origin:drift !path:tags["a b"] address:m.*`, `value:"a\*" root:x`, `\* \\*`, "é\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		key := model.Step{Kind: model.KeyStep, Name: text}
		d := diffAt(address(t, "t.a["+model.StringValue(text).String()+"]"), model.AttributePath("m").Child(key))
		if model.Printable(text) == text {
			d.Root = text
		}
		expect(t, "a diff's own selector matches it", selector(t, d.Selector().String()).Matches(d), true)

		s, err := model.ParseSelector(text)
		if err != nil {
			expect(t, "the error, escaped", model.Printable(err.Error()), err.Error())
			return
		}
		again := selector(t, s.String())
		expect(t, "escaped", model.Printable(s.String()), s.String())
		expect(t, "read back", again.String(), s.String())
		expect(t, "matches alike", again.Matches(d), s.Matches(d))
	})
}

func TestDestroyIsADeleteOrAReplacement(t *testing.T) {
	size := path(t, "size")
	for name, c := range map[string]struct {
		diff model.Diff
		want bool
	}{
		"a delete":                   {model.Diff{Action: model.Delete, Planned: true}, true},
		"a tainted object":           {model.Diff{Action: model.Replace, Planned: true}, true},
		"what forces a replacement":  {model.Diff{Action: model.Replace, Planned: true, Path: size, ForcesReplacement: true}, true},
		"what only goes along":       {model.Diff{Action: model.Replace, Planned: true, Path: size}, false},
		"an object that is let go":   {model.Diff{Action: model.Forget, Planned: true}, false},
		"an old object that is kept": {model.Diff{Action: model.Replace, Planned: true, Replacement: model.CreateAndForget}, false},
	} {
		c.diff.Address = address(t, "aws_instance.web")
		expect(t, name, selector(t, "action:destroy").Matches(&c.diff), c.want)
	}
}
