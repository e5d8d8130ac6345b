// Package baseline remembers what the configuration asked for and what state stored. That tells an
// edit from an outside change after an apply has saved the change into state.
package baseline

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/internal/textfile"
	"github.com/tfsift/tfsift/model"
)

const formatVersion = 1

// Baseline remembers, for the leaves of one workspace, what the configuration
// asked for and what was stored in state. It passes other workspaces through.
type Baseline struct {
	workspace  string
	workspaces map[string]map[string]*object // by workspace, then address
	hasher     hasher
	surveys    sync.Map // from a surveyKey to the function that gives its survey
}

// object is the record of one remote object.
type object struct {
	ID fingerprint `json:"id"`
	// Leaves has the entries by place. An attribute is recorded with all that is in it.
	Leaves map[place]entry `json:"leaves"`
}

// entry is the record of one leaf or branch.
type entry struct {
	Asked  fingerprint `json:"asked,omitempty"`
	Stored fingerprint `json:"stored,omitempty"`
	// Rewritten is what the provider made of the asked value when it was applied.
	Rewritten fingerprint `json:"rewritten,omitempty"`
	// Branch is set where the places below have entries too, so that one without an entry was absent.
	Branch bool `json:"branch,omitempty"`
	// Next takes this entry's place once state holds its stored value: a checked plan is waiting to be applied.
	Next *entry `json:"next,omitempty"`
}

// Parse reads the content of the baseline with the given name. No content is an empty baseline.
func Parse(name string, content []byte, workspace string) (*Baseline, error) {
	b := &Baseline{workspace: workspace, workspaces: map[string]map[string]*object{}, hasher: hasher{salt: rand.Text()}}
	text := textfile.Decode(content)
	if len(bytes.TrimSpace(text)) == 0 {
		return b, nil
	}
	var file struct {
		Version    json.Number                   `json:"format_version"`
		Salt       string                        `json:"salt"`
		Workspaces map[string]map[string]*object `json:"workspaces"`
	}
	err := json.Unmarshal(text, &file)
	where := model.Location{File: name}
	if err := rules.CheckVersion(file.Version.String(), formatVersion); err != nil && file.Version != "" {
		return nil, fmt.Errorf("%s: %w", where, err)
	}
	if syntax := (*json.SyntaxError)(nil); errors.As(err, &syntax) {
		where.Line = 1 + bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n"))
	}
	if err != nil || file.Version == "" || file.Salt == "" {
		return nil, fmt.Errorf("%s: the baseline is damaged, or has a merge conflict; "+
			"restore it from version control, or delete it and run `tfsift record`", where)
	}
	b.hasher.salt = file.Salt
	for name, objects := range file.Workspaces {
		if maps.DeleteFunc(objects, func(_ string, o *object) bool { return o == nil }); len(objects) > 0 {
			b.workspaces[name] = objects
		}
	}
	return b, nil
}

// Empty reports whether no workspace has a record.
func (b *Baseline) Empty() bool { return len(b.workspaces) == 0 }

// Len returns the number of instances that the workspace has records of.
func (b *Baseline) Len() int { return len(b.workspaces[b.workspace]) }

// Encode returns the file's content: sorted, with one leaf on a line.
func (b *Baseline) Encode() []byte {
	out := fmt.Appendf(nil, "{\n  %q: %d,\n  \"salt\": %s,\n  \"workspaces\": ", "format_version", formatVersion, marshal(b.hasher.salt))
	out = appendMembers(out, "  ", b.workspaces, func(out []byte, objects map[string]*object) []byte {
		return appendMembers(out, "    ", objects, func(out []byte, o *object) []byte {
			out = fmt.Appendf(out, "{\n        \"id\": %s,\n        \"leaves\": ", marshal(o.ID))
			out = appendMembers(out, "        ", o.Leaves, func(out []byte, e entry) []byte { return append(out, marshal(e)...) })
			return append(out, "\n      }"...)
		})
	})
	return append(out, "\n}\n"...)
}

func appendMembers[K ~string, V any](out []byte, indent string, members map[K]V, appendValue func([]byte, V) []byte) []byte {
	out = append(out, '{')
	for i, key := range slices.Sorted(maps.Keys(members)) {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendValue(fmt.Appendf(out, "\n%s  %s: ", indent, marshal(key)), members[key])
	}
	if len(members) > 0 {
		out = append(out, "\n"+indent...)
	}
	return append(out, '}')
}

func marshal[T ~string | entry](value T) []byte {
	text, _ := json.Marshal(value) // strings always marshal
	return text
}
