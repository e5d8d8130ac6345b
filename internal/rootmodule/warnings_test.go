package rootmodule

import (
	"slices"
	"testing"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/model"
)

func TestTheEnginesWarningsAreFewAndShowNoSecret(t *testing.T) {
	secrets := credential.NewSecrets()
	secrets.Add(model.StringValue("open  sesame").MarkSensitive())
	weak := engine.Diagnostic{Summary: "Weak password", Detail: "Do not use\nopen  sesame."}
	weak.Range.Filename, weak.Range.Start.Line = "main.tf", 3
	got := describeWarnings([]engine.Diagnostic{
		{Summary: "Value for undeclared variable", Detail: "szie"}, {Summary: "Value for undeclared variable", Detail: "zoen"},
		{Summary: "Argument is deprecated"}, {Summary: "Resource targeting is in effect"}, weak, weak,
	}, secrets)
	want := []string{"Value for undeclared variable: szie", "Value for undeclared variable: zoen", "Weak password on main.tf line 3: Do not use (sensitive)."}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
