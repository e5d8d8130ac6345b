package model_test

import (
	"fmt"
	"testing"

	"github.com/tfsift/tfsift/model"
)

func address(t *testing.T, text string) model.Address {
	t.Helper()
	a, err := model.ParseAddress(text)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestPartsOfAnAddress(t *testing.T) {
	type parts struct {
		mode               model.Mode
		module, block, key string
	}
	for text, want := range map[string]parts{
		"t.a":                          {model.Managed, "", "t.a", "(absent)"},
		"t.data[12]":                   {model.Managed, "", "t.data", "12"},
		`data.t.a["x.y[\"]"]`:          {model.Data, "", "data.t.a", `"x.y[\"]"`},
		`t.a["$${x} \u00e9"]`:          {model.Managed, "", "t.a", `"${x} é"`},
		`module.m["a.b"].module.n.t.ü`: {model.Managed, `module.m["a.b"].module.n`, "module.m.module.n.t.ü", "(absent)"},
		"module.module.data.t.module":  {model.Data, "module.module", "module.module.data.t.module", "(absent)"},
		"ephemeral.t.a":                {model.Ephemeral, "", "ephemeral.t.a", "(absent)"},
		"action.t.a[0]":                {model.Invocation, "", "action.t.a", "0"},
		"module.m[*].t.a[*]":           {model.Managed, "module.m[*]", "module.m.t.a", "(known after apply)"},
		"output.url":                   {model.Output, "", "output.url", "(absent)"},
	} {
		a := address(t, text)
		expect(t, text, parts{a.Mode(), a.ModuleInstance(), a.Block().String(), a.Key().String()}, want)
		expect(t, "printed", a.String(), text)
	}
	a := address(t, `module.m["eu"].module.n.t.a[1]`)
	expect(t, "without its key", a.WithoutKey(), address(t, `module.m["eu"].module.n.t.a`))
	expect(t, "module steps", fmt.Sprint(a.ModuleSteps()), `[{m "eu"} {n (absent)}]`)
	expect(t, "an output", model.OutputAddress("url"), address(t, "output.url"))
}

func TestWhatIsNotAnAddress(t *testing.T) {
	for _, text := range []string{
		"", "t", "t.", ".a", "t.a.b", "module.m", "module.m.t", "t[0].a", "t.a[]", "t.a[-1]", "t.a[x]", `t.a["x]`, "t.a[0", "t.a[0][1]", "t.a b", "t.a['x']",
	} {
		if a, err := model.ParseAddress(text); err == nil {
			t.Errorf("%q was read as %s", text, a)
		}
	}
}

func FuzzParseAddress(f *testing.F) {
	for _, seed := range []string{"t.a", `module.m["a\"]"].data.t.a[0]`, "output.o", "t.a[\"\x1b\"]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		a, err := model.ParseAddress(text)
		if err != nil {
			expect(t, "the error, escaped", model.Printable(err.Error()), err.Error())
			return
		}
		expect(t, "escaped", model.Printable(a.String()), a.String())
		expect(t, "read back", address(t, a.String()), a)
		expect(t, "block without the key", a.WithoutKey().Block(), a.Block())
		expect(t, "type of the block", address(t, a.Block().String()).Block().String(), a.Block().String())
	})
}
