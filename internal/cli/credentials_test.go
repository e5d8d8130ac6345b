package cli_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/cli"
	"github.com/tfsift/tfsift/internal/report"
)

// credentialPlaces are unmarked values with a slot for a credential, and a slot for something else that may change.
var credentialPlaces = []string{
	`{"db_password":"SLOT","other":"OPEN"}`,
	`["DB_PASSWORD=SLOT","OTHER=OPEN"]`,
	`["postgres://app:SLOT@db/x","OPEN"]`,
	`[{"name":"API_TOKEN","value":"SLOT"},{"name":"OTHER","value":"OPEN"}]`,
	`[{"password":"SLOT","port":"1"},{"port":"OPEN"}]`,
	`"{\"auth\":{\"password\":\"SLOT\"},\"other\":\"OPEN\"}"`,
	`"# settings\ntoken: SLOT\nsize: 1\nother: OPEN\n"`,
	`"#!/bin/sh\npsql postgres://app:SLOT@db/x\nset -e\nother=OPEN\n"`,
}

func objectWith(place, credential, open string) string {
	return `{"id":"i","env":` + strings.NewReplacer("SLOT", credential, "OPEN", open).Replace(place) + `}`
}

func planOfThree(previous, live, desired string) string {
	entry := func(before, after string) string {
		action := map[bool]string{true: "no-op", false: "update"}[before == after]
		return fmt.Sprintf(`[{"address":"t.a","change":{"actions":[%q],"before":%s,"after":%s,"before_sensitive":{},"after_sensitive":{}}}]`,
			action, before, after)
	}
	return `{"format_version":"1.2","resource_drift":` + entry(previous, live) + `,"resource_changes":` + entry(live, desired) + `}`
}

func planOfOne(action, before, after string) string {
	return fmt.Sprintf(`{"format_version":"1.2","resource_changes":[{"address":"t.a","change":{"actions":[%q],"before":%s,"after":%s,`+
		`"before_sensitive":{},"after_sensitive":{}}}]}`, action, before, after)
}

func everyReport(t *testing.T, dir, plan string) string {
	t.Helper()
	t.Setenv("TFSIFT_CACHE_DIR", t.TempDir())
	var output bytes.Buffer
	for _, format := range report.Formats() {
		args := []string{"report", "-", "--format", format, "-C", dir}
		if exit := cli.Run(args, cli.Environment{Stdin: strings.NewReader(plan), Stdout: &output, Stderr: &output}); exit != 0 {
			t.Fatalf("the %s report exited with %d: %s", format, exit, &output)
		}
	}
	return output.String()
}

func TestNoReportShowsACredential(t *testing.T) {
	for _, place := range credentialPlaces {
		placeholder, rotated := objectWith(place, "changeme", "first"), objectWith(place, "hush", "first")
		if output := everyReport(t, t.TempDir(), planOfThree(placeholder, rotated, rotated)); strings.Contains(output, "hush") || !strings.Contains(output, "t.a") {
			t.Errorf("an outside change of %s that the plan leaves:\n%s", place, output)
		}
		edited := objectWith(place, "hush", "second")
		if output := everyReport(t, t.TempDir(), planOfThree(rotated, rotated, edited)); strings.Contains(output, "hush") || !strings.Contains(output, "second") {
			t.Errorf("an edit beside the credential in %s:\n%s", place, output)
		}
		if output := everyReport(t, t.TempDir(), planOfThree(placeholder, placeholder, rotated)); strings.Contains(output, "hush") ||
			strings.Contains(output, "changeme") || !strings.Contains(output, "(sensitive)") {
			t.Errorf("an edit of the credential in %s:\n%s", place, output)
		}
		for what, plan := range map[string]string{
			"a create":            planOfOne("create", "null", rotated),
			"a delete":            planOfOne("delete", rotated, "null"),
			"a new attribute":     planOfOne("update", `{"id":"i"}`, rotated),
			"a removed attribute": planOfOne("update", rotated, `{"id":"i"}`),
		} {
			if output := everyReport(t, t.TempDir(), plan); strings.Contains(output, "hush") || !strings.Contains(output, "first") {
				t.Errorf("%s with %s:\n%s", what, place, output)
			}
		}
	}
}

// plainPlaces have no name or shape that gives away what stands in their slot.
var plainPlaces = []string{
	`{"note":"opens with SLOT","other":"OPEN"}`,
	`["SLOT","OPEN"]`,
	`[{"name":"SLOT","size":"1"},{"name":"OPEN"}]`,
	`[{"SLOT":"a key"},"OPEN"]`,
	`"{\"note\":\"a line\\nSLOT\",\"other\":\"OPEN\"}"`,
	`"# was SLOT\nsize: 1\nother: OPEN\n"`,
	`"#!/bin/sh\nunlock SLOT\nset -e\nother=OPEN\n"`,
}

func TestNoReportShowsACopyOfAShortSecretOrOfACredential(t *testing.T) {
	unchanged := func(values, mask string) string {
		return `"prior_state":{"values":{"root_module":{"resources":[{"address":"data.t.s","mode":"data","values":` + values + `,"sensitive_values":` + mask + `}]}}}`
	}
	for secret, source := range map[string]string{
		"Zq7x":       `"variables":{"v":{"value":"Zq7x"}},"configuration":{"root_module":{"variables":{"v":{"sensitive":true}}}}`,
		"48213":      unchanged(`{"data":{"door":"48213"}}`, `{"data":true}`),
		"Vq7-kx92Lm": `"variables":{"db_pass":{"value":"Vq7-kx92Lm"}},"configuration":{"root_module":{"variables":{"db_pass":{}}}}`,
		"Zr4-Tn81Qw": unchanged(`{"env":{"DB_PASSWORD":"Zr4-Tn81Qw"}}`, `{}`),
	} {
		for _, place := range plainPlaces {
			without, with, edited := objectWith(place, "nothing", "first"), objectWith(place, secret, "first"), objectWith(place, secret, "second")
			for _, c := range []struct{ what, plan, shown string }{
				{"an outside change", planOfThree(without, with, without), "t.a"},
				{"an edit beside it", planOfThree(with, with, edited), "second"},
				{"a create", planOfOne("create", "null", with), "first"},
			} {
				output := everyReport(t, t.TempDir(), strings.Replace(c.plan, "{", "{"+source+",", 1))
				if strings.Contains(output, secret) || !strings.Contains(output, c.shown) {
					t.Errorf("%s with %s in %s:\n%s", c.what, secret, place, output)
				}
			}
		}
	}
}

func TestACredentialCostsAdoptOnlyItsOwnLine(t *testing.T) {
	const block = `resource "t" "a" {
  env = {
    DB_PASSWORD = "hush"
    REPLICAS    = "two"
  }
  one    = { token = "hush", zone = "north" }
  policy = jsonencode({
    api_key = "hush"
    tier    = "gold"
  })
  script = <<-EOT
    export API_TOKEN=hush
    set -e
    sleep long
  EOT
}
`
	const written = `{"id":"i","env":{"DB_PASSWORD":"hush","REPLICAS":"two"},"one":{"token":"hush","zone":"north"},` +
		`"policy":"{\"api_key\":\"hush\",\"tier\":\"gold\"}","script":"export API_TOKEN=hush\nset -e\nsleep long\n"}`
	harmless := strings.NewReplacer("two", "three", "north", "south", "gold", "silver", "long", "short")
	plan := planOfThree(written, strings.Replace(harmless.Replace(written), "hush", "hush-rotated", 1), written)
	t.Setenv("TFSIFT_CACHE_DIR", t.TempDir())
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(block), 0o600); err != nil {
		t.Fatal(err)
	}
	adopt := func(more ...string) string {
		var output bytes.Buffer
		args := append([]string{"export", "-", "--as", "adopt", "--select", "origin:drift", "-C", dir}, more...)
		if cli.Run(args, cli.Environment{Stdin: strings.NewReader(plan), Stdout: &output, Stderr: &output}); strings.Contains(output.String(), "hush") {
			t.Errorf("%s shows a credential:\n%s", args, &output)
		}
		return output.String()
	}
	patch := adopt()
	for _, want := range []string{`+    REPLICAS    = "three"`, `+    tier    = "silver"`, "+    sleep short", "leaves out an edit of"} {
		if !strings.Contains(patch, want) {
			t.Errorf("the patch lacks %s:\n%s", want, patch)
		}
	}
	adopt("--write")
	if got, _ := os.ReadFile(filepath.Join(dir, "main.tf")); string(got) != harmless.Replace(block) {
		t.Errorf("main.tf is\n%s", got)
	}
}

func TestTheWarningOfAMaskedEditShowsNoCredential(t *testing.T) {
	dir := t.TempDir()
	const block = "resource \"t\" \"a\" {\n env = { db_password = \"hush-written\" }\n lifecycle { ignore_changes = [env] }\n}\n"
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(block), 0o600); err != nil {
		t.Fatal(err)
	}
	const stored = `{"id":"i","env":{"db_password":"hush-live"}}`
	if output := everyReport(t, dir, planOfThree(stored, stored, stored)); strings.Contains(output, "hush") || !strings.Contains(output, "masking") {
		t.Error(output)
	}
}

func TestACommandRepeatsNoCredentialThatWasAVariable(t *testing.T) {
	t.Setenv("TFSIFT_CACHE_DIR", t.TempDir())
	plan := strings.Replace(planOfThree(`{"n":1}`, `{"n":1}`, `{"n":2}`), "{", `{"variables":{"db_pass":{"value":"hush"},"size":{"value":"2"}},`+
		`"configuration":{"root_module":{"variables":{"db_pass":{},"size":{}}}},`, 1)
	var output bytes.Buffer
	args := []string{"command", "-", "--targets-only", "--accept", "path:n", "-C", t.TempDir(), "--", "-var", "db_pass=hush", "-var", "size=2"}
	exit := cli.Run(args, cli.Environment{Stdin: strings.NewReader(plan), Stdout: &output, Stderr: &output})
	if text := output.String(); exit != 0 || strings.Contains(text, "hush") || !strings.Contains(text, "TF_VAR_db_pass") || !strings.Contains(text, "size=2") {
		t.Errorf("exit %d:\n%s", exit, text)
	}
}

func TestAnOutsideUpgradeOfAReleaseShowsNoCredential(t *testing.T) {
	release := func(password string) string {
		return `{"id":"i","values":["auth:\n  password: changeme\nsize: 1\n"],"set":[{"name":"api.token","value":"changeme"}],` +
			`"metadata":{"values":"{\"api\":{\"token\":\"` + password + `\"},\"auth\":{\"password\":\"` + password + `\"},\"size\":1}"}}`
	}
	plan := strings.ReplaceAll(planOfThree(release("changeme"), release("hush"), release("hush")), `"t.a"`, `"helm_release.a"`)
	if output := everyReport(t, t.TempDir(), plan); strings.Contains(output, "hush") || !strings.Contains(output, "values[0]") {
		t.Error(output)
	}
}

func TestNoReportShowsAFieldThatWasDecodedFromASecret(t *testing.T) {
	output := everyReport(t, t.TempDir(), `{"format_version":"1.2","resource_changes":[
		{"address":"t.a","change":{"actions":["create"],"after":{"note":"Zq7hush92LmPz","at":"db-x7k2p9"},"after_sensitive":{}}}],
		"variables":{"v":{"value":"{\"k\":\"Zq7hush92LmPz\",\"host\":\"db-x7k2p9\"}"}},
		"configuration":{"root_module":{"variables":{"v":{"sensitive":true}}}}}`)
	if strings.Contains(output, "hush") || !strings.Contains(output, "db-x7k2p9") {
		t.Error(output)
	}
}

func TestNoReportShowsASecretInAnInstanceKey(t *testing.T) {
	const token, marked = "ghp_hushhushhushhushhush", "hushed-word"
	change := func(address, more, action, before, after string) string {
		return fmt.Sprintf(`{"address":%q,%s"change":{"actions":[%q],"before":%s,"after":%s,"before_sensitive":{},"after_sensitive":{}}}`,
			address, more, action, before, after)
	}
	const object, edited = `{"id":"i","name":"n","size":1}`, `{"id":"i","name":"n","size":2}`
	changes := []string{
		change(`t.a["postgres://app:hush@db/x"]`, "", "update", object, edited),
		change(`module.m["`+token+`"].t.a`, "", "update", object, edited),
		change(`t.b["`+marked+`"]`, "", "delete", object, "null"),
		change(`t.b["renamed"]`, "", "create", "null", `{"name":"n","size":1}`),
		change(`t.c["moved"]`, `"previous_address":"t.c[\"`+token+`2\"]",`, "no-op", object, object),
		change(`t.d["deploy-bot"]`, "", "update", object, edited),
	}
	output := everyReport(t, t.TempDir(), `{"format_version":"1.2","resource_changes":[`+strings.Join(changes, ",")+`],
		"variables":{"v":{"value":"`+marked+`"},"o":{"value":{"name":"deploy-bot"}}},
		"configuration":{"root_module":{"variables":{"v":{"sensitive":true},"o":{"sensitive":true}}}}}`)
	if strings.Contains(output, "hush") || !strings.Contains(output, `t.d["deploy-bot"]`) || !strings.Contains(output, `t.b["(sensitive `) {
		t.Error(output)
	}
}
