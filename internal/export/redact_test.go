package export

import (
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/model"
)

func TestPatchShowsNoSecret(t *testing.T) {
	plan := planOf("{}", `{"v": 1, "public": "shown", "doc": "x"}`, "x.a")
	plan.Changes[0].Desired = plan.Changes[0].Desired.With("pin", model.StringValue("1234").MarkSensitive())
	plan.Secrets = &model.Secrets{}
	plan.Secrets.Add(model.StringValue("known-secret").MarkSensitive())
	plan.Secrets.Add(model.StringValue("line one\nline two\n").MarkSensitive())
	for _, c := range []struct{ reason, above, below, secret string }{
		{"a short one", `pin = "1234"`, "", "1234"},
		{"one in a comment", `# was known-secret`, "", "known-secret"},
		{"one over several lines", "doc = <<EOT\nline one\nline two\nEOT", "", "line two"},
		{"a write-only one", `password_wo = "pw"`, "", "pw"},
		{"a provider's", `public = "shown"`, "provider \"x\" {\n  token = \"t0k\"\n}\n", "t0k"},
		{"an escape sequence", "# \x1b[2J", "", "\x1b"},
	} {
		configtest.Files{"a.tf": configtest.Header + "{\n" + c.above + "\n}\n" + c.below}.Write(t)
		text := exported(t, plan, ignoring("v")).Text
		if strings.Contains(text, c.secret) || !strings.Contains(text, "ignore_changes") || strings.Contains(c.above, "shown") != strings.Contains(text, "shown") {
			t.Errorf("%s: got\n%s", c.reason, text)
		}
	}
	configtest.Files{"a.tf": configtest.Header + `{ pin = "1234" }`}.Write(t)
	proposal := exported(t, plan, ignoring("v"))
	if wantNote(t, proposal, "leaves out a.tf"); proposal.Text != "" || len(proposal.Edits) != 1 {
		t.Errorf("a changed line with a secret: got %s", proposal.Text)
	}
}
