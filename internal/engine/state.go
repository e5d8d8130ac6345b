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

	"github.com/tfsift/tfsift/internal/userfile"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// StateAccess says which state a command is for: the one that an apply with these settings would write.
type StateAccess struct {
	// Env has NAME=VALUE settings that are added to ours.
	Env  []string
	Args Args
}

func (a StateAccess) flags() Args { return slices.Concat(applyDefaults(), a.Args) }

// State is a root module's state, as it was stored at one time. It is empty before the first apply.
type State struct {
	Lineage string
	// Baseline is what the baseline's resource holds, and HasBaseline says whether state has that resource.
	Baseline    string
	HasBaseline bool

	content []byte
	serial  uint64
	// others has all resources but the baseline's.
	others []json.RawMessage
}

// Objects returns the values of the instances. Nothing in them is marked sensitive.
func (s State) Objects() map[model.Address]model.Value { return planparse.StateObjects(s.content) }

// HasResources reports whether state has a managed resource beside the baseline's.
func (s State) HasResources() bool {
	return slices.ContainsFunc(s.others, func(resource json.RawMessage) bool {
		var r struct {
			Mode      string
			Instances []struct{}
		}
		return json.Unmarshal(resource, &r) == nil && r.Mode == "managed" && len(r.Instances) > 0
	})
}

func parseState(content []byte) (State, error) {
	if len(bytes.TrimSpace(content)) == 0 {
		return State{content: []byte(`{"version": 4}`)}, nil
	}
	var file struct {
		Serial    uint64
		Lineage   string
		Resources []json.RawMessage
		Encrypted string `json:"encrypted_data"`
	}
	if json.Unmarshal(content, &file) != nil || file.Encrypted != "" {
		return State{}, errors.New("`state pull` printed something else than a state") // the cause could quote a secret
	}
	state := State{Lineage: file.Lineage, content: content, serial: file.Serial, others: file.Resources}
	at := slices.IndexFunc(file.Resources, isBaselineResource)
	if at < 0 {
		return state, nil
	}
	var resource struct {
		Instances []struct {
			Attributes struct{ Input struct{ Value string } }
		}
	}
	if json.Unmarshal(file.Resources[at], &resource) != nil || len(resource.Instances) > 1 {
		return State{}, fmt.Errorf("%s in state holds something else than a baseline; move it to another address", model.BaselineAddress)
	}
	for _, instance := range resource.Instances {
		state.HasBaseline, state.Baseline = true, instance.Attributes.Input.Value
	}
	state.others = slices.Delete(state.others, at, at+1)
	return state, nil
}

func isBaselineResource(resource json.RawMessage) bool {
	if !bytes.Contains(resource, []byte(model.BaselineAddress.Block().Name)) {
		return false // this spares decoding all the others
	}
	var r struct{ Module, Mode, Type, Name string }
	return json.Unmarshal(resource, &r) == nil && r.Module == "" && r.Mode == "managed" && r.Type+"."+r.Name == model.BaselineAddress.String()
}

// State reads the state: from its file if that can be done, and else with `state pull`.
func (e Engine) State(ctx context.Context, access StateAccess) (State, error) {
	if state, isRead := e.LocalState(access); isRead && state.Lineage != "" {
		return state, nil
	}
	var content []byte
	if err := e.runStateCommand(ctx, access, invocation{command: []string{"state", "pull"}}, readInto(&content)); err != nil {
		return State{}, err
	}
	content, _, _ = bytes.Cut(append([]byte("\n"), content...), []byte("\n::debug::")) // a wrapper of GitHub Actions adds such lines
	return parseState(content)
}

// LocalState reads the file of the local backend, and starts no engine. It cannot read any other backend,
// an encrypted file, or the state of a Terragrunt unit, whose settings may lead anywhere.
func (e Engine) LocalState(access StateAccess) (state State, isRead bool) {
	file := e.writtenStateFile(access.Env, access.flags())
	if file == "" || e.Kind == Terragrunt {
		return State{}, false
	}
	content, err := userfile.Read(file)
	if err == nil {
		state, err = parseState(content)
	}
	return state, err == nil
}

// StoreBaseline writes a state back with another baseline. It changes nothing else but the serial, which a targeted apply
// could not promise, and keeps the local backup. The engine takes the lock, and refuses if state has been written in between.
func (e Engine) StoreBaseline(ctx context.Context, access StateAccess, state State, text string) error {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(state.content, &fields) // it has been parsed before
	fields["resources"] = toJSON(append(slices.Clip(state.others), baselineResource(text)))
	fields["lineage"] = toJSON(cmp.Or(state.Lineage, newUUID()))
	fields["serial"] = strconv.AppendUint(nil, state.serial+1, 10)
	push := invocation{command: []string{"state", "push"}, flags: access.flags().Only("lock", "lock-timeout"), input: toJSON(fields)}
	backup, _ := e.backupOf(ctx, access.Env, nil)
	if err := e.runStateCommand(ctx, access, push, func(io.Reader) error { return nil }); err != nil {
		return err
	}
	return backup.Restore()
}

// runStateCommand runs `state pull` or `state push`. Those take neither -state nor -state-out, so for
// such a file they run in a directory whose own state is a link to it. Other backends take no notice of those flags.
func (e Engine) runStateCommand(ctx context.Context, access StateAccess, call invocation, read func(io.Reader) error) error {
	var scratch Scratch
	defer scratch.Remove()
	call.env = access.Env
	if flags := access.flags(); flags.On("state", "state-out") {
		dir, err := e.ModuleDir(ctx)
		if file := (Engine{Dir: dir}).writtenStateFile(access.Env, flags); err == nil && file != "" {
			if call.configDir, err = scratch.dir("state"); err == nil {
				err = os.Symlink(file, filepath.Join(call.configDir, defaultStateFile))
			}
			call.env = slices.Concat(call.env, []string{"TF_WORKSPACE=default", "TF_DATA_DIR=" + filepath.Join(call.configDir, ".terraform")})
		}
		if err != nil {
			return err
		}
	}
	// They start no provider in any case, but the engine would still take a second to verify a large one's checksum.
	return e.queryWithoutProviders(ctx, "", call, read)
}

// baselineResource returns what an apply of the baseline's override leaves in state, but with its name for an id.
// Nothing reads that id, and a random one takes a hundredth of a small state once that is gzipped.
func baselineResource(text string) json.RawMessage {
	block := model.BaselineAddress.Block()
	return fmt.Appendf(nil, `{"mode": "managed", "type": %s, "name": %s, "provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{
		"schema_version": 0, "sensitive_attributes": [[{"type": "get_attr", "value": "input"}]],
		"attributes": {"id": %[2]s, "input": {"value": %[3]s, "type": "string"}, "output": {"value": %[3]s, "type": "string"}, "triggers_replace": null}}]}`,
		toJSON(block.Type), toJSON(block.Name), toJSON(text))
}

func toJSON[T string | []json.RawMessage | map[string]json.RawMessage](value T) json.RawMessage {
	text, _ := json.Marshal(value) // strings and valid JSON always marshal
	return text
}

func newUUID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // it never fails
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}
