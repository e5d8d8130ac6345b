package origin_test

import (
	"slices"
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestAnEditThatSendsASecretAgainMayUndoARotation(t *testing.T) {
	for _, test := range []struct {
		reason, resourceType, previous, live, desired string
		want                                          bool
	}{
		{"a version in the metadata", "acme_secret", `{data: ^a, metadata: {version: v1}}`, `{data: ^a, metadata: {version: v2}}`, `{data: ^b, metadata: {version: v2}}`, true},
		{"a hash", "acme_secret", `{data: ^a, data_sha256: x}`, `{data: ^a, data_sha256: z}`, `{data: ^b, data_sha256: z}`, true},
		{"a trigger that is raised to the new version's number", "aws_ssm_parameter",
			`{value_wo_version: 1, version: 1}`, `{value_wo_version: 1, version: 2}`, `{value_wo_version: 2, version: 2}`, true},
		{"a write-only Kubernetes secret", "kubernetes_secret_v1", `{data_wo_revision: 1, metadata: [{resource_version: a}]}`,
			`{data_wo_revision: 1, metadata: [{resource_version: b}]}`, `{data_wo_revision: 2, metadata: [{resource_version: b}]}`, true},
		{"another version became the current one", "aws_secretsmanager_secret_version", `{secret_string: ^a, version_stages: [AWSCURRENT]}`,
			`{secret_string: ^a, version_stages: [AWSPREVIOUS]}`, `{secret_string: ^b, version_stages: "?"}`, true},
		{"state has saved that", "aws_secretsmanager_secret_version", `{secret_string: ^a, version_stages: []}`, "=", `{secret_string: ^b, version_stages: "?"}`, true},
		{"any update of this type writes the secret", "vault_kv_secret_v2",
			`{cas: 1, metadata: {version: v1}}`, `{cas: 1, metadata: {version: v2}}`, `{cas: 2, metadata: {version: v2}}`, true},

		{"nothing changed outside", "vault_kv_secret_v2", `{data_json: ^a, metadata: {version: v1}}`, "=", `{data_json: ^b, metadata: {version: v1}}`, false},
		{"a Kubernetes secret that is read back", "kubernetes_secret_v1", `{data: ^a, metadata: [{resource_version: a}]}`,
			`{data: ^a, metadata: [{resource_version: b}]}`, `{data: ^b, metadata: [{resource_version: b}]}`, false},
		{"a hotfix accounts for the tag", "acme_db", `{etag: x, password: ^a, size: 1}`, `{etag: z, password: ^a, size: 2}`, `{etag: z, password: ^b, size: 1}`, false},
		{"the version of something else", "acme_db", `{engine_version: a, password: ^a}`, `{engine_version: b, password: ^a}`, `{engine_version: b, password: ^b}`, false},
		{"a label", "acme_db", `{labels: {version: a}, password: ^a}`, `{labels: {version: b}, password: ^a}`, `{labels: {version: b}, password: ^b}`, false},
		{"a plain argument", "acme_db", `{size: 1, version: 1}`, `{size: 1, version: 2}`, `{size: 2, version: 2}`, false},
	} {
		diffs := classifier(t, input(t, "", inPlace(test.resourceType+".a", test.previous, test.live, test.desired))).Diffs()
		mayUndo := func(d model.Diff) bool { return d.Origin == model.Conflict && d.MayBe(model.Drift) }
		if got := slices.ContainsFunc(diffs, mayUndo); got != test.want {
			t.Errorf("%s: got %t from %v", test.reason, got, diffs)
		}
	}
}
