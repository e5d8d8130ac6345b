package rootmodule

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/planparse"
)

func TestWhatOnlyCoincidesWithASecretIsShown(t *testing.T) {
	const (
		script   = `"#!/bin/bash\napt-get update\nPn5w3\ncorrect horse battery\n"`
		document = `"{\"log\":\"/ecs/app-v2beta1\",\"effect\":\"Allow\",\"k\":\"Zq7x4\",\"phrase\":\"correct horse battery\"}"`
		login    = `{"username":"terraform","password":"postgres","verbosity":"info","word":"sesame"}`
		event    = `{"@message":"terraform_data.web: Creating...","terraform":"1","hook":{"resource":{"implied_provider":"terraform","resource_name":"web"}}}`
	)
	// secret is the value of var.s. The resource has the body, and its input goes from before to after. In printed, «this» is what must be hidden.
	for reason, test := range map[string]struct{ secret, body, before, after, printed string }{
		"another script has the line": {secret: script, body: `input = "#!/bin/bash\napt-get update\n"`, after: `"#!/bin/bash\napt-get update\n"`,
			printed: "+ a = <<-EOT\n #!/bin/bash\n apt-get update\n EOT\n«Pn5w3» «correct horse battery»"},
		"it had the line": {secret: script, body: `input = "x"`, before: `"apt-get update\nPn5w3"`, after: `"x"`, printed: "- apt-get update\n- «Pn5w3»"},
		"it has a credential too": {secret: script, body: `input = "apt-get update\nTOKEN=Tk4x9z\n"`, after: `"apt-get update\nTOKEN=Tk4x9z\n"`,
			printed: "+ a = <<-EOT\n apt-get update\n TOKEN=«Tk4x9z»\n EOT\n"},
		"a command has the line":   {secret: script, body: `provisioner "p" { command = "apt-get update ${self.id}" }`, printed: "apt-get update «Pn5w3»"},
		"a copy of the script":     {secret: script, body: `input = "apt-get update"`, after: `"apt-get update"`, printed: "a = <<-EOT\n «apt-get update»\n other\n «Pn5w3»\n EOT\n"},
		"another value is a field": {secret: document, body: `input = lower("/ECS/app-v2beta1")`, after: `"/ecs/app-v2beta1"`, printed: "/ecs/app-v2beta1 «Zq7x4»"},
		"another document has it":  {secret: document, body: `input = jsonencode(["Allow"])`, after: `"[\"Allow\"]"`, printed: "~ a = jsonencode(\n [\n + \"Allow\",\n ]\n)\n"},
		"a field that lost its mark": {secret: document, body: `input = nonsensitive(jsondecode(var.s).phrase)`, after: `"correct horse battery"`,
			printed: "«correct horse battery»"},
		"a field that a provider copied": {secret: document, after: `"correct horse battery"`, printed: "«correct horse battery»"},
		"a write-only argument":          {secret: document, body: `input = "Zq7x4"`, printed: "«Zq7x4»"},
		"a user's name":                  {secret: login, printed: `user terraform, «info», «sesame»`},
		"a password that is written out": {secret: login, body: `input = "info postgres"`, after: `"info postgres"`, printed: `«postgres» «sesame»`},
		"whose password it is":           {secret: `{"db":"swordfish","user":"marlinspike"}`, printed: `«swordfish» «marlinspike»`},
		"a database's password":          {secret: `{"db":"swordfish","api_token":"x","user":"Zq7x4"}`, printed: `«swordfish» «Zq7x4»`},
		"a secret below a plain key":     {secret: `{"env":{"PIN":"Zq7x"}}`, printed: `«Zq7x»`},
		"a secret in a type": {secret: `"terraform"`, body: `input = "terraform"`, after: `"terraform"`,
			printed: "terraform_data.tfsift: Creating...\nresource \"terraform_data\" \"web\" {\n input = \"«terraform»\"\n" + event},
		"a secret in a name":   {secret: `"web"`, printed: "# terraform_data.web will be created\n a = \"«web»\"\n" + event},
		"a secret in a phrase": {secret: `"update"`, printed: "  \x1b[33m~\x1b[0m update in-place\n a = \"«update»\"\nweb: Plan to update\n«update»"},
	} {
		t.Run(reason, func(t *testing.T) {
			configtest.Files{"main.tf": "variable \"s\" { sensitive = true }\nresource \"terraform_data\" \"web\" {\n" + test.body + "\n}\n"}.Write(t)
			plans, err := planparse.Read(strings.NewReader(fmt.Sprintf(`{"format_version":"1.2","variables":{"s":{"value":%s}},
				"resource_changes":[{"address":"terraform_data.web","change":{"actions":["update"],"before":{"input":%s},"after":{"input":%s},"after_sensitive":{}}}],
				"configuration":{"root_module":{"variables":{"s":{"sensitive":true}},"resources":[{"mode":"managed","type":"terraform_data","name":"web"}]}}}`,
				test.secret, cmp.Or(test.before, "null"), cmp.Or(test.after, "null"))), planparse.Options{})
			if err != nil {
				t.Fatal(err)
			}
			root := &Root{Plan: plans[0], Sources: tfconfig.Load(".", tfconfig.Options{})}
			root.Config = eval.New(root.Sources, root.Plan)
			got := root.Secrets().ByLine().Redact(strings.NewReplacer("«", "", "»", "").Replace(test.printed))
			if want := regexp.MustCompile(`«[^»]*»`).ReplaceAllString(test.printed, "(sensitive)"); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}
