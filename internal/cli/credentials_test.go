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

func TestCredentialsShowOnlyWhereThePlanPrintsThem(t *testing.T) {
	for _, place := range credentialPlaces {
		placeholder, rotated := objectWith(place, "changeme", "first"), objectWith(place, "hush", "first")
		if output := everyReport(t, t.TempDir(), planOfThree(placeholder, rotated, rotated)); strings.Contains(output, "hush") || !strings.Contains(output, "t.a") {
			t.Errorf("an outside change of %s that the plan leaves:\n%s", place, output)
		}
		edited := objectWith(place, "hush", "second")
		if output := everyReport(t, t.TempDir(), planOfThree(rotated, rotated, edited)); strings.Contains(output, "hush") || !strings.Contains(output, "second") {
			t.Errorf("an edit beside the credential in %s:\n%s", place, output)
		}
		if output := everyReport(t, t.TempDir(), planOfThree(placeholder, placeholder, rotated)); !strings.Contains(output, "hush") {
			t.Errorf("an edit of the credential in %s, which terraform prints:\n%s", place, output)
		}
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
