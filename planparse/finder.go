package planparse

import (
	"bytes"
	"errors"
	"slices"
	"strings"
)

// lookahead is how much of an object is examined to tell a document from a line of a log.
const lookahead = windowSize / 4

var (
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
	// mistake says what the input had instead of a plan, as exactly as is known so far.
	mistake error
}

// find moves to the start of the next document, and reports whether there is one.
func (f *finder) find() bool {
	for limit := f.offset() + maxLog; ; {
		if f.offset() > limit {
			f.fail(errLongLog)
		}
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
		case !f.midLine && bytes.HasPrefix(text, workflowCommand):
			limit += f.passLine()
		case !mayOpenObject(text):
			f.passText(text)
		case f.examine(text[:min(len(text), lookahead)]):
			return true
		}
	}
}

func mayOpenObject(text []byte) bool {
	second := at(text, spaceEnd(text, 1))
	mayFollowBrace := second == '"' || second == '}' || second == 0
	return text[0] == '{' && mayFollowBrace
}

// passLine moves to the end of the line, and returns how far that is.
func (f *finder) passLine() int64 {
	start := f.offset()
	f.note(errText)
	for {
		if end := bytes.IndexByte(f.unread(), '\n'); end >= 0 {
			f.next += end
			break
		}
		if f.next = len(f.window); !f.slide() {
			break
		}
	}
	return f.offset() - start
}

// passText moves to the end of the line, or to a brace: logs put a time or a name before a document.
func (f *finder) passText(text []byte) {
	if end := bytes.IndexAny(text[1:], "{\n"); end >= 0 {
		text = text[:1+end]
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
	case keys.hasAny(versionKey | bodyKey), errors.Is(trial.err, errTooDeep):
		return true
	case trial.err == nil:
		f.next += trial.next
		f.note(keys.mistake())
		return false
	case keys.hasAny(eventKey):
		f.note(errEvents)
	case keys == 0 && breaksOffInKey(text):
		return true
	case !f.midLine && keys.hasAny(statusKey), !f.midLine && errors.Is(trial.err, errCutOff):
		return true
	}
	f.next, f.midLine = f.next+1, true
	f.note(errText)
	return false
}

// breaksOffInKey reports whether a line ends within an object's first key, and that key may be a plan's.
func breaksOffInKey(object []byte) bool {
	start := spaceEnd(object, 1)
	end := start
	for end < start+32 && at(object, end) >= ' ' {
		end++
	}
	for key := range knownKeys {
		if end-start > len(`"`) && strings.HasPrefix(`"`+key+`"`, string(object[start:end])) {
			return true
		}
	}
	return false
}

// vaguest lists the mistakes that a more exact one replaces, from the vaguest.
var vaguest = []error{nil, errText, errOtherJSON}

func (f *finder) note(mistake error) {
	if known := slices.Index(vaguest, f.mistake); known >= 0 && !slices.Contains(vaguest[:known], mistake) {
		f.mistake = mistake
	}
}
