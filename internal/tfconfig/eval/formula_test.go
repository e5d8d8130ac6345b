package eval

import (
	"encoding/hex"
	"fmt"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/model"
)

const lookUp = "data \"x_image\" \"os\" {\n name = \"jammy\"\n}\n"

func reading(expression string) string {
	return lookUp + "resource \"x\" \"a\" {\n v = " + expression + "\n}\n"
}

func formulasOf(t *testing.T, files configtest.Files, address string) []model.Formula {
	t.Helper()
	return bind(files, t, &model.Plan{}).Formulas(configtest.Address(address))
}

func TestAFormulaChangesOnlyWithAnEdit(t *testing.T) {
	const direct = "data.x_image.os.id"
	edit := func(text string, oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(text) }
	loop := reading(`[for i in data.x_image.os.ids : "${i}:80" if i != ""]`)
	dynamic := lookUp + "resource \"x\" \"a\" {\n dynamic \"v\" {\n for_each = data.x_image.os.ids\n content {\n id = v.value\n port = 80\n}\n}\n}\n"
	packed := reading(`[local.m.a, `+direct+`]`) + "locals {\n m = { a = base64gzip(\"one\") }\n}\n"
	inRegion := reading(direct) + "provider \"x\" {\n region = \"east\"\n token = \"one\"\n}\n"
	for name, test := range map[string]struct {
		before, after string
		isEdit        bool
	}{
		"layout and comments":     {reading(`upper(data.x_image.os.id)`), reading("upper( # why\n (data.x_image.os[\"id\"]),\n)"), false},
		"a renamed data source":   {reading(direct), edit(reading(direct), `"os"`, `"system"`, ".os.", ".system."), false},
		"moved into a local":      {reading(direct), reading("local.all.image") + "locals {\n all = { image = " + direct + ", other = 1 }\n}\n", false},
		"an argument in a local":  {reading(direct), edit(reading(direct), `"jammy"`, "local.name") + "locals {\n name = \"jam${\"my\"}\"\n}\n", false},
		"a branch that is unused": {reading(`true ? ` + direct + ` : "a"`), reading(`true ? ` + direct + ` : "b"`), false},
		"a provider's credential": {inRegion, edit(inRegion, "one", "two"), false},

		"a provider's region":       {inRegion, edit(inRegion, "east", "west"), true},
		"an argument":               {reading(direct), edit(reading(direct), "jammy", "noble"), true},
		"an argument removed":       {reading(direct), edit(reading(direct), ` name = "jammy"`, ""), true},
		"another part of an answer": {reading(direct), reading("data.x_image.os.arn"), true},
		"a branch that it may pick": {reading(direct + ` == "" ? 1 : 2`), reading(direct + ` == "" ? 3 : 2`), true},
		"a key that is unknown":     {packed, edit(packed, "one", "two"), true},
		"an operator":               {reading(direct + " + 1"), reading(direct + " - 1"), true},
		"a function":                {reading("upper(" + direct + ")"), reading("lower(" + direct + ")"), true},
		"a table that it indexes":   {reading(`{ a = 1 }[` + direct + `]`), reading(`{ a = 2 }[` + direct + `]`), true},
		"the body of a loop":        {loop, edit(loop, ":80", ":443"), true},
		"the filter of a loop":      {loop, edit(loop, "!=", "=="), true},
		"a dynamic block's content": {dynamic, edit(dynamic, "80", "443"), true},
		"what is hashed":            {reading(`bcrypt("one")`), reading(`bcrypt("two")`), true},
		"the format of a time":      {reading(`formatdate("YY", timestamp())`), reading(`formatdate("MM", timestamp())`), true},
	} {
		t.Run(name, func(t *testing.T) {
			before := formulasOf(t, configtest.Files{"main.tf": test.before}, "x.a")[0]
			after := formulasOf(t, configtest.Files{"main.tf": test.after}, "x.a")[0]
			if differs := before.Digest != after.Digest; differs != test.isEdit || before.Partial || after.Partial {
				t.Errorf("the formulas differ: %t, want %t; partial: %t and %t", differs, test.isEdit, before.Partial, after.Partial)
			}
		})
	}
}

func TestAFormulaSeesIntoFilesAndModules(t *testing.T) {
	files := func(text, port string) configtest.Files {
		return configtest.Files{
			"main.tf": reading(`templatefile("init.sh", { id = data.x_image.os.id })`) +
				"module \"m\" {\n source = \"./m\"\n rules = [{ id = data.x_image.os.id }]\n}\n",
			"init.sh":   text,
			"m/main.tf": "variable \"rules\" {\n type = list(object({ id = string, port = optional(number, " + port + ") }))\n}\nresource \"x\" \"a\" {\n v = var.rules\n}\n",
		}
	}
	for _, address := range []string{"x.a", "module.m.x.a"} {
		if formulasOf(t, files("one ${id}", "80"), address)[0].Digest == formulasOf(t, files("two ${id}", "443"), address)[0].Digest {
			t.Errorf("the edit does not change the formula of %s", address)
		}
	}
}

func TestWhatAnExpressionReads(t *testing.T) {
	const others = `
data "archive_file" "zip" {
  source_dir  = "${path.cwd}/src"
  output_path = "${path.cwd}/a.zip"
}
data "x_policy_document" "fixed" { text = "a" }
data "x_policy_document" "moving" { text = data.x_image.os.id }
data "external" "script" { program = ["./run"] }
data "x_chart" "local" { path = "./main.tf" }
`
	for expression, want := range map[string]string{
		`{ image = data.x_image.os.id, size = 1 }`:          "[v] data.x_image.os.id; [v image] data.x_image.os.id",
		`jsonencode(merge({ a = 1 }, { b = timestamp() }))`: "[v] timestamp(); [v b] timestamp()",
		`merge(data.x_image.os.tags, { a = 1 })`:            "[v] data.x_image.os.tags",
		`"${path.cwd}/a"`:                                   "[v] path.cwd",
		`data.x_policy_document.moving.json`:                "[v] data.x_image.os.id data.x_policy_document.moving.json",
		`data.archive_file.zip.output_path`:                 "[v] path.cwd data.archive_file.zip.output_path",

		// Files of the checkout are the operator's own.
		`data.archive_file.zip.output_base64sha256`: "",
		`filesha256("${path.cwd}/main.tf")`:         "",
		`data.x_policy_document.fixed.json`:         "",

		// These may read the checkout unseen.
		`data.external.script.result`:                 "[v] partial data.external.script.result",
		`data.x_chart.local.manifest`:                 "[v] partial data.x_chart.local.manifest",
		`"${file("/etc/motd")}${data.x_image.os.id}"`: "[v] partial data.x_image.os.id",
	} {
		var got []string
		for _, f := range formulasOf(t, configtest.Files{"main.tf": reading(expression) + others}, "x.a") {
			text := fmt.Sprint(f.Names) + map[bool]string{true: " partial"}[f.Partial]
			for _, input := range f.Inputs {
				text += " " + input.Source
			}
			got = append(got, text)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s reads %q, want %q", expression, got, want)
		}
	}
}

// Users' baselines hold these digests. With another one, every changed input would read as an edit.
func TestFormulasStayAsTheyAreStored(t *testing.T) {
	const expression = `{ for k, v in data.x_image.os.tags : upper(k) => "${v}-${timestamp()}" if !(v == 1) }[path.cwd].a[*].b`
	digest := formulasOf(t, configtest.Files{"main.tf": reading(expression)}, "x.a")[0].Digest
	if got, stored := hex.EncodeToString(digest[:8]), "9a4fd43a43147cca"; got != stored {
		t.Errorf("the formula is %s, and baselines have %s", got, stored)
	}
}
