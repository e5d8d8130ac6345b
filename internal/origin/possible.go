package origin

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tfsift/tfsift/internal/align"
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
	case f.Origin == model.Conflict && f.node != nil && f.hasHiddenParts(), f.losesOpenChange:
		return model.SetOf(model.Drift)
	case f.Origin == model.Input && f.Certain && f.overwritesOutsideChange(), f.Origin == model.Input && f.Certain && f.overwritesContent:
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
	case f.Behind(), f.mayHaveFailed, f.git.Finding == history.TakenBack, f.writtenDefaultBy != "":
		return model.SetOf(edit, drift)
	case f.node == nil:
		return f.possibleOriginsOfEvent()
	case f.recorded.IsUnedited() && !f.Desired.HoldsUnknown(), f.onlyChangedOutside():
		return model.SetOf(drift)
	case f.differsOutside():
		return model.SetOf(drift, conflict)
	case f.recorded == baseline.Edited && !f.mayBeRolledBackUnseen(), f.change.Importing:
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
	case f.deletesUnrecordedObject(), f.hasUntracedRead:
		return model.SetOf(model.Edit, model.Drift)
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

// hasHiddenParts reports whether f may be one diff only because its value is secret, encoded or unknown.
// Fields can be joined in any way, so a secret counts unless it is one word that both changes have touched in the same place.
func (f *finding) hasHiddenParts() bool {
	live := f.node.Values[align.Live]
	if f.Desired.HoldsUnknown() || f.overwritesContent || encodesParts(live.Reveal()) {
		return true
	}
	isOnePart := !live.Collection() && oneWord.MatchString(live.Reveal()) && !changedApart(f.node.Values)
	return f.Sensitive() && !isOnePart
}

var oneWord = regexp.MustCompile(`^[\w-]*=*$`)

// encodesParts reports whether text is base64 of a gzip archive, or of text that is more than a word.
func encodesParts(text string) bool {
	// A short word may decode to text by chance.
	const gzipMagic, minLength = "\x1f\x8b", 6
	decoded, err := base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(text))
	if err != nil || len(decoded) < minLength {
		return false
	}
	isControl := func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
	isTextOfParts := utf8.Valid(decoded) && !bytes.ContainsFunc(decoded, isControl) && !oneWord.Match(decoded)
	return isTextOfParts || bytes.HasPrefix(decoded, []byte(gzipMagic))
}

// changedApart reports whether the outside change and the edit lie in different stretches of the previous text, as in db1-new and db2-old for db1-old.
func changedApart(values align.Triple) bool {
	previous := values[align.Previous].Reveal()
	changedStretch := func(text string) (start, end int) {
		for start < min(len(previous), len(text)) && previous[start] == text[start] {
			start++
		}
		for end = len(previous); end > start && strings.HasSuffix(text[start:], previous[end-1:]); {
			end--
		}
		return start, end
	}
	outsideStart, outsideEnd := changedStretch(values[align.Live].Reveal())
	editStart, editEnd := changedStretch(values[align.Desired].Reveal())
	areApart := outsideEnd < editStart || editEnd < outsideStart
	return areApart && previous != values[align.Live].Reveal()
}
