package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// reportSchema is the published schema, closed so that a field which it does not describe is an error.
func reportSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	published, err := os.ReadFile("../../docs/report.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	closed := strings.ReplaceAll(string(published), `"type": "object",`, `"type": "object", "additionalProperties": false,`)
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(closed))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("report.json", document); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("report.json")
}

func TestJSONReportsFitTheSchema(t *testing.T) {
	t.Setenv("TFSIFT_CACHE_DIR", t.TempDir())
	schema := reportSchema(t)
	validate := func(name string, report []byte) {
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(report))
		if err == nil {
			err = schema.Validate(document)
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	plans, _ := filepath.Glob("../../testdata/cases/*/plan.json")
	if len(plans) == 0 {
		t.Fatal("there are no recorded plans")
	}
	runs := [][]string{append([]string{"--filter", "origin:drift"}, plans...)}
	for _, plan := range plans {
		runs = append(runs, []string{"-C", filepath.Join(filepath.Dir(plan), "config"), plan})
	}
	for _, args := range runs {
		var stdout, stderr bytes.Buffer
		if Run(append([]string{"report", "--format", "json"}, args...), Environment{Stdout: &stdout, Stderr: &stderr}) != exitOK {
			t.Fatalf("%v: %s", args, &stderr)
		}
		validate(args[1], stdout.Bytes())
	}

	withRules, err := os.ReadFile("../report/testdata/sample.json")
	if err != nil {
		t.Fatal(err)
	}
	validate("the sample with rules", withRules)
}
