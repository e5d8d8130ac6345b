variable "groups" {}
variable "url" {}
variable "size" {}
resource "aws_launch_template" "this" {
  name                   = "app"
  instance_type          = var.size
  vpc_security_group_ids = var.groups
}
resource "aws_glue_catalog_database" "this" {
  name       = "app"
  parameters = { queue = var.url, size = var.size }
}
output "version" { value = aws_launch_template.this.latest_version }
