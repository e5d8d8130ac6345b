package export

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/model"
)

// planOf returns a plan in which each address has the same live and desired values.
func planOf(live, desired string, addresses ...string) *model.Plan {
	plan := &model.Plan{}
	for _, address := range addresses {
		plan.Changes = append(plan.Changes, model.Change{Address: configtest.Address(address), Live: configtest.Value(live), Desired: configtest.Value(desired)})
	}
	return plan
}

// exported runs an export on the working directory, and writes its edits.
func exported(t testing.TB, plan *model.Plan, style func(*draft)) model.Proposal {
	t.Helper()
	x := newDraft(tfconfig.Load(".", tfconfig.Options{}), plan, nil)
	style(x)
	proposal, err := x.proposal()
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range proposal.Edits {
		if err := os.WriteFile(change.File, change.After, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return proposal
}

func keepsOf(address string, paths ...string) (keeps []keptPlace) {
	for _, path := range paths {
		keeps = append(keeps, keptPlace{configtest.Address(address), configtest.Path(path), []*model.Diff{{ForcesReplacement: true}}})
	}
	return keeps
}

func ignoring(paths ...string) func(*draft) {
	return func(x *draft) { x.ignore(keepsOf("x.a", paths...), nil) }
}

func wantFile(t *testing.T, name, want string) {
	t.Helper()
	if got := string(configtest.Must(os.ReadFile(name))); got != want {
		t.Errorf("%s is\n%s\nwant\n%s", name, got, want)
	}
}

func wantNote(t *testing.T, proposal model.Proposal, want string) {
	t.Helper()
	if notes := strings.Join(proposal.Notes, "\n"); !strings.Contains(notes, want) {
		t.Errorf("the notes lack %q:\n%s", want, notes)
	}
}

func TestIgnoreChangesOnlyTheBytesThatItMust(t *testing.T) {
	utf16 := func(text string) string {
		return configtest.Must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text))
	}
	lifecycle := func(body string) string { return configtest.Header + "{\n  lifecycle {" + body + "}\n}\n" }
	for _, c := range []struct{ reason, name, before, after string }{
		{"an empty block", "a.tf", configtest.Header + "{}", configtest.Header + "{\n  lifecycle {\n    ignore_changes = [v, w]\n  }\n}"},
		{"a one-line block", "a.tf", configtest.Header + "{ v = 1 } # why\n", configtest.Header + "{\n  v = 1\n\n  lifecycle {\n    ignore_changes = [v, w]\n  }\n} # why\n"},
		{"tabs, CRLF, a mark and a last comment", "a.tf", "\ufeff" + configtest.Header + "{\r\n\tv=1\r\n\t# end\r\n}\r\n",
			"\ufeff" + configtest.Header + "{\r\n\tv=1\r\n\t# end\r\n\r\n\tlifecycle {\r\n\t\tignore_changes = [v, w]\r\n\t}\r\n}\r\n"},
		{"UTF-16", "a.tf", utf16(lifecycle(" ignore_changes = [é] ")), utf16(lifecycle(" ignore_changes = [é, v, w] "))},
		{"a one-line lifecycle", "a.tf", lifecycle(" prevent_destroy = true "), lifecycle("\n    prevent_destroy = true\n    ignore_changes  = [v, w]\n  ")},
		{"an empty list", "a.tf", lifecycle(" ignore_changes = [] "), lifecycle(" ignore_changes = [v, w] ")},
		{"a list of lines", "a.tf", lifecycle("\n ignore_changes = [\n   u, # kept\n ]\n"), lifecycle("\n ignore_changes = [\n   u, # kept\n   v,\n   w,\n ]\n")},
		{"no last comma", "a.tf", lifecycle("\n ignore_changes = [\n   v # kept\n ]\n"), lifecycle("\n ignore_changes = [\n   v, # kept\n   w\n ]\n")},
		{"all", "a.tf", lifecycle(" ignore_changes = all "), lifecycle(" ignore_changes = all ")},
		{"JSON", "a.tf.json", "{\"resource\": {\"x\": {\"a\": {\n  \"v\": 1\n}}}}", "{\"resource\": {\"x\": {\"a\": {\n  \"v\": 1,\n  \"lifecycle\": {\"ignore_changes\": [\"v\", \"w\"]}\n}}}}"},
		{"a JSON list", "a.tf.json", `{"resource": {"x": {"a": {"lifecycle": {"ignore_changes": ["v"]}}}}}`, `{"resource": {"x": {"a": {"lifecycle": {"ignore_changes": ["v", "w"]}}}}}`},
	} {
		t.Run(c.reason, func(t *testing.T) {
			configtest.Files{c.name: c.before}.Write(t)
			for range 2 {
				exported(t, planOf("{}", "{}", "x.a"), ignoring("w", "v"))
				wantFile(t, c.name, c.after)
			}
		})
	}
}

func TestIgnoreEditsTheListThatCounts(t *testing.T) {
	list := func(entries string) string {
		return configtest.Header + "{\n  lifecycle { ignore_changes = [" + entries + "] }\n}\n"
	}
	configtest.Files{"a.tf": list("a"), "override.tf": list("tags.k")}.Write(t)
	exported(t, planOf("{}", "{}", "x.a"), ignoring(`tags["k"]`))
	wantFile(t, "a.tf", list("a"))
	wantFile(t, "override.tf", list(`tags.k, tags["k"]`)) // the dot does nothing on a map
}

func TestEntries(t *testing.T) {
	object := &model.Shape{Form: model.ObjectForm, Fields: map[string]*model.Shape{"size": {Form: model.ScalarForm}}}
	schemas := model.Schemas{"x": {Form: model.ObjectForm, Fields: map[string]*model.Shape{
		"m": {Form: model.MapForm}, "o": object, "set": {Form: model.SetForm, Element: object},
		"list": {Form: model.ListForm, Element: object}, "grown": {Form: model.ListForm}, "any": {Form: model.DynamicForm},
	}}}
	const values = `{"m": {"k": "v"}, "o": {"size": 1, "on": true}, "set": [{"name": "n"}], "list": [{"name": "a"}, {"name": "b"}], "doc": "{}", "any": {"k": 1, "a.b": 2}, `
	plan := planOf(values+`"grown": ["a", "b"]}`, values+`"grown": ["a"]}`, "x.a")
	configtest.Files{"a.tf": configtest.Header + `{ any = { k = 1, "a.b" = 2 } }`}.Write(t)
	for _, c := range []struct{ reason, path, want, wantUnaided string }{
		{"a map takes brackets", "m.k", `m["k"]`, `m["k"]`},
		{"an object takes a dot", `o["size"]`, "o.size", "o.size"},
		{"a set has no parts", `set["=n"].size`, "set", "set"},
		{"a list goes by position", `list["=b"].size`, "list[1].size", "list"},
		{"an added item has no position", `grown[1]`, "grown", "grown"},
		{"a string has no parts", "doc k", "doc", "doc"},
		{"a key that is no name takes all of an object", `any["a.b"]`, "any", `any["a.b"]`},
	} {
		for want, schemas := range map[*string]model.Schemas{&c.want: schemas, &c.wantUnaided: nil} {
			x := newDraft(tfconfig.Load(".", tfconfig.Options{}), plan, schemas)
			if got := x.entryFor(configtest.Address("x.a"), x.editable(configtest.Address("x.a")), configtest.Path(c.path)); got.String() != *want {
				t.Errorf("%s, with %d schemas: got %s, want %s", c.reason, len(schemas), got, *want)
			}
		}
	}
}

func TestIgnoreSaysWhatItCannotDo(t *testing.T) {
	configtest.Files{
		"a.tf": `provider "aws" {
  default_tags { tags = { env = "prod" } }
}
resource "aws_x" "a" { count = 2 }
resource "aws_x" "b" {}
module "far" { source = "git::https://user:hunter2@example.com/m" }
`}.Write(t)
	plan := planOf("{}", "{}", "aws_x.a[0]", "aws_x.a[1]", "aws_x.b", "module.far.aws_x.c")
	change := &model.Diff{ID: "the edit", Address: configtest.Address("aws_x.a[1]"), Path: configtest.Path(`tags["cost"]`)}
	proposal := exported(t, plan, func(x *draft) {
		keeps := append(keepsOf("aws_x.a[0]", `tags["cost"]`), keepsOf("aws_x.b", `tags["cost"]`, `tags["env"]`)...)
		x.ignore(append(keeps, keepsOf("module.far.aws_x.c", "v")...), []*model.Diff{change})
	})
	for _, note := range []string{"all 2 instances, not only in aws_x.a[0]", "apply them first: the edit", "remote module", `ignore_tags { keys = ["cost"] }`} {
		wantNote(t, proposal, note)
	}
	if !strings.Contains(proposal.Text, `[tags["cost"], tags["env"], tags_all["env"]]`) || strings.Contains(proposal.Text+strings.Join(proposal.Notes, ""), "hunter2") {
		t.Errorf("got %s%s", proposal.Text, proposal.Notes)
	}
}

func TestNoEntryMasksAProvenEdit(t *testing.T) {
	const source = configtest.Header + "{\n  count = 2\n}\n"
	edit := &model.Diff{ID: "x.a[1]:v", Address: configtest.Address("x.a[1]"), Path: configtest.Path("v"), Planned: true}
	edit.Verdict = model.Verdict{Origin: model.Edit, Certain: true}
	configtest.Files{"a.tf": source}.Write(t)
	proposal := exported(t, planOf("{}", "{}", "x.a[0]", "x.a[1]"), func(x *draft) { x.ignore(keepsOf("x.a[0]", "v"), []*model.Diff{edit}) })
	wantFile(t, "a.tf", source)
	wantNote(t, proposal, "would mask your edit of x.a[1]:v")
}

func TestGuard(t *testing.T) {
	guarding := func(x *draft) { x.guard(keepsOf("x.a[0]", "image", "zone"), nil) }
	configtest.Files{"a.tf": configtest.Header + "{\n  count = 1\n  image = \"app:v1\" # pinned\n  zone  = var.zone\n} # done\n\n# next\n"}.Write(t)
	for range 2 {
		exported(t, planOf("{}", `{"image": "app:v1"}`, "x.a[0]"), guarding)
		wantFile(t, "a.tf", configtest.Header+`{
  count = local.x_a_count
  image = terraform_data.x_a_image[count.index].input # pinned
  zone  = var.zone

  lifecycle {
    ignore_changes       = [image, zone]
    replace_triggered_by = [terraform_data.x_a_image[count.index], terraform_data.x_a_zone[count.index]]
  }
} # done

locals {
  x_a_count = 1
}

# A change here replaces x.a.
resource "terraform_data" "x_a_image" {
  count = local.x_a_count
  input = "app:v1"
}

# A change here replaces x.a.
resource "terraform_data" "x_a_zone" {
  count = local.x_a_count
  input = var.zone
}

# next
`)
	}
}

func TestGuardNeverCopiesASecret(t *testing.T) {
	const text = configtest.Header + `{ key = "short" }`
	configtest.Files{"a.tf": text}.Write(t)
	plan := planOf("{}", "{}", "x.a")
	plan.Changes[0].Desired = model.MapValue(model.Entry{Key: "key", Value: model.StringValue("short").MarkSensitive()})
	wantNote(t, exported(t, plan, func(x *draft) { x.guard(keepsOf("x.a", "key"), nil) }), "it is a secret")
	wantFile(t, "a.tf", text)
}

func TestAGuardStandsBetweenTheBlocks(t *testing.T) {
	const next = "resource \"x\" \"b\" {\n  zones = [1, 2]\n}\n"
	configtest.Files{"a.tf": configtest.Header + "{\n  zone = var.zone\n}\n\n" + next}.Write(t)
	exported(t, planOf("{}", "{}", "x.a"), func(x *draft) { x.guard(keepsOf("x.a", "zone"), nil) })
	if got := string(configtest.Must(os.ReadFile("a.tf"))); !strings.HasSuffix(got, "  input = var.zone\n}\n\n"+next) {
		t.Errorf("the guard is not right above the next block:\n%s", got)
	}
}

func TestAChangedInputGetsNoGuard(t *testing.T) {
	const text = configtest.Header + "{ image = data.x.latest.id }"
	configtest.Files{"a.tf": text}.Write(t)
	keeps := keepsOf("x.a", "image")
	keeps[0].Diffs[0].Origin = model.Input
	wantNote(t, exported(t, planOf("{}", "{}", "x.a"), func(x *draft) { x.guard(keeps, nil) }), "it follows a changed input")
	wantFile(t, "a.tf", text)
}
