package origin_test

import (
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/model"
)

func TestAdviceOnAnEmptyValue(t *testing.T) {
	const config = "resource \"acme_thing\" \"a\" {}\noutput \"o\" {\n  value = acme_thing.a\n}\n"
	const apply = "Any apply"
	schemas := model.Schemas{"acme_thing": {Form: model.ObjectForm, Fields: map[string]*model.Shape{
		"tags": {Form: model.MapForm, Settable: true}, "options": {Form: model.MapForm, Settable: true}, "status": {Form: model.MapForm, Computed: true},
		"zones": {Form: model.ListForm, Settable: true}, "rule": {Form: model.ListForm, Settable: true, Block: true}, "endpoint": {Form: model.ScalarForm, Settable: true},
	}}}
	for _, c := range []struct{ attribute, empty, want, wantUnaided string }{
		{"tags", "{}", "Write tags = {}", "Write tags = {}"},
		{"options", "{}", "Write options = {}", "Write options = {}"},
		{"zones", "[]", "Write zones = []", apply},
		{"effective_labels", "{}", apply, apply},
		{"status", "{}", apply, "Write"},
		{"rule", "[]", apply, apply},
		{"endpoint", `""`, apply, apply},
	} {
		before, after := "{"+c.attribute+": null}", "{"+c.attribute+": "+c.empty+"}"
		fix := func(schemas model.Schemas, changes ...model.Change) string {
			in := input(t, config, append([]model.Change{inPlace("acme_thing.a", before, after, "=")}, changes...)...)
			in.Schemas = schemas
			classifier, err := origin.New(in)
			if err != nil {
				t.Fatal(err)
			}
			return classifier.Diffs()[0].Fix
		}
		output := inPlace("output.o", before, "=", after)
		if got, unaided := fix(schemas, output), fix(nil, output); !strings.HasPrefix(got, c.want) || !strings.HasPrefix(unaided, c.wantUnaided) {
			t.Errorf("%s: got %q, and without a schema %q", c.attribute, got, unaided)
		}
		if got := fix(schemas); got != "" {
			t.Errorf("%s reaches no output, and has the advice %q", c.attribute, got)
		}
	}
}

func TestNoAdviceThatARealProviderRefused(t *testing.T) {
	list := &model.Shape{Form: model.SetForm, Settable: true}
	schemas := model.Schemas{"google_compute_backend_service": {Form: model.ObjectForm, Fields: map[string]*model.Shape{"health_checks": list, "custom_request_headers": list}}}
	for attribute, want := range map[string]bool{"health_checks": false, "custom_request_headers": true} {
		if origin.TakesEmpty(schemas, "google_compute_backend_service", model.AttributePath(attribute), model.ListValue()) != want {
			t.Errorf("%s: want %t", attribute, want)
		}
	}
}

func TestAdviceOnAPlannedNormalization(t *testing.T) {
	const digest = "sha256:5b0bcabd1ed22e9fb1310cf6c2dec7cdef19f0ad69efa1f392e94a4333501270"
	for _, c := range []struct{ reason, address, live, desired, want string }{
		{"a certain one", "postgresql_function.a", `{returns: integer}`, `{returns: int}`, `Write returns = "integer"`},
		{"a digest is no advice", "docker_container.a", `{image: "` + digest + `"}`, `{image: "app:v1"}`, ""},
		{"an empty list may be refused", "acme_thing.a", `{zones: []}`, `{zones: null}`, ""},
	} {
		classifier, err := origin.New(input(t, "", inPlace(c.address, c.live, "=", c.desired)))
		if err != nil {
			t.Fatal(err)
		}
		if d := classifier.Diffs()[0]; d.Origin != model.Normalization || !strings.HasPrefix(d.Fix, c.want) || c.want == "" && d.Fix != "" {
			t.Errorf("%s: got %s, %q", c.reason, d.Origin, d.Fix)
		}
	}
}
