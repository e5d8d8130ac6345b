package origin_test

import (
	"fmt"
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestAParentsCopyOfAManagedChild(t *testing.T) {
	unchanged := func(at, values string) model.Change { return inPlace(at, values, "=", "=") }
	parent := func(at, attribute, previous, live string) model.Change {
		return inPlace(at, "{id: p-1, name: parent, "+attribute+": "+previous+"}", "{id: p-1, name: parent, "+attribute+": "+live+"}", "=")
	}
	subnet := func(prefix string) string {
		return `{id: s-1, name: web, network_name: parent, prefixes: [` + prefix + `]}`
	}
	copied := func(prefix, table string) string {
		return `[{id: s-1, name: web, prefixes: [` + prefix + `], table: "` + table + `"}]`
	}
	rule := func(direction, port, cidr string) model.Change {
		return unchanged("aws_vpc_security_group_"+direction+"_rule.r"+cidr, `{id: r, security_group_id: p-1, from_port: `+port+`, ip_protocol: tcp, cidr_ipv4: `+cidr+`}`)
	}
	ingress := func(port, cidrs string) model.Change {
		return parent("aws_security_group.p", "ingress", "[]", `[{from_port: `+port+`, protocol: tcp, cidr_blocks: [`+cidrs+`], self: false}]`)
	}
	for _, test := range []struct {
		name    string
		changes []model.Change
		want    string
	}{
		{"by its id", []model.Change{unchanged("acme_part.c", subnet("a")), parent("acme_network.p", "subnet", "[]", copied("a", ""))}, "normalization"},
		{"after the child was edited", []model.Change{unchanged("acme_part.c", subnet("b")), parent("acme_network.p", "subnet", copied("a", ""), copied("b", ""))}, "normalization; normalization"},
		{"after the child drifted", []model.Change{inPlace("acme_part.c", subnet("a"), subnet("b"), subnet("a")), parent("acme_network.p", "subnet", copied("a", ""), copied("b", ""))}, "knock-on; knock-on"},
		{"after it was deleted outside", []model.Change{change("acme_part.c", model.Create, subnet("a"), "", subnet("a")), parent("acme_network.p", "subnet", copied("a", ""), "[]")}, "knock-on"},
		{"with what only the copy shows", []model.Change{unchanged("acme_part.c", subnet("a")), parent("acme_network.p", "subnet", copied("a", ""), copied("a", "t-1"))}, "drift"},
		{"unless an association manages that", []model.Change{unchanged("acme_part.c", subnet("a")), unchanged("acme_link.l", `{id: s-1, subnet_id: s-1, table_id: t-1}`),
			parent("acme_network.p", "subnet", copied("a", ""), copied("a", "t-1"))}, "normalization"},
		{"an element that nothing manages", []model.Change{unchanged("acme_subnet.c", subnet("a")), parent("acme_network.p", "subnet", "[]", `[{id: s-2, name: manual, prefixes: [a]}]`)}, "drift"},
		{"an inline policy", []model.Change{unchanged("aws_iam_role_policy.c", `{id: x, role: parent, name: read, policy: '{"a": 1}'}`),
			parent("aws_iam_role.p", "inline_policy", "[]", `[{name: read, policy: '{"a":1}'}]`)}, "normalization"},
		{"another role's", []model.Change{unchanged("aws_iam_role_policy.c", `{id: x, role: other, name: read, policy: '{"a": 1}'}`),
			parent("aws_iam_role.p", "inline_policy", "[]", `[{name: read, policy: '{"a":1}'}]`)}, "drift"},
		{"an attachment", []model.Change{unchanged("aws_iam_role_policy_attachment.c", `{id: x, role: parent, policy_arn: read}`),
			parent("aws_iam_role.p", "managed_policy_arns", "[]", `[admin, read]`)}, "drift; normalization"},
		{"a document", []model.Change{unchanged("aws_s3_bucket_policy.c", `{id: p-1, bucket: p-1, policy: '{"a": 1}'}`), parent("aws_s3_bucket.p", "policy", `""`, `'{"a":1}'`)}, "normalization"},
		{"another document", []model.Change{unchanged("aws_s3_bucket_policy.c", `{id: p-1, bucket: p-1, policy: '{"a": 1}'}`), parent("aws_s3_bucket.p", "policy", `""`, `'{"a":2}'`)}, "drift"},
		{"two rules in one element", []model.Change{rule("ingress", "443", "a"), rule("ingress", "443", "b"), ingress("443", "a, b")}, "normalization"},
		{"a range added to them", []model.Change{rule("ingress", "443", "a"), ingress("443", "a, world")}, "drift"},
		{"one rule's port with another's range", []model.Change{rule("ingress", "22", "a"), rule("ingress", "443", "world"), ingress("22", "world")}, "drift"},
		{"a rule in the other direction", []model.Change{rule("egress", "443", "world"), ingress("443", "world")}, "drift"},
	} {
		diffs := classifier(t, input(t, "", test.changes...)).Diffs()
		if got := describeReader(diffs, test.changes[len(test.changes)-1].Address.String()); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestWhatTheServerMovesIsBookkeeping(t *testing.T) {
	readOnly := &model.Shape{Form: model.ScalarForm, Computed: true}
	schemas := model.Schemas{"acme_thing": {Form: model.ObjectForm, Fields: map[string]*model.Shape{
		"free_bytes": readOnly, "instance_state": readOnly, "code_sha256": readOnly, "current_size": {Form: model.ScalarForm, Computed: true, Settable: true},
	}}}
	for _, test := range []struct {
		layout  string
		schemas model.Schemas
		want    bool
	}{
		{`{settings: [{version: %d}]}`, nil, true},
		{`{version: %d, value_wo_version: 1}`, nil, false},
		{`{current_location_id: zone-%d}`, nil, true},
		{`{location: zone-%d}`, nil, false},
		{`{free_bytes: %d}`, schemas, true},
		{`{current_size: %d}`, schemas, false},
		{`{instance_state: s%d}`, schemas, false},
		{`{code_sha256: h%d}`, schemas, false},
	} {
		before, after := fmt.Sprintf(test.layout, 1), fmt.Sprintf(test.layout, 2)
		in := input(t, "resource \"acme_thing\" \"a\" {}\noutput \"o\" { value = acme_thing.a }", inPlace("acme_thing.a", before, after, "="), inPlace("output.o", before, "=", after))
		in.Schemas = test.schemas
		for _, d := range classifier(t, in).Diffs() {
			if d.Bookkeeping != test.want {
				t.Errorf("%s in %s: bookkeeping is %v", d.ID, test.layout, d.Bookkeeping)
			}
		}
	}
}
