package model_test

import (
	"encoding/base64"
	"fmt"
	"html"
	"net/url"
	"strings"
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

func TestAShortSecretIsHiddenAsAWholeWord(t *testing.T) {
	secrets := new(model.Secrets)
	for _, secret := range []string{"Zq7x", "4821", "p@s!", "web", "true", "443", "a"} {
		secrets.Add(text(secret).MarkSensitive())
	}
	secrets.PublishAddress(address(t, `aws_instance.a["web"]`))
	for given, want := range map[string]string{
		"opens with Zq7x.":             "opens with (sensitive).",
		"PIN_4821 xp@s!y p@s!y":        "PIN_(sensitive) xp@s!y (sensitive)y",
		`a\nZq7x a%20Zq7x`:             `a\n(sensitive) a%20(sensitive)`,
		"\x1b[1mZq7x\x1b[0m":           "\x1b[1m(sensitive)\x1b[0m",
		"base64 WnE3eA==":              "base64 (sensitive)==",
		"aZq7x Zq7xb 148210":           "aZq7x Zq7xb 148210",
		"a web true 443":               "a web true 443",
		`{"@message":"4821","n":4821}`: `{"@message":"(sensitive)","n":"(sensitive)"}`,
	} {
		expect(t, given, secrets.ByLine().Redact(given), want)
	}
	marked := secrets.Mark(list(text("opens with Zq7x"), number("4821"), text("48210")))
	expect(t, "revealed", marked.RedactCredentials().RevealCredentials().String(), `[(sensitive), (sensitive), "48210"]`)
	expect(t, "it would go back to terraform with a mark", marked.HoldsSecret(), false)
}

func TestASecretIsFoundAsTheEnginePrintsIt(t *testing.T) {
	const odd = `p<"ss/w0rd ${x}`
	secrets := secretsOf("correct horse  battery staple", odd).ByLine()
	for given, want := range map[string]string{
		"open correct horse\nbattery staple: no":                              "open HIDDEN\nHIDDEN: no",
		"\x1b[31m│\x1b[0m correct\n\x1b[31m│\x1b[0m horse  battery\n│ staple": "\x1b[31m│\x1b[0m HIDDEN\n\x1b[31m│\x1b[0m HIDDEN\n│ HIDDEN",
		"1: correct ho\x1b[4mr\x1b[0mse  battery staple":                      "1: HIDDEN",
		"the correct\nhorse": "the correct\nhorse",
		"?p=" + url.QueryEscape(odd) + " /" + url.PathEscape(odd): "?p=HIDDEN /HIDDEN",
		html.EscapeString(odd):                           "HIDDEN",
		`"p\\u003c\\\"ss/w0rd ${x}" "p<\"ss/w0rd $${x}"`: `"HIDDEN" "HIDDEN"`,
	} {
		expect(t, given, secrets.Redact(given), strings.ReplaceAll(want, "HIDDEN", "(sensitive)"))
	}
	for _, user := range []string{"a:", "ab:", "abc:"} {
		encoded := base64.StdEncoding.EncodeToString([]byte(user + odd + "!"))
		expect(t, "in base64 after "+user, strings.Contains(secrets.Redact(encoded), encoded[8:12]), false)
	}
}

func TestAnEventKeepsTheEnginesOwnWords(t *testing.T) {
	secrets := new(model.Secrets)
	for _, secret := range []string{"error", "4821"} {
		secrets.Add(text(secret).MarkSensitive())
	}
	const event = `{"@level":"error","diagnostic":{"severity":"error","detail":"%s","range":{"start":{"byte":4821}}}}`
	expect(t, "the event", secrets.Redact(fmt.Sprintf(event, "4821")), fmt.Sprintf(event, "(sensitive)"))
}

func TestOnlyAGuessCanBeRevealed(t *testing.T) {
	guess := text("hush").MarkCredential().RedactCredentials()
	for what, c := range map[string]struct {
		v    model.Value
		want string
	}{
		"a guess":                         {guess, `"hush"`},
		"another version of one":          {text("old").MarkLike(guess), `"old"`},
		"one that is marked later":        {guess.MarkSensitive(), "(sensitive)"},
		"one in a marked list":            {list(guess).MarkSensitive().Item(0), "(sensitive)"},
		"a new version of a marked one":   {guess.MarkLike(text("old").MarkSensitive()), "(sensitive)"},
		"a marked one that looks like it": {text("hush").MarkSensitive().MarkCredential().MarkLike(guess), "(sensitive)"},
	} {
		expect(t, what+", hidden", c.v.String(), "(sensitive)")
		expect(t, what, c.v.RevealCredentials().String(), c.want)
	}
}

func TestADocumentIsPrintedWithoutItsCredentials(t *testing.T) {
	for given, want := range map[string]string{
		"a=1\nPASS=hush;rest\nb=2":             `"a=1\nPASS=(sensitive)\nb=2"`,
		`{"cmd":"PASS=hush \"rest\"","b":"2"}`: `"{\"cmd\":\"PASS=(sensitive)\",\"b\":\"2\"}"`,
		"one line with hush":                   "(sensitive)",
		"a=1\nencoded=aHVzaA==":                "(sensitive)",
	} {
		expect(t, given, text(given).MarkCredentials("hush").String(), want)
	}
}
