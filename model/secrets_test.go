package model_test

import (
	"testing"

	"github.com/tfsift/tfsift/model"
)

func secretsOf(texts ...string) *model.Secrets {
	secrets := new(model.Secrets)
	for _, secret := range texts {
		secrets.Add(list(text("open and long"), mapOf("k", text(secret)).MarkSensitive()))
	}
	return secrets
}

func TestRedact(t *testing.T) {
	secrets := secretsOf("seven77", "abcdefgh", "abcdefghij", "ghijklmnop", `a<b"c&d>e`, "trailing line\n")
	for text, want := range map[string]string{
		"seven77, open and long":      "seven77, open and long",
		"x abcdefgh y abcdefghij":     "x (sensitive) y (sensitive)",
		"overlap abcdefghijklmnop!":   "overlap (sensitive)!",
		`a\u003cb\"c\u0026d\u003ee`:   "(sensitive)",
		`a<b\"c&d>e`:                  "(sensitive)",
		"base64 YWJjZGVmZ2g=":         "base64 (sensitive)=",
		"a trailing line was trimmed": "a (sensitive) was trimmed",
	} {
		expect(t, text, secrets.Redact(text), want)
		expect(t, text+" holds one", secrets.In(text), text != want)
	}
}

func TestMark(t *testing.T) {
	secrets := secretsOf("12345678")
	v := list(text("pin=12345678"), number("12345678"), mapOf("12345678", text("v")), mapOf("k", text("x12345678")), text("1234567"))
	expect(t, "marked", secrets.Mark(v).String(), `[(sensitive), (sensitive), (sensitive), {"k": (sensitive)}, "1234567"]`)
	expect(t, "the original holds a secret", v.Item(0).HoldsSecret(), false)
}

func TestNilSecretsHoldNone(t *testing.T) {
	var secrets *model.Secrets
	expect(t, "redacted", secrets.Redact("any text at all"), "any text at all")
	expect(t, "marked", secrets.Mark(text("any text at all")).Sensitive(), false)
}
