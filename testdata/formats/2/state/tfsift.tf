# tfsift keeps its baseline in this resource: fingerprints of what the configuration asked for.
# They tell your edits from changes made outside Terraform. Plain plans leave it alone.
resource "terraform_data" "tfsift" {
  lifecycle {
    ignore_changes = [input]
  }
}
