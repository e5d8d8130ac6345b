package exact_test

import (
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestCheck(t *testing.T) {
	const live = `{'id':'one','size':1,'note':'kept','tags':{'seen':'mon'}}`
	// The size is accepted. The note and the tag are ignored.
	mixed := scenario{changes(change("t.a", live, `{'id':'one','size':2,'note':'new','tags':{}}`)), nil, []string{"path:note", "path:tags"}}
	with := func(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(live) }
	exact := change("t.a", live, with("1", "2"))
	creating := scenario{changes: changes(change("t.a", "", `{'id':'?','size':1}`))}
	joining := scenario{changes: changes(change("t.a", "", `{'users':['b','c','?']}`))}
	replacing := scenario{changes: changes(change("t.a", `{'zone':'e'}`, `{'zone':'w'}`))}
	reordered := replacing.changes[0]
	reordered.Replacement = model.CreateThenDelete

	for name, c := range map[string]struct {
		scenario
		now  []model.Change
		want string // in the first surprise; empty for none
	}{
		"exact":                          {mixed, changes(exact), ""},
		"an ignored value changes":       {mixed, changes(change("t.a", live, with("1", "2", "kept", "new"))), "t.a:note: It is ignored"},
		"an ignored key turns unknown":   {mixed, changes(change("t.a", live, with("1", "2", "{'seen':'mon'}", "'?'"))), "cannot prove that"},
		"a third value":                  {mixed, changes(change("t.a", live, with("1", "3"))), "sets it to 3, where 2"},
		"a known value turns unknown":    {mixed, changes(change("t.a", live, with("1", "'?'"))), "where 2 was accepted"},
		"the accepted change is gone":    {mixed, changes(change("t.a", live, live)), "is not in the new plan"},
		"the whole resource is gone":     {mixed, nil, "is not in the new plan"},
		"another resource changes":       {mixed, changes(exact, change("t.b", `{'size':1}`, `{'size':2}`)), "t.b:size"},
		"another resource goes":          {mixed, changes(exact, change("t.b", `{}`, "")), "would delete it"},
		"another resource moves":         {mixed, changes(exact, moved("t.b", "t.c")), "would move it"},
		"an output changes":              {mixed, changes(exact, change("output.o", `1`, `2`)), "output.o"},
		"an update turns destructive":    {mixed, changes(change("t.a", with("'id'", "'zone':'e','id'"), with("1", "2", "'id'", "'zone':'w','id'"))), "would replace it"},
		"new drift under the accepted":   {mixed, changes(change("t.a", with("1", "9"), with("1", "2"))), "from 1 to 9"},
		"a pin undoes new drift":         {mixed, changes(change("t.a", with("kept", "newer"), with("1", "2"))), "since the review"},
		"new drift that is left alone":   {mixed, changes(change("t.a", with("mon", "tue"), with("1", "2", "mon", "tue"))), ""},
		"someone applied it already":     {mixed, changes(change("t.a", with("1", "2"), with("1", "2"))), ""},
		"another object":                 {mixed, changes(change("t.a", with("one", "two"), with("1", "2", "one", "two"))), "not the resource that was reviewed"},
		"the provider's own counter":     {mixed, changes(change("t.a", live, with("1", "2,'revision':'?'"))), ""},
		"a deferred read":                {mixed, changes(exact, model.Change{Address: address("data.t.d"), Action: model.Read}), ""},
		"a create with another value":    {creating, changes(change("t.a", "", `{'id':'?','size':2}`)), "t.a:size"},
		"an unknown turns known":         {creating, changes(change("t.a", "", `{'id':'x','size':1}`)), ""},
		"a create is gone":               {creating, nil, "accepted create"},
		"another order of replacement":   {replacing, changes(reordered), "in another way"},
		"an unknown element turns known": {joining, changes(change("t.a", "", `{'users':['a','b','c']}`)), ""},
		"another element beside it":      {joining, changes(change("t.a", "", `{'users':['a','b','d']}`)), "t.a:users"},
		"one element more":               {joining, changes(change("t.a", "", `{'users':['a','b','c','d']}`)), "t.a:users"},
		"an unknown item turns known in another place of a list": {
			scenario{changes: changes(change("t.a", "", `{'input':['b','?']}`))}, changes(change("t.a", "", `{'input':['a','b']}`)), "t.a:input",
		},
		"the order of a set": {
			scenario{changes: changes(change("t.a", `{'users':[]}`, `{'users':['a','b']}`))}, changes(change("t.a", `{'users':[]}`, `{'users':['b','a']}`)), "",
		},
		"an output reports a kept value": {
			scenario{mixed.changes, dependencies{"output.o": "t.a"}, mixed.ignore}, changes(exact, change("output.o", `'new'`, `'kept'`)), "",
		},
		"a ignored-back value names what is destroyed": {
			scenario{changes(change("t.a", `{'id':'net-1'}`, ""), change("t.b", `{'note':'net-1'}`, `{'note':'other'}`)), nil, []string{"path:note"}},
			changes(change("t.a", `{'id':'net-1'}`, "")), "still uses it",
		},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := c.selection(t).Check(&model.Plan{Changes: c.now}, false)
			if err != nil {
				t.Fatal(err)
			}
			var got string
			if len(result.Surprises) > 0 {
				got = string(result.Surprises[0].ID) + ": " + result.Surprises[0].Evidence
			}
			if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
				t.Errorf("the first surprise is %q, want %q", got, c.want)
			}
		})
	}
}

func TestSurprisesHideASecretOnEitherSide(t *testing.T) {
	reviewed := change("t.a", `{'note':'old'}`, `{'note':'new'}`)
	reviewed.Desired = reviewed.Desired.With("note", model.StringValue("new").MarkSensitive())
	result, err := scenario{changes: changes(reviewed)}.selection(t).Check(&model.Plan{Changes: changes(change("t.a", `{'note':'old'}`, `{'note':'pin'}`))}, false)
	if err != nil || len(result.Surprises) != 1 {
		t.Fatalf("got %v and %v, want one surprise", result, err)
	}
	if d := result.Surprises[0]; strings.Contains(d.Evidence, "pin") || !d.Desired.Sensitive() {
		t.Errorf("the surprise shows the value: %s", d.Evidence)
	}
}

func TestAReplacedObjectIsInUseByItsNameAndNotByItsTags(t *testing.T) {
	replaced := change("t.a", `{'zone':'east','tags':{'env':'prod'}}`, `{'zone':'west','tags':{}}`)
	for kept, inUse := range map[string]bool{"db.east.example": true, "prod": false} {
		user := change("t.b", `{'note':'`+kept+`'}`, `{'note':'other'}`)
		s := scenario{changes: changes(replaced, user), ignore: []string{"path:note"}, dependsOn: dependencies{"t.b": "t.a"}}
		result, err := s.selection(t).Check(&model.Plan{Changes: changes(replaced)}, false)
		if err != nil || len(result.Surprises) > 0 != inUse {
			t.Errorf("keeping %s gives %v and %v", kept, result.Surprises, err)
		}
	}
}

func TestEachInvocationOfAnActionIsCheckedAgainstItsOwnTrigger(t *testing.T) {
	resize := func(at string) model.Change { return change(at, `{'size':1}`, `{'size':2}`) }
	notify := func(trigger string) model.Change {
		return model.Change{Address: address("action.t.notify"), Action: model.Invoke, Desired: value(`{}`), TriggeredBy: address(trigger)}
	}
	selection := scenario{changes(resize("t.a"), resize("t.b"), notify("t.a"), notify("t.b")), nil, []string{"address:t.b"}}.selection(t)
	for name, c := range map[string]struct {
		changes   []model.Change
		surprises int
	}{
		"only for the accepted change": {changes(resize("t.a"), notify("t.a")), 0},
		"for both":                     {changes(resize("t.a"), notify("t.a"), notify("t.b")), 1},
		"for neither":                  {changes(resize("t.a")), 1},
	} {
		if got := must(selection.Check(&model.Plan{Changes: c.changes}, false)).Surprises; len(got) != c.surprises {
			t.Errorf("invoked %s: %v", name, &model.Mismatch{Surprises: got})
		}
	}
}
