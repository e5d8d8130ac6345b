package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/internal/textfile"
	"github.com/tfsift/tfsift/model"
)

// FileName is the name of the baseline's file, which lies beside a root module.
const FileName = ".tfsift.baseline.json"

// formatVersion is the newest format that this release reads, and the one that it writes to both stores.
const formatVersion = 2

// file is the content of the baseline's file.
type file struct {
	Version json.Number `json:"format_version"`
	Salt    string      `json:"salt"`
	States  []*section  `json:"states"`
}

// section has the file's records of one state.
type section struct {
	Workspace string `json:"workspace"`
	// Lineage is the state's own name for itself. It is empty while only plan JSON has been seen, which does not have it.
	Lineage string  `json:"lineage,omitempty"`
	Objects records `json:"objects"`
}

var (
	conflictMarker = regexp.MustCompile(`(?m)^<{7}`)
	validSalt      = regexp.MustCompile(`^\w+$`)
)

// parseFile reads either format. No content is an empty file.
func parseFile(name string, content []byte) (*file, error) {
	text := textfile.Decode(content)
	if len(bytes.TrimSpace(text)) == 0 {
		return &file{}, nil
	}
	f := &file{}
	err := json.Unmarshal(text, f)
	if err := rules.CheckVersion(f.Version.String(), formatVersion); err != nil && f.Version != "" {
		return nil, fmt.Errorf("%s: %w", model.Location{File: name}, err)
	}
	if version, _ := f.Version.Float64(); err == nil && version < formatVersion {
		f.States, err = migrateFormat1(text, f.Salt)
	}
	if err != nil || f.Version == "" || !validSalt.MatchString(f.Salt) || f.States == nil || slices.Contains(f.States, nil) {
		return nil, damaged(name, text, err)
	}
	for _, s := range f.States {
		for address, text := range s.Objects {
			if !text.looksWhole() {
				return nil, fmt.Errorf("%s: the record of %s is damaged; restore the file from version control, or delete that line and run `tfsift record`",
					model.Location{File: name}, model.Printable(address))
			}
		}
	}
	return f, nil
}

func damaged(name string, text []byte, cause error) error {
	at := func(offset int) model.Location {
		return model.Location{File: name, Line: 1 + bytes.Count(text[:offset], []byte("\n"))}
	}
	if marker := conflictMarker.FindIndex(text); marker != nil {
		return fmt.Errorf("%s: the baseline has a merge conflict; run `tfsift merge` there, which keeps the records of both sides", at(marker[0]))
	}
	where := model.Location{File: name}
	if syntax := (*json.SyntaxError)(nil); errors.As(cause, &syntax) {
		where = at(int(max(syntax.Offset-1, 0)))
	}
	return fmt.Errorf("%s: the baseline is damaged; restore it from version control, or delete it and run `tfsift record`", where)
}

// encode returns the file's content: sorted, with one instance on a line, and without the states that have no records.
func (f *file) encode() []byte {
	states := slices.DeleteFunc(append([]*section{}, f.States...), func(s *section) bool { return len(s.Objects) == 0 })
	slices.SortStableFunc(states, func(a, b *section) int {
		return cmp.Or(cmp.Compare(a.Workspace, b.Workspace), cmp.Compare(a.Lineage, b.Lineage))
	})
	content, _ := json.MarshalIndent(file{json.Number(fmt.Sprint(formatVersion)), f.Salt, states}, "", "  ") // strings always marshal
	return append(content, '\n')
}

// print identifies the section's records.
func (s *section) print() fingerprint {
	content, _ := json.Marshal(s.Objects) // strings always marshal
	return textPrint(string(content))
}

// amends reports whether some of the section's records were made while state had the given baseline.
func (s *section) amends(state fingerprint) bool {
	for _, text := range s.Objects {
		if strings.Contains(string(text), amendsFlag+string(state)) {
			return true
		}
	}
	return false
}
