package review_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/review"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

func TestAKnockOnFollowsOnlyItsOwnModuleInstance(t *testing.T) {
	var changes []string
	for _, key := range []int{1, 2, 10} {
		changes = append(changes,
			fmt.Sprintf(`{"address":"module.m[%d].t.source[0]","change":{"actions":["create"],"after":{},"after_unknown":{"id":true}}}`, key),
			fmt.Sprintf(`{"address":"module.m[%d].t.reader","change":{"actions":["update"],"before":{"ids":"old"},"after":{},"after_unknown":{"ids":true}}}`, key))
	}
	plan := `{"format_version":"1.2","resource_changes":[` + strings.Join(changes, ",") + `],
		"configuration":{"root_module":{"module_calls":{"m":{"count_expression":{},"module":{"resources":[
			{"type":"t","name":"source","count_expression":{"references":["var.n"]}},
			{"type":"t","name":"reader","expressions":{"ids":{"references":["t.source"]}}}]}}}}}}`
	session := review.New(rootmodule.Options{Dir: t.TempDir(), Plans: []string{"-"}, Stdin: strings.NewReader(plan)})
	defer session.Close()
	loaded, err := session.Load(t.Context(), func(model.Progress) {})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, d := range loaded.Diffs {
		if d.KnockOn() {
			got = append(got, fmt.Sprint(d.Address.ModuleInstance(), d.CausedBy))
		}
	}
	slices.Sort(got)
	want := []string{"module.m[10][module.m[10].t.source[0]:]", "module.m[1][module.m[1].t.source[0]:]", "module.m[2][module.m[2].t.source[0]:]"}
	if !slices.Equal(got, want) {
		t.Errorf("got the causes %q", got)
	}
}
