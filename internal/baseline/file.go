package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/internal/userfile"
	"github.com/tfsift/tfsift/model"
)

// FileName is the name of the baseline's file, which lies beside a root module.
const FileName = ".tfsift.baseline.json"

// formatVersion is the newest format that this release reads, and the one that it writes to both stores.
const formatVersion = 3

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
	Lineage string `json:"lineage,omitempty"`
	contents
	// Answers has the records that wait for the next apply, where state is the store.
	Answers map[string]amendment `json:"answers,omitempty"`
}

// amendment takes the place of one record in state, for as long as state has that one.
type amendment struct {
	Amends fingerprint `json:"amends"`
	Record record      `json:"record"`
}

// section returns that of one state, which it adds if the file has none.
func (f *file) section(workspace, lineage string) *section {
	at := slices.IndexFunc(f.States, func(s *section) bool { return s.Workspace == workspace && s.Lineage == lineage })
	if at < 0 {
		at, f.States = len(f.States), append(f.States, &section{Workspace: workspace, Lineage: lineage})
	}
	return f.States[at]
}

func (s *section) hasRecords() bool { return len(s.Objects)+len(s.Answers) > 0 }

var (
	conflictMarker = regexp.MustCompile(`(?m)^<{7}`)
	validSalt      = regexp.MustCompile(`^\w+$`)
)

// parseFile reads any format. No content is an empty file.
func parseFile(name string, content []byte) (*file, error) {
	text := userfile.Decode(content)
	if len(bytes.TrimSpace(text)) == 0 {
		return &file{}, nil
	}
	f := &file{}
	err := json.Unmarshal(text, f)
	if err := rules.CheckVersion(f.Version.String(), formatVersion); err != nil && f.Version != "" {
		return nil, fmt.Errorf("%s: %w", model.Location{File: name}, err)
	}
	if version, _ := f.Version.Float64(); err == nil && version < 2 {
		f.States, err = migrateFormat1(text, f.Salt)
	}
	if err != nil || f.Version == "" || !validSalt.MatchString(f.Salt) || f.States == nil || slices.Contains(f.States, nil) {
		return nil, damaged(name, text, err)
	}
	for _, s := range f.States {
		all := maps.Clone(s.Objects)
		if all == nil {
			all = records{}
		}
		for address, a := range s.Answers {
			all[address] = a.Record
		}
		for address, text := range all {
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
	states := slices.DeleteFunc(append([]*section{}, f.States...), func(s *section) bool { return !s.hasRecords() })
	for _, s := range states {
		s.dropUnusedApplies()
	}
	slices.SortStableFunc(states, func(a, b *section) int {
		return cmp.Or(cmp.Compare(a.Workspace, b.Workspace), cmp.Compare(a.Lineage, b.Lineage))
	})
	content, _ := json.MarshalIndent(file{json.Number(fmt.Sprint(formatVersion)), f.Salt, states}, "", "  ") // strings always marshal
	return append(content, '\n')
}
