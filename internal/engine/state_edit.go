package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
)

var serialField = regexp.MustCompile(`"serial":\s*\d+`)

// ReplaceInState swaps one JSON string of the state for another, and leaves every other byte but the serial.
// It starts no provider. The engine takes the lock, and refuses if state has been written in between.
func (e Engine) ReplaceInState(ctx context.Context, env []string, args Args, old, replacement string) error {
	var state []byte
	read := func(stream io.Reader) (err error) {
		state, err = io.ReadAll(stream)
		return err
	}
	if err := e.pullState(ctx, env, read); err != nil {
		return err
	}
	var head struct{ Serial int64 }
	from, _ := json.Marshal(old) // strings always marshal
	to, _ := json.Marshal(replacement)
	// The engines write the serial before any resource, so the first match is the state's own.
	serial := serialField.FindIndex(state)
	if json.Unmarshal(state, &head) != nil || serial == nil || !bytes.Contains(state, from) {
		return errors.New("state does not have the value that was to be replaced")
	}
	state = slices.Concat(state[:serial[0]], fmt.Appendf(nil, `"serial":%d`, head.Serial+1), bytes.ReplaceAll(state[serial[1]:], from, to))
	return e.run(ctx, invocation{
		command: []string{"state", "push"}, flags: slices.Concat(EnvironmentArgs("apply"), args).Only("lock", "lock-timeout"),
		env: env, input: state, stdout: io.Discard, stderr: io.Discard,
	})
}
