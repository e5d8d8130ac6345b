package apply

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/model"
)

// Redact returns the streams for the engine's apply of a plan. They pass its output on in whole
// lines, without the plan's secrets and the other ones. Call flush when the engine has ended.
// Where the apply works out a secret, its errors and outputs wait until then, and state says what that secret is.
func Redact(stdout, stderr io.Writer, plan *model.Plan, readState func() (engine.State, error), others ...*model.Secrets) (streams engine.Streams, flush func()) {
	secrets := plan.Secrets.ByLine(others...)
	makesSecret := slices.ContainsFunc(plan.Changes, func(c model.Change) bool { return hasUnknownSecret(c.Address.Block().Name, c.Desired) })
	out := &redactor{to: stdout, secrets: secrets, makesSecret: makesSecret}
	errOut := &redactor{to: stderr, secrets: secrets, makesSecret: makesSecret, hasStarted: true}
	return engine.Streams{Stdout: out, Stderr: errOut}, func() {
		out.flush()
		errOut.flush()
		if out.held.Len()+errOut.held.Len() == 0 {
			return
		}
		state, _ := readState() // an error must be shown even if state cannot be read
		made, objects := &model.Secrets{}, state.Objects()
		for _, c := range plan.Changes {
			addNewSecrets(made, c.Address.Block().Name, c.Desired, objects[c.Address])
		}
		all := secrets.ByLine(made)
		_, _ = io.WriteString(stdout, all.Redact(out.held.String()))
		_, _ = io.WriteString(stderr, all.Redact(errOut.held.String()))
	}
}

// addNewSecrets adds what state has in the places of a planned value's unknown secrets.
func addNewSecrets(secrets *model.Secrets, name string, planned, stored model.Value) {
	if !hasUnknownSecret(name, planned) {
		return
	}
	if planned.Unknown() {
		secrets.Add(stored.MarkSensitive())
	}
	for _, entry := range planned.Entries() {
		addNewSecrets(secrets, entry.Key, entry.Value, stored.Get(entry.Key))
	}
	for _, item := range planned.Items() {
		for _, storedItem := range stored.Items() { // a set may have another order now
			addNewSecrets(secrets, name, item, storedItem)
		}
	}
}

// hasUnknownSecret reports whether a value with that name has a secret that is known only after apply.
func hasUnknownSecret(name string, v model.Value) bool {
	if v.Unknown() {
		return v.Sensitive() || credential.Named(name)
	}
	return slices.ContainsFunc(v.Items(), func(item model.Value) bool { return hasUnknownSecret(name, item) }) ||
		slices.ContainsFunc(v.Entries(), func(entry model.Entry) bool { return hasUnknownSecret(entry.Key, entry.Value) })
}

// redactor passes whole lines on, so that no secret slips through in two halves.
type redactor struct {
	to      io.Writer
	secrets *model.Secrets
	// makesSecret is set where the apply works out a secret. A new id may be that secret, and what the engine prints at its end may repeat it.
	makesSecret bool
	// hasStarted is unset until the first resource is applied, so that an early warning holds no progress back.
	hasStarted bool
	held       strings.Builder
	ids        engine.IDCutter
	pending    []byte
}

var (
	newID    = regexp.MustCompile(`complete after \w+ \[`)
	progress = regexp.MustCompile(`: (Creating|Modifying|Reading)\.\.\.`)
	// endOfApply matches the first line of the errors, warnings and outputs, also as an event of -json.
	endOfApply = regexp.MustCompile(`^(╷|Error: |Warning: |Outputs:)|"type":"(diagnostic|outputs)"`)
	// shortenedID matches a long id whose middle the engine has left out, so that a secret in it cannot be recognised.
	shortenedID = regexp.MustCompile(`: Still \w+\.\.\. \[\w+=.*\.\.\.`)
)

func (r *redactor) Write(chunk []byte) (int, error) {
	end := bytes.LastIndexByte(chunk, '\n') + 1
	if r.pending = append(r.pending, chunk[:end]...); end > 0 {
		r.flush()
	}
	r.pending = append(r.pending, chunk[end:]...)
	return len(chunk), nil
}

func (r *redactor) flush() {
	var text strings.Builder
	for line := range strings.Lines(string(r.pending)) {
		mayBeNewSecret := r.makesSecret && newID.MatchString(line)
		if mayBeNewSecret || shortenedID.MatchString(line) || r.ids.InID() {
			line = r.ids.Cut(line)
		}
		r.hasStarted = r.hasStarted || progress.MatchString(line)
		if startsHolding := r.makesSecret && r.hasStarted && endOfApply.MatchString(ansi.Strip(line)); startsHolding || r.held.Len() > 0 {
			r.held.WriteString(line)
		} else {
			text.WriteString(line)
		}
	}
	_, _ = io.WriteString(r.to, r.secrets.Redact(text.String())) // a closed output is no reason to stop an apply
	r.pending = r.pending[:0]
}
