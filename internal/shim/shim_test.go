package shim

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestParseCall(t *testing.T) {
	for _, c := range []struct {
		reason, env, line string
		// want is the command line as it was understood, or empty for one that is handed over.
		want string
	}{
		{"a flag's value may be the next word", "", "-chdir=a apply -var x=1 saved", "-chdir=a apply -var=x=1 -- saved"},
		{"flags end at the first operand", "", "apply saved -auto-approve", "apply -- saved -auto-approve"},
		{"the environment's flags come first", "-lock=false", "plan -lock", "plan -lock=false -lock --"},
		{"the environment may name the subcommand", "destroy -auto-approve", "", "destroy -auto-approve --"},
		{"an empty word is skipped before the subcommand, and is no saved plan", "", " apply ", "apply --"},
		{"the engine reports bad quoting, and must not run without those flags", "-target='a", "apply", ""},
		{"help wins wherever it stands", "", "apply -auto-approve --help", ""},
		{"refresh changes no object", "", "refresh", ""},
	} {
		t.Setenv(defaultArgsVariable, c.env)
		var words []string
		if c.line != "" {
			words = strings.Split(c.line, " ")
		}
		got := ""
		if call, changesState := parseCall(words); changesState {
			got = strings.Join(call.unambiguous(), " ")
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.reason, got, c.want)
		}
	}
}

func TestSorterHoldsThePlanHoweverItIsCut(t *testing.T) {
	const (
		prompt   = "var.region (ephemeral)\n  Where\n\n  Enter a value: "
		refresh  = "\na.b: Refreshing state... [id=1]\n"
		body     = "\nTerraform will perform the following actions:\n\n  # a.b will be updated\n      var.x\n      Enter a value: \n\nPlan: 1 to add.\n"
		warnings = "\nWarning: Deprecated\n\nDetail.\n"
	)
	for _, size := range []int{1, 7, 1000} {
		var live strings.Builder
		var asked []string
		s := &sorter{dialect: plain, live: &live, answer: func(subject string) { asked = append(asked, subject+" after "+live.String()) }}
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

func TestOurOwnTargetsAreNotWarnedOf(t *testing.T) {
	const (
		done    = "a.b: Modifications complete\n"
		summary = "\nApply complete! Resources: 0 added, 1 changed, 0 destroyed.\n"
		other   = "\nWarning: Deprecated\n\nSee the error message.\n"
		footer  = "\nTo see the full warning notes, run Terraform without -compact-warnings.\n"
	)
	for said, want := range map[string]string{
		"\nWarning: " + targetedWarning + "\n\nThe plan was…\n    terraform plan\n\nNote… an error\nmessage.\n" + other: other,
		"╷\n│ Warning: " + targetedWarning + "\n│ \n╵\n╷\n│ Warning: Deprecated\n╵\n":                                   "╷\n│ Warning: Deprecated\n╵\n",
		"\nWarnings:\n\n- " + targetedWarning + "\n" + footer:                                                           "",
		"\nWarnings:\n\n- " + targetedWarning + "\n- Deprecated\n" + footer:                                             "\nWarnings:\n\n- Deprecated\n" + footer,
	} {
		for _, ours := range []bool{true, false} {
			var got strings.Builder
			f := &applyFilter{to: &got, dialect: plain, targetsAreOurs: ours}
			_, _ = io.WriteString(f, done+said+summary)
			if f.flush(); !ours {
				want = said
			}
			if got.String() != done+want+summary {
				t.Errorf("of %q (ours: %t), got %q", said, ours, &got)
			}
		}
	}
}

func TestRecordIsNotCounted(t *testing.T) {
	var got strings.Builder
	f := &recordFilter{to: &got, dialect: coloured}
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
