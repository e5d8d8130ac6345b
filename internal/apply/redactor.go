package apply

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// Redact returns the streams for the engine's apply of a root's plan. They pass its output on in whole
// lines, without the root's secrets and the other ones. Call flush when the engine has ended.
// Where the apply works out a secret, the text that may repeat it waits until then, and state says what that secret is.
func Redact(stdout, stderr io.Writer, root *rootmodule.Root, readState func() (engine.State, error), others ...*model.Secrets) (streams engine.Streams, flush func()) {
	secrets, usesUnknown := root.Secrets(others...), usesUnknownAsSecret(root)
	holds := usesUnknown || slices.ContainsFunc(root.Plan.Changes, makesSecret) || root.Sources.HasEphemeralResource()
	isShort := slices.ContainsFunc(root.Plan.Changes, func(c model.Change) bool { return makesShortSecret(c, usesUnknown) })
	out := &redactor{to: stdout, secrets: secrets, makesSecret: holds, makesShortSecret: isShort}
	errOut := &redactor{to: stderr, secrets: secrets, makesSecret: holds, hasStarted: true}
	return engine.Streams{Stdout: out, Stderr: errOut}, func() {
		out.flush()
		errOut.flush()
		messages := strings.Join(slices.Concat(out.held, errOut.held), "")
		if messages == "" && len(out.provisioned) == 0 {
			return
		}
		state, err := readState()
		made := findNewSecrets(root, state.Objects(), messages)
		stateIsLost := err != nil || strings.Contains(messages, unsavedStateFile)
		made.incomplete = made.incomplete || stateIsLost
		all := secrets.ByLine(made.Secrets)
		all.PublishAddresses(root.Plan)
		if withheld := out.release(all, made.printable) + errOut.release(all, made.printable); withheld != "" {
			fmt.Fprintln(stderr, setAside(withheld))
		}
	}
}

// unsavedStateFile is where the engines put a state that the backend did not take.
const unsavedStateFile = "errored.tfstate"

// setAside writes messages to a file that only the user can read, and returns a sentence that says so.
func setAside(messages string) string {
	const why = "tfsift does not print the last errors and outputs in full, because they may repeat a secret that this apply made and that state does not show."
	file, err := os.CreateTemp("", "apply-messages-*.txt")
	if err == nil {
		_, err = file.WriteString(ansi.Strip(messages))
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return why + " They could not be saved either: " + err.Error()
	}
	return why + " They are in " + file.Name() + "; delete that file once you have read it."
}

// redactor passes whole lines and whole messages on, so that no secret slips through in two halves.
type redactor struct {
	to      io.Writer
	secrets *model.Secrets
	// makesSecret is set where the apply works out a secret. A new id may be that secret, and what the engine prints at its end may repeat it.
	makesSecret bool
	// makesShortSecret is set where any word may be that secret.
	makesShortSecret bool
	// hasStarted is unset until the first resource is applied, so that an early warning holds no progress back.
	hasStarted bool
	// held has each error and warning, and the outputs.
	held []string
	// provisioned has the lines of provisioners that may have the new secret. Unlike a message, they hold no other line back.
	provisioned []string
	ids         engine.IDCutter
	// pending has what waits for the end of its line or message. Its first bytes, as many as scanned says, are whole lines.
	pending   []byte
	scanned   int
	inMessage bool
}

var (
	newID    = regexp.MustCompile(`complete after \w+ \[`)
	progress = regexp.MustCompile(`: (Creating|Modifying|Reading)\.\.\.`)
	// startOfMessage matches the first line of an error, a warning or the outputs, also as an event of -json.
	startOfMessage = regexp.MustCompile(`^(╷|Error: |Warning: |Outputs:)|"type":"(diagnostic|outputs)"`)
	// endOfMessage matches the last line of a frame, an event, and progress. Without colours there is no other sign.
	endOfMessage = regexp.MustCompile(`^(╵|\{"@|\S.*: (Still )?\w+(ing\.\.\.| complete after )|Interrupt received)`)
	// mayRepeatValue matches the outputs, a message about a block, a provisioner's line and a raw state. The engine's other messages, as on a lock, have no values.
	mayRepeatValue = regexp.MustCompile(`(?m)^Outputs:|-exec\): |^│? *(with \S.*,$|on .* line \d)|"type":"outputs"|"(address|range|lineage)":`)
	// shortenedID matches a long id whose middle the engine has left out, so that a secret in it cannot be recognised.
	shortenedID = regexp.MustCompile(`: Still \w+\.\.\. \[\w+=.*\.\.\.`)
)

func (r *redactor) Write(chunk []byte) (int, error) {
	for piece := range bytes.Lines(chunk) {
		if r.pending = append(r.pending, piece...); !bytes.HasSuffix(piece, []byte("\n")) {
			break
		}
		line := ansi.Strip(string(r.pending[r.scanned:]))
		r.scanned, r.inMessage = len(r.pending), r.inMessage || startOfMessage.MatchString(line)
		if !r.inMessage || endOfMessage.MatchString(line) {
			r.flush()
		}
	}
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
		switch {
		case r.makesSecret && r.hasStarted && startOfMessage.MatchString(ansi.Strip(line)):
			r.held = append(r.held, line)
		case len(r.held) > 0:
			r.held[len(r.held)-1] += line
		case r.mayHaveNewSecret(line):
			r.provisioned = append(r.provisioned, line)
		default:
			text.WriteString(line)
		}
	}
	_, _ = io.WriteString(r.to, r.secrets.Redact(text.String())) // a closed output is no reason to stop an apply
	r.pending, r.scanned, r.inMessage = r.pending[:0], 0, false
}

// mayHaveNewSecret reports whether a line is a provisioner's, and has to wait. The others are passed on, since somebody may be watching.
func (r *redactor) mayHaveNewSecret(line string) bool {
	_, printed, isProvisioned := strings.Cut(ansi.Strip(line), "-exec): ")
	mayHaveOne := r.makesShortSecret || credential.MayHaveGenerated(printed)
	return r.makesSecret && isProvisioned && mayHaveOne
}

// release prints what is safe of the held messages, and returns those of which that is not all.
func (r *redactor) release(secrets *model.Secrets, printable func(message string) string) (withheld string) {
	for _, message := range slices.Concat(r.provisioned, r.held) {
		message = secrets.Redact(message)
		shown := printable(message)
		_, _ = io.WriteString(r.to, shown)
		if shown != message {
			withheld += message
		}
	}
	return withheld
}
