package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/cli"
)

// Every planted secret has this in it, in whatever case a comparer may fold it to.
const planted = "hush"

// hidingPlaces are values with a slot for a secret, and the masks that go with them.
// Where the mask picks nothing, the slot holds a copy of a secret that is marked elsewhere.
var hidingPlaces = []struct{ value, mask string }{
	{`"SLOT"`, `true`},
	{`{"k":"SLOT","open":"a"}`, `{"k":true}`},
	{`{"SLOT":"v"}`, `true`},
	{`["a","SLOT"]`, `[false,true]`},
	{`[{"name":"SLOT","port":1},{"name":"b","port":2}]`, `[{"name":true},{}]`},
	{`[{"name":"a","inner":[{"key":"SLOT"}]}]`, `[{"inner":true}]`},
	{`"{\"SLOT\":{\"password\":\"SLOT\"}}"`, `true`},
	{`"SLOT"`, `false`},
	{`{"SLOT":"v"}`, `{}`},
	{`["SLOT","z"]`, `[]`},
	{`["TOKEN=SLOT"]`, `[]`},
	{`[{"name":"SLOT"},{"name":"b"}]`, `[]`},
	{`"postgres://app:SLOT@db/x"`, `false`},
	{`"{\"Statement\":[{\"Sid\":\"SLOT\",\"Effect\":\"Allow\"}]}"`, `false`},
	{`"a: 1\nSLOT: SLOT\n"`, `false`},
	{`"#!/bin/sh\nlogin SLOT\nexit\n"`, `false`},
}

// planWithSecrets has each hiding place in each kind of change, and in an output.
func planWithSecrets() string {
	var changes, drift, outputs []string
	for n, place := range hidingPlaces {
		value := func(version string) string {
			return strings.ReplaceAll(place.value, "SLOT", planted+"-"+version+"-secret")
		}
		change := func(actions, before, after, mask string) string {
			return fmt.Sprintf(`{"actions":[%s],"before":%s,"after":%s,"before_sensitive":%s,"after_sensitive":%[4]s}`, actions, before, after, mask)
		}
		entry := func(name, actions, before, after string) string {
			object := func(version string) string {
				if version == "" {
					return "null"
				}
				return `{"id":"i","env":` + value(version) + `}`
			}
			return fmt.Sprintf(`{"address":"t.%s%d","change":%s}`, name, n, change(actions, object(before), object(after), `{"env":`+place.mask+`}`))
		}
		drift = append(drift, entry("drifted", `"update"`, "old", "live"), entry("both", `"update"`, "old", "live"), entry("gone", `"delete"`, "old", ""))
		changes = append(changes,
			entry("drifted", `"update"`, "live", "old"), entry("both", `"update"`, "live", "new"), entry("edited", `"update"`, "old", "new"),
			entry("made", `"create"`, "", "new"), entry("removed", `"delete"`, "old", ""), entry("replaced", `"delete","create"`, "old", "new"))
		outputs = append(outputs, fmt.Sprintf(`"o%d":%s`, n, change(`"update"`, value("old"), value("new"), place.mask)))
	}
	return fmt.Sprintf(`{"format_version":"1.2","resource_drift":[%s],"resource_changes":[%s],"output_changes":{%s},
		"checks":[{"status":"fail","instances":[{"status":"fail","problems":[{"message":"%s-new-secret is weak"}]}]}]}`,
		strings.Join(drift, ","), strings.Join(changes, ","), strings.Join(outputs, ","), planted)
}

func TestPlantedSecretsShowNowhere(t *testing.T) {
	plan, dir := planWithSecrets(), t.TempDir()
	if !json.Valid([]byte(plan)) {
		t.Fatal("the plan is not JSON")
	}
	t.Setenv("TFSIFT_CACHE_DIR", dir)
	expectNoSecret := func(where string, text []byte) {
		if at := bytes.Index(bytes.ToLower(text), []byte(planted)); at >= 0 {
			t.Errorf("%s has a secret: %s", where, text[max(0, at-200):min(len(text), at+50)])
		}
	}
	for _, run := range []struct {
		command string
		exit    int
	}{
		{"report - --format text", 0},
		{"report - --format json", 0},
		{"report - --format markdown", 0},
		{"report - --format sarif", 0},
		{"check -", 2},
		{"command - --accept origin:config --targets-only", 0},
		{"command - --accept value:hus*", 1},
		{"rule add path:env - --reason kept --not-edited", 0},
		{"rule list", 0},
		{"report -", 0},
	} {
		var output bytes.Buffer
		args := append(strings.Fields(run.command), "-C", dir)
		if exit := cli.Run(args, cli.Environment{Stdin: strings.NewReader(plan), Stdout: &output, Stderr: &output}); exit != run.exit || output.Len() == 0 {
			t.Errorf("%s exited with %d: %.500s", run.command, exit, &output)
		}
		expectNoSecret(run.command, output.Bytes())
	}
	err := filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(file)
		expectNoSecret(file, text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
