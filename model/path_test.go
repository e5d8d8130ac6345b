package model_test

import (
	"testing"

	"github.com/tfsift/tfsift/model"
)

func path(t *testing.T, text string) model.Path {
	t.Helper()
	p, err := model.ParsePath(text)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestPathsPrintAndParseBack(t *testing.T) {
	base := model.AttributePath("spec")
	for want, step := range map[string]model.Step{
		"spec.image":        {Kind: model.FieldStep, Name: "image"},
		`spec["a.b"]`:       {Kind: model.FieldStep, Name: "a.b"},
		`spec["Name"]`:      {Kind: model.KeyStep, Name: "Name"},
		`spec[""]`:          {Kind: model.KeyStep},
		`spec["\"]\\\n"]`:   {Kind: model.KeyStep, Name: "\"]\\\n"},
		`spec["port 80"]`:   {Kind: model.ElementStep, Name: "port 80", Index: 4},
		"spec[3]":           {Kind: model.IndexStep, Index: 3},
		`spec["\u001b[2J"]`: {Kind: model.KeyStep, Name: "\x1b[2J"},
	} {
		expect(t, "printed", base.Child(step).String(), want)
		expect(t, want+" read back", path(t, want).Steps()[1].Name, step.Name)
		expect(t, want+" attribute", path(t, want).Attribute(), "spec")
	}
	expect(t, "the empty path is whole", path(t, "").IsWhole(), true)
}

func TestCovers(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"", "tags"}:              true,
		{"tags", "tags"}:          true,
		{"tags", `tags["a"]`}:     true,
		{"tags.a", `tags["a"].b`}: true,
		{"tags", "tags_all"}:      false,
		{"tags.a", "tags"}:        false,
		{"a.b", `a["b.c"]`}:       false,
		{"l[1]", "l[10]"}:         false,
	} {
		expect(t, pair[0]+" covers "+pair[1], path(t, pair[0]).Covers(path(t, pair[1])), want)
	}
}

func TestWhatIsNotAPath(t *testing.T) {
	for _, text := range []string{".a", "a.", "a..b", "a[", "a[]", "a[-1]", "a[b]", `a["b]`, "a[0]b", "a b", `a["\q"]`} {
		if p, err := model.ParsePath(text); err == nil {
			t.Errorf("%q was read as %s", text, p)
		}
	}
}

func FuzzParsePath(f *testing.F) {
	for _, seed := range []string{"a.b[0]", `tags["a\"\u00e9"].x`, `["*"]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		paths := []model.Path{model.AttributePath("a").Child(model.Step{Kind: model.KeyStep, Name: text})}
		if p, err := model.ParsePath(text); err == nil {
			paths = append(paths, p)
		}
		for _, p := range paths {
			again := path(t, p.String())
			expect(t, "escaped", model.Printable(p.String()), p.String())
			expect(t, "read back", again.String(), p.String())
			expect(t, "the same place", again.Covers(p) && p.Covers(again), true)
		}
	})
}

func TestAWrittenPathReachesTheDiffsAtItsPosition(t *testing.T) {
	size := func(position int) model.Path {
		return model.NewPath(model.Step{Name: "disk"}, model.Step{Kind: model.ElementStep, Name: "data", Index: position}, model.Step{Name: "size"})
	}
	expect(t, "the first item", path(t, "disk[0].size").Reaches(size(0)), true)
	expect(t, "the second item", path(t, "disk[0].size").Reaches(size(1)), false)
	expect(t, "another field", path(t, "disk[0].type").Overlaps(size(0)), false)
	expect(t, "reaching what is above", path(t, "disk[0].size").Reaches(path(t, "disk")), false)
	expect(t, "overlapping what is above", path(t, "disk[0].size").Overlaps(path(t, "disk")), true)
}
