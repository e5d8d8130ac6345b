//go:build e2e

package e2e

import (
	"encoding/json"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
	"github.com/tfsift/tfsift/internal/history/gittest"
)

// editCommit edits a file of testdata/commits.
type editCommit struct {
	subject, file string
	oldNew        []string
	// lines maps a pattern for the ids of the diffs that it causes to a text on the line to be named.
	lines map[string]string
}

func blames(patternsAndLines ...string) map[string]string {
	lines := map[string]string{}
	for i := 0; i < len(patternsAndLines); i += 2 {
		lines[patternsAndLines[i]] = patternsAndLines[i+1]
	}
	return lines
}

var unapplied = []editCommit{
	{"Keep logs longer", "main.tf", []string{"default = 7", "default = 14"}, nil},
	{"Tidy the network", "main.tf", []string{`["10.0.1.0/24"]`, "[\n    \"10.0.1.0/24\",\n    \"10.0.2.0/24\",\n  ]",
		"  zones       = 1\n  has_gateway = true\n", "  has_gateway   = false\n  has_flow_logs = true\n  has_hostnames = true\n"},
		blames(`aws_subnet`, `"10.0.2.0/24"`, `aws_internet_gateway`, "has_gateway", `\.flow`, "has_flow_logs", `enable_dns_hostnames`, "has_hostnames")},
	{"Push images", "iam.tf", []string{"      \"ecr:BatchGetImage\",\n", "      \"ecr:PutImage\",\n      \"ecr:BatchGetImage\",\n"}, blames(`ecr:PutImage`, "ecr:PutImage")},
	{"Describe volumes", "iam.tf", []string{`["ec2:DescribeInstances"]`, `["ec2:DescribeInstances", "ec2:DescribeVolumes"]`}, blames(`DescribeVolumes|base_policy`, "DescribeVolumes")},
	{"Log in Ohio", "iam.tf", []string{`values   = ["us-east-1"]`, `values   = ["us-east-2"]`}, blames(`RequestedRegion`, "us-east-2")},
	{"Sign with keys", "iam.tf", []string{"  statement {\n    sid = \"Images\"", "  statement { # new\n    sid       = \"Keys\"\n    actions   = [\"kms:Sign\"]\n    resources = [\"*\"]\n  }\n\n  statement {\n    sid = \"Images\""},
		blames(`"Keys"`, "# new")},
	{"Publish no more", "iam.tf", []string{"  statement {\n    sid       = \"Old\"\n    actions   = [\"sns:Publish\"]\n    resources = [\"*\"]\n  }\n", "  # No publishing.\n"},
		blames(`"Old"`, "No publishing")},
	{"Delete no repository", "iam.tf", []string{"      \"ecr:DeleteRepository\",\n", "      # Nothing is deleted.\n"}, blames(`DeleteRepository`, "Nothing is deleted")},
	{"Trust a build service", "iam.tf", []string{"      }\n    ]\n  })",
		"      },\n      { # builds\n        Effect    = \"Allow\"\n        Action    = \"sts:AssumeRole\"\n        Principal = { Service = \"codebuild.amazonaws.com\" }\n      }\n    ]\n  })"},
		blames(`aws_iam_role.ci`, "# builds")},
	{"Describe keys", "iam.tf", []string{"\"kms:Decrypt\"\n", "\"kms:Decrypt\",\n            \"kms:DescribeKey\"\n"}, blames(`aws_iam_policy.read`, "kms:DescribeKey")},
	{"Name the repository once", "iam.tf", []string{`:repository/app"]`, `:${local.repository}"]`, "output \"base", "locals {\n  repository = \"repository/app\"\n}\n\noutput \"base"}, nil},
	{"Change owner and tier", "main.tf", []string{`"platform"`, `"runtime"`, `Tier = "batch"`, `Tier = "queue"`}, blames(`tags.*Owner`, `"runtime"`, `tags.*Tier`, `"queue"`)},
	{"Tune the services", "main.tf", []string{"timeout = 30\n      actions = [\"s3:GetObject\"]", "timeout = 45\n      actions = [\"s3:GetObject\", \"s3:GetObjectAcl\"]", "      timeout = 60\n", "      # The default will do.\n"},
		blames(`"api".*aws_sfn_activity`, "timeout = 45", `GetObjectAcl`, "GetObjectAcl", `"worker".*aws_sfn_activity`, "The default will do")},
	{"Replace a service", "main.tf", []string{"    legacy = {\n      actions = [\"s3:ListBucket\"]\n    }\n", "    # Retired.\n", "  services = {\n", "  services = {\n    mailer = {\n      actions = [\"ses:SendEmail\"]\n    }\n"},
		blames(`"legacy"`, "Retired", `"mailer"`, "mailer")},
	{"Trust ECS", "modules/service/main.tf", []string{`["lambda.amazonaws.com"]`, "[\n    \"lambda.amazonaws.com\",\n    \"ecs-tasks.amazonaws.com\",\n  ]"}, blames(`ecs-tasks`, "ecs-tasks")},
	{"Call a module", "main.tf", []string{"module \"service\" {", "module \"cron\" {\n  source    = \"./modules/service\"\n  name      = \"cron\"\n  actions   = [\"s3:GetObject\"]\n  retention = 30\n  tags      = {}\n}\n\nmodule \"service\" {"},
		blames(`module.cron`, `module "cron"`)},
	{"Go green", "settings.yaml", []string{"value: blue\n  about: Which side is live", "value: green\n  about: The live side\n- name: region\n  value: east\n  about: Where"},
		blames(`"colour".*insecure_value`, "green", `"colour".*description`, "The live side", `setting\["region"`, "name: region")},
	{"Wait longer", "templates/proxy.tftpl", []string{"30s", "90s"}, blames(`proxy.*(timeout|line 4)`, "90s")},
	{"Move the port", "main.tf", []string{"port = 8080", "port = 9090"}, blames(`proxy.*(listen|line 1)`, "9090")},
	{"Narrow SSH and add metrics", "main.tf", []string{"{ port = 22, cidr = \"10.1.0.0/16\", description = \"ssh\" },",
		"{ port = 9100, cidr = \"10.2.0.0/16\", description = \"metrics\" },\n    { port = 22, cidr = \"10.1.1.0/24\", description = \"ssh\" },"},
		blames(`ingress.*(metrics|9100)`, "metrics", `ingress.*(ssh|22)`, "10.1.1.0/24")},
	{"Reorder and tune the queue", "main.tf", []string{"  delay_seconds             = 5\n  message_retention_seconds = 3600\n  max_message_size          = 2048\n",
		"  max_message_size = 2048\n  # A day.\n  message_retention_seconds = local.hours * 3600\n  receive_wait_time_seconds = 20\n", "locals {\n", "locals {\n  hours   = 24\n"},
		blames(`message_retention`, "local.hours", `receive_wait`, "receive_wait", `delay_seconds`, "max_message_size")},
	{"Tag all", "main.tf", []string{`{ Managed = "terraform" }`, "{\n      Managed = \"terraform\"\n      Repo    = \"infra\"\n    }"}, blames(`tags_all.*Repo`, "Repo")},
	{"Keep logs a month", "main.tf", []string{"default = 14", "default = 30"}, blames(`service.*retention_in_days`, "default = 30")},
	{"Reformat", "iam.tf", []string{"    sid       = ", "    sid = ", "    actions   = ", "    actions = ", `resources = ["*"]`, "resources = [\n      \"*\",\n    ]"}, nil},
}

type reportedDiff struct {
	ID, Origin, Evidence string
	Planned, Certain     bool
	CausedBy             []string `json:"caused_by"`
	Edit                 *struct {
		Commit, Subject, File string
		Line                  int
	}
}

func TestAWSEditsNameTheirCommitAndLine(t *testing.T) {
	t.Parallel()
	enginetest.Require(t, "git")
	s := situation{Stack: enginetest.New(t, enginetest.Terraform), t: t}
	moto := startMoto(t, s.Stack)
	if err := os.CopyFS(s.Dir, os.DirFS("testdata/commits")); err != nil {
		t.Fatal(err)
	}
	s.git("init", "--quiet", "--initial-branch=main")
	s.git("add", ".")
	s.commit("Add the stack")
	s.Up(s.Read("main.tf"))
	hotfix := `{"Version": "2012-10-17", "Statement": [{"Sid": "Hotfix", "Effect": "Allow", "Action": "s3:ListBucket", "Resource": "*"},
		{"Sid": "Trail", "Effect": "Allow", "Action": "cloudtrail:LookupEvents", "Resource": "arn:aws:cloudtrail:us-east-1:123456789012:trail/main"}]}`
	moto.query("iam", "Action=PutRolePolicy&RoleName=ci&PolicyName=audit&PolicyDocument="+url.QueryEscape(hotfix))
	s.Run("apply", "-refresh-only", "-auto-approve")
	for _, c := range unapplied {
		s.Edit(c.file, c.oldNew...)
		s.git("commit", "--quiet", "--all", "--message", c.subject)
	}
	s.Run("get")

	checkCommits(t, s.Dir, s.attributedDiffs())
}

func TestAWSPolicyDocumentsAreWorkedOutAsTheProviderDoes(t *testing.T) {
	t.Parallel()
	enginetest.Require(t, "git")
	s := situation{Stack: enginetest.New(t, enginetest.Terraform), t: t}
	startMoto(t, s.Stack)
	policies, err := os.ReadFile("testdata/policies.tf")
	if err != nil {
		t.Fatal(err)
	}
	s.Up(string(policies))
	s.git("init", "--quiet", "--initial-branch=main")
	s.commit("Add the policies")
	s.Edit("main.tf", `"first"`, `"second"`)
	s.commit("Use another bucket")

	diffs := s.attributedDiffs()
	if want := strings.Count(string(policies), "\noutput "); len(diffs) != want {
		t.Errorf("got %d diffs, want %d", len(diffs), want)
	}
	for _, d := range diffs {
		if !d.Certain || d.Edit == nil || d.Edit.Line != 7 {
			t.Errorf("%s: %+v: %s", d.ID, d.Edit, d.Evidence)
		}
	}
}

func (s situation) attributedDiffs() []reportedDiff {
	s.t.Helper()
	var report struct{ Diffs []reportedDiff }
	if err := json.Unmarshal([]byte(s.Tfsift("report", "--format", "json").Exits(0).Stdout), &report); err != nil {
		s.t.Fatal(err)
	}
	return report.Diffs
}

func checkCommits(t *testing.T, dir string, diffs []reportedDiff) {
	seen, edits := map[string]bool{}, 0
	for _, d := range diffs {
		c, pattern := commitBehind(d.ID)
		switch {
		case !d.Planned || len(d.CausedBy) > 0 || d.Origin == "normalization":
		case strings.Contains(d.ID, "Hotfix"):
			if seen["Hotfix"] = true; d.Origin != "drift" || d.Edit != nil {
				t.Errorf("%s is %s, by %+v", d.ID, d.Origin, d.Edit)
			}
		case !d.Certain || d.Edit == nil || d.Edit.Subject != c.subject:
			seen[pattern], edits = true, edits+1
			t.Errorf("%s: want it proven by %q, got %+v: %s", d.ID, c.subject, d.Edit, d.Evidence)
		default:
			seen[pattern], edits = true, edits+1
			file, _ := gittest.Git(dir, "show", d.Edit.Commit+":"+d.Edit.File) // a file that is missing has no such line
			if lines := strings.Split(file, "\n"); !strings.Contains(lines[min(d.Edit.Line, len(lines))-1], c.lines[pattern]) {
				t.Errorf("%s: want the line with %s, got %s:%d", d.ID, c.lines[pattern], d.Edit.File, d.Edit.Line)
			}
		}
	}
	t.Log(edits, "edits")
	for _, c := range append([]editCommit{{lines: blames("Hotfix", "")}}, unapplied...) {
		for pattern := range c.lines {
			if !seen[pattern] {
				t.Errorf("no diff matches %s", pattern)
			}
		}
	}
}

func commitBehind(id string) (found editCommit, pattern string) {
	for _, c := range slices.Backward(unapplied) {
		for pattern := range c.lines {
			if regexp.MustCompile(pattern).MatchString(id) {
				return c, pattern
			}
		}
	}
	return editCommit{}, ""
}
