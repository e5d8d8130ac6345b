package eval

import (
	"testing"

	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/model"
)

func TestFunctionsGiveWhatTheEnginesGive(t *testing.T) {
	for expression, want := range map[string]string{
		`toset(["b", "a", "b"])`:                 `["a", "b"]`,
		`toset([])`:                              "[]",
		`tolist(["a", 1])`:                       `["a", "1"]`,
		`tomap({ a = 1, b = 2 })`:                `{"a": 1, "b": 2}`,
		`coalesce(null, "", "c")`:                `"c"`,
		`coalesce(file("f"), "c")`:               unknown,
		`lookup({ a = 1 }, "b", null)`:           "null",
		`lookup({ a = 1 }, "b")`:                 unknown,
		`[length("né"), length({ a = 1 })]`:      "[2, 1]",
		`replace("a1b", "/[0-9]/", "-")`:         `"a-b"`,
		`replace("a/b", "/", "-")`:               `"a-b"`,
		`[one([]), one(["a"])]`:                  `[null, "a"]`,
		`base64encode("hi")`:                     `"aGk="`,
		`startswith("abc", "ab")`:                "true",
		`try({}.missing, "fallback")`:            `"fallback"`,
		`upper(sensitive("a"))`:                  "(sensitive)",
		`nonsensitive(sensitive("a"))`:           "(sensitive)",
		`{ a = 1 / 4, b = provider::x::f("y") }`: `{"a": 0.25, "b": ` + unknown + "}",
	} {
		config := New(configtest.Load("a.tf", []byte(configtest.Header+"{ v = "+expression+" }")), &model.Plan{})
		if got := config.Setting(configtest.Address("x.a"), configtest.Path("v")).Value.String(); got != want {
			t.Errorf("%s: got %s, want %s", expression, got, want)
		}
	}
}
