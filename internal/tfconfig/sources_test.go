package tfconfig_test

import (
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

const unknown = "(known after apply)"

func TestLoadReadsWhatTheEngineReads(t *testing.T) {
	resource := func(value string) string { return "resource \"x\" \"a\" {\n  v = " + value + "\n}\n" }
	const call = `module "m" { source = "example.com/m/aws" }`
	const manifest = `{"Modules": [{"Key": "m", "Dir": "installed/m"}]}`
	for _, c := range []struct {
		reason        string
		files         configtest.Files
		opts          tfconfig.Options
		address, path string
		want          string
	}{
		{"a byte order mark and CRLF", configtest.Files{"a.tf": "\ufeff" + strings.ReplaceAll(resource("1"), "\n", "\r\n")}, tfconfig.Options{}, "x.a", "v", "1 a.tf:2"},
		{"UTF-16", configtest.Files{"a.tf": configtest.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(resource(`"é"`)))}, tfconfig.Options{}, "x.a", "v", `"é" a.tf:2`},
		{"Terraform passes .tofu by", configtest.Files{"a.tf": resource("1"), "a.tofu": resource("2")}, tfconfig.Options{}, "x.a", "v", "1 a.tf:2"},
		{".tofu hides its twin", configtest.Files{"a.tf": resource("1"), "a.tofu": resource("2")}, tfconfig.Options{OpenTofu: true}, "x.a", "v", "2 a.tofu:2"},
		{"the last override wins", configtest.Files{"z.tf": resource("1"), "a_override.tf": resource("2"), "override.tf": resource("3"), ".z_override.tf": resource("4")}, tfconfig.Options{}, "x.a", "v", "3 override.tf:2"},
		{"override blocks replace dynamic ones", configtest.Files{
			"a.tf":        "resource \"x\" \"a\" {\n dynamic \"b\" {\n for_each = [1]\n content { v = 1 }\n }\n}",
			"override.tf": "resource \"x\" \"a\" {\n b { v = 2 }\n}",
		}, tfconfig.Options{}, "x.a", "b", `[{"v": 2}] override.tf:2`},
		{"JSON templates", configtest.Files{"a.tf.json": `{"locals": {"m": {"k": "q"}}, "resource": {"x": {"a": {"v": {` + "\n" +
			`"w": "\"${local.m[\"k\"]}\" $${x}\n"}}}}}`}, tfconfig.Options{}, "x.a", "v.w", `"\"q\" ${x}\n" a.tf.json:2`},
		{"a JSON block written as an object", configtest.Files{"a.tf.json": `{"resource": [{"x": {"a": {"b": {"v": 1}}}}]}`}, tfconfig.Options{}, "x.a", "b[0].v", "1 a.tf.json:1"},
		{"a JSON dynamic block", configtest.Files{"a.tf.json": `{"resource": {"x": {"a": {"o": {"dynamic": {"b": {"for_each": [7], "content": {"v": "${b.value}"}}}}}}}}`}, tfconfig.Options{}, "x.a", "o[0].b[0].v", "7 a.tf.json:1"},
		{"an installed module", configtest.Files{"a.tf": call, ".terraform/modules/modules.json": manifest, "installed/m/a.tf": resource("1")}, tfconfig.Options{}, "module.m.x.a", "v", "1 installed/m/a.tf:2"},
		{"another data directory", configtest.Files{"a.tf": call, "data/modules/modules.json": manifest, "installed/m/a.tf": resource("1")}, tfconfig.Options{DataDir: "data"}, "module.m.x.a", "v", "1 installed/m/a.tf:2"},
		{"a module that is not installed", configtest.Files{"a.tf": call}, tfconfig.Options{}, "module.m.x.a", "v", unknown + " "},
		{"a module that calls itself", configtest.Files{"a.tf": `module "m" { source = "./" }` + "\n" + resource("1")}, tfconfig.Options{}, "x.a", "v", "1 a.tf:3"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			c.files.Write(t)
			setting := eval.New(tfconfig.Load(".", c.opts), &model.Plan{}).Setting(configtest.Address(c.address), configtest.Path(c.path))
			if got := setting.Value.String() + " " + filepath.ToSlash(setting.Source.String()); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestUnreadableFilesBecomeWarnings(t *testing.T) {
	configtest.Files{"bad.tf": "a = 1\nb = \"hunter2hunter2", "deep.tf": "a = " + strings.Repeat("[", 1<<20), "good.tf": `resource "x" "a" {}`}.Write(t)
	sources := tfconfig.Load(".", tfconfig.Options{})
	warnings := strings.Join(sources.Warnings(), "\n")
	if !strings.Contains(warnings, "bad.tf:2") || !strings.Contains(warnings, "deep.tf") || strings.Contains(warnings, "hunter2") {
		t.Errorf("got %s", warnings)
	}
	if _, found := eval.New(sources, &model.Plan{}).Declaration(configtest.Address("x.a").Block()); !found {
		t.Error("the good file was not read")
	}
}

func TestLoadSaved(t *testing.T) {
	sources := tfconfig.LoadSaved("stack", fstest.MapFS{
		"modules.json": {Data: []byte(`[{"Key": "", "Dir": "."}, {"Key": "m", "Dir": "mod"}]`)},
		"m-/main.tf":   {Data: []byte(`module "m" { source = "./mod" }`)},
		"m-m/main.tf":  {Data: []byte("resource \"x\" \"a\" {\n lifecycle { ignore_changes = [v] }\n}")},
	})
	name := configtest.Address("module.m.x.a").Block()
	if d, _ := eval.New(sources, &model.Plan{}).Declaration(name); !sources.Ignoring(name) || d.Source.File != filepath.Join("stack", "mod", "main.tf") {
		t.Errorf("got %+v", d)
	}
}
