package origin_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestAnEditBehindADeferredPolicyDocumentIsNoKnockOn(t *testing.T) {
	const config = `
resource "acme_thing" "up" { size = 1 }
resource "aws_iam_policy" "a" { policy = data.aws_iam_policy_document.a.json }
data "aws_iam_policy_document" "a" {
  statement {
    actions   = [%q]
    resources = [acme_thing.up.id]
  }
}`
	drifted := inPlace("acme_thing.up", `{id: x, size: 1}`, `{id: x, size: 2}`, `{id: x, size: 1}`)
	deferred := change("data.aws_iam_policy_document.a", model.Read, "", "", `{json: "?"}`)
	policy := inPlace("aws_iam_policy.a", `{policy: {doc: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: get, Resource: x}]}}}`, "=", `{policy: "?"}`)
	for action, isEdit := range map[string]bool{"get": false, "put": true} {
		diffs := classifier(t, input(t, fmt.Sprintf(config, action), drifted, deferred, policy)).Diffs()
		d := diffs[slices.IndexFunc(diffs, func(d model.Diff) bool { return d.ID == "aws_iam_policy.a:policy" })]
		if d.KnockOn() == isEdit || d.Origin.IsEdit() != isEdit || !isEdit && !d.Certain {
			t.Errorf("with %s: got %s", action, verdict(d))
		}
	}
}
