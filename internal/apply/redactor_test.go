package apply

import (
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestRedactorFindsSecretsAcrossWritesAndLines(t *testing.T) {
	var secrets model.Secrets
	secrets.Add(model.StringValue("first line of a key\nsecond line of it").MarkSensitive())
	var out strings.Builder
	r := Redactor{to: &out, secrets: secrets.ByLine()}
	for _, chunk := range []string{"key = first li", "ne of a key\n  second", " line of it"} {
		if _, err := r.Write([]byte(chunk)); err != nil {
			t.Fatal(err)
		}
	}
	r.Flush()
	if want := "key = (sensitive)\n  (sensitive)"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
