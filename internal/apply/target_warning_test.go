package apply

import (
	"io"
	"strings"
	"testing"
)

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
		`{"@level":"warn","@message":"Warning: ` + targetedWarning + `","type":"diagnostic"}` + "\n":                    "",
	} {
		var got strings.Builder
		f := &targetWarningFilter{to: &got}
		_, _ = io.WriteString(f, done+said+summary)
		if f.flush(); got.String() != done+want+summary {
			t.Errorf("of %q, got %q", said, &got)
		}
	}
}
