package history_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/history/gittest"
	"github.com/tfsift/tfsift/internal/rootmodule"
)

type scenario struct {
	commits     []files
	uncommitted files
	// root is the root module's directory in the repository, and args go to the engine.
	root      string
	args      []string
	variables string
	objects   []object
	want      string
}

func run(t *testing.T, scenarios map[string]scenario) {
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := line(s.commits...)
			dir := checkOut(t, repo, "main")
			write(t, dir, s.uncommitted)
			root := classify(t, plan{s.objects, s.variables}, rootmodule.Options{Dir: filepath.Join(dir, s.root), EngineArgs: s.args})
			if got := verdicts(root); got != s.want {
				t.Errorf("got  %s\nwant %s", got, s.want)
			}
		})
	}
}

func mainTF(blocks ...string) files { return files{"main.tf": strings.Join(blocks, "")} }

var (
	a10, a20, a30 = thing("a", "size = 10"), thing("a", "size = 20"), thing("a", "size = 30")
	b1, b2        = thing("b", "size = 1"), thing("b", "size = 2")
	readme        = files{"README.md": "Hello\n"}
	readsVariable = thing("a", "size = var.size")
)

func TestTheTable(t *testing.T) {
	drifted := object{"fake_thing.a", size(10), size(80), size(20)}
	run(t, map[string]scenario{
		"an edit":                  {commits: []files{mainTF(a10), mainTF(a20), readme}, objects: []object{sized("a", 10, 20)}, want: "config fake_thing.a main.tf:2 @2"},
		"the last of two edits":    {commits: []files{mainTF(a10), mainTF(a30), mainTF(a20)}, objects: []object{sized("a", 10, 20)}, want: "config fake_thing.a main.tf:2 @3"},
		"an edit that takes back":  {commits: []files{mainTF(a10), mainTF(a20), mainTF(a10)}, objects: []object{sized("a", 20, 10)}, want: "config fake_thing.a main.tf:2 @3"},
		"an uncommitted edit":      {commits: []files{mainTF(a10)}, uncommitted: mainTF(b1, a20), objects: []object{sized("a", 10, 20)}, want: "config fake_thing.a main.tf:5 @"},
		"an edit over fresh drift": {commits: []files{mainTF(a10), mainTF(a20)}, objects: []object{drifted}, want: "conflict fake_thing.a main.tf:2 @2"},
		"a rollback before a later edit": {
			commits: []files{mainTF(a10, b1), mainTF(a20, b1), mainTF(a20, b2)},
			objects: []object{sized("a", 10, 20), sized("b", 2, 2)}, want: "config? disputed",
		},
		"a later edit that is itself being replaced": {
			commits: []files{mainTF(a10, b1), mainTF(a20, b1), mainTF(a20, b2), mainTF(a20, thing("b", "size = 3"))},
			objects: []object{sized("a", 10, 20), sized("b", 2, 3)}, want: "config? disputed; config fake_thing.b main.tf:5 @4",
		},
		"a later commit that only takes back": {
			commits: []files{mainTF(a10, b1), mainTF(a20, b2), mainTF(a20, b1)},
			objects: []object{sized("a", 10, 20), sized("b", 1, 1)}, want: "config fake_thing.a main.tf:2 @2",
		},
		"a later commit that only writes a default": {
			commits: []files{mainTF(a10, thing("b")), mainTF(a20, thing("b")), mainTF(a20, b1)},
			objects: []object{sized("a", 10, 20), sized("b", 1, 1)}, want: "config fake_thing.a main.tf:2 @2",
		},
		"never edited":            {commits: []files{mainTF(a20), readme}, objects: []object{sized("a", 80, 20)}, want: "drift? never asked"},
		"added and never edited":  {commits: []files{mainTF(b1), mainTF(b1, a20)}, objects: []object{sized("a", 80, 20)}, want: "drift? never asked"},
		"the last edit applied":   {commits: []files{mainTF(a10, b1), mainTF(a20, b2)}, objects: []object{sized("a", 80, 20), sized("b", 2, 2)}, want: "drift? never asked"},
		"an edit may be waiting":  {commits: []files{mainTF(a10), mainTF(a20)}, objects: []object{sized("a", 80, 20)}, want: "config? disputed"},
		"one commit is no past":   {commits: []files{mainTF(a20)}, objects: []object{sized("a", 80, 20)}, want: "config? unconfirmed"},
		"files newer than a plan": {commits: []files{mainTF(a10), mainTF(a30)}, objects: []object{sized("a", 10, 20)}, want: "config? unconfirmed"},
		"set over a zero":         {commits: []files{mainTF(thing("a")), mainTF(a20)}, objects: []object{sized("a", 0, 20)}, want: "config fake_thing.a main.tf:2 @2"},
		"set over what may be a default": {
			commits: []files{mainTF(thing("a")), mainTF(a20)}, objects: []object{sized("a", 5, 20)}, want: "config? disputed",
		},
		"set over a known default": {
			commits: []files{mainTF(block(`resource "aws_iam_role" "a"`)), mainTF(block(`resource "aws_iam_role" "a"`, "max_session_duration = 7200"))},
			objects: []object{{"aws_iam_role.a", `{"max_session_duration": 3600}`, "", `{"max_session_duration": 7200}`}}, want: "config aws_iam_role.a main.tf:2 @2",
		},
		"set over a zero that is not the default": {
			commits: []files{mainTF(block(`resource "aws_vpc" "a"`)), mainTF(block(`resource "aws_vpc" "a"`, "enable_dns_support = true"))},
			objects: []object{{"aws_vpc.a", `{"enable_dns_support": false}`, "", `{"enable_dns_support": true}`}}, want: "config? disputed",
		},
		"removed": {
			commits: []files{mainTF(thing("a", `name = "a"`, "size = 10")), mainTF(thing("a", `name = "a"`))},
			objects: []object{sized("a", 10, 5)}, want: "config fake_thing.a main.tf:3 @2",
		},
		"a new resource": {
			commits: []files{mainTF(b1), mainTF(b1, a20)},
			objects: []object{{"fake_thing.a", "null", "", size(20)}, sized("b", 1, 1)}, want: "config fake_thing.a main.tf:4 @2",
		},
		"a resource that is no longer commented out": {
			commits: []files{mainTF(b1, "/*\n", a20, "*/\n"), mainTF(b1, a20), readme},
			objects: []object{{"fake_thing.a", "null", "", size(20)}, sized("b", 1, 1)}, want: "config fake_thing.a main.tf:4 @2",
		},
		"a resource that state lost": {
			commits: []files{mainTF(b1, a20), readme}, objects: []object{{"fake_thing.a", "null", "", size(20)}, sized("b", 1, 1)}, want: "drift? never asked",
		},
		"an empty state": {commits: []files{mainTF(a20), readme}, objects: []object{{"fake_thing.a", "null", "", size(20)}}, want: "config"},
		"a removed resource": {
			commits: []files{mainTF(b1, a20), mainTF(b1)}, objects: []object{{"fake_thing.a", size(20), "", "null"}}, want: "config fake_thing.a main.tf:4 @2",
		},
		"a higher count": {
			commits: []files{mainTF(thing("a", "size = 1", "count = 1")), mainTF(thing("a", "size = 1", "count = 2"))},
			objects: []object{sized("a[0]", 1, 1), {"fake_thing.a[1]", "null", "", size(1)}}, want: "config fake_thing.a main.tf:3 @2",
		},
	})
}

// In each case the second commit raises a's size to 20, and state has 10.
func TestWhatElseShowsThatALaterCommitWasApplied(t *testing.T) {
	const proven, disputed = "config fake_thing.a main.tf:2 @2", "config? disputed"
	edit, bare, other := sized("a", 10, 20), thing("b"), thing("c")
	then := func(before, after string) []files {
		return []files{mainTF(a10, before), mainTF(a20, before), mainTF(a20, after)}
	}
	b := func(stored string) []object { return []object{edit, {address: "fake_thing.b", previous: stored}} }
	users := func(list string) string { return thing("b", "users = "+list) }
	inModule := files{"main.tf": a10 + block(`module "web"`, `source = "./web"`), "web/main.tf": b1}
	run(t, map[string]scenario{
		"a first value, where the default is zero": {commits: then(bare+other, b2+other), objects: append(b(size(2)), sized("c", 0, 0)), want: disputed},
		"a first value, where others have it too":  {commits: then(bare+other, b2+other), objects: append(b(size(2)), sized("c", 2, 2)), want: proven},
		"a first value beside a written zero": {
			commits: then(bare+thing("c", "size = 0"), b2+thing("c", "size = 0")), objects: append(b(size(2)), sized("c", 0, 0)), want: proven,
		},
		"a removed argument":            {commits: then(b2, bare), objects: b(size(0)), want: disputed},
		"a removal that waits":          {commits: then(b2, bare), objects: b(size(2)), want: proven},
		"a removed write-only argument": {commits: then(thing("b", "key_wo = 1"), bare), objects: b(`{"key_wo": null}`), want: proven},
		"an argument that came and went": {
			commits: []files{mainTF(a10, bare), mainTF(a20, b2), mainTF(a20, bare)}, objects: b(size(0)), want: proven,
		},
		"a removed item":     {commits: then(users(`["x", "y"]`), users(`["x"]`)), objects: b(`{"users": ["x"]}`), want: disputed},
		"a removed resource": {commits: then(b1, ""), objects: []object{edit}, want: disputed},
		"a removed module": {
			commits: []files{inModule, mainTF(a20, block(`module "web"`, `source = "./web"`)), mainTF(a20)}, objects: []object{edit}, want: disputed,
		},
		"a resource that is still to be deleted": {
			commits: then(b1, ""), objects: []object{edit, {"fake_thing.b", size(1), "", "null"}}, want: proven + "; config fake_thing.b main.tf:4 @3",
		},
		"a removed resource with no instance": {commits: then(thing("b", "count = 0"), ""), objects: []object{edit}, want: proven},
		"a resource that came and went": {
			commits: []files{mainTF(a10), mainTF(a20), mainTF(a20, b1), mainTF(a20)}, objects: []object{edit}, want: proven,
		},
		"a resource that was never created": {
			commits: []files{mainTF(a10), mainTF(a10, b1), mainTF(a20, b1), mainTF(a20)}, objects: []object{edit}, want: "config fake_thing.a main.tf:2 @3",
		},
	})
}

// In each case state has a's last size, and the object has its first.
func TestAFailedUpdateMayHaveHeldSeveralEdits(t *testing.T) {
	const mayHaveFailed = "config? disputed"
	undone, a25 := object{"fake_thing.a", size(30), size(10), size(30)}, thing("a", "size = 25")
	noted := func(n int, note string) string { return thing("a", fmt.Sprint("size = ", n), "note = "+note) }
	withNote := func(n, note int) string { return fmt.Sprintf(`{"size": %d, "note": %d}`, n, note) }
	var many []files
	for n := 10; n <= 30; n++ {
		many = append(many, mainTF(thing("a", fmt.Sprint("size = ", n))))
	}
	three := []files{mainTF(a10, b1), mainTF(a20, b2), mainTF(a25, b2), mainTF(a30, b2)}
	run(t, map[string]scenario{
		"two":                        {commits: []files{mainTF(a10), mainTF(a20), mainTF(a30)}, objects: []object{undone}, want: mayHaveFailed},
		"two, beside one that works": {commits: []files{mainTF(a10, b1), mainTF(a20, b2), mainTF(a30, b2)}, objects: []object{undone, sized("b", 2, 2)}, want: mayHaveFailed},
		"two, of which the first reached the object": {
			commits: []files{mainTF(noted(10, "1")), mainTF(noted(20, "2")), mainTF(noted(30, "2"))},
			objects: []object{{"fake_thing.a", withNote(30, 2), withNote(10, 2), withNote(30, 2)}}, want: "drift",
		},
		"three, beside another failure": {commits: three, objects: []object{undone, {"fake_thing.b", size(2), size(1), size(2)}}, want: mayHaveFailed + "; " + mayHaveFailed},
		"three, of which one is live":   {commits: three, objects: []object{undone, sized("b", 2, 2)}, want: "drift"},
		"a much older value":            {commits: many, objects: []object{undone}, want: "drift"},
	})
}

// State has the last commit's value, and the object has the one before, or one that no commit asked for.
func TestAFailedUpdateMayHaveHeldTheEditOfAnItem(t *testing.T) {
	scenarios := map[string]scenario{}
	for name, c := range map[string]struct{ before, after, other string }{
		"a removed item":        {`["admin", "read"]`, `["read"]`, `["list", "read"]`},
		"an added item":         {`["read"]`, `["admin", "read"]`, `["admin"]`},
		"a removed object":      {`[{"port": 22}, {"port": 443}]`, `[{"port": 443}]`, `[{"port": 25}, {"port": 443}]`},
		"an item in a document": {`"{\"can\": [\"read\", \"sudo\"]}"`, `"{\"can\": [\"read\"]}"`, `"{\"can\": [\"read\", \"list\"]}"`},
		"removed lines":         {`"start\nallow all\npermit root\nend\n"`, `"start\nend\n"`, `"start\nallow all\npermit guest\nend\n"`},
	} {
		commits := []files{mainTF(thing("a", "users = "+c.before)), mainTF(thing("a", "users = "+c.after))}
		with := func(live string) []object {
			stored := `{"users": ` + c.after + `}`
			return []object{{"fake_thing.a", stored, `{"users": ` + live + `}`, stored}}
		}
		scenarios[name] = scenario{commits: commits, objects: with(c.before), want: "config? disputed"}
		scenarios[name+", and another outside"] = scenario{commits: commits, objects: with(c.other), want: "drift"}
	}
	run(t, scenarios)
}

func TestAFailedUpdateMayHaveHeldTheEditOfADataSource(t *testing.T) {
	undone := object{"fake_thing.a", size(30), size(10), size(30)}
	reader := thing("a", "size = data.fake_document.d.size")
	lookUp := func(name string) string { return block(`data "fake_document" "d"`, `name = "`+name+`"`) }
	old, edited := mainTF(lookUp("old"), reader, b1), mainTF(lookUp("new"), reader, b1)
	run(t, map[string]scenario{
		"the last edit": {commits: []files{old, edited}, objects: []object{undone}, want: "config? disputed"},
		"no edit":       {commits: []files{old, readme}, objects: []object{undone}, want: "drift"},
		"a later commit is live": {
			commits: []files{old, edited, mainTF(lookUp("new"), reader, b2)}, objects: []object{undone, sized("b", 2, 2)}, want: "drift",
		},
	})
}

func TestTheChangedLineIsNamed(t *testing.T) {
	edit := []object{sized("a", 10, 20)}
	declares, sets := `variable "size" {}`+"\n", func(n string) string { return "other = 1\nsize = " + n + "\n" }
	call := func(arguments ...string) string {
		return block(`module "web"`, append([]string{`source = "./web"`}, arguments...)...)
	}
	withDefault := func(n string) string { return block(`variable "size"`, "default = "+n) }
	run(t, map[string]scenario{
		"a default": {
			commits:   []files{mainTF(readsVariable, withDefault("10")), mainTF(readsVariable, withDefault("20"))},
			variables: `{"size": 20}`, objects: edit, want: "config var.size main.tf:5 @2",
		},
		"a local among others that change": {
			commits: []files{
				mainTF(thing("a", "size = local.base * local.factor"), block("locals", "other = 1", "base = 5", "factor = 2")),
				mainTF(thing("a", "size = local.base * local.factor # doubled"), block("locals", "other = 20", "base = 5", "factor = 4")),
			}, objects: edit, want: "config local.factor main.tf:7 @2",
		},
		"terraform.tfvars in a directory": {
			commits: []files{{"envs/prod/main.tf": readsVariable + declares, "envs/prod/terraform.tfvars": sets("10")}, {"envs/prod/terraform.tfvars": sets("20")}},
			root:    "envs/prod", variables: `{"size": 20}`, objects: edit, want: "config var.size envs/prod/terraform.tfvars:2 @2",
		},
		"a new auto.tfvars.json over a default": {
			commits:   []files{mainTF(readsVariable, withDefault("10")), {"a.auto.tfvars.json": "{\n\"size\": 20\n}"}, readme},
			variables: `{"size": 20}`, objects: edit, want: "config var.size a.auto.tfvars.json:2 @2",
		},
		"a removed line of tfvars": {
			commits:   []files{{"main.tf": readsVariable + withDefault("20"), "terraform.tfvars": sets("10")}, {"terraform.tfvars": "other = 1\n"}, readme},
			variables: `{"size": 20}`, objects: edit, want: "config var.size terraform.tfvars:2 @2",
		},
		"-var-file, renamed since": {
			commits: []files{{"main.tf": readsVariable + declares, "old.tfvars": sets("10")}, {"old.tfvars": sets("20")}, {"old.tfvars": gittest.Removed, "env/prod.tfvars": sets("20")}},
			args:    []string{"-var-file=env/prod.tfvars"}, variables: `{"size": 20}`, objects: edit, want: "config var.size old.tfvars:2 @2",
		},
		"two files that could be the -var-file": {
			commits:   []files{{"main.tf": readsVariable + declares, "env/prod.tfvars": sets("10"), "env/test.tfvars": sets("20")}, {"env/prod.tfvars": sets("20")}},
			variables: `{"size": 20}`, objects: edit, want: "config? unconfirmed",
		},
		"the only file that has the plan's values": {
			commits:   []files{{"main.tf": readsVariable + declares, "env/prod.tfvars": sets("10"), "env/test.tfvars": sets("1")}, {"env/prod.tfvars": sets("20")}},
			variables: `{"size": 20}`, objects: edit, want: "config var.size env/prod.tfvars:2 @2",
		},
		"a module's input": {
			commits: []files{{"main.tf": call("size = 10"), "web/main.tf": readsVariable + declares}, mainTF(call("size = 20"))},
			objects: []object{sized("a", 10, 20).inWebModule()}, want: "config module.web main.tf:3 @2",
		},
		"a module that moved to another directory": {
			commits: []files{
				{"main.tf": block(`module "web"`, `source = "./old"`), "old/main.tf": a10}, {"old/main.tf": a20},
				{"main.tf": call(), "old/main.tf": gittest.Removed, "web/main.tf": a20},
			}, objects: []object{sized("a", 10, 20).inWebModule()}, want: "config fake_thing.a old/main.tf:2 @2",
		},
		"a root module that moved": {
			commits: []files{{"old/main.tf": a10}, {"old/main.tf": a20}, {"old/main.tf": gittest.Removed, "new/main.tf": a20}},
			root:    "new", objects: edit, want: "config fake_thing.a old/main.tf:2 @2",
		},
		"a block that moved to another file": {
			commits: []files{mainTF(a10, b1), {"main.tf": b1, "a.tf": "\n" + a20}}, objects: edit, want: "config fake_thing.a a.tf:3 @2",
		},
		"a moved block that was deleted since": {
			commits: []files{mainTF(thing("old", "size = 10")), mainTF(thing("old", "size = 20")), mainTF(a20, block("moved", "from = fake_thing.old", "to = fake_thing.a")), mainTF(a20)},
			objects: edit, want: "config fake_thing.old main.tf:2 @2",
		},
		"a resource that moved into a module": {
			commits: []files{mainTF(a10), mainTF(a20), {"main.tf": call() + block("moved", "from = fake_thing.a", "to = module.web.fake_thing.a"), "web/main.tf": a20}},
			objects: []object{sized("a", 10, 20).inWebModule()}, want: "config fake_thing.a main.tf:2 @2",
		},
		"an override file": {
			commits: []files{mainTF(a10), {"override.tf": a20}, readme}, objects: edit, want: "config fake_thing.a override.tf:2 @2",
		},
		"a linked file": {
			commits: []files{{"shared/a.tf": a10, "prod/a.tf": gittest.Link + "../shared/a.tf"}, {"shared/a.tf": a20}, readme},
			root:    "prod", objects: edit, want: "config fake_thing.a shared/a.tf:2 @2",
		},
		"a YAML file": {
			commits: []files{
				{"main.tf": thing("a", `size = yamldecode(file("${path.module}/sizes.yaml")).a`), "sizes.yaml": "b: 10\na: 10\n"},
				{"sizes.yaml": "b: 20\na: 20\n"},
			}, objects: edit, want: "config sizes.yaml:2 @2",
		},
		"each line of a template": {
			commits: []files{
				{"main.tf": thing("a", `text = templatefile("run.tftpl", { port = 80 })`), "run.tftpl": "#!/bin/sh\nA=1\nrun\nPORT=${port}\nend\nC=1\n"},
				{"run.tftpl": "#!/bin/sh\nA=2\nrun\nPORT=${port}\nend\nC=1\n"}, mainTF(thing("a", `text = templatefile("run.tftpl", { port = 81 })`)),
			},
			objects: []object{{"fake_thing.a", `{"text": "#!/bin/sh\nA=1\nrun\nPORT=80\nend\nC=9\n"}`, "", `{"text": "#!/bin/sh\nA=2\nrun\nPORT=81\nend\nC=1\n"}`}},
			want:    "config run.tftpl:2 @2; config fake_thing.a main.tf:2 @3; drift? never asked",
		},
		"each key of a map": {
			commits: []files{mainTF(thing("a", "tags = {", `a = 1`, `b = "x"`, "}")), mainTF(thing("a", "tags = {", `a = 2`, `b = "x"`, `c = "y"`, "}"))},
			objects: []object{{"fake_thing.a", `{"tags": {"a": "1", "b": "hot", "d": "new"}}`, "", `{"tags": {"a": "2", "b": "x", "c": "y"}}`}},
			want:    "config fake_thing.a main.tf:3 @2; drift? never asked; config fake_thing.a main.tf:5 @2; drift? never asked",
		},
		"each field of a document": {
			commits: []files{mainTF(thing("a", "policy = <<EOT", `{"b":  1,`, `"a": 1}`, "EOT")), mainTF(thing("a", "policy = <<EOT", `{"b": 1,`, `"a": 2}`, "EOT"))},
			objects: []object{{"fake_thing.a", `{"policy": "{\"a\":1,\"b\":7}"}`, "", `{"policy": "  {\"b\": 1,\n  \"a\": 2}\n"}`}},
			want:    "config fake_thing.a main.tf:4 @2; drift? never asked",
		},
		"each element of a set": {
			commits: []files{mainTF(thing("a", "users = [", `"b",`, "]")), mainTF(thing("a", "users = [", `"b",`, `"a",`, "]"))},
			objects: []object{{"fake_thing.a", `{"users": ["b", "z"]}`, "", `{"users": ["a", "b"]}`}},
			want:    "config fake_thing.a main.tf:4 @2; drift? never asked",
		},
	})
}

func TestWhatIsNotInGitIsNeverRuledOut(t *testing.T) {
	hotfix := []object{sized("a", 80, 20)}
	withDefault := mainTF(readsVariable, block(`variable "size"`, "default = 20"))
	installed := files{
		".terraform/modules/modules.json": `{"Modules": [{"Key": "web", "Dir": ".terraform/modules/web"}]}`,
		".terraform/modules/web/main.tf":  readsVariable + block(`variable "size"`, "default = 20"),
	}
	call := func(version string, arguments ...string) files {
		return mainTF(block(`module "web"`, append([]string{`source = "acme/web/fake"`, `version = "` + version + `"`}, arguments...)...))
	}
	lock := func(version string) files {
		return files{".terraform.lock.hcl": block(`provider "example.test/fake/fake"`, `version = "`+version+`"`, `hashes = ["`+version+`"]`)}
	}
	readsData := func(class string) files {
		return mainTF(thing("a", "size = data.fake_size.x.size"), block(`data "fake_size" "x"`, "class = "+class))
	}
	inModule := []object{sized("a", 80, 20).inWebModule()}
	run(t, map[string]scenario{
		"a default is in git":      {commits: []files{withDefault, readme}, variables: `{"size": 20}`, objects: hotfix, want: "drift? never asked"},
		"-var with the same value": {commits: []files{withDefault, readme}, args: []string{"-var", "size=20"}, variables: `{"size": "20"}`, objects: hotfix, want: "config? unconfirmed"},
		"a value from nowhere":     {commits: []files{withDefault, readme}, variables: `{"size": 30}`, objects: []object{sized("a", 20, 30)}, want: "config? unconfirmed"},
		"an untracked tfvars": {
			commits: []files{withDefault, readme}, uncommitted: files{"terraform.tfvars": "size = 30"},
			variables: `{"size": 30}`, objects: []object{sized("a", 80, 30)}, want: "config? unconfirmed",
		},
		"an untracked file": {
			commits: []files{mainTF(thing("a", `size = file("size")`)), readme}, uncommitted: files{"size": "20"}, objects: hotfix, want: "config? disputed",
		},
		"a data source": {
			commits: []files{mainTF(thing("a", "size = data.fake_size.x.size"), block(`data "fake_size" "x"`)), readme}, objects: hotfix, want: "config? unconfirmed",
		},
		"an edit of a data source's argument": {
			commits: []files{readsData(`"small"`), readsData(`"large"`), readme}, objects: hotfix, want: "config? disputed",
		},
		"a module of one version":     {commits: []files{call("1.0.0"), readme}, uncommitted: installed, objects: inModule, want: "drift? never asked"},
		"a module of a version range": {commits: []files{call("~> 1.0"), readme}, uncommitted: installed, objects: inModule, want: "drift? never asked"},
		"an input of such a module":   {commits: []files{call("~> 1.0", "size = 20"), readme}, uncommitted: installed, objects: inModule, want: "drift? never asked"},
		"a module's version bump":     {commits: []files{call("1.0.0"), call("2.0.0"), readme}, uncommitted: installed, objects: inModule, want: "config? disputed"},
		"an input edited with a bump": {commits: []files{call("1.0.0", "size = 80"), call("2.0.0", "size = 20")}, uncommitted: installed, objects: inModule, want: "config module.web main.tf:4 @2"},
		"a provider's upgrade": {
			commits: []files{mainTF(thing("a")), lock("1.0.0"), lock("2.0.0"), readme}, objects: hotfix, want: "config? disputed",
		},
		"an upgrade beside a written value": {commits: []files{mainTF(a20), lock("1.0.0"), lock("2.0.0")}, objects: hotfix, want: "drift? never asked"},
		"a submodule's new commit": {
			commits: []files{
				{"main.tf": block(`module "web"`, `source = "./lib/web"`), "lib": gittest.Submodule + strings.Repeat("a", 40)},
				{"lib": gittest.Submodule + strings.Repeat("b", 40)}, readme,
			}, uncommitted: files{"lib/web/main.tf": a20}, objects: inModule, want: "config? disputed",
		},
	})
}

func TestTheLineIsFoundByWhatTheValueReads(t *testing.T) {
	net := block(`resource "fake_thing" "a"`, "count = var.on ? 1 : 0") + `variable "on" { default = true }` + "\n"
	call := func(arguments ...string) string {
		return block(`module "web"`, append([]string{`source = "./web"`}, arguments...)...)
	}
	listed := func(lines ...string) files {
		return mainTF(thing("a", "policy = jsonencode({ Statement = [", strings.Join(lines, "\n"), "] })"))
	}
	statement := func(sid, action string) string { return "{\nSid = \"" + sid + "\"\nAction = \"" + action + "\"\n}" }
	policy := func(statements string) string { return fmt.Sprintf(`{"policy": %q}`, `{"Statement":[`+statements+`]}`) }
	manyKeys := func(size int) files {
		var keys []string
		for i := range 150 {
			keys = append(keys, fmt.Sprintf("k%d = %d", i, size))
		}
		return mainTF(thing("a", "size = each.value * 2", "for_each = {", strings.Join(keys, "\n"), "}"))
	}
	const read, write, reread = `{"Action":"get","Sid":"r"}`, `{"Action":"put","Sid":"w"}`, `{"Action":"head","Sid":"r"}`
	run(t, map[string]scenario{
		"a deletion among rewritten neighbours": {
			commits: []files{{"main.tf": call("a = 1", "b = 1", "on = true"), "web/main.tf": net}, mainTF(call("a = 2", "on = false"))},
			objects: []object{object{"fake_thing.a[0]", size(1), "", "null"}.inWebModule()}, want: "config module.web main.tf:4 @2",
		},
		"one of very many keys": {
			commits: []files{manyKeys(1), manyKeys(2)}, objects: []object{sized(`a["k149"]`, 2, 4)}, want: "config fake_thing.a main.tf:153 @2",
		},
		"a new module call": {
			commits: []files{{"main.tf": b1, "web/main.tf": net}, mainTF(b1, call("port = 80", "on = true"))},
			objects: []object{sized("b", 1, 1), object{"fake_thing.a[0]", "null", "", size(1)}.inWebModule()}, want: "config module.web main.tf:4 @2",
		},
		"a new item before an edited one": {
			commits: []files{listed(statement("r", "get")), listed(statement("w", "put")+",", statement("r", "head"))},
			objects: []object{{"fake_thing.a", policy(read), "", policy(write + "," + reread)}},
			want:    "config fake_thing.a main.tf:3 @2; config fake_thing.a main.tf:9 @2",
		},
		"a new last item of a JSON file": {
			commits: []files{
				{"main.tf": thing("a", `policy = file("p.json")`), "p.json": "{\"Statement\": [\n" + read + "\n]}"},
				{"p.json": "{\"Statement\": [\n" + read + ",\n" + write + "\n]}"},
			},
			objects: []object{{"fake_thing.a", policy(read), "", policy(read + "," + write)}}, want: "config p.json:3 @2",
		},
		"a removed item, after a neighbour was reformatted": {
			commits: []files{mainTF(thing("a", `users = ["a", "b", "c"]`)), mainTF(thing("a", "users = [", `"a",`, `"c",`, "]"))},
			objects: []object{{"fake_thing.a", `{"users": ["a", "b", "c"]}`, "", `{"users": ["a", "c"]}`}}, want: "config fake_thing.a main.tf:4 @2",
		},
	})
}

func TestAPolicyDocumentIsWorkedOut(t *testing.T) {
	document := func(actions ...string) files {
		return mainTF(thing("a", "policy = data.aws_iam_policy_document.a.json"), `data "fake_account" "a" {}`+"\n",
			block(`data "aws_iam_policy_document" "a"`, "statement {", `sid = "s"`, "resources = [data.fake_account.a.id]", "actions = [", strings.Join(actions, ",\n"), "]", "}"))
	}
	policy := func(actions, more string) string {
		return fmt.Sprintf(`{"policy": %q}`, `{"Version":"2012-10-17","Statement":[{"Sid":"s","Effect":"Allow","Action":[`+actions+`],"Resource":"x"}`+more+`]}`)
	}
	commits := []files{document(`"a"`), document(`"a"`, `"b"`), document(`"a"`, `"b"`, `"c"`)}
	run(t, map[string]scenario{
		"each edit has its commit": {
			commits: commits, objects: []object{{"fake_thing.a", policy(`"a"`, ""), "", policy(`"c","b","a"`, "")}},
			want: "config data.aws_iam_policy_document.a main.tf:12 @3; config data.aws_iam_policy_document.a main.tf:11 @2",
		},
		"a hotfix beside an unknown field has none": {
			commits: commits, want: "drift? never asked",
			objects: []object{{"fake_thing.a", policy(`"c","b","a"`, `,{"Sid":"hot","Effect":"Deny"}`), "", policy(`"c","b","a"`, "")}},
		},
	})
}

func TestAGuessMentionsTheCommitOfItsOwnKey(t *testing.T) {
	packed := func(a, b string) files {
		return mainTF(thing("a", fmt.Sprintf("parts = { a = base64gzip(%q), b = base64gzip(%q) }", a, b)))
	}
	dir := checkOut(t, line(packed("1", "1"), packed("2", "1"), packed("2", "2")), "main")
	changed := object{"fake_thing.a", `{"parts": {"a": "old", "b": "old"}}`, "", `{"parts": {"a": "new", "b": "new"}}`}
	root := classify(t, plan{objects: []object{changed}}, rootmodule.Options{Dir: dir})
	for i, revision := range []string{"HEAD~1", "HEAD"} {
		if commit := git(t, dir, "rev-parse", revision)[:7]; !strings.Contains(root.Diffs[i].Evidence, commit) {
			t.Errorf("%s: %q does not mention %s", root.Diffs[i].ID, root.Diffs[i].Evidence, commit)
		}
	}
}
