package eval

import (
	"testing"

	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/model"
)

func TestWhatCannotBeEvaluatedIsUnknown(t *testing.T) {
	for expression, want := range map[string]string{
		`try(replace(8080, "80", "90"), "x")`:       `"9090"`,
		`try(file("missing"), "x")`:                 unknown,
		`try(file("/absolute"), "x")`:               unknown,
		`fileexists("~/at-home")`:                   unknown,
		`try(templatefile("missing", {}), "x")`:     unknown,
		`try(uuid(), "x")`:                          unknown,
		`try(cidrsubnet("010.0.0.0/8", 8, 1), "x")`: unknown,
		`try(path.cwd, "x")`:                        unknown,
		`try(terraform.workspace, "x")`:             unknown,
		`coalesce(timestamp(), "c")`:                unknown,
		`try(sum([1, uuid()]), 0)`:                  unknown,
		`one(toset([uuid(), "a"]))`:                 unknown,
		`lookup({ a = 1 }, "b")`:                    unknown,
		`{ a = 1 / 4, b = provider::x::f("y") }`:    `{"a": 0.25, "b": ` + unknown + "}",
		`upper(sensitive("a"))`:                     "(sensitive)",
		`md5(sensitive("a"))`:                       "(sensitive)",
		`nonsensitive(sensitive("a"))`:              "(sensitive)",
	} {
		config := New(configtest.Load("a.tf", []byte(configtest.Header+"{ v = "+expression+" }")), &model.Plan{})
		if got := config.Setting(configtest.Address("x.a"), configtest.Path("v")).Value.String(); got != want {
			t.Errorf("%s: got %s, want %s", expression, got, want)
		}
	}
}
