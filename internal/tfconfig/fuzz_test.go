package tfconfig

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfsift/tfsift/model"
)

func loadText(name string, text []byte) *Sources {
	return Load(".", Options{Open: func(dir string) fs.FS {
		if dir != "." {
			return fstest.MapFS{}
		}
		return fstest.MapFS{name: {Data: text}}
	}})
}

// FuzzEditor holds each export to a file that parses, and that a second export leaves alone.
func FuzzEditor(f *testing.F) {
	for _, body := range []string{
		"{}", "{ v = 1 } # c\n", "{\r\n\tv = [\"a\", /* c */ 2,\r\n 3]\r\n}\r\n", "{\n v = {\n a = 1 # c\n b : \"x\", }\n count = 2\n}",
		"{\n v = <<-E\n a\n E\n lifecycle {\n ignore_changes = [\n u, // c\n]\n}\n}", "{\n v { a = 1 }\n}", "{\n v { a = 1 }\n v {\n b = [1]\n }\n lifecycle {}\n}",
		"{\n v = merge({ a = (1\n+ 2) }, local.m)\n}\nlocals { m = { for k, v in [1] : k => v } }",
	} {
		f.Add(head+body, uint8(0))
		f.Add(head+body, uint8(3))
	}
	f.Add(`{"resource": {"x": {"a": {"v": ["${1}"], "lifecycle": [{"ignore_changes": []}]}}}}`, uint8(1))
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		name := "a.tf"
		if strings.HasPrefix(text, "{") {
			name += ".json"
		}
		sources, address := loadText(name, []byte(text)), addressOf("x.a")
		_, b := sources.find(address.Block())
		if b == nil || !isValidLifecycle(b) {
			return
		}
		plan := planOf("{}", `{"v": 1}`, "x.a")
		config := sources.Bind(plan)
		config.Declaration(address.Block())
		config.Setting(address, pathOf(`v["=a"].b[0]`))
		from := config.Setting(address, pathOf("v")).Value
		to := []model.Value{
			from.With("a", model.Value{}).With("n", jsonValue(`["x"]`)), model.StringValue("a\n${b}\n"), model.NullValue(),
			model.ListValue(append(slices.Clone(from.Items()[min(1, len(from.Items())):]), jsonValue(`{"k": 1}`))...),
		}[choice%4]
		for i, style := range []func(*Export){
			ignoring("v", `tags["k"]`),
			func(x *Export) { x.Guard(keepsOf("x.a", "v"), nil) },
			func(x *Export) {
				x.Adopt([]Adoption{{address, "v", from, to, func(model.Path, string, string) (_, _ model.Value, _ bool) { return }}})
			},
		} {
			edits := editsOf(t, sources.Export(plan, nil), style)
			if len(edits) > 0 && i < 2 && len(editsOf(t, loadText(name, edits[0].After).Export(plan, nil), style)) > 0 {
				t.Errorf("a second export changes\n%s", edits[0].After)
			}
		}
	})
}

// isValidLifecycle is false for what an engine refuses, so that no plan can come from it.
func isValidLifecycle(b *block) bool {
	lifecycle := b.first("lifecycle")
	for _, name := range []string{ignoreChanges, replaceTriggeredBy} {
		if a := lifecycle.attributes[name]; a != nil && !b.ignored().all && a.file.text[a.written().Range().Start.Byte] != '[' || len(lifecycle.nested(name)) > 0 {
			return false
		}
	}
	return b.attributes["lifecycle"] == nil && len(b.nested("lifecycle")) < 2
}

func editsOf(t *testing.T, x *Export, style func(*Export)) []model.FileEdit {
	t.Helper()
	style(x)
	proposal, err := x.Proposal()
	if err != nil {
		t.Fatal(err)
	}
	return proposal.Edits
}
