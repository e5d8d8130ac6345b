//go:build e2e

package e2e

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

func startMock(t *testing.T, name string, port int, path, text string, args ...string) server {
	t.Helper()
	script, err := filepath.Abs(filepath.Join("testdata", "mocks", name))
	if err != nil {
		t.Fatal(err)
	}
	return startServer(t, port, path, text, "python3", append([]string{"-B", script, fmt.Sprint(port)}, args...)...)
}

func startDocker(t *testing.T, s *enginetest.Stack) server {
	t.Helper()
	requireProvider(t, "docker")
	docker := startMock(t, "docker.py", freePort(t), "/_ping", "OK")
	s.Env = append(s.Env, "DOCKER_HOST=tcp://"+docker.address)
	return docker
}

// azure is the mock of Azure Resource Manager.
type azure struct{ server }

const (
	subscription = "/subscriptions/00000000-0000-0000-0000-000000000001"
	inGroup      = subscription + "/resourceGroups/rg/providers/"
)

// Every endpoint comes from metadata_host, and every other way to log in is off. The ids and the secret are made up.
const azureProvider = `provider "azurerm" {
  features {}
  metadata_host                   = %q
  subscription_id                 = "00000000-0000-0000-0000-000000000001"
  tenant_id                       = "00000000-0000-0000-0000-00000000000a"
  client_id                       = "00000000-0000-0000-0000-00000000000c"
  client_secret                   = "made-up"
  use_cli                         = false
  use_msi                         = false
  use_oidc                        = false
  use_aks_workload_identity       = false
  resource_provider_registrations = "none"
}
`

func startAzure(t *testing.T, s *enginetest.Stack) azure {
	t.Helper()
	requireProvider(t, "azurerm")
	port := freePort(t)
	proxy := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: fmt.Sprint("127.0.0.1:", port)}))
	t.Cleanup(proxy.Close)
	mock := startMock(t, "azure.py", port, "/metadata/endpoints", "resourceManager", proxy.URL)
	s.Write("../azure.crt", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy.Certificate().Raw})))
	s.Write("providers.tf", fmt.Sprintf(azureProvider, proxy.Listener.Addr()))
	s.Env = append(s.Env, "SSL_CERT_FILE="+filepath.Join(s.Dir, "../azure.crt"), "ARM_PROVIDER_ENHANCED_VALIDATION=false")
	return azure{mock}
}

func (a azure) read(id string) string { return a.call(http.MethodGet, id, "") }

// rewrite writes a resource back with texts replaced, given as old and new in turn, as the portal or a pipeline would.
func (a azure) rewrite(id string, oldNew ...string) {
	a.t.Helper()
	old := a.read(id)
	changed := strings.NewReplacer(oldNew...).Replace(old)
	if changed == old && len(oldNew) > 0 {
		a.t.Fatalf("%s has none of %q:\n%s", id, oldNew, old)
	}
	a.call(http.MethodPut, id, changed)
}

// writesTo counts the provider's writes to resources of a kind.
func (a azure) writesTo(kind string) int { return strings.Count(a.read("/mock/writes"), " "+kind+"/") }
