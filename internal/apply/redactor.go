package apply

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/model"
)

// Redact returns the streams for the engine's apply of a plan. They pass its output on in whole
// lines, without the plan's secrets and the other ones. Call flush when the engine has ended.
func Redact(stdout, stderr io.Writer, plan *model.Plan, others ...*model.Secrets) (streams engine.Streams, flush func()) {
	out := redactor{to: stdout, secrets: plan.Secrets.ByLine(others...)}
	out.cutsNewIDs = slices.ContainsFunc(plan.Changes, func(c model.Change) bool { return hasUnknownSecret(c.Address.Block().Name, c.Desired) })
	errOut := out
	errOut.to = stderr
	return engine.Streams{Stdout: &out, Stderr: &errOut}, func() { out.flush(); errOut.flush() }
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
	// cutsNewIDs is set where the apply works out a secret. An id that it works out too may be that secret.
	cutsNewIDs bool
	ids        engine.IDCutter
	pending    []byte
}

var (
	newID = regexp.MustCompile(`complete after \w+ \[`)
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
		mayBeNewSecret := r.cutsNewIDs && newID.MatchString(line)
		if mayBeNewSecret || shortenedID.MatchString(line) || r.ids.InID() {
			line = r.ids.Cut(line)
		}
		text.WriteString(line)
	}
	_, _ = io.WriteString(r.to, r.secrets.Redact(text.String())) // a closed output is no reason to stop an apply
	r.pending = r.pending[:0]
}
