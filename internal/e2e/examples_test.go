//go:build e2e

package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

// example is a worked example of docs/getting-started.md, with the stack that it is about.
type example struct {
	*enginetest.Stack
	t      *testing.T
	blocks []string
}

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)\n```")

func openExample(t *testing.T, heading, configuration string) *example {
	t.Parallel()
	e := &example{Stack: enginetest.New(t, enginetest.Terraform), t: t}
	page, err := os.ReadFile("../../docs/getting-started.md")
	if err == nil {
		err = os.CopyFS(e.Dir, os.DirFS(filepath.Join("testdata", "situations", configuration)))
	}
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "\n### "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n##")
	for _, match := range shellBlock.FindAllStringSubmatch(section, -1) {
		e.blocks = append(e.blocks, match[1])
	}
	t.Cleanup(func() {
		if len(e.blocks) > 0 && !t.Failed() && !t.Skipped() {
			t.Errorf("these commands were not run: %q", e.blocks)
		}
	})
	return e
}

func (e *example) up() { e.Up(e.Read("main.tf")) }

// runNextBlock runs the commands as they are printed. Each must exit 0, unless its comment says otherwise.
func (e *example) runNextBlock() {
	e.t.Helper()
	if len(e.blocks) == 0 {
		e.t.Fatal("the section has no more commands")
	}
	for command := range strings.Lines(strings.ReplaceAll(e.blocks[0], "\\\n", "")) {
		code := 0
		if strings.Contains(command, "# exits 2") {
			code = 2
		}
		e.t.Log(command, e.Shell(command).Exits(code).Output())
	}
	e.blocks = e.blocks[1:]
}

func TestExampleOfTheRolledImage(t *testing.T) {
	const scaleSet = inGroup + "Microsoft.Compute/virtualMachineScaleSets/web"
	e := openExample(t, "The rolled image", "rolled-image")
	cloud := startAzure(t, e.Stack)
	e.up()
	cloud.rewrite(scaleSet, "images/web-1", "images/web-2")
	e.runNextBlock()

	cloud.rewrite(scaleSet, "images/web-2", "images/web-3")
	e.Edit("main.tf", "= 2", "= 3")
	e.runNextBlock()
	wantRemote(t, cloud.read(scaleSet), []string{"images/web-3", `"capacity": 3`}, nil)

	e.Edit("main.tf", "web-1", "web-9")
	e.runNextBlock()
	wantRemote(t, cloud.read(scaleSet), []string{"images/web-9"}, nil)
	cloud.rewrite(scaleSet, "images/web-9", "images/web-10")
	e.Tfsift("check").Exits(0)
}

func TestExampleOfThePlatformsAdditions(t *testing.T) {
	const app = inGroup + "Microsoft.Logic/workflows/app"
	e := openExample(t, "The platform's additions", "platform-additions")
	cloud := startAzure(t, e.Stack)
	e.Run("init")
	e.Tfsift("apply", "--auto-approve").Exits(0)
	cloud.call(http.MethodPut, "/mock/policy", `{"tags": {"CostCenter": "42"}}`)
	cloud.rewrite(app)
	e.runNextBlock()

	writes := cloud.writesTo("subnets")
	e.Edit("main.tf", `"test"`, `"prod"`)
	e.runNextBlock()
	wantRemote(t, cloud.read(app), []string{`"CostCenter": "42"`, `"env": "prod"`, `"connectionName": "blob"`}, nil)
	if more := cloud.writesTo("subnets") - writes; writes == 0 || more > 0 {
		t.Errorf("the subnet was written to %d times at first, and %d times under its rule", writes, more)
	}
}

func TestExampleOfTheSharedSet(t *testing.T) {
	const network = inGroup + "Microsoft.Network/virtualNetworks/net"
	const subnet, storage = network + "/subnets/data", `{"service": "Microsoft.Storage"}`
	e := openExample(t, "The shared set", "shared-set")
	cloud := startAzure(t, e.Stack)
	cloud.call(http.MethodPut, network, `{"location": "westeurope"}`)
	e.up()
	cloud.rewrite(subnet, storage, storage+`, {"service": "Microsoft.KeyVault"}`)
	e.runNextBlock()

	cloud.rewrite(subnet, storage+", ", "")
	e.Edit("main.tf", "Microsoft.Sql", "Microsoft.Web")
	e.runNextBlock()
	wantRemote(t, cloud.read(subnet), []string{"Microsoft.KeyVault", "Microsoft.Storage", "Microsoft.Web"}, []string{"Microsoft.Sql"})
}

func TestExampleOfTheRewrittenValue(t *testing.T) {
	e := openExample(t, "The rewritten value", "rewritten-value")
	docker := startDocker(t, e.Stack)
	container := func() string { return docker.call(http.MethodGet, "/containers/app/json", "") }
	e.up()
	first := container()
	e.runNextBlock()
	if now := container(); now != first {
		t.Errorf("the container went from\n%s\nto\n%s", first, now)
	}

	e.Edit("main.tf", "v2.20.2", "v2.20.3")
	e.runNextBlock()
	wantRemote(t, container(), []string{"app:v2.20.3"}, nil)
}

func TestExampleOfEmptyForNull(t *testing.T) {
	e := openExample(t, "Empty for null", "empty-for-null")
	cloud := startAzure(t, e.Stack)
	e.up()
	e.runNextBlock()

	cloud.call(http.MethodPatch, subscription+"/resourceGroups/MyResourceGroup", `{"tags": {"by": "hand"}}`)
	e.runNextBlock()
}

func TestExampleOfTheLatestImage(t *testing.T) {
	e := openExample(t, "The latest image", "latest-image")
	moto := startMoto(t, e.Stack)
	ec2 := func(parameters string) string { return moto.query("ec2", "Version=2016-11-15&Action="+parameters) }
	builder := regexp.MustCompile(`\bi-\w+`).FindString(ec2("RunInstances&ImageId=ami-12c6146b&MinCount=1&MaxCount=1"))
	publish := func(name string) string {
		return regexp.MustCompile(`ami-\w+`).FindString(ec2("CreateImage&InstanceId=" + builder + "&Name=" + name))
	}
	servers := func() string {
		return ec2("DescribeInstances&Filter.1.Name=instance-state-name&Filter.1.Value.1=running")
	}
	first := publish("jammy-1")
	publish("noble-1")
	e.up()
	second := publish("jammy-2")
	e.Edit("main.tf", `Team = "web"`, `Team = "shop"`)
	e.runNextBlock()
	wantRemote(t, servers(), []string{first, ">shop<"}, []string{second})

	third := publish("jammy-3")
	e.runNextBlock()
	wantRemote(t, servers(), []string{third}, []string{first})

	e.Edit("main.tf", "jammy", "noble")
	e.runNextBlock()
}

func TestExampleOfTheOpenPort(t *testing.T) {
	const ssh = "SecurityGroupIngress&Version=2016-11-15&GroupName=edge&IpPermissions.1.IpProtocol=tcp" +
		"&IpPermissions.1.FromPort=22&IpPermissions.1.ToPort=22&IpPermissions.1.IpRanges.1.CidrIp=0.0.0.0/0"
	e := openExample(t, "The open port", "open-port")
	moto := startMoto(t, e.Stack)
	e.Run("init")
	e.Shell("tfsift init && tfsift apply --auto-approve").Exits(0)
	moto.query("ec2", "Action=Authorize"+ssh)
	e.Edit("main.tf", `"1"`, `"2"`)
	e.runNextBlock()

	moto.query("ec2", "Action=Revoke"+ssh)
	e.runNextBlock()
}

func TestExampleOfTheRename(t *testing.T) {
	e := openExample(t, "The rename", "rename")
	moto := startMoto(t, e.Stack)
	ids := func() string {
		answer := moto.query("iam", "Action=ListPolicies&Scope=Local") + moto.query("iam", "Action=GetUser&UserName=cy")
		return strings.Join(regexp.MustCompile(`<(Policy|User)Id>\w+`).FindAllString(answer, -1), " ")
	}
	e.up()
	before := ids()
	e.Write("main.tf", strings.NewReplacer(`"old"`, `"orders"`, ".old.", ".orders.", `"bo", `, "").Replace(e.Read("main.tf")))
	e.runNextBlock()

	e.Edit("main.tf", "count = length(local.users)", "for_each = toset(local.users)", "local.users[count.index]", "each.key")
	e.runNextBlock()
	if after := ids(); after != before || len(strings.Fields(before)) != 2 {
		t.Errorf("the policy and Cy's user were %q, and are %q", before, after)
	}
	wantRemote(t, moto.query("iam", "Action=ListUsers"), []string{">ann<", ">cy<"}, []string{">bo<"})
}
