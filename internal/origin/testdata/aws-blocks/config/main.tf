provider "aws" {
  region                      = "us-east-1"
  skip_metadata_api_check     = true
  skip_credentials_validation = true
  s3_use_path_style           = true
}

resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }
resource "aws_security_group" "lb" {
  name        = "lb"
  description = "front door"
  vpc_id      = aws_vpc.main.id
}
resource "aws_security_group" "app" {
  name   = "app"
  vpc_id = aws_vpc.main.id
  ingress {
    from_port       = 8080
    to_port         = 8080
    protocol        = "tcp"
    security_groups = [aws_security_group.lb.id]
  }
  ingress {
    from_port   = 9100
    to_port     = 9100
    protocol    = "tcp"
    cidr_blocks = ["10.0.9.0/24"]
  }
}
resource "aws_dynamodb_table" "orders" {
  name           = "orders"
  hash_key       = "id"
  read_capacity  = 5
  write_capacity = 10
  attribute {
    name = "id"
    type = "S"
  }
  attribute {
    name = "customer"
    type = "S"
  }
  global_secondary_index {
    name            = "by-customer"
    hash_key        = "customer"
    projection_type = "ALL"
    read_capacity   = 1
    write_capacity  = 1
  }
}
resource "aws_ecs_task_definition" "web" {
  family                = "web"
  container_definitions = jsonencode([{ name = "web", image = "shop/web:2", memory = 128, portMappings = [{ containerPort = 80 }] }])
}
resource "aws_sqs_queue" "jobs" {
  name = "jobs"
  policy = jsonencode({ Version = "2012-10-17", Statement = [
    { Effect = "Allow", Principal = { Service = "sns.amazonaws.com" }, Action = "sqs:SendMessage", Resource = "*" },
    { Effect = "Allow", Principal = { AWS = "arn:aws:iam::111122223333:root" }, Action = ["sqs:ReceiveMessage", "sqs:DeleteMessage"], Resource = "*" },
  ] })
}
resource "aws_cloudwatch_event_rule" "deploys" {
  name          = "deploys"
  event_pattern = jsonencode({ source = ["aws.ecs"], detail = { status = ["STOPPED"] } })
}
resource "aws_ec2_managed_prefix_list" "office" {
  name           = "office"
  address_family = "IPv4"
  max_entries    = 10
  entry {
    cidr        = "192.0.2.0/24"
    description = "berlin"
  }
  entry {
    cidr        = "198.51.100.0/24"
    description = "madrid"
  }
}
resource "aws_secretsmanager_secret" "db" { name = "db" }
resource "aws_ssm_parameter" "task" {
  name           = "/task"
  type           = "String"
  insecure_value = aws_ecs_task_definition.web.arn
}
