package export

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// FuzzEditor holds each export to a file that parses, and that a second export leaves alone.
func FuzzEditor(f *testing.F) {
	for _, body := range []string{
		"{}", "{ v = 1 } # c\n", "{\r\n\tv = [\"a\", /* c */ 2,\r\n 3]\r\n}\r\n", "{\n v = {\n a = 1 # c\n b : \"x\", }\n count = 2\n}",
		"{\n v = <<-E\n a\n E\n lifecycle {\n ignore_changes = [\n u, // c\n]\n}\n}", "{\n v { a = 1 }\n}", "{\n v { a = 1 }\n v {\n b = [1]\n }\n lifecycle {}\n}",
		"{\n v = merge({ a = (1\n+ 2) }, local.m)\n}\nlocals { m = { for k, v in [1] : k => v } }",
	} {
		f.Add(configtest.Header+body, uint8(0))
		f.Add(configtest.Header+body, uint8(3))
	}
	f.Add(`{"resource": {"x": {"a": {"v": ["${1}"], "lifecycle": [{"ignore_changes": []}]}}}}`, uint8(1))
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		name := "a.tf"
		if strings.HasPrefix(text, "{") {
			name += ".json"
		}
		sources, address := configtest.Load(name, []byte(text)), configtest.Address("x.a")
		_, b := sources.Find(address.Block())
		if b == nil || !isValidLifecycle(b) {
			return
		}
		plan := planOf("{}", `{"v": 1}`, "x.a")
		config := eval.New(sources, plan)
		config.Declaration(address.Block())
		config.Setting(address, configtest.Path(`v["=a"].b[0]`))
		from := config.Setting(address, configtest.Path("v")).Value
		to := []model.Value{
			from.With("a", model.Value{}).With("n", configtest.Value(`["x"]`)), model.StringValue("a\n${b}\n"), model.NullValue(),
			model.ListValue(append(slices.Clone(from.Items()[min(1, len(from.Items())):]), configtest.Value(`{"k": 1}`))...),
		}[choice%4]
		for i, style := range []func(*draft){
			ignoring("v", `tags["k"]`),
			func(x *draft) { x.guard(keepsOf("x.a", "v"), nil) },
			adopting("x.a", from, to),
		} {
			edits := editsOf(t, newDraft(sources, plan, nil), style)
			if len(edits) > 0 && i < 2 && len(editsOf(t, newDraft(configtest.Load(name, edits[0].After), plan, nil), style)) > 0 {
				t.Errorf("a second export changes\n%s", edits[0].After)
			}
		}
	})
}

// isValidLifecycle is false for what an engine refuses, so that no plan can come from it.
func isValidLifecycle(b *tfconfig.Block) bool {
	lifecycle := b.First("lifecycle")
	for _, name := range []string{tfconfig.IgnoreChanges, tfconfig.ReplaceTriggeredBy} {
		if a := lifecycle.Attributes[name]; a != nil && !b.Ignored().All && a.File.Text[a.Written().Range().Start.Byte] != '[' || len(lifecycle.Nested(name)) > 0 {
			return false
		}
	}
	return b.Attributes["lifecycle"] == nil && len(b.Nested("lifecycle")) < 2
}

func editsOf(t *testing.T, x *draft, style func(*draft)) []model.FileEdit {
	t.Helper()
	style(x)
	proposal, err := x.proposal()
	if err != nil {
		t.Fatal(err)
	}
	return proposal.Edits
}
