//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

func startConsul(t *testing.T) server {
	t.Helper()
	port := freePort(t)
	settings := fmt.Sprintf(`disable_update_check = true
		ports { http = %d, server = %d, serf_lan = %d, serf_wan = -1, dns = -1, grpc = -1 }`, port, freePort(t), freePort(t))
	return startServer(t, port, "/v1/health/state/passing", "serfHealth", "consul", "agent", "-dev", "-bind=127.0.0.1", "-hcl", settings)
}

const consulStack = `
terraform {
  backend "consul" {
    address = %q
    scheme  = "http"
    path    = "state/stack"
  }
}

resource "fake_thing" "a" {
  name  = "a"
  note  = "first"
  users = ["ann"]
}
`

func TestRemoteBackendAndItsLock(t *testing.T) {
	enginetest.OnBoth(t, func(t *testing.T, s *enginetest.Stack) {
		consul := startConsul(t)
		s.Up(fmt.Sprintf(consulStack, consul.address))
		s.Change("a", func(thing *enginetest.Thing) { thing.Users = append(thing.Users, "kept", "stray") })
		s.Edit("main.tf", "first", "second")
		apply := []string{"apply", "--auto-approve", "--ignore", "path:users value:kept"}

		release := s.Stall(enginetest.Reading, "a")
		colleague := s.Start(s.Command(string(s.Engine), "plan", "-input=false"))
		s.AwaitStall()
		s.Tfsift(apply...).Exits(1).Says("Error acquiring the state lock")
		release()
		colleague().Exits(0)
		if note := s.Thing("a").Note; note != "first" {
			t.Errorf("the note became %q while the state was locked", note)
		}

		s.Tfsift(apply...).Exits(0)
		wantRemote(t, strings.Join(s.Thing("a").Users, " "), []string{"ann", "kept"}, []string{"stray"})
		wantRemote(t, consul.call(http.MethodGet, "/v1/kv/state/stack?raw", ""), []string{`"second"`, `"kept"`}, []string{`"stray"`})
		s.Run("plan", "-input=false") // would fail on a lock that was left behind
	})
}
