package engine

import (
	"context"
	"encoding/json"
	"io"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// State is a root module's state, as it is stored. Nothing in it is marked sensitive.
type State struct {
	Lineage string
	// Attributes has the JSON of each managed instance's current object.
	Attributes map[model.Address]json.RawMessage
}

// State reads the state. Env has NAME=VALUE settings that are added to ours.
func (e Engine) State(ctx context.Context, env []string) (State, error) {
	var file struct {
		Lineage   string
		Resources []struct {
			Module, Mode, Type, Name string
			Instances                []struct {
				Key        json.RawMessage `json:"index_key"`
				Deposed    string
				Attributes json.RawMessage
			}
		}
	}
	err := e.pullState(ctx, invocation{env: env}, func(stream io.Reader) error { return json.NewDecoder(stream).Decode(&file) })
	state := State{Lineage: file.Lineage, Attributes: map[model.Address]json.RawMessage{}}
	for _, resource := range file.Resources {
		for _, instance := range resource.Instances {
			text := strings.TrimPrefix(resource.Module+"."+resource.Type+"."+resource.Name, ".")
			if instance.Key != nil {
				text += "[" + string(instance.Key) + "]"
			}
			if address, err := model.ParseAddress(text); err == nil && resource.Mode == "managed" && instance.Deposed == "" {
				state.Attributes[address] = instance.Attributes
			}
		}
	}
	return state, err
}

// pullState starts no provider in any case, but the engine would still take a second to verify a large one's checksum.
func (e Engine) pullState(ctx context.Context, call invocation, read func(io.Reader) error) error {
	return e.withoutProviders("", func(served ...string) error {
		return e.query(ctx, read, invocation{command: []string{"state", "pull"}, configDir: call.configDir, env: append(served, call.env...)})
	})
}
