resource "vault_policy" "app" {
  name   = "app"
  policy = <<-EOT
    path "apps/*" {
      capabilities = ["read", "list"]
    }

    path "shared/*" {
      capabilities = ["read"]
    }
  EOT
}
resource "vault_identity_group" "ops" {
  name     = "ops"
  policies = ["audit", "deploy", "release"]
}
resource "vault_kv_secret_v2" "db" {
  mount     = "secret"
  name      = "db"
  data_json = jsonencode({ password = "pw-vault-second-2222" })
}
resource "consul_key_prefix" "app" {
  path_prefix = "app/"
  subkeys     = { mode = "green", limits = jsonencode({ rps = 10, burst = 30 }) }
}
resource "consul_keys" "flags" {
  key {
    path  = "flags/a"
    value = "on"
  }
  key {
    path  = "flags/b"
    value = "canary"
  }
}
resource "consul_config_entry" "api" {
  kind        = "service-resolver"
  name        = "api"
  config_json = jsonencode({ ConnectTimeout = "60s" })
}
resource "postgresql_role" "reader" { name = "reader" }
resource "postgresql_role" "writer" { name = "writer" }
resource "postgresql_role" "admin" { name = "admins" }
resource "postgresql_role" "app" {
  name        = "app"
  roles       = [postgresql_role.reader.name, postgresql_role.writer.name]
  search_path = ["shop", "public"]
}
resource "postgresql_grant" "db" {
  database    = "postgres"
  role        = postgresql_role.reader.name
  object_type = "database"
  privileges  = ["CONNECT", "TEMPORARY"]
}
resource "restapi_object" "vm" {
  path = "/plain"
  data = jsonencode({ id = "vm", size = "m", volumes = ["vol1", "vol2"] })
}
resource "restapi_object" "record" {
  path = "/records"
  data = jsonencode({ id = "www", target = "lb.example.com", ttl = "300" })
}
resource "restapi_object" "team" {
  path = "/teams"
  data = jsonencode({ id = "sre", members = ["zoe", "ana", "mo"] })
}
