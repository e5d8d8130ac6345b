package history_test

import (
	"path/filepath"
	"testing"

	"github.com/tfsift/tfsift/internal/history/gittest"
	"github.com/tfsift/tfsift/internal/rootmodule"
)

// Terragrunt runs the engine in a copy, which git does not have. In each case state has the size 10, and 20 is asked for.
func TestAUnitIsReadFromItsOwnFiles(t *testing.T) {
	const unproven = "config? unconfirmed"
	sourced := func(source, inputs string) string {
		return "terraform { source = \"" + source + "\" }\ninputs = " + inputs + "\n"
	}
	unit := func(inputs string) files { return files{"prod/terragrunt.hcl": sourced("../modules//web", inputs)} }
	module := func(text string) files { return files{"modules/web/main.tf": text} }
	untyped, typed := readsVariable+`variable "size" {}`+"\n", readsVariable+block(`variable "size"`, "type = number", "default = 20")
	withLocal := typed + block("locals", "size = 10")
	for name, c := range map[string]struct {
		commits         []files
		copied          files
		variables, want string
	}{
		"no source": {
			[]files{{"prod/terragrunt.hcl": "", "prod/main.tf": a10}, {"prod/main.tf": a20}}, mainTF(a20), "", "config fake_thing.a prod/main.tf:2 @2",
		},
		"a literal in the source": {[]files{module(a10), unit("{}"), module(a20)}, mainTF(a20), "", "config fake_thing.a modules/web/main.tf:2 @3"},
		"another source": {
			[]files{module(a10), unit("{}"), {"next/main.tf": a20}, {"prod/terragrunt.hcl": sourced("${get_repo_root()}/next", "{}")}},
			mainTF(a20), "", "config fake_thing.a next/main.tf:2 @4",
		},
		"an edit from before the unit": {[]files{module(a10), module(a20), unit("{}")}, mainTF(a20), "", "drift? never asked"},
		"an input with no type": {
			[]files{module(untyped), unit("{ size = 10 }"), unit("{ size = 20 }")}, mainTF(untyped), `{"size": "20"}`, "config prod/terragrunt.hcl:2 @3",
		},
		"an input of a unit that has moved": {
			[]files{
				module(typed), {"old/terragrunt.hcl": sourced("../modules//web", "{ size = 10 }")}, {"old/terragrunt.hcl": sourced("../modules//web", "{ size = 20 }")},
				{"old/terragrunt.hcl": gittest.Removed, "prod/terragrunt.hcl": sourced("../modules//web", "{ size = 20 }")},
			}, mainTF(typed), `{"size": "20"}`, "config old/terragrunt.hcl:2 @3",
		},
		"a removed input":       {[]files{module(typed), unit("{ size = 10 }"), unit("{}")}, mainTF(typed), `{"size": 20}`, "config prod/terragrunt.hcl:2 @3"},
		"an overridden input":   {[]files{module(typed), unit("{ size = 10 }"), unit("{ size = 30 }")}, mainTF(typed), `{"size": "20"}`, unproven},
		"inputs that are built": {[]files{module(typed), unit("{ size = 10 }"), unit("merge(local.all)")}, mainTF(typed), `{"size": "20"}`, unproven},
		"a local of the unit is not the module's": {
			[]files{module(withLocal), unit("{ size = local.size }"), unit("{ size = 20 }")}, mainTF(withLocal), `{"size": "20"}`, "config? disputed",
		},
		"a variables file over an input": {
			[]files{module(typed), unit("{ size = 1 }"), {"prod/terraform.tfvars": "size = 10\n"}, {"prod/terraform.tfvars": "size = 20\n"}},
			files{"main.tf": typed, "terraform.tfvars": "size = 20\n"}, `{"size": 20}`, "config var.size prod/terraform.tfvars:1 @4",
		},
		"a remote source": {
			[]files{{"prod/terragrunt.hcl": sourced("tfr:///acme/web/fake", "{ size = 10 }")}, {"prod/terragrunt.hcl": sourced("tfr:///acme/web/fake", "{ size = 20 }")}},
			mainTF(typed), `{"size": "20"}`, unproven,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, cache := checkOut(t, line(c.commits...), "main"), t.TempDir()
			write(t, cache, c.copied)
			root := classify(t, plan{[]object{sized("a", 10, 20)}, c.variables}, rootmodule.Options{Dir: cache, RulesDir: filepath.Join(dir, "prod")})
			if got := verdicts(root); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}
