package exact_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/apply/exact"
	"github.com/tfsift/tfsift/model"
)

func oneDirectory(b model.Block) model.Block {
	b.Module = ""
	return b
}

func describe(recipe exact.Recipe, err error) string {
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, hold := range recipe.Overrides.Holds {
		parts = append(parts, fmt.Sprint("hold ", hold.Block, " ", hold.Paths))
	}
	for _, pin := range recipe.Overrides.Pins {
		parts = append(parts, fmt.Sprint(map[bool]string{false: "pin ", true: "append "}[pin.Appends], pin.Address, " ", pin.Attribute, " ", pin.Value))
	}
	if recipe.Targeted {
		parts = append(parts, fmt.Sprint("target ", recipe.Targets))
	}
	if recipe.Narrower != nil {
		parts = append(parts, "or else "+describe(*recipe.Narrower, nil))
	}
	return strings.Join(parts, "; ")
}

func TestRecipe(t *testing.T) {
	resize := func(at string) model.Change { return change(at, `{'size':1}`, `{'size':2}`) }
	for name, c := range map[string]struct {
		scenario
		want string
	}{
		"a map key is ignored by its key": {
			scenario{changes(change("t.a", `{'tags':{'a':'1','b':'1'}}`, `{'tags':{'a':'2','b':'2'}}`)), nil, []string{"path:tags.a"}},
			`hold t.a [tags["a"]]`,
		},
		"a key of an unset map would leave an empty map behind": {
			scenario{changes(change("t.a", `{'tags':null}`, `{'tags':{'a':'2'}}`)), nil, []string{"path:tags"}},
			`hold t.a [tags]`,
		},
		"a key of an untyped value may be an object's or a map's": {
			scenario{changes(change("t.a", `{'input':{'a':1,'b':1}}`, `{'input':{'a':2,'b':2}}`)), nil, []string{"path:input.a"}},
			`pin t.a input {"a": 1, "b": 2}`,
		},
		"a field of a list's block is ignored by position": {
			scenario{changes(change("t.a", `{'disk':[{'name':'x','size':1},{'name':'y','size':1}]}`, `{'disk':[{'name':'x','size':2},{'name':'y','size':2}]}`)), nil, []string{"path:disk.y"}},
			`hold t.a [disk[1].size]`,
		},
		"positions mean nothing after an insertion": {
			scenario{changes(change("t.a", `{'disk':[{'name':'y','size':1}]}`, `{'disk':[{'name':'x','size':2},{'name':'y','size':2}]}`)), nil, []string{"path:disk.y"}},
			`pin t.a disk [{"name": "x", "size": 2}, {"name": "y", "size": 1}]`,
		},
		"a kept element is added to the configured ones": {
			scenario{changes(change("t.a", `{'users':['a','c']}`, `{'users':['a','b']}`)), nil, []string{"value:c"}},
			`append t.a users ["c"]`,
		},
		"instances that disagree": {
			scenario{changes(resize("t.a[0]"), resize("t.a[1]")), nil, []string{"address:t.a[1]"}},
			`pin t.a[1] size 1`,
		},
		"calls of one directory that disagree": {
			scenario{changes(resize("module.x.t.a"), resize("module.y.t.a")), nil, []string{"address:module.y"}},
			`pin module.y.t.a size 1`,
		},
		"a replacement drops ignore_changes": {
			scenario{changes(change("t.a", `{'zone':'e','size':1}`, `{'zone':'w','size':2}`)), nil, []string{"path:size"}},
			`pin t.a size 1`,
		},
		"ignoring its cause ends a replacement": {
			scenario{changes(change("t.a", `{'zone':'e','size':1}`, `{'zone':'w','size':2}`)), nil, []string{"path:zone"}},
			`hold t.a [zone]`,
		},
		"targeting its siblings keeps an instance from being pulled in": {
			scenario{changes(change("t.a[0]", `{}`, `{}`), change("t.a[1]", "", `{}`), resize("t.b")), dependencies{"t.b": "t.a"}, []string{"action:create"}},
			`target [t.b t.a[0]]`,
		},
		"unchanged siblings and their readers are planned, if the engine can": {
			scenario{changes(change("t.a[0]", `{}`, `{}`), change("t.a[1]", `{}`, ""), change("t.b", `{}`, `{}`)), dependencies{"t.b": "t.a"}, []string{"action:delete"}},
			`target [t.a[0] t.b t.a["tfsift: none"]]; or else target []`,
		},
		"a reader of a block that is not there at all would pull it in": {
			scenario{changes(change("t.a", "", `{}`), change("t.b", `{}`, `{}`)), dependencies{"t.b": "t.a"}, []string{"action:create"}},
			`target []`,
		},
		"nothing accepted is still not a full plan": {
			scenario{changes(change("t.a", `{}`, "")), nil, []string{"action:delete"}},
			`target []`,
		},
		"a move is targeted by both addresses": {
			scenario{changes(change("t.a", `{}`, ""), moved("t.old", "t.new")), nil, []string{"action:delete"}},
			`target [t.old t.new]`,
		},
		"a move goes with its dependents": {
			scenario{changes(moved("t.old", "t.new"), resize("t.b")), dependencies{"t.b": "t.new"}, []string{"action:move"}},
			"cannot be kept apart from t.b:size (accepted)",
		},
		"an ignored output keeps its value": {
			scenario{changes(change("output.o", `'old'`, `'new'`)), nil, []string{"address:output.o"}},
			`pin output.o  "old"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			recipe, err := c.selection(t).Recipe(oneDirectory)
			if got := describe(recipe, err); got != c.want && (err == nil || !strings.Contains(got, c.want)) {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestVariants(t *testing.T) {
	const zeros = `[{'on':false,'size':0,'text':''}]`
	for name, c := range map[string]struct{ address, attribute, value, want string }{
		"the SDK's zero values are left out first": {
			"sdk.a", "block", zeros, `[{"on":false,"size":null,"text":null}] [{"on":null,"size":null,"text":null}] [{"on":false,"size":0,"text":null}] [{"on":false,"size":0,"text":""}]`,
		},
		"the schema does not say which fields of an attribute are required": {
			"sdk.a", "attribute", zeros, `[{"on":false,"size":0,"text":null}] [{"on":false,"size":0,"text":""}]`,
		},
		"an empty argument":               {"sdk.a", "text", `''`, `null ""`},
		"other providers mean their zero": {"t.a", "rule", `[{'name':'x','size':0}]`, `[{"name":"x","size":0}]`},
	} {
		t.Run(name, func(t *testing.T) {
			at := address(c.address)
			pin := model.Pin{Address: at, Shape: schemas[at.Type()].Fields[c.attribute], Value: value(c.value)}
			var got []string
			for _, overrides := range (scenario{}).selection(t).Variants(model.Overrides{Pins: []model.Pin{pin}}) {
				got = append(got, overrides.Pins[0].Value.RevealJSON())
			}
			if got := strings.Join(got, " "); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestPlain(t *testing.T) {
	resize := func(at string) model.Change { return change(at, `{'size':1}`, `{'size':2}`) }
	dropped := change("module.m[1].t.a", `{}`, "")
	dropped.Reason = "delete_because_no_module"
	three := changes(resize("t.a"), resize("t.b"), resize("t.c"))
	for name, c := range map[string]struct {
		scenario
		targets, excludes, flaw string
	}{
		"one exclude beats two targets":           {scenario{three, nil, []string{"address:t.c"}}, "[t.a t.b]", "[t.c]", ""},
		"nothing ignored is no reason to exclude": {scenario{three, nil, nil}, "[t.a t.b t.c]", "[]", ""},
		"a dependency is dragged in, also through an unchanged block": {
			scenario{three, dependencies{"t.a": "t.quiet", "t.quiet": "t.c"}, []string{"address:t.c"}}, "[t.a t.b]", "[]", "drag in t.c:size, because t.a",
		},
		"a targeted block brings only its targeted instances": {
			scenario{changes(resize("t.a[0]"), resize("t.a[1]"), resize("t.b")), dependencies{"t.b": "t.a"}, []string{"address:t.a[1]"}}, "[t.a[0] t.b]", "[]", "",
		},
		"a target with no key brings all instances": {
			scenario{changes(change("t.a", "", `{}`), change("t.a[1]", `{}`, "")), nil, []string{"action:delete"}}, "[t.a]", "[]", "drags in t.a[1]",
		},
		"but also those of a module instance that is gone": {
			scenario{changes(resize("module.m[0].t.a"), dropped), nil, []string{"action:delete"}}, "[module.m[0].t.a]", "[]", "drag in module.m[1].t.a",
		},
		"a split resource": {
			scenario{changes(change("t.a", `{'size':1,'note':'a'}`, `{'size':2,'note':'b'}`)), nil, []string{"path:note"}}, "[t.a]", "[]", "split t.a",
		},
		"a pending move comes along": {
			scenario{changes(resize("t.a"), moved("t.old", "t.new")), nil, []string{"action:move"}}, "[t.a t.old t.new]", "[]", "pending move",
		},
		"a constant output is left out": {
			scenario{changes(resize("t.a"), change("output.o", `1`, `2`)), nil, nil}, "[t.a]", "[]", "leave out the accepted change of output.o",
		},
		"an empty selection has no target": {
			scenario{changes(resize("t.a"), moved("t.old", "t.new")), nil, []string{"address:*"}}, "[]", "[]", "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			plain := c.selection(t).Plain()
			flaws := strings.Join(plain.Flaws, "\n")
			if fmt.Sprint(plain.Targets) != c.targets || fmt.Sprint(plain.Excludes) != c.excludes ||
				!strings.Contains(flaws, c.flaw) || (c.flaw == "") != (flaws == "") {
				t.Errorf("got %v, want targets %s, excludes %s and the flaw %q", plain, c.targets, c.excludes, c.flaw)
			}
		})
	}
}
