package shim

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/model"
)

func TestParseCall(t *testing.T) {
	for _, c := range []struct {
		reason, env, line string
		// want is the command line as it was understood, or empty for one that is handed over.
		want string
	}{
		{"a flag's value may be the next word", "", "-chdir=a apply -var x=1 saved", "in a: apply -var=x=1 -- saved"},
		{"flags end at the first operand", "", "apply saved -auto-approve", "in : apply -- saved -auto-approve"},
		{"the environment's flags come first", "-lock=false", "plan -lock", "in : plan -lock=false -lock --"},
		{"the environment may name the subcommand", "destroy -auto-approve", "", "in : destroy -auto-approve --"},
		{"an empty word is skipped before the subcommand, and is no saved plan", "", " apply ", "in : apply --"},
		{"later engines take the directory as the next word", "", "-chdir plan apply", "in plan: apply --"},
		{"and with two dashes, after other flags", "", "-no-color --chdir=a destroy", "in a: destroy --"},
		{"a flag that we do not know may have a value", "", "-profile prod apply", "in : apply --"},
		{"the file of -json-into is no saved plan", "", "apply -json-into log", "in : apply -json-into=log --"},
		{"another engine may read what we cannot", "-target='a", "apply", "in : apply --"},
		{"refresh changes no object", "", "refresh", ""},
		{"a workspace may have any name", "", "workspace new apply", ""},
	} {
		t.Setenv(engine.ArgsVariable, c.env)
		var words []string
		if c.line != "" {
			words = strings.Split(c.line, " ")
		}
		got := ""
		if call, changesState := parseCall(words); changesState {
			understood := slices.Concat([]string{string(call.command)}, call.flags.Words(), []string{"--"}, call.operands)
			got = "in " + call.chdir + ": " + strings.Join(understood, " ")
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.reason, got, c.want)
		}
	}
}

func TestTheEngineGetsAMistakeWithoutAnyFlagThatCouldApply(t *testing.T) {
	for line, want := range map[string]string{
		"apply -auto-approve --help":                   "apply -help",
		"-v destroy -auto-approve":                     "-version",
		"apply -auto-approve -new -- -auto-approve":    "apply -- -auto-approve",
		"-chdir=a apply -auto-approve -no-color -x yz": "-chdir=a apply -no-color -- yz",
		"apply -json -var a=b":                         "apply -json --",
		"apply -auto-approve -var -h":                  "",
	} {
		call, _ := parseCall(strings.Fields(line))
		if words, _ := call.helpOrComplaint(t.TempDir()); strings.Join(words, " ") != want {
			t.Errorf("%s: got %q, want %q", line, words, want)
		}
	}
}

func TestAPlanHasFailedIfItReportsAnError(t *testing.T) {
	const settings = "There are some problems with the CLI configuration:\n\nError: No plugin cache\n\nAs a result of the above problems, it may not behave.\n"
	for _, c := range []struct {
		said transcript
		want bool
	}{
		{transcript{stderr: "\nError: Failed to read variables file\n"}, true},
		{transcript{stderr: "\x1b[31m╷\x1b[0m\n\x1b[31m│\x1b[0m \x1b[1mError: \x1b[0mFailed\n"}, true},
		{transcript{diagnostics: errorEvent("failed")}, true},
		{transcript{stderr: "fatal error: out of memory\n\ngoroutine 1 [running]:\n"}, true},
		{transcript{stderr: settings + "\nError: Failed\n"}, true},
		{transcript{stderr: settings}, false},
		{transcript{diagnostics: "\nWarning: Check failed\n\nError: the certificate expires soon\n"}, false},
	} {
		if got := c.said.reportsError(); got != c.want {
			t.Errorf("%+v: got %t", c.said, got)
		}
	}
}

func TestThePlanIsHeldHoweverItIsCut(t *testing.T) {
	const (
		prompt   = "var.region (ephemeral)\n  Where\n\n  Enter a value: "
		refresh  = "\na.b: Refreshing state...\n"
		body     = "\nTerraform will perform the following actions:\n\n  # a.b will be updated\n      var.x\n      Enter a value: \n\nPlan: 1 to add.\n"
		warnings = "\nWarning: Deprecated\n\nDetail.\n"
	)
	for _, size := range []int{1, 7, 1000} {
		var live strings.Builder
		var asked []string
		s := &planSplitter{dialect: plain, live: &live, answer: func(subject string) { asked = append(asked, subject+" after "+live.String()) }}
		for _, text := range []string{prompt, refresh + body + warnings} {
			for ; text != ""; text = text[min(size, len(text)):] {
				_, _ = io.WriteString(s, text[:min(size, len(text))])
			}
		}
		s.flush()
		if live.String() != prompt+refresh || s.held[changes].String() != body || s.held[diagnostics].String() != warnings {
			t.Errorf("in pieces of %d: passed on %q, held %q and %q", size, &live, &s.held[changes], &s.held[diagnostics])
		}
		if len(asked) != 1 || asked[0] != "var.region after "+prompt {
			t.Errorf("in pieces of %d: asked %q", size, asked)
		}
	}
}

func TestTheBaselineIsNotCounted(t *testing.T) {
	var got strings.Builder
	f := &baselineFilter{to: &got, dialect: coloured}
	const lookAlike = "module.m.terraform_data.tfsift: Creation complete\n"
	_, _ = io.WriteString(f, "\x1b[1mterraform_data.tfsift: Creation complete\x1b[0m\n"+lookAlike+
		"\x1b[32mApply complete! Resources: 10 added, 1 changed, 0 destroyed.\n")
	if want := lookAlike + "\x1b[32mApply complete! Resources: 9 added, 1 changed, 0 destroyed.\n"; got.String() != want {
		t.Errorf("got %q", &got)
	}
}

func TestAUnitThatCannotBeFoundIsAnError(t *testing.T) {
	base := t.TempDir()
	unit := filepath.Join(base, "live", "web")
	source := filepath.Join(base, "cache", hashOfUnit(unit), "source")
	for _, dir := range []string{unit, filepath.Join(source, copyMarker)} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	copied := filepath.Join(source, "modules", "web")
	t.Setenv("PWD", filepath.Join(base, "cache"))
	if got, err := unitOf(copied); err == nil {
		t.Errorf("took %s for the unit", got)
	}
	for _, variable := range []string{"PWD", unitVariable} {
		t.Setenv("PWD", "")
		t.Setenv(variable, unit)
		if got, err := unitOf(copied); got != unit || err != nil {
			t.Errorf("by %s: got %s, %v", variable, got, err)
		}
	}
}

func TestTheProgressShowsNoSecretThatWasGiven(t *testing.T) {
	secrets := credential.NewSecrets()
	for _, given := range []string{"Zq7x", "web"} {
		secrets.Add(model.StringValue(given).MarkSensitive())
	}
	s := &planSplitter{dialect: plain, secrets: secrets, holdsIDs: true}
	_, _ = s.Write([]byte("x.web: Refreshing state... [id=door-Zq7x]\nx.db: Refreshing state... [id=redis://app:hush@cache]\n"))
	if want := "x.web: Refreshing state... [id=door-(sensitive)]\nx.db: Refreshing state... [id=redis://app:(sensitive)@cache]\n"; s.held[progress].String() != want {
		t.Errorf("got %q", &s.held[progress])
	}
}

func TestAFailedPlanShowsNoID(t *testing.T) {
	said := transcript{progress: "x.web: Refreshing state... [id=hush]\nInterrupt received.\n"}
	if got := said.ofFailure(plain); got != "x.web: Refreshing state...\nInterrupt received.\n" {
		t.Errorf("got %q", got)
	}
}
