//go:build e2e

package e2e

import (
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

// startMoto starts a mock of AWS, and keeps the stack from any real account.
func startMoto(t *testing.T, s *enginetest.Stack) server {
	t.Helper()
	requireProvider(t, "aws")
	port := freePort(t)
	moto := startServer(t, port, "/moto-api/data.json", "", "moto_server", "-H", "127.0.0.1", "-p", strconv.Itoa(port))
	moto.header.Set("Content-Type", "application/x-www-form-urlencoded")
	s.Env = slices.DeleteFunc(s.Env, func(entry string) bool { return strings.HasPrefix(entry, "AWS_") })
	s.Env = append(s.Env, "AWS_ENDPOINT_URL="+moto.url(), "AWS_EC2_METADATA_DISABLED=true", "AWS_REGION=us-east-1",
		"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_CONFIG_FILE="+os.DevNull, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull)
	return moto
}

// query calls an AWS query API. The mock reads the service from the signature's scope.
func (s server) query(service, parameters string) string {
	s.t.Helper()
	s.header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=test/20240101/us-east-1/"+service+"/aws4_request, SignedHeaders=host, Signature=0")
	return s.call(http.MethodPost, "/", parameters)
}

const awsStack = `
provider "aws" {
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  default_tags {
    tags = { Managed = "terraform" }
  }
}

resource "aws_security_group" "edge" {
  name = "edge"
  tags = { Team = "blue" }
  ingress {
    description = "web"
    protocol    = "tcp"
    from_port   = 80
    to_port     = 80
    cidr_blocks = ["10.0.0.0/8"]
  }
}

resource "aws_iam_role" "app" {
  name = "app"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Sid = "Compute", Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

output "group" {
  value = aws_security_group.edge.id
}
`

const widenedTrust = `{"Version": "2012-10-17", "Statement": [
  {"Sid": "Compute", "Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ec2.amazonaws.com"}},
  {"Sid": "Backup", "Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "backup.amazonaws.com"}},
  {"Sid": "Stray", "Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "glue.amazonaws.com"}}]}`

// The provider is slow to start, so this runs on one engine.
func TestAWSMixesDecisionsOnRulesTagsAndStatements(t *testing.T) {
	t.Parallel()
	s := enginetest.New(t, enginetest.Terraform)
	moto := startMoto(t, s)
	s.Up(awsStack)
	group := s.Run("output", "-raw", "group")
	for name, port := range map[string]string{"monitoring": "9100", "incident": "22"} {
		moto.query("ec2", strings.Join([]string{
			"Action=AuthorizeSecurityGroupIngress&GroupId=" + group, "IpProtocol=tcp", "FromPort=" + port, "ToPort=" + port,
			"IpRanges.1.CidrIp=192.0.2.0/24", "IpRanges.1.Description=" + name,
		}, "&IpPermissions.1."))
	}
	moto.query("ec2", "Action=CreateTags&ResourceId.1="+group+"&Tag.1.Key=CostCenter&Tag.1.Value=4711&Tag.2.Key=Team&Tag.2.Value=red")
	moto.query("iam", "Action=UpdateAssumeRolePolicy&RoleName=app&PolicyDocument="+url.QueryEscape(widenedTrust))
	s.Edit("main.tf", "= 80", "= 443", `Action = "sts:AssumeRole"`, `Action = ["sts:AssumeRole", "sts:TagSession"]`)

	s.Tfsift("apply", "--auto-approve", "--ignore", "path:ingress monitoring", "--ignore", `path:tags["CostCenter"]`,
		"--ignore", "path:assume_role_policy Backup").Exits(0)

	wantRemote(t, moto.query("ec2", "Action=DescribeSecurityGroups&GroupId.1="+group),
		[]string{">443<", ">9100<", ">CostCenter<", ">blue<", ">Managed<"}, []string{">80<", ">22<", ">red<"})
	wantRemote(t, moto.query("iam", "Action=GetRole&RoleName=app"), []string{"TagSession", "Backup"}, []string{"Stray"})
}
