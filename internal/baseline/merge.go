package baseline

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tfsift/tfsift/internal/textfile"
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
	unpaired := slices.Clone(merged.States)
	for _, their := range theirFile.States {
		our := their.counterpart(unpaired)
		if our == nil {
			merged.States = append(merged.States, their)
			continue
		}
		unpaired = slices.DeleteFunc(unpaired, func(s *section) bool { return s == our })
		common := cmp.Or(their.counterpart(baseFile.States), &section{})
		our.Lineage, our.Objects = cmp.Or(our.Lineage, their.Lineage), mergeRecords(common.Objects, our.Objects, their.Objects)
	}
	return merged.encode(), nil
}

// counterpart returns the section among others that is of the same state, or nil.
func (s *section) counterpart(others []*section) *section {
	var likely []*section
	for _, other := range others {
		switch {
		case other.Workspace != s.Workspace:
		case s.Lineage != "" && s.Lineage == other.Lineage:
			return other
		case (s.Lineage == "" || other.Lineage == "") && s.fitOfSection(other).convincing():
			likely = append(likely, other)
		}
	}
	if len(likely) != 1 {
		return nil
	}
	return likely[0]
}

func (s *section) fitOfSection(other *section) (f fit) {
	for address, text := range s.Objects {
		theirs := other.Objects[address].heads()
		sameObject := func(a *snapshot) bool {
			return slices.ContainsFunc(theirs, func(b *snapshot) bool { return a.id == b.id })
		}
		if slices.ContainsFunc(text.heads(), sameObject) {
			f.same++
		} else if len(theirs) > 0 {
			f.other++
		}
	}
	return f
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
	text := textfile.Decode(content)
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
