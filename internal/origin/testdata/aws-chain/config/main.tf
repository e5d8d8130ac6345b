provider "aws" {
  region                      = "us-east-1"
  skip_metadata_api_check     = true
  skip_credentials_validation = true
  s3_use_path_style           = true
  default_tags {
    tags = { Env = "production" }
  }
}

resource "aws_sqs_queue" "jobs" { name = "jobs" }
resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }
resource "aws_security_group" "worker" {
  name   = "worker"
  vpc_id = aws_vpc.main.id
}
resource "aws_security_group" "base" {
  name   = "base"
  vpc_id = aws_vpc.main.id
}
locals { queue = { arn = aws_sqs_queue.jobs.arn, url = aws_sqs_queue.jobs.url } }
data "aws_iam_policy_document" "jobs" {
  statement {
    actions   = ["sqs:SendMessage"]
    resources = [local.queue.arn]
  }
}
resource "aws_iam_policy" "jobs" {
  name   = "jobs"
  policy = data.aws_iam_policy_document.jobs.json
}
module "app" {
  source = "./app"
  groups = [aws_security_group.base.id, aws_security_group.worker.id]
  url    = local.queue.url
  size   = "t3.large"
}
resource "aws_ssm_parameter" "version" {
  name           = "/template-version"
  type           = "String"
  insecure_value = "v${module.app.version}"
}
resource "aws_cloudwatch_log_group" "logs" {
  name              = "logs"
  retention_in_days = 14
  lifecycle { ignore_changes = [retention_in_days] }
}
resource "aws_ssm_parameter" "retention" {
  name           = "/retention"
  type           = "String"
  insecure_value = "${aws_cloudwatch_log_group.logs.retention_in_days} days"
}
resource "aws_route_table" "main" {
  vpc_id = aws_vpc.main.id
  route {
    cidr_block = "10.9.0.0/16"
    gateway_id = aws_internet_gateway.main.id
  }
}
resource "aws_internet_gateway" "main" { vpc_id = aws_vpc.main.id }
