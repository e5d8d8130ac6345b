package document

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestParse(t *testing.T) {
	for _, test := range []struct {
		text   string
		format Format
		want   string
	}{
		{` {"b": [1.50, null, true], "a": "\u00e9\n\ud83d\ude00"} `, JSON, `{"a":"é\n😀","b":[1.50,null,true]}`},
		{`[123456789012345678901234567890, "a\"]", {}]`, JSON, `[123456789012345678901234567890,"a\"]",{}]`},
		{"\ufeff# note\r\nb: 1.5\r\na:\r\n- x\r\n- ~\r\n", YAML, `{"a":["x",null],"b":1.5}`},
		{"---\na: 1\n---\n---\nb: True\n", YAMLStream, `[{"a":1},{"b":true}]`},
		{"base: &b {x: 1, z: 2}\nuse:\n  <<: [*b, {x: 5}]\n  z: 3\n", YAML, `{"base":{"x":1,"z":2},"use":{"x":1,"z":3}}`},
		{"a: [no, 'no', !!str no, '!!bool no']\n", YAML, `{"a":["!!bool no","no","no","!!str !!bool no"]}`},
		{"a: [0755, 1.10, 1:30, 2030-01-01, .inf]\n", YAML, `{"a":["!!int 0755","!!float 1.10","!!int 1:30","!!timestamp 2030-01-01","!!float .inf"]}`},
		{"on: 1\n'on': 2\n80: 3\n", YAML, `{"!!str on":2,"80":3,"on":1}`},
	} {
		got, format, ok := Parse(test.text)
		if !ok || format != test.format || got.RevealJSON() != test.want {
			t.Errorf("%q is %v %s, want %v %s", test.text, format, got.RevealJSON(), test.format, test.want)
		}
		checkRoundTrip(t, test.text)
	}
}

func TestPlainText(t *testing.T) {
	bomb := "l0: &l0 [x, x]\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("l%d: &l%[1]d [*l%d, *l%[2]d]\n", i, i-1)
	}
	for why, text := range map[string]string{
		"nothing":                  "",
		"a scalar":                 `"a"`,
		"a duplicate JSON key":     `{"a":{"k":1,"\u006b":2}}`,
		"a lone surrogate":         `["\ud800"]`,
		"invalid UTF-8":            "[\"\xff\"]",
		"a trailing comma":         "{\"a\":1,}\n",
		"two JSON documents":       "{}\n{}\n",
		"JSON too deep":            strings.Repeat("[", MaxDepth+1) + strings.Repeat("]", MaxDepth+1),
		"JSON too large":           `["` + strings.Repeat("x", MaxSize) + `"]`,
		"a duplicate YAML key":     "a: 1\na: 2\n",
		"YAML too deep":            strings.Repeat("- ", MaxDepth+1) + "x\n",
		"an alias bomb":            bomb,
		"an alias of itself":       "a: &a [*a]\n",
		"a merge after its key":    "a: &a {k: 1}\nb: {k: 2, <<: *a}\n",
		"a merge of a scalar":      "a: {<<: 1}\n",
		"a missing key":            "a: 1\n?\n",
		"a custom tag":             "a: !Ref b\n",
		"a template":               "a: {{ b }}\n",
		"a scalar in the stream":   "a: 1\n---\nwords\n",
		"a broken second document": "a: 1\n---\nb: [\n",
		"one line":                 "a: b",
		"prose":                    "Note: do not touch\n",
		"a bulleted list":          "- first step\n- second step\n",
		"a shell script":           "#!/bin/sh\necho: a\n",
		"Python":                   "try:\n  return a\nexcept:\n  return b\n",
		"cloud-init's header":      "#cloud-config\npackages: [git]\n",
	} {
		if v, _, ok := Parse(text); ok {
			t.Errorf("%s is read as %s", why, v.Brief(80))
		}
	}
}

func TestParseYAMLTrustsItsCaller(t *testing.T) {
	for _, text := range []string{"a: b", "{a: b}", "a:\n  b\n", `{"a":"b"}`} {
		if v, _, ok := ParseYAML(text); !ok || v.RevealJSON() != `{"a":"b"}` {
			t.Errorf("%q is read as %v", text, v)
		}
	}
}

func TestEncodeKeepsBareAndQuotedScalarsApart(t *testing.T) {
	const text = "\"no\": \"no\"\nmode: 0755\nno: no\nport: \"80\"\n"
	v, format, _ := Parse(text)
	if got, err := Encode(v, format); err != nil || got != text {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestEncodeRefusesUnknownParts(t *testing.T) {
	if text, err := Encode(model.ListValue(model.UnknownValue()), JSON); err == nil {
		t.Errorf("got %q", text)
	}
}

func checkRoundTrip(t *testing.T, text string) {
	t.Helper()
	v, format, ok := ParseYAML(text)
	if !ok {
		return
	}
	encoded, err := Encode(v, format)
	if again, _, _ := ParseYAML(encoded); err != nil || !again.Equal(v) {
		t.Errorf("%q is %v, but is written as %q, which is %v (error %v)", text, v, encoded, again, err)
	}
}

func FuzzRoundTrip(f *testing.F) {
	f.Add(`{"a":[1e3,"\u0000\"",null],"":{}}`)
	f.Add("a: &x [no, '1', 010, ~, \"\\t\"]\n'<<': *x\n? |\n  k\n: >\n  folded\n---\n- {<<: {y: 1}}\n")
	f.Fuzz(func(t *testing.T, text string) {
		Parse(text)
		checkRoundTrip(t, text)
	})
}

func BenchmarkParse(b *testing.B) {
	for name, text := range map[string]string{
		"JSON": "[" + strings.Repeat(`{"Effect":"Allow","Action":["s3:GetObject"],"Resource":"arn:aws:s3:::bucket/*"},`, 64_000) + "{}]",
		"YAML": strings.Repeat("- name: web\n  port: 8080\n  tls: {enabled: true}\n", 2000),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, _, ok := Parse(text); !ok {
					b.Fatal("not a document")
				}
			}
		})
	}
}
