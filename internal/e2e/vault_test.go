//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

func startVault(t *testing.T, s *enginetest.Stack) server {
	t.Helper()
	requireProvider(t, "vault")
	const token = "test-token"
	port := freePort(t)
	vault := startServer(t, port, "/v1/sys/health", `"sealed":false`, "vault", "server", "-dev", "-dev-no-store-token",
		"-dev-root-token-id="+token, fmt.Sprint("-dev-listen-address=127.0.0.1:", port))
	vault.header.Set("X-Vault-Token", token)
	s.Env = append(s.Env, "VAULT_ADDR="+vault.url(), "VAULT_TOKEN="+token, "VAULT_NAMESPACE=")
	return vault
}

const vaultStack = `
provider "vault" {
  skip_child_token = true
}

resource "vault_identity_entity" "app" {
  name     = "app"
  policies = ["read", "write"]
  metadata = { team = "blue", tier = "gold" }
}

resource "vault_generic_secret" "db" {
  path      = "secret/db"
  data_json = jsonencode({ password = "first-password" })
}
`

func TestVaultKeepsAndRepairsElementsOfOneSet(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		const entity, secret = "/v1/identity/entity/name/app", "/v1/secret/data/db"
		vault := startVault(t, s)
		s.Up(vaultStack)
		vault.call(http.MethodPost, entity, `{"policies": ["read", "oncall"], "metadata": {"team": "red", "tier": "gold", "cost": "4711"}}`)
		vault.call(http.MethodPost, secret, `{"data": {"password": "rotated-password"}}`)
		s.Edit("main.tf", `"write"]`, `"write", "deploy"]`)

		s.Tfsift("rule", "add", "path:policies outside:added", "--reason", "On-call grants").Exits(0)
		s.Tfsift("apply", "--auto-approve", "--ignore", `path:metadata["cost"]`, "--ignore", "type:vault_generic_secret").
			Exits(0).Omits("first-password", "rotated-password")
		wantRemote(t, vault.call(http.MethodGet, entity, ""),
			[]string{`"read"`, `"write"`, `"oncall"`, `"deploy"`, `"team":"blue"`, `"cost":"4711"`}, nil)
		wantRemote(t, vault.call(http.MethodGet, secret, ""), []string{"rotated-password"}, nil)

		// State has now absorbed the grant, which must still stay while a removed policy goes.
		s.Edit("main.tf", `"read", `, "")
		s.Tfsift("apply", "--auto-approve").Exits(0).Omits("first-password", "rotated-password")
		wantRemote(t, vault.call(http.MethodGet, entity, ""), []string{`"oncall"`, `"write"`}, []string{`"read"`, `"cost"`})
		wantRemote(t, vault.call(http.MethodGet, secret, ""), []string{"first-password"}, nil)
		s.Tfsift("check").Exits(0)
	})
}
