package apply

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/model"
)

func TestRedactorFindsSecretsAcrossWritesAndLines(t *testing.T) {
	var secrets model.Secrets
	secrets.Add(model.StringValue("first line of a key\nsecond line of it").MarkSensitive())
	var out strings.Builder
	r := redactor{to: &out, secrets: secrets.ByLine()}
	for _, chunk := range []string{"key = first li", "ne of a key\n  second", " line of it"} {
		if _, err := r.Write([]byte(chunk)); err != nil {
			t.Fatal(err)
		}
	}
	r.flush()
	if want := "key = (sensitive)\n  (sensitive)"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestAMessageIsRedactedWholeAndHoldsNoProgressBack(t *testing.T) {
	var secrets model.Secrets
	secrets.Add(model.StringValue("correct horse battery").MarkSensitive())
	for _, text := range []string{"Warning: w\n\nit is %s\n%s\na.b: Creating...\n", "╷\n│ Error: e\n│ it is %s\n│ %s\n╵\n"} {
		var out strings.Builder
		r := redactor{to: &out, secrets: secrets.ByLine()}
		for _, b := range fmt.Appendf(nil, text, "correct", "horse battery") {
			_, _ = r.Write([]byte{b})
		}
		if want := fmt.Sprintf(text, "(sensitive)", "(sensitive)"); out.String() != want {
			t.Errorf("got %q, want %q", &out, want)
		}
	}
}

func TestAnErrorDoesNotRepeatWhatNoPlanHas(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	const key = "q7Vx2mLp9Zr4Tn6w"
	t.Setenv("TF_VAR_key", key)
	for source, reference := range map[string]string{`variable "key" { ephemeral = true }`: "var.key", `ephemeral "a" "key" {}`: "ephemeral.a.key.value"} {
		sources := configtest.Load("main.tf", []byte(source+"\nresource \"a\" \"b\" { value_wo = "+reference+" }"))
		root := &rootmodule.Root{Plan: &model.Plan{Changes: []model.Change{{Address: configtest.Address("a.b"), Action: model.Create}}}, Sources: sources}
		var out strings.Builder
		streams, flush := Redact(&out, &out, root, func() (engine.State, error) { return engine.State{}, nil })
		fmt.Fprintf(streams.Stderr, "Error: refused %s\n\n  with a.b,\n", key)
		if flush(); !strings.HasPrefix(out.String(), "Error: refused (sensitive)\n") {
			t.Errorf("for %s, got %q", reference, &out)
		}
	}
}

func TestAnIDThatCannotBeCheckedIsNotRelayed(t *testing.T) {
	const (
		known   = "a.b: Modifying... [id=old]\n"
		created = "a.c: Creation complete after 0s"
		waiting = "a.d: Still modifying..."
	)
	unknown := model.UnknownValue()
	for reason, test := range map[string]struct {
		attribute model.Entry
		id        string
	}{
		"no secret is worked out":   {model.Entry{Key: "note", Value: unknown}, " [id=new]"},
		"a sensitive value is":      {model.Entry{Key: "note", Value: model.ListValue(unknown.MarkSensitive())}, ""},
		"an unmarked credential is": {model.Entry{Key: "password", Value: unknown}, ""},
	} {
		var out strings.Builder
		root := &rootmodule.Root{Plan: &model.Plan{Changes: []model.Change{{Desired: model.MapValue(test.attribute)}}}, Sources: configtest.Load("main.tf", nil)}
		streams, flush := Redact(&out, io.Discard, root, nil)
		_, _ = io.WriteString(streams.Stdout, known+created+" [id=new]\n"+waiting+" [id=half-of-a-sec...ret, 10s elapsed]\n")
		if flush(); out.String() != known+created+test.id+"\n"+waiting+"\n" {
			t.Errorf("%s: got %q", reason, &out)
		}
	}
}

func TestWithoutStateOnlyTheEnginesOwnErrorsArePrinted(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	const own = "Error: Error releasing the state lock\n\nThe server is down.\n"
	plan := &model.Plan{Changes: []model.Change{{Desired: model.MapValue(model.Entry{Key: "result", Value: model.UnknownValue().MarkSensitive()})}}}
	for _, message := range []string{
		"Error: refused made-just-now\n\n  with a.b,\n  on main.tf line 3, in resource \"a\" \"b\":\n",
		"╷\n│ Error: refused made-just-now\n│ \n│   with a.b[\"one two\"],\n╵\n",
		"Outputs:\n\nurl = \"made-just-now\"\n",
		`{"@level":"error","diagnostic":{"summary":"refused made-just-now","address":"a.b"},"type":"diagnostic"}` + "\n",
	} {
		var out strings.Builder
		root := &rootmodule.Root{Plan: plan, Sources: configtest.Load("main.tf", nil)}
		streams, flush := Redact(&out, &out, root, func() (engine.State, error) { return engine.State{}, io.ErrUnexpectedEOF })
		_, _ = io.WriteString(streams.Stderr, message+own)
		if flush(); strings.Contains(out.String(), "made-just-now") || !strings.HasPrefix(out.String(), own) || !strings.Contains(out.String(), "apply-messages-") {
			t.Errorf("for %q, got %q", message, &out)
		}
	}
}

func TestAnErrorDoesNotRepeatASecretThatItsProviderMadeAndNeverStored(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(`resource "a" "b" { name = "shop7db2a" }`), 0o600); err != nil {
		t.Fatal(err)
	}
	const key = "q7Vx2mLp9Zr4Tn6w"
	address, _ := model.ParseAddress("a.b")
	desired := model.MapValue(model.Entry{Key: "key", Value: model.UnknownValue().MarkSensitive()}, model.Entry{Key: "name", Value: model.StringValue("shop7db2a")})
	sources := tfconfig.Load(dir, tfconfig.Options{})
	root := &rootmodule.Root{Plan: &model.Plan{Changes: []model.Change{{Address: address, Action: model.Create, Desired: desired}}}, Sources: sources}
	for _, message := range []string{
		"Error: QuotaExceeded for shop7db2a with %s \n\n  with a.b,\n",
		`{"@level":"error","diagnostic":{"summary":"QuotaExceeded for shop7db2a with %s","address":"a.b","range":{"start":{"byte":123456}}},"type":"diagnostic"}` + "\n",
	} {
		var out strings.Builder
		streams, flush := Redact(&out, &out, root, func() (engine.State, error) { return engine.State{}, nil })
		fmt.Fprintf(streams.Stderr, message, key)
		if flush(); !strings.HasPrefix(out.String(), fmt.Sprintf(message, "(sensitive)")) || !strings.Contains(out.String(), "apply-messages-") {
			t.Errorf("got %q", &out)
		}
	}
}
