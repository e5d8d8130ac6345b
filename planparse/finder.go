package planparse

import (
	"bytes"
	"errors"
	"slices"
)

// lookahead is how much of an object is examined to tell a document from a line of a log.
const lookahead = windowSize / 4

const usualOpening = `{"format_version"`

var (
	byteOrderMark = []byte("\ufeff")
	// GitHub's wrapper repeats the whole plan in workflow commands, which start so.
	workflowCommand = []byte("::")
	planPhrases     = [][]byte{
		[]byte("will perform the following actions"), []byte(" to add, "), []byte("No changes."), []byte("Changes to Outputs:"),
	}
)

// finder finds an engine's JSON documents among the other lines of a CI log.
type finder struct {
	*stream
	midLine bool
	// instead is the most telling thing passed over so far.
	instead error
}

// find moves to the start of the next document, and reports whether there is one.
func (f *finder) find() bool {
	for {
		if len(f.unread()) < lookahead {
			f.slide()
		}
		text := f.unread()
		switch {
		case len(text) == 0:
			return false
		case text[0] == '\n' || text[0] == '\r':
			f.next, f.midLine = f.next+1, false
		case text[0] == ' ' || text[0] == '\t':
			f.next++
		case bytes.HasPrefix(text, byteOrderMark):
			f.next += len(byteOrderMark)
		case !f.midLine && bytes.HasPrefix(text, workflowCommand):
			f.passLine()
		case text[0] != '{':
			f.passText(text)
		case f.examine(text[:min(len(text), lookahead)]):
			return true
		}
	}
}

func (f *finder) passLine() {
	f.note(errText)
	for {
		if end := bytes.IndexByte(f.unread(), '\n'); end >= 0 {
			f.next += end
			return
		}
		if f.next = len(f.window); !f.slide() {
			return
		}
	}
}

// passText moves to the end of the line, or to a brace: logs put a time or a name before a document.
func (f *finder) passText(text []byte) {
	if end := bytes.IndexAny(text, "{\n"); end >= 0 {
		text = text[:end]
	}
	f.next, f.midLine = f.next+len(text), true
	f.note(errText)
	if slices.ContainsFunc(planPhrases, func(phrase []byte) bool { return bytes.Contains(text, phrase) }) {
		f.note(errPlanText)
	}
}

// examine reports whether text starts a document, be it whole or damaged. If not, it moves on.
func (f *finder) examine(text []byte) bool {
	var keys keySet
	trial := new(stream).reset(text)
	for key := range trial.members() {
		keys.add(key)
	}
	switch {
	case keys.version || keys.body && trial.err != nil && !f.midLine:
		return true
	case trial.err == nil:
		f.next += trial.next
		f.note(keys.mistake())
		return false
	case errors.Is(trial.err, errCutOff) && !f.midLine:
		return true
	case len(text) == lookahead && keys.body, breaksOffInOpening(text):
		return true
	}
	f.next, f.midLine = f.next+1, true
	f.note(errText)
	return false
}

func breaksOffInOpening(text []byte) bool {
	same := 0
	for same < len(usualOpening) && at(text, same) == usualOpening[same] {
		same++
	}
	return same > len(`{"`) && at(text, same) < ' '
}

// vaguest orders the mistakes that a more exact one replaces.
var vaguest = []error{nil, errText, errOtherJSON}

func (f *finder) note(mistake error) {
	if known := slices.Index(vaguest, f.instead); known >= 0 && !slices.Contains(vaguest[:known], mistake) {
		f.instead = mistake
	}
}

// keySet is what the top-level keys of an object say about it.
type keySet struct {
	version, body, status, foreign bool
	state, stateFile, schemas      bool
	event                          bool
}

func (k *keySet) add(key []byte) {
	switch string(key) {
	case "format_version":
		k.version = true
	case "planned_values", "resource_changes", "resource_drift", "output_changes", "deferred_changes",
		"action_invocations", "prior_state", "configuration":
		k.body = true
	case "errored", "applyable", "complete":
		k.status = true
	case "terraform_version", "timestamp", "variables", "checks", "relevant_attributes":
	case "values":
		k.state = true
	case "lineage":
		k.stateFile = true
	case "provider_schemas":
		k.schemas = true
	case "@module":
		k.event = true
	default:
		k.foreign = true
	}
}

// mistake returns what the object is, or nil if it is a plan.
func (k *keySet) mistake() error {
	switch {
	case k.body && k.version:
		return nil
	case k.body:
		return errNoVersion
	case k.stateFile:
		return errStateFile
	case k.schemas:
		return errSchemas
	case k.event:
		return errEvents
	case k.version && (k.state || !k.status && !k.foreign):
		return errState
	case k.version && !k.foreign:
		return nil
	}
	return errOtherJSON
}
