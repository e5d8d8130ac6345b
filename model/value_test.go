package model_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

var (
	text   = model.StringValue
	number = model.NumberValue
	list   = model.ListValue
)

func mapOf(key string, value model.Value) model.Value {
	return model.MapValue(model.Entry{Key: key, Value: value})
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestValuesAreEqualOnlyWithinAGroup(t *testing.T) {
	groups := [][]model.Value{
		{{}},
		{model.NullValue()},
		{model.UnknownValue()},
		{text("")},
		{list()},
		{model.MapValue(), mapOf("dropped", model.Value{})},
		{mapOf("k", model.NullValue())},
		{model.BoolValue(true)},
		{text("true"), text("true").MarkSensitive()},
		{text("1")},
		{number("1"), number("1.0"), number("10e-1"), number("0.1E+1")},
		{number("-1")},
		{number("10"), number("1e1")},
		{number("0"), number("-0"), number("0.0e9")},
		{number("9007199254740992")},
		{number("9007199254740993")},
		{number("1e99999999999")},
		{list(text("a"), text("b"))},
		{list(text("b"), text("a"))},
		{list(text("ab"))},
		{mapOf("a", text("b"))},
		{list(number("2")), list(number("2.0"))},
	}
	for i, group := range groups {
		for j, other := range groups {
			for _, a := range group {
				for _, b := range other {
					expect(t, fmt.Sprint(a, " equals ", b), a.Equal(b), i == j)
					expect(t, fmt.Sprint(a, " hashes as ", b), a.Digest() == b.Digest(), i == j)
				}
			}
		}
	}
}

func TestMapsAreSortedAndTheLaterEntryWins(t *testing.T) {
	m := model.MapValue(model.Entry{Key: "b", Value: number("1")}, model.Entry{Key: "a", Value: number("2")}, model.Entry{Key: "b", Value: number("3")})
	expect(t, "a changed copy", m.With("a", model.Value{}).With("c", text("x")).String(), `{"b": 3, "c": "x"}`)
	expect(t, "the original", m.String(), `{"a": 2, "b": 3}`)
	expect(t, "a missing key", m.Get("z").Kind(), model.Absent)
}

func TestMembersInheritMarksAndUnknowns(t *testing.T) {
	secret := mapOf("k", list(text("s"))).MarkSensitive()
	for name, member := range map[string]model.Value{
		"Get": secret.Get("k"), "Item": secret.Get("k").Item(0), "Entries": secret.Entries()[0].Value,
		"Items": secret.Get("k").Items()[0], "With": secret.With("n", text("x")),
	} {
		expect(t, name, member.Sensitive(), true)
	}
	holder := list(mapOf("s", secret), model.UnknownValue())
	expect(t, "the holder", [3]bool{holder.Sensitive(), holder.HoldsSecret(), holder.HoldsUnknown()}, [3]bool{false, true, true})
	expect(t, "within an unknown", model.UnknownValue().Get("k").Item(3).Kind(), model.Unknown)
}

func TestNoWayOfPrintingShowsASecret(t *testing.T) {
	v := list(mapOf("hunter2", text("hunter2")).MarkSensitive(), text("open"))
	encoded, err := json.Marshal(model.Change{Live: v})
	if err != nil {
		t.Fatal(err)
	}
	printed := []string{string(encoded), v.Brief(99)}
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%x"} {
		printed = append(printed, fmt.Sprintf(verb, v), fmt.Sprintf(verb, &model.Change{Live: v}))
	}
	for _, got := range printed {
		if strings.Contains(got, "hunter2") || !strings.Contains(got, "open") {
			t.Errorf("printed %s", got)
		}
	}
	expect(t, "revealed", v.RevealJSON(), `[{"hunter2":"hunter2"},"open"]`)
}

func TestPrintingEscapesWhatSteersATerminal(t *testing.T) {
	expect(t, "a string", text("é\"\\\n\x1b[2J\u009b\u202e\xff").String(), `"é\"\\\n\u001b[2J\u009b\u202e\ufffd"`)
	expect(t, "a line", model.Printable("a\"\tb\x7f"), `a"\tb\u007f`)
}

func TestBrief(t *testing.T) {
	expect(t, "just fits", text("äbc").Brief(5), `"äbc"`)
	expect(t, "cut", text(strings.Repeat("ä", 999)).Brief(5), `"äää…`)
	expect(t, "no room", list(text("a")).Brief(0), "…")
}
