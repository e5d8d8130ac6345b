package baseline

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tfsift/tfsift/internal/userfile"
	"github.com/tfsift/tfsift/model"
)

// Merge returns the content of a file that has what two branches recorded. The base is their common
// ancestor, and may be empty. Where both changed an object's record it keeps both, and state's values decide.
func Merge(name string, base, ours, theirs []byte) ([]byte, error) {
	baseFile, baseErr := parseFile(name+" (base)", base)
	merged, ourErr := parseFile(name+" (ours)", ours)
	theirFile, theirErr := parseFile(name+" (theirs)", theirs)
	if err := errors.Join(baseErr, ourErr, theirErr); err != nil {
		return nil, err
	}
	merged.Salt = cmp.Or(merged.Salt, theirFile.Salt, newSalt())
	for _, their := range theirFile.States {
		our := merged.section(their.Workspace, their.Lineage)
		our.contents = mergeContents(baseFile.section(their.Workspace, their.Lineage).contents, our.contents, their.contents)
		our.Answers = mergeAnswers(our.Answers, their.Answers)
	}
	return merged.encode(), nil
}

// mergeContents takes the later of the two last applies.
func mergeContents(base, ours, theirs contents) contents {
	merged := ours
	if theirs.Applies[theirs.Last].Time.After(ours.Applies[ours.Last].Time) {
		merged = theirs
	}
	merged.Whole = ours.Whole || theirs.Whole
	merged.Objects, merged.Applies = mergeRecords(base.Objects, ours.Objects, theirs.Objects), map[applyKey]model.Apply{}
	maps.Copy(merged.Applies, ours.Applies)
	maps.Copy(merged.Applies, theirs.Applies)
	return merged
}

// mergeAnswers keeps ours where the two amend different records, since at most one of them still counts.
func mergeAnswers(ours, theirs map[string]amendment) map[string]amendment {
	merged := map[string]amendment{}
	maps.Copy(merged, theirs)
	for address, a := range ours {
		if other := theirs[address]; other.Amends == a.Amends {
			a.Record = join(append(a.Record.split(), other.Record.split()...)...)
		}
		merged[address] = a
	}
	return merged
}

func mergeRecords(base, ours, theirs records) records {
	merged := records{}
	for _, address := range slices.Concat(slices.Collect(maps.Keys(ours)), slices.Collect(maps.Keys(theirs))) {
		text := join(append(ours[address].split(), theirs[address].split()...)...)
		switch base[address] {
		case ours[address]:
			text = theirs[address]
		case theirs[address]:
			text = ours[address]
		}
		if text != "" {
			merged[address] = text
		}
	}
	return merged
}

// ResolveConflict is [Merge] for a file in which git has marked a conflict. It returns other content as it is.
func ResolveConflict(name string, content []byte) ([]byte, error) {
	text := userfile.Decode(content)
	if !conflictMarker.Match(text) {
		_, err := parseFile(name, content)
		return content, err
	}
	// The base is left out: its lines outside the conflicts are already merged ones.
	var ours, theirs, dropped bytes.Buffer
	both := []*bytes.Buffer{&ours, &theirs}
	into := both
	for line := range bytes.Lines(text) {
		switch string(line[:min(len(line), len("<<<<<<<"))]) {
		case "<<<<<<<":
			into = []*bytes.Buffer{&ours}
		case "|||||||":
			into = []*bytes.Buffer{&dropped}
		case "=======":
			into = []*bytes.Buffer{&theirs}
		case ">>>>>>>":
			into = both
		default:
			for _, side := range into {
				side.Write(line)
			}
		}
	}
	merged, err := Merge(name, nil, ours.Bytes(), theirs.Bytes())
	if err != nil {
		return nil, fmt.Errorf("%s: the two sides of the conflict are not whole files; give them to `tfsift merge BASE OURS THEIRS`: %w", model.Location{File: name}, err)
	}
	return merged, nil
}
