package origin

import (
	"encoding/base64"
	"strings"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/history"
	"github.com/tfsift/tfsift/model"
)

// otherOrigins returns the origins that f may have beside the one of its verdict.
func (f *finding) otherOrigins() model.OriginSet {
	switch {
	case !f.Planned:
		return 0
	case f.KnockOn() && !f.ownOrigin:
		return f.leadingCause().Or
	case f.Origin == model.Conflict && f.node != nil && f.hasHiddenParts():
		return model.SetOf(model.Drift)
	case f.Origin == model.Input && f.Certain && f.overwritesOutsideChange():
		return model.SetOf(model.Drift)
	case f.Certain:
		return 0
	case f.Input == theClock && f.DeletedOutside():
		return model.SetOf(model.Drift)
	case f.Input != nil:
		return (f.possibleOrigins() | model.SetOf(model.Input, f.editOrigin())).Without(f.Origin)
	}
	return f.possibleOrigins().Without(f.Origin)
}

// possibleOrigins returns what the evidence does not rule out. It leaves normalization to the catalogue.
func (f *finding) possibleOrigins() model.OriginSet {
	const edit, drift, conflict = model.Edit, model.Drift, model.Conflict
	switch {
	case f.Behind(), f.mayHaveFailed, f.git.Finding == history.TakenBack:
		return model.SetOf(edit, drift)
	case f.node == nil:
		return f.possibleOriginsOfEvent()
	case f.memory.IsUnedited() && !f.Desired.HoldsUnknown(), f.onlyChangedOutside():
		return model.SetOf(drift)
	case f.differsOutside():
		return model.SetOf(drift, conflict)
	case f.memory == baseline.Edited || f.change.Importing:
		return model.SetOf(edit)
	case f.Desired.Unknown() && f.alone.outcome != remains:
		// No outside change makes a value unknown, though state may hold one that it overwrites.
		return model.SetOf(edit, conflict)
	}
	// State may hold an outside change that an earlier apply saved.
	return model.SetOf(edit, drift, conflict)
}

// possibleOriginsOfEvent is empty for an event that nothing outside Terraform can bring about.
func (f *finding) possibleOriginsOfEvent() model.OriginSet {
	switch {
	case f.subject() != creates:
		return 0
	case f.isNewObject():
		return model.SetOf(model.Edit, model.Drift) // state forgets an object that was deleted outside
	}
	return model.SetOf(model.Conflict, model.Drift)
}

// differsOutside reports whether the refresh found a change that is not proven to be one of spelling.
func (f *finding) differsOutside() bool { return !f.node.Likeness.Proven(align.Outside) }

// onlyChangedOutside reports whether the configuration asks for what state has: the same value, or none.
func (f *finding) onlyChangedOutside() bool {
	staysUnwritten := f.Previous.Unset() && f.setting.Presence == model.NotWritten
	asksForState := f.node.Likeness.Proven(align.Edited) || staysUnwritten
	return f.differsOutside() && asksForState
}

// hasHiddenParts reports whether f is one diff only because its value is secret, encoded or unknown.
func (f *finding) hasHiddenParts() bool {
	if f.Desired.HoldsUnknown() || f.overwritesContent {
		return true
	}
	live := f.node.Values[align.Live]
	if decoded, err := base64.StdEncoding.DecodeString(live.Reveal()); err == nil && isFileContent(string(decoded)) {
		return true
	}
	// A connection string has its fields between these signs.
	hasFields := strings.ContainsAny(strings.TrimRight(live.Reveal(), "="), "=;@")
	hasParts := live.Collection() || hasFields || isFileContent(live.Reveal())
	return f.Sensitive() && hasParts
}

// isFileContent reports whether text is a document, several lines, or a gzip archive.
func isFileContent(text string) bool {
	const gzipMagic = "\x1f\x8b"
	_, _, isDocument := document.Parse(text)
	return isDocument || strings.Contains(strings.TrimSpace(text), "\n") || strings.HasPrefix(text, gzipMagic)
}
