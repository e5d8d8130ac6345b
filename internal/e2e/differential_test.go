//go:build e2e && unix

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

// TestRandomReleasesEndAsWithTheEngine draws a configuration and a command line, with nothing to ignore. It runs them from the
// same start with the plain engine, through the shim and through `tfsift apply`. What the engine leaves is the expected value.
func TestRandomReleasesEndAsWithTheEngine(t *testing.T) {
	t.Parallel()
	for _, r := range byCoverage(enginetest.Rounds(t, 8)) {
		t.Run(fmt.Sprintf("seed-%d", r.seed), func(t *testing.T) {
			t.Parallel()
			t.Log(r.engine, "with", r.all(", ", func(t trait) string { return t.name }))
			round := differentialRound{t, enginetest.New(t, r.engine), r}
			round.setUp()
			want, output := round.play(byEngine)
			t.Logf("outcome: exit %d, asked %v", want.ExitCode, want.Asked)
			if strings.Contains(output, "Cannot apply non-applyable plan") {
				t.Skip("Terraform fails on its own plan of a refresh that changes only outputs, so there is no result to compare with")
			}
			for _, way := range []way{byShim, byTfsift} {
				got, itsOutput := round.play(way)
				round.excuse(way, &got, want, output)
				if expect(t, string(way), got, want); t.Failed() {
					t.Fatalf("the engine printed:\n%s\n%s printed:\n%s", output, way, itsOutput)
				}
			}
		})
	}
}

// excuse passes over the differences that the manual lists.
func (r differentialRound) excuse(way way, got *releaseResult, want releaseResult, enginesOutput string) {
	// tfsift has words of its own, and the shim does not print the changes that a failed plan got to.
	if way == byTfsift || strings.Contains(enginesOutput, "but then encountered a problem") {
		got.Summaries = want.Summaries
	}
	if way != byTfsift || !r.has(savedPlan) {
		return
	}
	// The plain engine applies our plan. Where that changes only the baseline, it still makes a backup, which equals the new state.
	for file, backup := range got.States {
		for state, content := range got.States {
			if strings.HasSuffix(file, ".backup") && strings.HasSuffix(state, ".tfstate") && slices.Equal(backup, content) {
				delete(got.States, file)
				if earlier, exists := want.States[file]; exists {
					got.States[file] = earlier
				}
			}
		}
	}
}

// way is a way to run a release.
type way string

const (
	byEngine way = "engine"
	byShim   way = "shim"
	byTfsift way = "tfsift"
)

type differentialRound struct {
	t *testing.T
	*enginetest.Stack
	release
}

// setUp applies the earlier configuration, and keeps one copy of the result for the engine and one for tfsift.
func (r differentialRound) setUp() {
	r.Env = append(r.Env, "TF="+string(r.engine), "REAL="+enginetest.Require(r.t, string(r.engine)))
	r.Write("child/main.tf", childModule)
	r.Write("main.tf", commonConfiguration+r.all("\n", func(t trait) string { return t.before + "\n" + t.always }))
	r.Run("init")
	if !r.has(inDefault) {
		r.Run("workspace", "new", "blue")
	}
	if r.has(firstApply) {
		r.Shell(`echo {} >"$FAKE_CLOUD"`).Exits(0)
	} else {
		r.Run("apply", "-auto-approve")
	}
	// The backup should not start out as one that any write would leave too.
	r.Shell(`for state in $(find . -name terraform.tfstate); do echo '{"outputs": {"older": {}}}' >$state.backup; done`).Exits(0)
	r.Shell("set -e\n" + r.all("\n", func(t trait) string { return t.prepare })).Exits(0)
	r.keep("plain")

	// The shim stands aside where there is neither a rule nor a baseline.
	if r.has(inFile) {
		r.Write(".tfsift.hcl", "rule \"idle\" {\nselector = \"address:fake_thing.absent\"\nreason = \"It keeps nothing\"\n}\n")
	} else {
		r.Tfsift("init").Exits(0)
	}
	if r.has(recorded) && !r.has(firstApply) {
		workspace := map[bool]string{true: "default", false: "blue"}[r.has(inDefault)]
		r.Shell("TF_WORKSPACE=" + workspace + " tfsift --engine $TF record").Exits(0)
	}
	r.keep("ours")
	r.Tfsift("shim", "../shim").Exits(0)
	// This does what the wrapper of GitHub's setup actions does, and cannot be told from the engine.
	r.Write("../wrapper/"+string(r.engine), "#!/bin/sh\n"+`"$REAL" "$@" </dev/null; code=$?; [ $code = 2 ] || exit $code`)
	r.Shell("chmod +x ../wrapper/*").Exits(0)
}

func (r differentialRound) keep(name string) {
	r.Shell(`cp -pPR . ../` + name + ` && cp "$FAKE_CLOUD" ../` + name + `.json`).Exits(0)
}

// play runs the release from its start.
func (r differentialRound) play(way way) (result releaseResult, output string) {
	start := map[bool]string{true: "plain", false: "ours"}[way == byEngine]
	r.Shell(`cd .. && rm -r stack && cp -pPR ` + start + ` stack && cp ` + start + `.json "$FAKE_CLOUD"`).Exits(0)
	earlier := r.Things()
	r.Write("main.tf", commonConfiguration+r.all("\n", func(t trait) string { return t.after + "\n" + t.always }))
	for _, t := range r.traits {
		if t.outside != nil {
			t.outside(r.Stack)
		}
	}
	script := r.script(way)
	var ran enginetest.Result
	if answer := r.answer(); answer != "" {
		ran = r.AtTerminal(script, answer)
	} else {
		ran = r.Shell(script)
	}
	return r.observe(ran, earlier), script + "\n" + ran.Output()
}

func (r differentialRound) answer() string {
	return map[bool]string{r.has(saysYes): "yes\n", r.has(saysNo): "no\n"}[true]
}

// script returns what the operator types.
func (r differentialRound) script(way way) string {
	script := r.all("\n", func(t trait) string { return t.shell }) + "\nparent=$(cd ..; pwd)\n"
	if way != byEngine && r.has(wrapped) {
		script += "PATH=$parent/wrapper:$PATH\n"
	}
	if way == byShim {
		script += "PATH=$parent/shim:$PATH\n"
	}
	flags := r.all(" ", func(t trait) string { return t.flags })
	applyFlags := "-no-color " + r.all(" ", func(t trait) string { return t.applyFlags })
	forSaved, plainPlan := applyFlags+" "+r.variableFlags(), "$REAL plan -out=../saved "+flags+" >/dev/null && "
	engineApproval, ourApproval := "-auto-approve", "--auto-approve"
	switch {
	case r.has(savedPlan) && way == byTfsift:
		return script + "tfsift --engine $TF plan --out ../saved -- " + flags + " && $REAL apply " + forSaved + " ../saved"
	case r.has(savedPlan):
		return script + "$TF plan -no-color -out=../saved " + flags + " && $TF apply " + forSaved + " ../saved"
	case r.has(enginesPlan) && way == byTfsift:
		return script + plainPlan + "tfsift --engine $TF apply ../saved --auto-approve -- " + forSaved
	case r.has(enginesPlan):
		return script + plainPlan + "$TF apply " + forSaved + " ../saved"
	case r.has(pipedFile):
		script += `echo 'note = "piped"' | `
	case !r.has(autoApproved):
		engineApproval, ourApproval = "", ""
	}
	if way == byTfsift {
		return script + "tfsift --engine $TF apply " + ourApproval + " -- " + applyFlags + " " + flags
	}
	command := "apply " + flags
	if rest, destroys := strings.CutSuffix(flags, "-destroy"); destroys {
		command = "destroy " + rest
	}
	return script + "$TF " + command + " " + applyFlags + " " + engineApproval
}

// variableFlags returns those that OpenTofu wants again for a saved plan.
func (r differentialRound) variableFlags() string {
	return r.all(" ", func(t trait) string {
		if r.engine == enginetest.Tofu && strings.HasPrefix(t.flags, "-var") {
			return t.flags
		}
		return ""
	})
}

// releaseResult is what must not depend on the way that a release was run.
type releaseResult struct {
	ExitCode  int
	Asked     bool
	Summaries []string
	// Things has the remote objects by name, and States each state and backup by its file. Both are lines of JSON.
	Things, States map[string][]string
	OtherFiles     []string
}

var (
	approvalPrompt = regexp.MustCompile(`Enter a value|Apply this\?|no terminal to ask at`)
	summaryLine    = regexp.MustCompile(`(?m)^(Plan: \d|No changes\.|\w+ complete! Resources|\w+ cancelled).*$`)
)

func (r differentialRound) observe(ran enginetest.Result, earlier map[string]thing) releaseResult {
	result := releaseResult{
		ExitCode: ran.Code, Asked: approvalPrompt.MatchString(ran.Output()), Summaries: summaryLine.FindAllString(ran.Stdout, -1),
		Things: map[string][]string{}, States: map[string][]string{},
	}
	// The id of a new object depends on the order in which the engine happened to create them.
	things, stableIDs := r.Things(), map[string]string{}
	for name, x := range things {
		if x.ID != earlier[name].ID {
			stableIDs[x.ID] = "new-" + name
		}
	}
	lines := func(content []byte, err error) []string {
		if err != nil {
			r.t.Fatal(err)
		}
		return strings.Split(thingID.ReplaceAllStringFunc(string(content), func(id string) string { return cmp.Or(stableIDs[id], id) }), "\n")
	}
	for name, x := range things {
		result.Things[name] = lines(json.MarshalIndent(x, "", " "))
	}
	const listFiles = `find . -name .terraform -prune -o -type f ! -name tfsift.tf ! -name .tfsift.hcl ! -name .tfsift.baseline.json -print | sort`
	for file := range strings.FieldsSeq(r.Shell(listFiles).Exits(0).Stdout) {
		if strings.HasSuffix(file, ".tfstate") || strings.HasSuffix(file, ".backup") {
			result.States[file] = lines(r.withoutBaseline(r.Read(file)))
		} else {
			result.OtherFiles = append(result.OtherFiles, file)
		}
	}
	return result
}

// withoutBaseline returns a state without the baseline's resource and the serial, which counts its writes too.
func (r differentialRound) withoutBaseline(text string) ([]byte, error) {
	var state struct {
		Lineage   string
		Outputs   map[string]json.RawMessage
		Resources []map[string]json.RawMessage
		Checks    []json.RawMessage `json:"check_results"`
	}
	if err := json.Unmarshal([]byte(text), &state); err != nil {
		return nil, err
	}
	state.Resources = slices.DeleteFunc(state.Resources, func(x map[string]json.RawMessage) bool { return string(x["name"]) == `"tfsift"` })
	if r.has(firstApply) {
		state.Lineage = ""
	}
	slices.SortFunc(state.Checks, slices.Compare)
	return json.MarshalIndent(state, "", " ")
}
