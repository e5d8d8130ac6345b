package origin_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/model"
)

func benchmarkDiffs(b *testing.B, in origin.Input) {
	b.ReportAllocs()
	for b.Loop() {
		classifier(b, in).Diffs()
	}
}

func BenchmarkChangedResources(b *testing.B) {
	in := recorded(b, "../../testdata/cases/monday-a")
	for recorded := in.Plan.Changes; len(in.Plan.Changes) < 5000; {
		in.Plan.Changes = append(in.Plan.Changes, recorded...)
	}
	benchmarkDiffs(b, in)
}

// numbered returns n items, of which every step-th has the given version.
func numbered(n, step, version int, layout string) model.Value {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(layout, i, version*max(0, 1-i%step))
	}
	list, _, _ := document.Parse("[" + strings.Join(items, ",") + "]")
	return list
}

func BenchmarkLargeValues(b *testing.B) {
	const statement = `{"Effect": "Allow", "Action": ["s3:GetObject", "s3:PutObject"], "Resource": "arn:aws:s3:::bucket-%05d/%d"}`
	policy := func(statements model.Value) model.Value {
		return model.StringValue(value(`{Version: "2012-10-17"}`).With("Statement", statements).RevealJSON())
	}
	asIs := func(v model.Value) model.Value { return v }
	for _, test := range []struct {
		name, kind, attribute, layout string
		size                          int
		wrap                          func(model.Value) model.Value
	}{
		{"strings", "acme_thing", "users", `"user-%05d-%d"`, 10000, asIs},
		{"blocks", "aws_security_group", "ingress", `{"description": "r%05d", "from_port": %d, "cidr_blocks": ["10.0.0.0/8"]}`, 10000, asIs},
		{"policy", "aws_iam_policy", "policy", statement, 50000, policy},
	} {
		for _, step := range []int{test.size, 2} {
			b.Run(test.name+"/"+strconv.Itoa(test.size/step)+"-changed", func(b *testing.B) {
				version := func(n int) model.Value {
					return value("{id: x}").With(test.attribute, test.wrap(numbered(test.size, step, n, test.layout)))
				}
				benchmarkDiffs(b, planOf(test.kind+".a", version(0), version(1), version(2)))
			})
		}
	}
}
