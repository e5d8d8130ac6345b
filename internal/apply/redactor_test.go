package apply

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/credential"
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

// printedByApply returns what is printed of the engine's output at once, and what at the end. The changes create objects with those values.
func printedByApply(t *testing.T, source string, desired map[string]model.Value, stored map[string]string, output string) (atOnce, atEnd string) {
	t.Helper()
	plan, sources := &model.Plan{Secrets: credential.NewSecrets()}, configtest.Load("main.tf", []byte(source))
	objects := map[model.Address]model.Value{}
	for address, value := range desired {
		plan.Changes = append(plan.Changes, model.Change{Address: configtest.Address(address), Action: model.Create, Desired: value})
	}
	for address, id := range stored {
		objects[configtest.Address(address)] = model.MapValue(model.Entry{Key: "id", Value: model.StringValue(id)})
	}
	var out strings.Builder
	root := &rootmodule.Root{Plan: plan, Sources: sources}
	streams, _ := Redact(&out, &out, root, nil)
	_, _ = io.WriteString(streams.Stdout, output)
	atOnce = out.String()
	out.Reset()
	made, held := findNewSecrets(root, objects, ""), streams.Stdout.(*redactor)
	held.flush()
	held.release(made.Secrets, made.printable)
	return atOnce, out.String()
}

func TestAGeneratedValueIsHiddenIfItIsUsedAsACredential(t *testing.T) {
	const (
		value   = "Jbl8OaafIpZd9iDxsqVS"
		output  = "random_string.s: Creating...\nrandom_string.s: Creation complete after 0s [id=" + value + "]\nOutputs:\no = " + value + "\n"
		sources = "resource \"random_string\" \"s\" {}\nresource \"a\" \"b\" {\n%s\n}"
	)
	unknown := func(key string) model.Value {
		return model.MapValue(model.Entry{Key: key, Value: model.UnknownValue()})
	}
	desired := map[string]model.Value{"random_string.s": unknown("id"), "a.b": unknown("in")}
	for argument, isSecret := range map[string]bool{
		`in = "postgres://app:${random_string.s.id}@db/x"`:                       true,
		`in = [{ name = "DB_PASSWORD", value = random_string.s.id }]`:            true,
		`in = jsonencode({ STRIPE_KEY = "sk_${random_string.s.id}" })`:           true,
		`provisioner "c" { environment = { DB_PASSWORD = random_string.s.id } }`: true,
		`in = bcrypt(random_string.s.id)`:                                        true,
		`in = "logs-${random_string.s.id}"`:                                      false,
		`in = "https://${random_string.s.id}.example.test"`:                      false,
	} {
		atOnce, atEnd := printedByApply(t, fmt.Sprintf(sources, argument), desired, map[string]string{"random_string.s": value}, output)
		isHidden := !strings.Contains(atOnce+atEnd, value) && strings.Contains(atEnd, "o = (sensitive)")
		if isHidden != isSecret || (atOnce+atEnd == output) == isSecret {
			t.Errorf("for %s, got %q and then %q", argument, atOnce, atEnd)
		}
	}
}

func TestAProvisionerDoesNotPrintANewSecret(t *testing.T) {
	const output = "a.b (local-exec): step 1 of 2\na.b (local-exec): login %s\na.b (remote-exec): built 9f8e7d6c5b4a\na.b: Still creating...\n"
	lines := strings.SplitAfter(fmt.Sprintf(output, "(sensitive)"), "\n")
	for secret, firstToWait := range map[string]int{"CyOog5IyB61xCcXHwaNs": 1, "a!Bc#D4$ef%G7&hi": 1, "qwhzkt": 0} {
		desired := model.MapValue(model.Entry{Key: "id", Value: model.UnknownValue().MarkSensitive()}, model.Entry{Key: "length", Value: model.StringValue(fmt.Sprint(len(secret)))})
		atOnce, atEnd := printedByApply(t, "", map[string]model.Value{"a.p": desired}, map[string]string{"a.p": secret}, fmt.Sprintf(output, secret))
		if atOnce != strings.Join(lines[:firstToWait], "")+lines[3] || atEnd != strings.Join(lines[firstToWait:3], "") {
			t.Errorf("for %s, got %q and then %q", secret, atOnce, atEnd)
		}
	}
}

func TestAProvisionerDoesNotPrintAShortGeneratedPassword(t *testing.T) {
	const source = "resource \"random_string\" \"s\" {}\nresource \"a\" \"b\" {\n password = random_string.s.id\n}"
	desired := map[string]model.Value{
		"random_string.s": model.MapValue(model.Entry{Key: "id", Value: model.UnknownValue()}, model.Entry{Key: "length", Value: model.StringValue("12")}),
		"a.b":             model.MapValue(model.Entry{Key: "password", Value: model.UnknownValue()}),
	}
	atOnce, atEnd := printedByApply(t, source, desired, map[string]string{"random_string.s": "gfzshlugktxr"}, "a.b (local-exec): useradd gfzshlugktxr\n")
	if atOnce+atEnd != "a.b (local-exec): useradd (sensitive)\n" {
		t.Errorf("got %q and then %q", atOnce, atEnd)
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
