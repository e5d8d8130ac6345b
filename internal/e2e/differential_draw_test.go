//go:build e2e && unix

package e2e

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/enginetest"
)

// trait is one thing that a release may have: in its configuration, in the cloud, or on its command line.
type trait struct {
	name string
	// oneIn sets the odds of a trait that is drawn by itself.
	oneIn int
	// before is configuration that has been applied, after is what replaces it, and always is in both.
	before, after, always string
	// prepare is a script that runs once before has been applied, and outside changes the cloud after that.
	prepare string
	outside func(*enginetest.Stack)
	// shell runs ahead of the command, in its shell. flags are for the planning, and applyFlags for the apply alone.
	shell, flags, applyFlags string
	// stops is set where the release ends before anything is applied, so that it tries no other trait.
	// narrows is set where it does not carry out most edits of the configuration.
	stops, narrows bool
	// needsObjects is set where its scripts need something to have been applied.
	needsObjects bool
}

// thingNamed returns a resource block. Its labels are set, so that it reads back as it was written.
func thingNamed(name string, arguments ...string) string {
	return fmt.Sprintf("resource \"fake_thing\" %q {\nname = %[1]q\nlabels = {}\n%s\n}\n", name, strings.Join(arguments, "\n"))
}

func lifecycle(arguments ...string) string {
	return "lifecycle {\n" + strings.Join(arguments, "\n") + "\n}"
}

func condition(kind, test string) string {
	return kind + " {\ncondition = " + test + "\nerror_message = \"It does not hold.\"\n}"
}

const variablesAndReaders = `
variable "note" { default = "default" }
variable "users" {
  type    = set(string)
  default = []
}
variable "secret" {
  sensitive = true
  default   = "secret-by-default"
}
output "note" { value = var.note }
`

var commonConfiguration = variablesAndReaders + thingNamed("plain", "size = 1") +
	thingNamed("web", "note = var.note", "users = var.users", "secret = var.secret", "tags = { workspace = terraform.workspace }")

const childModule = `
variable "name" {}
variable "size" {}
resource "fake_thing" "this" {
  name   = var.name
  size   = var.size
  labels = {}
}
output "id" { value = fake_thing.this.id }
`

func moduleOf(keys string, size int) string {
	return fmt.Sprintf("module \"m\" {\nsource = \"./child\"\nfor_each = toset(%s)\nname = \"m-${each.key}\"\nsize = %d\n}\n", keys, size)
}

var firstApply = trait{name: "no state yet", oneIn: 12, narrows: true}

var independentTraits = []trait{
	{name: "update", oneIn: 4, before: thingNamed("edited", "size = 1"), after: thingNamed("edited", "size = 2")},
	{name: "create", oneIn: 6, after: thingNamed("added", "note = fake_thing.plain.id")},
	{name: "delete", oneIn: 6, before: thingNamed("dropped", "note = fake_thing.plain.id")},
	{
		name: "replace", oneIn: 6, before: thingNamed("base", `zone = "east"`), after: thingNamed("base", `zone = "west"`),
		always: thingNamed("reader", "note = fake_thing.base.id") + thingNamed("triggered", lifecycle("replace_triggered_by = [fake_thing.base.id]")),
	},
	{name: "taint", oneIn: 12, needsObjects: true, always: thingNamed("tainted"), prepare: "$TF taint fake_thing.tainted"},
	{name: "module", oneIn: 8, before: moduleOf(`["a", "b"]`, 1), after: moduleOf(`["a", "c"]`, 2), always: `output "ids" { value = [for m in module.m : m.id] }`},
	{name: "depends_on", oneIn: 4, before: thingNamed("waits"), after: thingNamed("waits", "depends_on = [fake_thing.plain]")},
	{name: "create_before_destroy", oneIn: 6, before: thingNamed("ordered"), after: thingNamed("ordered", lifecycle("create_before_destroy = true"))},
	{
		name: "outputs", oneIn: 5,
		before: "output \"edited\" { value = 1 }\noutput \"removed\" { value = 1 }\noutput \"marked\" { value = 1 }",
		after:  "output \"edited\" { value = 2 }\noutput \"added\" { value = fake_thing.plain.id }\noutput \"marked\" {\nvalue = 1\nsensitive = true\n}",
	},
	{
		name: "moved", oneIn: 6, before: thingNamed("old"),
		after: strings.Replace(thingNamed("old"), "old", "new", 1) + "moved {\nfrom = fake_thing.old\nto = fake_thing.new\n}",
	},
	{
		name: "import", oneIn: 6, needsObjects: true, before: thingNamed("found") + `output "found" { value = fake_thing.found.id }`,
		prepare: `printf 'import {\nto = fake_thing.found\nid = "%s"\n}\n' "$($TF output -raw found)" >import.later; $TF state rm fake_thing.found`,
		after:   thingNamed("found"), shell: "cp import.later import.tf",
	},
	{
		name: "data source", oneIn: 6,
		always: `data "fake_document" "d" { text = fake_thing.web.note }` + "\n" + thingNamed("rendered", "note = data.fake_document.d.rendered"),
	},
	{name: "ignore_changes", oneIn: 8, before: thingNamed("masked", "size = 1"), after: thingNamed("masked", "size = 2", lifecycle("ignore_changes = [size]"))},
	{name: "value that is read back otherwise", oneIn: 8, always: thingNamed("respelt", `tier = "gold"`, `image = "app:v1"`)},
	{name: "drift", oneIn: 4, outside: func(s *enginetest.Stack) { s.Change("plain", func(x *thing) { x.Size = 8 }) }},
	{name: "drift that the plan leaves", oneIn: 6, outside: func(s *enginetest.Stack) { s.Change("web", func(x *thing) { x.Revision = 7 }) }},
	{name: "deleted outside", oneIn: 8, always: thingNamed("lost"), outside: func(s *enginetest.Stack) { s.Remove("lost") }},
	{name: "conditions that hold", oneIn: 5, always: thingNamed("guard", lifecycle(condition("precondition", `fake_thing.web.revision > 0`)))},
	{name: "check block that warns", oneIn: 10, after: "check \"c\" {\n" + condition("assert", "fake_thing.plain.size > 100") + "\n}"},
	{name: "postcondition that fails at the apply", oneIn: 12, after: thingNamed("late", lifecycle(condition("postcondition", `self.id == ""`)))},
	{name: "precondition that fails", oneIn: 30, stops: true, after: thingNamed("early", lifecycle(condition("precondition", "fake_thing.plain.size > 100")))},
	{
		name: "provider that fails to write", oneIn: 8, before: thingNamed("refused", "size = 1"), after: thingNamed("refused", "size = 2"),
		always: thingNamed("behind", "note = fake_thing.refused.size"), shell: `echo no >"$FAKE_CLOUD.fail-write-refused"`,
	},
	{name: "provider that fails to read", oneIn: 40, stops: true, shell: `echo no >"$FAKE_CLOUD.fail-read-web"`},

	firstApply,

	{name: "TF_VAR", oneIn: 8, shell: `export TF_VAR_note=environment TF_VAR_users='["ann", "bob"]'`},
	{name: "terraform.tfvars", oneIn: 8, shell: `echo 'note = "tfvars"' >terraform.tfvars`},
	{name: "auto.tfvars.json", oneIn: 10, shell: `echo '{"note": "auto", "users": ["cy"]}' >a.auto.tfvars.json`},
	{name: "-var", oneIn: 8, flags: `-var 'note=it is "$${quoted}"' -var=secret=secret-by-flag`},
	{name: "-var-file", oneIn: 10, shell: `echo 'note = "file"' >given.tfvars`, flags: "-var-file given.tfvars"},
	{name: "-var-file that is missing", oneIn: 40, stops: true, flags: "-var-file=absent.tfvars"},
	{name: "TF_CLI_ARGS", oneIn: 12, shell: `export TF_CLI_ARGS="-lock-timeout=1s -var 'users=[\"di\"]'"`},
	{name: "TF_CLI_ARGS_apply", oneIn: 12, shell: `export TF_CLI_ARGS_apply="-parallelism=2 -var note=for-apply" TF_CLI_ARGS_plan="-var note=for-apply"`},
	{name: "-target", oneIn: 6, narrows: true, flags: "-target=fake_thing.web -target=fake_thing.edited -target=fake_thing.old -target=fake_thing.new"},
	{name: "-replace", oneIn: 10, flags: "-replace=fake_thing.plain"},
	{name: "-refresh=false", oneIn: 12, flags: "-refresh=false"},
	{name: "-backup", oneIn: 12, applyFlags: "-backup=named.backup"},
	{name: "-state-out", oneIn: 30, applyFlags: "-state-out=next.tfstate"},
	{
		name: "-state", oneIn: 20, needsObjects: true, flags: "-state=named.tfstate", applyFlags: "-state=named.tfstate",
		shell: `mv "$(find . -name .terraform -prune -o -name terraform.tfstate -print)" named.tfstate`,
	},
}

// Of each of these lists a release has one. A trait that is listed twice is twice as likely.
var (
	plainApply   = trait{name: "apply"}
	destroy      = trait{name: "destroy", narrows: true, flags: "-destroy"}
	refreshOnly  = trait{name: "-refresh-only", narrows: true, flags: "-refresh-only"}
	modes        = []trait{plainApply, plainApply, plainApply, plainApply, destroy, refreshOnly}
	inDefault    = trait{name: "default workspace"}
	workspaces   = []trait{inDefault, inDefault, {name: "selected workspace"}, {name: "TF_WORKSPACE", prepare: "$TF workspace select default", shell: "export TF_WORKSPACE=blue"}}
	autoApproved = trait{name: "-auto-approve"}
	savedPlan    = trait{name: "saved plan"}
	enginesPlan  = trait{name: "plan that the engine saved"}
	pipedFile    = trait{name: "-var-file on standard input", flags: "-var-file=/dev/stdin"}
	saysYes      = trait{name: "answer yes"}
	saysNo       = trait{name: "answer no", stops: true}
	saysNothing  = trait{name: "no answer", stops: true}
	approvals    = []trait{autoApproved, autoApproved, autoApproved, savedPlan, savedPlan, enginesPlan, pipedFile, saysYes, saysYes, saysYes, saysNo, saysNothing}
	inFile       = trait{name: "no tfsift.tf"}
	justDeclared = trait{name: "new tfsift.tf"}
	recorded     = trait{name: "baseline in state"}
	baselines    = []trait{inFile, justDeclared, recorded, recorded}
	wrapped      = trait{name: "wrapper"}
	launches     = []trait{{name: "no wrapper"}, {name: "no wrapper"}, wrapped}
)

// release is the draw of one round.
type release struct {
	seed   int
	engine enginetest.Engine
	traits []trait
}

func drawRelease(seed int) release {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	r := release{seed: seed, engine: []enginetest.Engine{enginetest.Terraform, enginetest.Tofu}[seed%2]}
	// A release with next to nothing in it has corners of its own.
	rarity := []int{1, 1, 1, 5}[random.IntN(4)]
	for _, t := range independentTraits {
		if random.IntN(t.oneIn*rarity) == 0 {
			r.traits = append(r.traits, t)
		}
	}
	for _, choices := range [][]trait{modes, workspaces, approvals, baselines, launches} {
		r.traits = append(r.traits, choices[random.IntN(len(choices))])
	}
	if r.has(firstApply) {
		r.traits = slices.DeleteFunc(r.traits, func(t trait) bool { return t.needsObjects || t.outside != nil })
	}
	if !r.has(plainApply) { // the engines refuse these in the other modes
		r.traits = slices.DeleteFunc(r.traits, func(t trait) bool { return t.name == "-replace" || t.name == "-refresh=false" })
	}
	return r
}

func (r release) has(wanted trait) bool {
	return slices.ContainsFunc(r.traits, func(t trait) bool { return t.name == wanted.name })
}

// all joins one part of the traits.
func (r release) all(separator string, part func(trait) string) string {
	var parts []string
	for _, t := range r.traits {
		if part(t) != "" {
			parts = append(parts, part(t))
		}
	}
	return strings.Join(parts, separator)
}

// tries returns the names of the traits that a release gets far enough to try.
func (r release) tries() (names []string) {
	narrowed := slices.ContainsFunc(r.traits, func(t trait) bool { return t.narrows })
	for _, t := range r.traits {
		if t.stops {
			return []string{t.name}
		}
		if isConfiguration := t.before+t.after+t.always != ""; !narrowed || !isConfiguration {
			names = append(names, t.name)
		}
	}
	return names
}

// byCoverage returns the first releases, on each engine in turn. Each tries most of what those before it have not.
func byCoverage(count int) []release {
	const fewestToChooseFrom = 200
	var releases []release
	for seed := range max(count, fewestToChooseFrom) {
		releases = append(releases, drawRelease(seed))
	}
	tried := map[string]bool{}
	for i := range count {
		untried := func(r release) int {
			if r.seed%2 != i%2 {
				return -1
			}
			return len(slices.DeleteFunc(r.tries(), func(name string) bool { return tried[name] }))
		}
		slices.SortStableFunc(releases[i:], func(a, b release) int { return cmp.Compare(untried(b), untried(a)) })
		for _, name := range releases[i].tries() {
			tried[name] = true
		}
	}
	return releases[:count]
}
