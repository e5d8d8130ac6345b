package engine

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tfsift/tfsift/model"
)

// BaselineWrite says what to store in the baseline's resource.
type BaselineWrite struct {
	Text string
	// Expect gets state's lineage and the baseline that it has, either of which may be empty. Its error stops the write.
	Expect func(lineage, stored string) error
	// Args are the operator's flags, and Env has NAME=VALUE settings that are added to ours.
	Args Args
	Env  []string
}

// StoreBaseline changes nothing else in state but the serial, which a targeted apply could not promise, and keeps the
// local backup. It starts no provider. The engine takes the lock, and refuses if state has been written in between.
func (e Engine) StoreBaseline(ctx context.Context, write BaselineWrite) error {
	var scratch Scratch
	defer scratch.Remove()
	args := slices.Concat(EnvironmentArgs("apply"), write.Args)
	call, err := e.reachState(ctx, write.Env, args, &scratch)
	if err != nil {
		return err
	}
	var pulled []byte
	err = e.pullState(ctx, call, func(stream io.Reader) (err error) {
		pulled, err = io.ReadAll(stream)
		return err
	})
	if err != nil {
		return err
	}
	if call.input, err = withBaseline(pulled, write); err != nil {
		return err
	}
	call.command, call.flags = []string{"state", "push"}, args.Only("lock", "lock-timeout")
	backup := e.backupOf(ctx, write.Env, nil)
	if err := e.query(ctx, func(io.Reader) error { return nil }, call); err != nil {
		return err
	}
	return backup.restore()
}

// reachState returns the call of a state command on the state that an apply with these flags writes. Those commands
// take neither -state nor -state-out, so for such a file they run in a directory whose own state is a link to it.
func (e Engine) reachState(ctx context.Context, env []string, args Args, scratch *Scratch) (invocation, error) {
	named := cmp.Or(args.Last("state-out"), args.Last("state"))
	if named == "" {
		return invocation{env: env}, nil
	}
	dir, err := e.ModuleDir(ctx)
	if local, _ := (Engine{Dir: dir}).localState(env, args); err != nil || local == "" {
		return invocation{env: env}, err // other backends take no notice of those flags
	}
	standIn, err := scratch.dir("state")
	if err != nil {
		return invocation{}, err
	}
	call := invocation{configDir: standIn, env: slices.Concat(env, []string{"TF_WORKSPACE=default", "TF_DATA_DIR=" + filepath.Join(standIn, ".terraform")})}
	return call, os.Symlink(within(dir, named), filepath.Join(standIn, defaultStateFile))
}

// withBaseline returns the next version of a state, which is empty before the first apply.
func withBaseline(pulled []byte, write BaselineWrite) ([]byte, error) {
	if len(bytes.TrimSpace(pulled)) == 0 {
		pulled = []byte(`{"version": 4}`)
	}
	var fields map[string]json.RawMessage
	var state struct {
		Serial    uint64
		Lineage   string
		Resources []json.RawMessage
	}
	if err := errors.Join(json.Unmarshal(pulled, &fields), json.Unmarshal(pulled, &state)); err != nil {
		return nil, errors.New("`state pull` printed something else than a state") // the cause could quote a secret
	}
	var current struct {
		Instances []struct {
			Attributes struct {
				ID    string
				Input struct{ Value string }
			}
		}
	}
	if at := slices.IndexFunc(state.Resources, isBaselineResource); at >= 0 {
		if json.Unmarshal(state.Resources[at], &current) != nil || len(current.Instances) > 1 {
			return nil, fmt.Errorf("%s in state holds something else than a baseline; move it to another address", model.BaselineAddress)
		}
	}
	id, stored := newUUID(), ""
	for _, instance := range current.Instances {
		id, stored = instance.Attributes.ID, instance.Attributes.Input.Value
	}
	if err := write.Expect(state.Lineage, stored); err != nil {
		return nil, err
	}
	fields["resources"] = toJSON(append(slices.DeleteFunc(state.Resources, isBaselineResource), baselineResource(id, write.Text)))
	fields["lineage"] = toJSON(cmp.Or(state.Lineage, newUUID()))
	fields["serial"] = strconv.AppendUint(nil, state.Serial+1, 10)
	return json.Marshal(fields)
}

func isBaselineResource(resource json.RawMessage) bool {
	var r struct{ Module, Mode, Type, Name string }
	return json.Unmarshal(resource, &r) == nil && r.Module == "" && r.Mode == "managed" && r.Type+"."+r.Name == model.BaselineAddress.String()
}

// baselineResource returns what an apply of the baseline's override leaves in state.
func baselineResource(id, text string) json.RawMessage {
	block := model.BaselineAddress.Block()
	return fmt.Appendf(nil, `{"mode": "managed", "type": %s, "name": %s, "provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{
		"schema_version": 0, "sensitive_attributes": [[{"type": "get_attr", "value": "input"}]],
		"attributes": {"id": %s, "input": {"value": %s, "type": "string"}, "output": {"value": %[4]s, "type": "string"}, "triggers_replace": null}}]}`,
		toJSON(block.Type), toJSON(block.Name), toJSON(id), toJSON(text))
}

func toJSON[T string | []json.RawMessage](value T) json.RawMessage {
	text, _ := json.Marshal(value) // strings and valid JSON always marshal
	return text
}

func newUUID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // it never fails
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}
