package model_test

import (
	"testing"

	"github.com/tfsift/tfsift/model"
)

func TestMarkLikeFollowsItemsThatMove(t *testing.T) {
	item := func(name string, v model.Value) model.Value {
		return model.MapValue(model.Entry{Key: "name", Value: model.StringValue(name)}, model.Entry{Key: "value", Value: v})
	}
	plain, old, rotated := item("a", model.StringValue("open")), model.StringValue("old"), model.StringValue("new")
	got := model.ListValue(item("b", old), plain).MarkLike(model.ListValue(plain, item("b", rotated.MarkSensitive())))
	expect(t, "the marked list", got.String(), `[{"name": "b", "value": (sensitive)}, {"name": "a", "value": "open"}]`)
}
