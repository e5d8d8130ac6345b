package equiv

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

func builtInCatalogue(t testing.TB, user ...model.Equivalence) *Catalogue {
	t.Helper()
	c, err := New(user)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func policy(statements string) string {
	return `{"Version":"2012-10-17","Statement":` + statements + `}`
}

func TestCatalogue(t *testing.T) {
	for _, test := range []struct {
		why, resourceType, path string
		stored, asked           string
		want                    Strength
	}{
		{"a format on an unknown provider", "acme_job", "every", "1h0m0s", "60m", Likely},
		{"a format that only the name suggests", "acme_job", "memory", "1Gi", "1024Mi", Likely},
		{"the same text under another name", "acme_job", "title", "1Gi", "1024Mi", Different},
		{"formats within a document", "acme_job", "spec", `{"to":"A@b.example","n":1}`, `{"n":"1","to":"a@b.example"}`, Likely},
		{"a real change within a document", "acme_job", "spec", `{"n":1}`, `{ "n": 2 }`, Different},
		{"a policy on an unknown provider", "acme_bucket", "policy", policy(`{"Action":"a"}`), policy(`[{"Action":["a"]}]`), Likely},
		{"order alone", "acme_job", "hops", `=["a","b"]`, `=["b","a"]`, Hint},
		{"case alone", "acme_job", "title", "Cron", "cron", Hint},
		{"whitespace alone", "acme_job", "title", "a b", "a  b", Hint},
		{"zero alone", "acme_job", "limit", "=0", "=null", Hint},
		{"a version is no number", "acme_job", "api_version", "1.10", "1.1", Different},
		{"an empty allow list forbids", "acme_job", "allowed_pools", "=null", "=[]", Different},
		{"no allow list is read back empty", "acme_job", "allowed_pools", "=[]", "=null", Likely},
		{"an empty object switches something on", "acme_job", "spec", `{}`, `{"allow":{}}`, Different},
		{"a convention of the widely used providers", "gitlab_deploy_token", "scopes", `=["a","b"]`, `=["b","a"]`, Likely},
		{"a convention's exception", "azurerm_linux_virtual_machine", "network_interface_ids", `=["a","b"]`, `=["b","a"]`, Different},

		{"a tag's value", "aws_vpc", `tags["ttl"]`, "60m", "1h", Different},
		{"a tag with no value", "aws_vpc", `tags["flag"]`, "", "=", Different},
		{"an environment value", "aws_lambda_function", `environment[0].variables["C"]`, `{"a":1}`, `{ "a":1}`, Different},
		{"a script", "acme_job", "user_data", "a: 1\n", "a: 1 # x\n", Different},
		{"a file's layout", "aws_s3_object", "content", `{"a":1}`, `{"a": 1}`, Different},
		{"a trigger", "null_resource", "triggers", "=null", "={}", Different},
		{"a location in a tag", "azurerm_key_vault", `tags["location"]`, "West US", "westus", Different},
		{"a location under a key of the user's", "azurerm_key_vault", `parameters["location"]`, "West US", "westus", Likely},
		{"a duration as a name", "azurerm_key_vault", "display_name", "1d", "24h", Likely},

		{"S3 keeps a key's id or ARN as typed", "aws_s3_bucket_server_side_encryption_configuration", "rule[0].kms_master_key_id", someUUID, someKey, Likely},
		{"Athena cannot read every alias of a type", "aws_glue_catalog_table", "storage_descriptor[0].columns[0].type", "integer", "int", Different},
		{"a location, as the provider stores it", "azurerm_key_vault", "location", "westus", "West US", Proven},
		{"a location that was stored as typed", "azurerm_key_vault", "location", "West US", "westus", Likely},
		{"an alert's location is text", "azurerm_monitor_activity_log_alert", "criteria[0].service_health[0].locations[0]", "westus", "West US", Different},
		{"a header's value is text", "consul_config_entry", "config_json", `{"RequestHeaders":{"Set":{"x-timeout":"1m"}}}`,
			`{"RequestHeaders":{"Set":{"x-timeout":"60s"}}}`, Different},
		{"a policy in another language", "aws_iot_policy", "policy", policy(`{"Action":"a"}`), policy(`[{"Action":["A"]}]`), Likely},
		{"a Pod's default", "kubernetes_pod_v1", "spec[0].dns_policy", "ClusterFirst", "", Proven},
		{"a custom resource has its own defaults", "kubernetes_manifest", "object.spec.template.spec.dnsPolicy", "ClusterFirst", "=", Likely},
		{"Helm parses its values", "helm_release", "values[0]", "a: 1\nb: x\n", "b: 'x' # why\na: 1\n", Proven},

		{"a unit whose base is not known", "acme_disk", "size", "3000M", "3G", Different},
		{"EventBridge does not decode an operator", "aws_cloudwatch_event_rule", "event_pattern", `{"n":[{"numeric":["\u003c",1]}]}`, `{"n":[{"numeric":["<",1]}]}`, Different},
		{"other readers do", "aws_sfn_state_machine", "definition", `{"n":"\u003c"}`, `{"n":"<"}`, Likely},
		{"what a name usually defaults to", "acme_job", "time_zone", "UTC", "=null", Likely},
		{"not what it usually defaults to", "acme_job", "time_zone", "CET", "=null", Different},

		{"comparers compose", "github_team_members", "members", `=[{"username":"al"},{"username":"bo"}]`, `=[{"username":"Bo"},{"username":"al"}]`, Likely},
		{"IAM forms compose", "aws_sqs_queue", "policy",
			policy(`{"Sid":"","Action":"sqs:sendmessage","Principal":{"AWS":["arn:aws:iam::123456789012:root","x"]}}`),
			policy(`[{"Action":["sqs:SendMessage"],"Principal":{"AWS":["x","123456789012","x"]}}]`), Proven},
		{"an IAM resource has a case", "aws_iam_policy", "policy", policy(`{"Resource":"b/Key"}`), policy(`{"Resource":"b/key"}`), Different},
		{"an IAM string condition is text", "aws_iam_policy", "policy",
			policy(`{"Condition":{"StringEquals":{"k":"1.10"}}}`), policy(`{"Condition":{"StringEquals":{"k":"1.1"}}}`), Different},
		{"IAM's Action and NotAction", "aws_iam_policy", "policy", policy(`{"Action":"a"}`), policy(`{"NotAction":"a"}`), Different},
		{"ECS defaults and order", "aws_ecs_task_definition", "container_definitions",
			`[{"cpu":0,"environment":[{"name":"A","value":"1"},{"name":"B","value":"2"}],"portMappings":[{"containerPort":80,"protocol":"tcp"}]}]`,
			`[{"environment":[{"name":"B","value":"2"},{"name":"A","value":"1"}],"portMappings":[{"containerPort":80}]}]`, Proven},
		{"ECS's empty lists", "aws_ecs_task_definition", "container_definitions", `[{"secrets":[],"command":[]}]`, `[{}]`, Proven},
		{"not ECS's default", "aws_ecs_task_definition", "container_definitions", `[{"essential":false}]`, `[{}]`, Different},
		{"Kubernetes defaults in YAML", "kubectl_manifest", "yaml_body",
			"spec:\n  template:\n    spec:\n      dnsPolicy: ClusterFirst\n      containers:\n      - resources: {limits: {cpu: '1'}}\n",
			"spec:\n  template:\n    spec:\n      containers:\n      - resources: {limits: {cpu: 1000m}}\n", Likely},
		{"a block of defaults", "kubernetes_manifest", "object.spec.strategy", `={"type":"RollingUpdate","rollingUpdate":{"maxSurge":"25%"}}`, "=", Likely},
		{"a block with more than defaults", "kubernetes_manifest", "object.spec.strategy", `={"type":"Recreate"}`, "=", Different},
		{"an empty selector picks all", "kubernetes_manifest", "manifest.spec.namespaceSelector", "={}", "=", Different},
		{"Helm reads yes as true", "helm_release", "values[0]", "tls: yes\n", "tls: true\n", Likely},
		{"null deletes a chart's default", "helm_release", "values[0]", "a: 1\n", "a: 1\nb: null\n", Different},
		{"a chart sees types", "helm_release", "values[0]", "a: 1\n", "a: '1'\n", Different},
		{"later Helm values win", "helm_release", "values", `=["a: 1","a: 2"]`, `=["a: 2","a: 1"]`, Different},
	} {
		got := builtInCatalogue(t).Same(site(t, test.resourceType, test.path), value(t, test.stored), value(t, test.asked))
		if got.Strength != test.want && (test.want != Different || got.Strength != Hint) {
			t.Errorf("%s: got %v, want strength %d", test.why, got, test.want)
		}
	}
}

func TestNeighboursDecide(t *testing.T) {
	link := compute + "projects/shop/global/networks/main"
	for _, test := range []struct {
		resourceType, path, resource, stored, asked string
		want                                        Strength
	}{
		{"cloudflare_dns_record", "content", `={"type":"CNAME"}`, "a.example", "A.example", Likely},
		{"cloudflare_dns_record", "content", `={}`, "a.example", "A.example", Hint},
		{"cloudflare_dns_record", "content", `={"type":"TXT"}`, "a.example", "a.example.", Different},
		{"google_compute_firewall", "network", `={"project":"shop"}`, link, "main", Likely},
		{"google_compute_firewall", "network", `={"project":"other"}`, link, "main", Different},
	} {
		at := site(t, test.resourceType, test.path)
		at.Resource = value(t, test.resource)
		if got := builtInCatalogue(t).Compare(at, value(t, test.stored), value(t, test.asked)); got.Strength != test.want {
			t.Errorf("%s in %s: got %v, want strength %d", test.path, test.resource, got, test.want)
		}
	}
}

func TestSecretsMatchOnlyWhereThePathIsNamed(t *testing.T) {
	for _, test := range []struct {
		resourceType, path, stored, asked string
		want                              Strength
	}{
		{"acme_job", "config", `{"a":1}`, `{ "a": 1 }`, Different},
		{"acme_job", "config", "Abc", "abc", Different},
		{"acme_job", "config", `={"t":"60m"}`, `={"t":"1h"}`, Different},
		{"azurerm_key_vault", "location", "West US", "westus", Different},
		{"vault_generic_secret", "data_json", `{"a":"1h"}`, `{ "a": "1h" }`, Proven},
		{"vault_generic_secret", "data_json", `{"a":"1h"}`, `{"a":"60m"}`, Different},
		{"kubernetes_secret", "binary_data", `={"k":"QUJD"}`, `={"k":"QUJD\n"}`, Likely},
	} {
		stored, asked := value(t, test.stored).MarkSensitive(), value(t, test.asked).MarkSensitive()
		if got := builtInCatalogue(t).Compare(site(t, test.resourceType, test.path), stored, asked); got.Strength != test.want {
			t.Errorf("%s %s: got %v, want strength %d", test.resourceType, test.stored, got, test.want)
		}
	}
}

func TestCompareLeavesMembersInPlaceToTheCaller(t *testing.T) {
	c, at := builtInCatalogue(t), site(t, "azurerm_key_vault", "network_acls")
	stored, asked := value(t, `=[{"ip_rules":["192.0.2.1/32"]}]`), value(t, `=[{"ip_rules":["192.0.2.1"]}]`)
	if shallow, whole := c.Compare(at, stored, asked), c.Same(at, stored, asked); shallow.Strength != Different || whole.Strength != Likely {
		t.Errorf("Compare gives %v and Same gives %v", shallow, whole)
	}
}

func TestNullIsNotEmptyWithinBytes(t *testing.T) {
	at := site(t, "aws_s3_object", "content")
	at.Steps = append(at.Steps, model.Step{Name: "hosts", InDocument: true})
	if got := builtInCatalogue(t).Compare(at, model.ListValue(), model.NullValue()); got.Strength != Different {
		t.Errorf("got %v", got)
	}
}

func TestUnknownMatchesNothing(t *testing.T) {
	unknown := model.ListValue(model.UnknownValue())
	if got := builtInCatalogue(t).Same(site(t, "datadog_monitor", "tags"), unknown, unknown); got.Strength != Different {
		t.Errorf("got %v", got)
	}
}

func TestOrderAndBytes(t *testing.T) {
	for _, test := range []struct {
		resourceType, path string
		order              Order
		bytes              bool
	}{
		{"aws_iam_policy", "policy.Statement", Unordered, false},
		{"aws_lambda_function", "layers", Ordered, false},
		{"gitlab_deploy_token", "scopes", OrderUnknown, false},
		{"docker_container", "command", Ordered, true},
		{"aws_vpc", "tags", OrderUnknown, false},
		{"aws_vpc", `tags["a"]`, OrderUnknown, true},
		{"helm_release", "values[0]", Ordered, false},
		{"kubernetes_config_map", `data["a.yaml"]`, OrderUnknown, true},
	} {
		c, at := builtInCatalogue(t), site(t, test.resourceType, test.path)
		if order, bytes := c.Order(at), c.IsBytes(at); order != test.order || bytes != test.bytes {
			t.Errorf("%s %s: order %d, bytes %t", test.resourceType, test.path, order, bytes)
		}
	}
}

func TestCanonicalRewritesOnlyProvenPolicies(t *testing.T) {
	doc := value(t, "="+policy(`{"Action":"a","Principal":"*","Condition":{"Bool":{"k":true}}}`))
	want := value(t, "="+policy(`[{"Action":["a"],"Principal":"*","Condition":{"Bool":{"k":[true]}}}]`))
	c := builtInCatalogue(t)
	if got := c.Canonical(site(t, "aws_iam_policy", "policy"), doc); !got.Equal(want) {
		t.Errorf("got %v", got)
	}
	if got := c.Canonical(site(t, "acme_bucket", "policy"), doc); !got.Equal(doc) {
		t.Errorf("an unknown provider's policy became %v", got)
	}
}

func TestLongListsPairUpThroughNormalization(t *testing.T) {
	const n = 20 * pairingWindow
	stored, asked := make([]model.Value, n), make([]model.Value, n)
	for i := range n {
		stored[i], asked[n-1-i] = model.StringValue(fmt.Sprint("user", i)), model.StringValue(fmt.Sprint("User", i))
	}
	if got := alone(t, "unordered a\ncase a").Compare(site(t, "any", "a"), model.ListValue(stored...), model.ListValue(asked...)); got.Strength != Proven {
		t.Errorf("got %v", got)
	}
}

func equivalence(t *testing.T, selector, comparer string) model.Equivalence {
	t.Helper()
	parsed, err := model.ParseSelector(selector)
	if err != nil {
		t.Fatal(err)
	}
	return model.Equivalence{Selector: parsed, Comparer: comparer, Source: model.Location{File: ".tfsift.hcl", Line: 7}}
}

func TestUserEquivalences(t *testing.T) {
	for _, test := range []struct {
		selector, comparer, path, stored, asked string
		want                                    Strength
	}{
		{"type:acme_* path:owner", "case", "owner", "ops", "Ops", Proven},
		{"type:acme_* path:owner", "case", "owner", `={"team":["ops"]}`, `={"team":["Ops"]}`, Proven},
		{"type:acme_* path:owner", "case", "name", "ops", "Ops", Hint},
		{"type:other_* path:owner", "case", "owner", "ops", "Ops", Hint},
		{"path:owner !path:owner.key", "case", "owner.key", "ops", "Ops", Hint},
		{"path:owner !path:owner[0]", "case", "owner", `=["ops"]`, `=["Ops"]`, Hint},
		{"address:acme_job.nightly path:owner", "case", "owner", "ops", "Ops", Proven},
		{"address:acme_job.other path:owner", "case", "owner", "ops", "Ops", Hint},
		{"type:acme_job", "case", "password", "ops", "Ops", Hint},
		{"path:user_data", "trim", "user_data", "a", "a\n", Proven},
		{"path:api_version", "number", "api_version", "2.0", "2", Proven},
		{"path:steps", "unordered", "steps", `=[1,2]`, `=[2,1]`, Proven},
		{"path:retries", "default(3)", "retries", "=3", "=null", Proven},
		{"path:acl", "iam-policy", "acl", policy(`{"Action":"a"}`), policy(`[{"Action":["a"]}]`), Proven},
		{"path:every", "bytes", "every", "60m", "1h", Different},
	} {
		at := site(t, "acme_job", test.path)
		at.Address, _ = model.ParseAddress("acme_job.nightly")
		c := builtInCatalogue(t, equivalence(t, test.selector, test.comparer))
		if got := c.Same(at, value(t, test.stored), value(t, test.asked)); got.Strength != test.want {
			t.Errorf("%s for %s, at %s: got %v, want strength %d", test.comparer, test.selector, test.path, got, test.want)
		}
	}
}

func TestBadUserEquivalences(t *testing.T) {
	for _, test := range [][3]string{
		{"path:a", "jsno", `"jsno" is not a comparer; use one of account-root, `},
		{"path:a", "", "iam-policy, identifier"},
		{"path:a", "default", "default needs an argument, as in default(30)"},
		{"path:a", "duration(y)", "write duration or duration(ms / s / m / h / d)"},
		{"path:a", "case(upper)", "write case"},
		{"path:a", "prefix(v", "closing parenthesis"},
		{"", "case", "type, address and path terms"},
		{"path:a !origin:drift", "case", "type, address and path terms"},
	} {
		_, err := New([]model.Equivalence{equivalence(t, test[0], test[1])})
		if err == nil || !strings.HasPrefix(err.Error(), ".tfsift.hcl:7: ") || !strings.Contains(err.Error(), test[2]) {
			t.Errorf("%q for %q: got %v", test[1], test[0], err)
		}
	}
}

func BenchmarkDifferentLeaf(b *testing.B) {
	c, at := builtInCatalogue(b), site(b, "aws_instance", "root_block_device[0].device_name")
	for b.Loop() {
		c.Compare(at, model.StringValue("/dev/sda1"), model.StringValue("/dev/sdb1"))
	}
}

func BenchmarkReorderedPolicy(b *testing.B) {
	const n = 40_000
	stored, asked := make([]string, n), make([]string, n)
	for i := range n {
		const format = `{"Sid":"S%d","Effect":"Allow","Action":%s,"Resource":"arn:aws:s3:::a-bucket-with-a-long-name-%[1]d/*"}`
		stored[i], asked[n-1-i] = fmt.Sprintf(format, i, `"s3:GetObject"`), fmt.Sprintf(format, i, `["s3:GetObject"]`)
	}
	document := func(statements []string) model.Value {
		return model.StringValue(policy("[" + strings.Join(statements, ",") + "]"))
	}
	c, at, before, after := builtInCatalogue(b), site(b, "aws_iam_policy", "policy"), document(stored), document(asked)
	b.SetBytes(int64(len(after.Reveal())))
	for b.Loop() {
		if got := c.Compare(at, before, after); got.Strength != Proven {
			b.Fatal(got)
		}
	}
}

func BenchmarkLoadCatalogue(b *testing.B) {
	for b.Loop() {
		newIndex(builtInSections())
	}
}
