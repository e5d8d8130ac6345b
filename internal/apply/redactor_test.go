package apply

import (
	"io"
	"strings"
	"testing"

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
		streams, flush := Redact(&out, io.Discard, &model.Plan{Changes: []model.Change{{Desired: model.MapValue(test.attribute)}}}, nil)
		_, _ = io.WriteString(streams.Stdout, known+created+" [id=new]\n"+waiting+" [id=half-of-a-sec...ret, 10s elapsed]\n")
		if flush(); out.String() != known+created+test.id+"\n"+waiting+"\n" {
			t.Errorf("%s: got %q", reason, &out)
		}
	}
}
