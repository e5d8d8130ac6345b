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
	return &model.Diff{ID: model.NewDiffID("", a, "", p), Address: a, Path: p, Action: model.Update, Origin: model.Drift}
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

func TestBadSelectorsNameTheRemedy(t *testing.T) {
	for text, remedy := range map[string]string{
		"orign:drift":    "use origin",
		"origin:drifted": "use one of",
		"origin: drift":  "no space",
		`path:tags["a`:   "not closed",
		"path:a..b":      "write one like",
		"!":              "before a term",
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
