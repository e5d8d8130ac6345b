package engine

import (
	"encoding/json"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestAUnitMustPlanAsItApplies(t *testing.T) {
	block := func(name, command, rest string) string {
		return `"` + name + `": {"commands": ["` + command + `"], ` + rest + `}`
	}
	extras := func(blocks ...string) string { return `"extra_arguments": {` + strings.Join(blocks, ",") + `}` }
	only := func(command, rest string) string { return extras(block("a", command, rest)) }
	each := func(ofPlan, ofApply string) string {
		return extras(block("a", "plan", ofPlan), block("b", "apply", ofApply))
	}
	hook := func(command, rest string) string { return `"before_hook": {` + block("h", command, rest) + `}` }
	const a, b, h = `extra_arguments "a"`, `extra_arguments "b"`, `before_hook "h"`
	for reason, test := range map[string]struct{ unit, typed, refused string }{
		"a variable only for apply":        {unit: only("apply", `"arguments": ["-var", "a=1"]`), refused: a},
		"a file only for apply":            {unit: only("apply", `"required_var_files": ["f"]`), refused: a},
		"an account only for apply":        {unit: only("apply", `"env_vars": {"AWS_PROFILE": "prod"}`), refused: a},
		"a target only for plan":           {unit: only("plan", `"arguments": ["-target=a.b"]`), refused: a},
		"a destroy has its own":            {unit: only("destroy", `"optional_var_files": ["f"]`), typed: "-destroy", refused: a},
		"another command's settings":       {unit: only("destroy", `"optional_var_files": ["f"]`)},
		"settings that change no plan":     {unit: only("apply", `"arguments": ["-auto-approve", "-lock-timeout=5m"], "env_vars": {"TF_LOG": "info", "TF_IN_AUTOMATION": "1"}`)},
		"the same in two blocks":           {unit: each(`"arguments": ["-var-file=f"]`, `"required_var_files": ["f"]`)},
		"two values of a variable":         {unit: each(`"env_vars": {"TF_VAR_a": "1"}`, `"env_vars": {"TF_VAR_a": "2"}`), refused: a + " and " + b},
		"a plan may have fewer rights":     {unit: each(`"env_vars": {"AWS_PROFILE": "read"}`, `"env_vars": {"AWS_PROFILE": "write"}`)},
		"a hook that builds":               {unit: hook("apply", `"execute": ["make"]`), refused: h},
		"a hook that prints into a file":   {unit: hook("apply", `"execute": ["sh", "-c", "date > version"]`), refused: h},
		"a hook that prints":               {unit: hook("apply", `"execute": ["bash", "-c", "echo Applying $PWD"]`)},
		"a hook with no shell":             {unit: hook("apply", `"execute": ["echo", "Applying network (prod)"]`)},
		"an optional file that is missing": {unit: only("apply", `"optional_var_files": [`+strconv.Quote(filepath.Join(t.TempDir(), "f"))+`]`)},
		"a hook that is off":               {unit: hook("apply", `"execute": ["make"], "if": false`)},
		"another command's hook":           {unit: hook("destroy", `"execute": ["make"]`)},
	} {
		e := Named("terragrunt", t.TempDir())
		e.PlanArgs, e.knownUnit = ParseArgs(strings.Fields(test.typed)), &unit{Dir: e.Dir}
		if err := json.Unmarshal([]byte(`{"terraform": {`+test.unit+`}}`), &e.knownUnit.settings); err != nil {
			t.Fatal(err)
		}
		err := e.CheckPlansAsItApplies(t.Context())
		if (err != nil) != (test.refused != "") {
			t.Errorf("%s: got %v, want a refusal of %q", reason, err, test.refused)
		} else if err != nil && !strings.Contains(err.Error(), "through "+test.refused+".") {
			t.Errorf("%s: %v does not name %s", reason, err, test.refused)
		}
	}
}
