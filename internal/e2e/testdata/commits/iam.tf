data "aws_iam_policy_document" "base" {
  statement {
    sid       = "Describe"
    actions   = ["ec2:DescribeInstances"]
    resources = ["*"]
  }
}

data "aws_iam_policy_document" "deploy" {
  source_policy_documents = [data.aws_iam_policy_document.base.json]

  statement {
    sid = "Images"
    actions = [
      "ecr:GetDownloadUrlForLayer",
      "ecr:BatchGetImage",
      "ecr:DeleteRepository",
    ]
    resources = ["arn:${data.aws_partition.current.partition}:ecr:us-east-1:${local.account}:repository/app"]
  }

  statement {
    actions   = ["logs:PutLogEvents"]
    resources = ["*"]
    condition {
      test     = "StringEquals"
      variable = "aws:RequestedRegion"
      values   = ["us-east-1"]
    }
  }

  statement {
    sid       = "Old"
    actions   = ["sns:Publish"]
    resources = ["*"]
  }
}

resource "aws_iam_policy" "deploy" {
  name   = "deploy"
  policy = data.aws_iam_policy_document.deploy.json
}

data "aws_iam_policy_document" "audit" {
  statement {
    sid       = "Trail"
    actions   = ["cloudtrail:LookupEvents"]
    resources = ["arn:aws:cloudtrail:us-east-1:${local.account}:trail/main"]
  }
}

resource "aws_iam_role" "ci" {
  name = "ci"
  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect    = "Allow"
        Action    = "sts:AssumeRole"
        Principal = { AWS = "arn:aws:iam::${local.account}:role/runner" }
      }
    ]
  })
}

resource "aws_iam_role_policy" "audit" {
  name   = "audit"
  role   = "ci"
  policy = data.aws_iam_policy_document.audit.json

  depends_on = [aws_iam_role.ci]
}

resource "aws_iam_policy" "read" {
  name   = "read"
  policy = <<-JSON
    {
      "Version": "2012-10-17",
      "Statement": [
        {
          "Effect": "Allow",
          "Action": [
            "kms:Decrypt"
          ],
          "Resource": "arn:aws:kms:us-east-1:${local.account}:key/*"
        }
      ]
    }
  JSON
}

output "base_policy" {
  value = data.aws_iam_policy_document.base.json
}
