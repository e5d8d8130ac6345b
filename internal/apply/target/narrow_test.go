package target_test

import (
	"fmt"
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestNarrow(t *testing.T) {
	resize := func(at string) model.Change { return change(at, `{'size':1}`, `{'size':2}`) }
	inSync := func(at string) model.Change { return change(at, `{'size':1}`, `{'size':1}`) }
	drifted := func(at, previous, live string) model.Change {
		c := change(at, live, live)
		c.Previous = value(previous)
		return c
	}
	const whole = "the whole plan"
	for name, c := range map[string]struct {
		scenario
		want string
	}{
		"what is ignored or in sync is left out": {
			scenario{changes(resize("t.a"), resize("t.b"), inSync("t.c")), nil, []string{"address:t.b"}},
			`[t.a]`,
		},
		"a dependency is refreshed only where state does not have its live value": {
			scenario{changes(resize("t.a"), inSync("t.b[0]"), resize("t.b[1]"), inSync("t.c")), dependencies{"t.a": "t.b", "t.b": "t.c"}, []string{"address:t.b"}},
			`[t.a t.b["tfsift: none"] t.b[1] t.c["tfsift: none"]]`,
		},
		"an outside change that the plan leaves is saved into state, and a null that turned empty is not": {
			scenario{changes(resize("t.a"), drifted("t.b", `{'size':1}`, `{'size':8}`), drifted("t.c", `{'tags':null}`, `{'tags':{}}`)), nil, nil},
			`[t.a t.b]`,
		},
		"an ignored create stays out": {
			scenario{changes(resize("t.a"), change("t.b[1]", "", `{}`), inSync("t.b[0]")), dependencies{"t.a": "t.b"}, []string{"action:create"}},
			`[t.a t.b["tfsift: none"]]`,
		},
		"there is nothing to spare": {
			scenario{changes(resize("t.a"), resize("t.b")), dependencies{"t.a": "t.b"}, []string{"address:t.b"}},
			whole,
		},
		"only a whole plan removes an output": {
			scenario{changes(resize("t.a"), inSync("t.b"), change("output.o", `1`, "")), nil, nil},
			whole,
		},
	} {
		t.Run(name, func(t *testing.T) {
			selection, got := c.selection(t), whole
			if narrow, worthwhile := selection.Narrow(must(selection.Recipe(oneDirectory))); worthwhile {
				got = fmt.Sprint(narrow.Targets)
			}
			if got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
