provider "aws" {
  region                      = "us-east-1"
  skip_metadata_api_check     = true
  skip_credentials_validation = true
  s3_use_path_style           = true
}

resource "aws_cloudwatch_log_group" "logs" {
  name              = "logs"
  retention_in_days = 30
}
resource "aws_iam_role" "app" {
  name               = "app"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })
}
resource "aws_sns_topic" "alerts" { name = "alerts" }
resource "aws_ecr_repository" "app" { name = "app" }
resource "aws_iam_user" "gone" { name = "gone" }
resource "aws_ssm_parameter" "flag" {
  name           = "/flag"
  type           = "String"
  insecure_value = "a"
}
output "topic" { value = aws_sns_topic.alerts }
output "days" { value = aws_cloudwatch_log_group.logs.retention_in_days }
