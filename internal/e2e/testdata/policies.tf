provider "aws" {
  skip_credentials_validation = true
  skip_metadata_api_check     = true
}

locals {
  bucket = "first"
}

data "aws_iam_policy_document" "sets" {
  policy_id = "sets"
  statement {
    actions   = ["s3:List*", "s3:Get*", "s3:Put*", "s3:Get*"]
    resources = ["arn:aws:s3:::${local.bucket}/&{aws:username}/<a>"]
  }
  statement {
    sid           = ""
    effect        = "Deny"
    not_actions   = ["iam:*"]
    not_resources = ["b", "a"]
    actions       = null
  }
}

data "aws_iam_policy_document" "principals" {
  version = "2008-10-17"
  statement {
    resources = [local.bucket]
    principals {
      type        = "*"
      identifiers = ["*"]
    }
  }
  statement {
    not_principals {
      type        = "AWS"
      identifiers = ["*"]
    }
  }
  statement {
    dynamic "principals" {
      for_each = { AWS = [111122223333, 444455556666], Service = ["ec2.amazonaws.com"] }
      content {
        type        = principals.key
        identifiers = principals.value
      }
    }
  }
}

data "aws_iam_policy_document" "conditions" {
  statement {
    condition {
      test     = "StringLike"
      variable = "s3:prefix"
      values   = ["", "home/&{aws:username}/", local.bucket]
    }
    condition {
      test     = "StringLike"
      variable = "aws:userid"
      values   = ["one"]
    }
    condition {
      test     = "Bool"
      variable = "aws:SecureTransport"
      values   = [false]
    }
  }
}

data "aws_iam_policy_document" "merged" {
  source_policy_documents = [
    data.aws_iam_policy_document.sets.json,
    jsonencode({ Statement = [
      { Sid = "Kept", Effect = "Allow", Action = ["a", "b"], Resource = ["*"], Principal = "*" },
      { Sid = "Replaced", Effect = "Allow", Action = "a" },
      { Sid = "Respelled", Effect = "Allow", Principal = { AWS = ["a", "b"] }, Condition = { Bool = { k = true }, StringLike = { k = ["one"] } } },
    ] }),
  ]
  override_policy_documents = compact(["", jsonencode({ Id = "later", Statement = [{ Sid = "Overridden", Effect = "Deny", Action = "c" }] })])
  statement {
    sid     = "Overridden"
    actions = ["own"]
  }
  statement {
    sid     = "Replaced"
    actions = ["own"]
  }
}

data "aws_iam_policy_document" "empty" {
  for_each  = toset(["only"])
  policy_id = local.bucket
}

# A hash is proven to be edited only if every byte of both versions is worked out.
output "sets" { value = sha256(data.aws_iam_policy_document.sets.json) }
output "minified" { value = sha256(data.aws_iam_policy_document.sets.minified_json) }
output "principals" { value = sha256(data.aws_iam_policy_document.principals.json) }
output "conditions" { value = sha256(data.aws_iam_policy_document.conditions.json) }
output "merged" { value = sha256(data.aws_iam_policy_document.merged.json) }
output "empty" { value = sha256(data.aws_iam_policy_document.empty["only"].json) }
