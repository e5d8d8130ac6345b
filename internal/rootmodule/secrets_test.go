package rootmodule

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/configtest"
	"github.com/tfsift/tfsift/model"
)

func TestSecretsThatNoPlanHas(t *testing.T) {
	const (
		open    = "variable \"s\" {}\n"
		marked  = "variable \"s\" { sensitive = true }\nvariable \"region\" {}\n"
		calling = open + "module \"m\" {\n source = \"./m\"\n for_each = { a = var.s }\n s = each.value\n}\n"
		object  = "variable \"s\" {\n ephemeral = true\n type = object({ user = string, pin = string })\n}\n"
	)
	// In printed, «this» is what must be hidden.
	for reason, test := range map[string]struct{ main, tfvars, arg, printed string }{
		"a module marks it":            {main: calling, arg: "s=sesame", printed: "open a/«sesame»"},
		"sensitive() marks it":         {main: open + `locals { l = "a/${sensitive(var.s)}" }`, tfvars: `s = "sesame"`, printed: "open a/«sesame»"},
		"a for expression marks it":    {main: open + `locals { l = [for v in var.s : sensitive(v)] }`, tfvars: `s = ["sesame"]`, printed: "«sesame»"},
		"it is made from one":          {main: marked + `locals { l = upper(var.s) }`, arg: "s=sesame", printed: "«SESAME»"},
		"it is picked from one":        {main: marked + `locals { l = jsondecode(var.s).word }`, arg: `s={"word":"sesame"}`, printed: "«sesame»"},
		"it is a member of one":        {main: object, arg: `s={user="admin",pin="sesame"}`, printed: "admin «sesame»"},
		"a provisioner names it":       {main: "resource \"a\" \"b\" {\n provisioner \"c\" { env = { DB_PASSWORD = \"sesame1\" } }\n}", printed: "«sesame1»"},
		"it is overridden":             {main: marked, tfvars: `s = "sesame"`, arg: "s=other", printed: "«sesame» «other»"},
		"what is revealed is shown":    {main: marked + "locals {\n a = nonsensitive(upper(var.s))\n b = title(local.a)\n}", arg: "s=sesame", printed: "SESAME"},
		"nothing marks it":             {main: open, arg: "s=sesame", printed: "sesame"},
		"an unclosed quote":            {main: marked, tfvars: "s = \"sesame\nregion = \"eu", printed: "1: s = «\"sesame»\n2: region = \"eu"},
		"no quotes":                    {main: marked, tfvars: `s = sesame`, printed: `1: s = «sesame»`},
		"a mistake for a module":       {main: calling, tfvars: `s = "sesame`, printed: `1: s = «"sesame»`},
		"a mistake in JSON":            {main: marked, tfvars: `{"s": sesame}`, printed: `«"sesame"» is not a valid JSON keyword`},
		"a mistake in a default":       {main: "variable \"s\" {\n sensitive = true\n default = \"sesame\n}\nvariable \"r\" {\n default = \"europe\"\n}", printed: `3: default = "«sesame» europe`},
		"a mistake beside sensitive()": {main: `locals { l = sensitive("sesame") oops }`, printed: `1: locals { l = sensitive("«sesame»") oops }`},
		"a -var with a colon":          {main: marked, arg: "s:sesame", printed: `The given -var option «"s:sesame"» is`},
		"a -var with a space":          {main: marked, arg: "s =sesame", printed: `Did you mean -var="s=«sesame»"?`},
	} {
		t.Run(reason, func(t *testing.T) {
			configtest.Files{"main.tf": test.main, "m/main.tf": marked, "terraform.tfvars": test.tfvars}.Write(t)
			root := &Root{Plan: &model.Plan{Secrets: credential.NewSecrets()}, Sources: tfconfig.Load(".", tfconfig.Options{})}
			if test.arg != "" {
				root.Engine.PlanArgs = engine.Args{engine.ValueArg("var", test.arg)}
			}
			got := root.Secrets().Redact(strings.NewReplacer("«", "", "»", "").Replace(test.printed))
			if want := regexp.MustCompile(`«[^»]*»`).ReplaceAllString(test.printed, "(sensitive)"); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestAPlanHidesCopiesOfWhatOnlyTheConfigurationMarks(t *testing.T) {
	const plan = `{"format_version":"1.2","planned_values":{},"resource_changes":[{"address":"a.b",` +
		`"change":{"actions":["create"],"after":{"note":"opens with Lo8c2.","other":"open"},"after_sensitive":{}}}]}`
	for _, main := range []string{
		`locals { l = sensitive("Lo8c2") }`,
		"resource \"a\" \"c\" {\n provisioner \"p\" { command = sensitive(\"Lo8c2\") }\n}",
		"variable \"v\" {\n ephemeral = true\n default = \"Lo8c2\"\n}",
	} {
		loader := NewLoader(Options{})
		template := loader.newRoot(".", "")
		template.Sources = configtest.Load("main.tf", []byte(main))
		roots, err := loader.readJSON(strings.NewReader(plan), template)
		if err != nil {
			t.Fatal(err)
		}
		if got := roots[0].Plan.Changes[0].Desired.String(); strings.Contains(got, "Lo8c2") || !strings.Contains(got, `"open"`) {
			t.Errorf("for %s, got %s", main, got)
		}
	}
}

func TestAFailedPlanDoesNotRepeatWhatAnEphemeralResourceGave(t *testing.T) {
	const (
		provider  = `provider "db" { cluster = "c9f2x71q0" }` + "\n"
		ephemeral = `ephemeral "vault_kv_secret_v2" "db" {}`
		message   = "Error: \x1b[1mcannot log in to c9f2x71q0 with Zq7x4kx92LmPz"
	)
	for main, want := range map[string]string{provider: message, provider + ephemeral: "Error: cannot log in to c9f2x71q0 with (sensitive)"} {
		configtest.Files{"main.tf": main}.Write(t)
		loader := NewLoader(Options{})
		if got := loader.secretsOfFailedPlan(loader.newRoot(".", ""), nil).ByLine().Redact(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
