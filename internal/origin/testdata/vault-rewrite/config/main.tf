resource "vault_mount" "pki" {
  path = "pki"
  type = "pki"
}
resource "vault_pki_secret_backend_role" "web" {
  backend         = vault_mount.pki.path
  name            = "web"
  ttl             = "1h"
  max_ttl         = "48h"
  allowed_domains = ["shop.example.com"]
}
resource "vault_mount" "ssh" {
  path = "ssh"
  type = "ssh"
}
resource "vault_ssh_secret_backend_role" "ops" {
  backend                 = vault_mount.ssh.path
  name                    = "ops"
  key_type                = "ca"
  allow_user_certificates = true
  ttl                     = "30m"
}
resource "vault_identity_entity" "ana" {
  name     = "ana"
  policies = ["Deploy"]
}
resource "postgresql_role" "app" {
  name        = "app"
  valid_until = "2030-01-01"
}
resource "postgresql_function" "f" {
  name     = "f"
  returns  = "bool"
  language = "sql"
  body     = "SELECT true"
  arg {
    name = "at"
    type = "timestamptz"
  }
}
resource "consul_config_entry" "proxy" {
  kind        = "proxy-defaults"
  name        = "global"
  config_json = jsonencode({ Config = { protocol = "http" } })
}
