// Package schemaserver stands in for providers where the engine only needs their schemas, as `show` does.
// Starting a large provider and asking it for thousands of types takes seconds, and a plan uses a few.
//
// It answers two calls of the plugin protocol, which is gRPC, on Unix sockets. It connects to nothing.
package schemaserver

import (
	"encoding/binary"
	"encoding/json"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// Variable is the environment variable that tells an engine of providers which are running already.
const Variable = "TF_REATTACH_PROVIDERS"

// Server serves the schemas of some providers.
type Server struct {
	servers   []*http.Server
	providers map[string]runningProvider
}

// runningProvider is what [Variable] has for each provider's address.
type runningProvider struct {
	Protocol        string
	ProtocolVersion int
	Pid             int
	// Test keeps the engine from ending the process when it is done.
	Test bool
	Addr struct{ Network, String string }
}

// Start serves the output of `providers schema -json`, with a socket in dir for each provider.
func Start(schemasJSON []byte, dir string) (*Server, error) {
	var schemas tfjson.ProviderSchemas
	if err := json.Unmarshal(schemasJSON, &schemas); err != nil {
		return nil, err
	}
	var plainHTTP2 http.Protocols
	plainHTTP2.SetUnencryptedHTTP2(true)
	s := &Server{providers: map[string]runningProvider{}}
	for address, schema := range schemas.Schemas {
		if strings.HasPrefix(address, "terraform.io/builtin/") {
			continue // it is part of the engine, and changes with that
		}
		provider := runningProvider{Protocol: "grpc", ProtocolVersion: 6, Pid: os.Getpid(), Test: true}
		provider.Addr.Network, provider.Addr.String = "unix", filepath.Join(dir, strconv.Itoa(len(s.servers)))
		listener, err := net.Listen(provider.Addr.Network, provider.Addr.String)
		if err != nil {
			s.Stop()
			return nil, err
		}
		server := &http.Server{Handler: answersOf(schema), Protocols: &plainHTTP2, ErrorLog: log.New(io.Discard, "", 0)}
		go func() { _ = server.Serve(listener) }() // the engine reports a provider that does not answer
		s.servers, s.providers[address] = append(s.servers, server), provider
	}
	return s, nil
}

// Setting returns the NAME=VALUE that leads an engine here.
func (s *Server) Setting() string {
	value, _ := json.Marshal(s.providers) // strings and numbers always marshal
	return Variable + "=" + string(value)
}

// Stop closes the sockets.
func (s *Server) Stop() {
	for _, server := range s.servers {
		_ = server.Close()
	}
}

// answers has the response to each method that is implemented.
type answers map[string]message

func answersOf(schema *tfjson.ProviderSchema) answers {
	return answers{"GetProviderSchema": providerSchema(schema), "GetResourceIdentitySchemas": identitySchemas(schema)}
}

func (a answers) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	const ok, unimplemented = "0", "12"
	w.Header().Set("Content-Type", "application/grpc")
	response, implemented := a[path.Base(request.URL.Path)]
	if !implemented {
		w.Header().Set("Grpc-Status", unimplemented)
		return
	}
	w.Header().Set(http.TrailerPrefix+"Grpc-Status", ok)
	uncompressed := []byte{0}
	_, _ = w.Write(append(binary.BigEndian.AppendUint32(uncompressed, uint32(len(response))), response...))
}
