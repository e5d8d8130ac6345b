package baseline

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// Format 1 kept records by workspace, with paths in clear and fingerprints in hex.
type (
	format1Object struct {
		ID     string
		Leaves map[string]format1Entry
	}
	format1Entry struct {
		Asked, Stored, Rewritten string
		Branch                   bool
		// Next took the entry's place once a saved plan had been applied.
		Next *format1Entry
	}
)

var format1Words = map[string]fingerprint{"absent": absent, "null": null, "empty": empty, "mixed": mixed}

// migrateFormat1 returns a section for each workspace. It needs no plan: the new hashes are the start of the old ones.
func migrateFormat1(text []byte, salt string) ([]*section, error) {
	var old struct {
		Workspaces map[string]map[string]*format1Object
	}
	if err := json.Unmarshal(text, &old); err != nil || old.Workspaces == nil {
		return nil, errors.Join(err, errors.New("no workspaces"))
	}
	sections := []*section{}
	for _, workspace := range slices.Sorted(maps.Keys(old.Workspaces)) {
		s := &section{Workspace: workspace, contents: contents{Objects: records{}}}
		for address, object := range old.Workspaces[workspace] {
			if object != nil && migratePrint(object.ID, salt) != unsettled {
				s.Objects[address] = object.migrate(salt)
			}
		}
		sections = append(sections, s)
	}
	return sections, nil
}

func (o *format1Object) migrate(salt string) record {
	id := migratePrint(o.ID, salt)
	now, next := &snapshot{id: id, leaves: map[place]entry{}}, &snapshot{id: id, leaves: map[place]entry{}}
	for text, e := range o.Leaves {
		path, err := model.ParsePath(text)
		if err != nil {
			continue
		}
		at := placeOf(path)
		now.leaves[at], next.leaves[at] = e.migrate(salt), e.migrate(salt)
		if e.Next != nil {
			e.Next.Branch = e.Branch
			next.leaves[at] = e.Next.migrate(salt)
		}
	}
	if maps.Equal(now.leaves, next.leaves) {
		return encode(now)
	}
	next.markEdits(now)
	return encode(now, next)
}

func (e format1Entry) migrate(salt string) entry {
	return entry{asked: migratePrint(e.Asked, salt), stored: migratePrint(e.Stored, salt), rewritten: migratePrint(e.Rewritten, salt), branch: e.Branch}
}

func migratePrint(old, salt string) fingerprint {
	digits, slow := strings.CutPrefix(old, "pbkdf2:")
	hash, err := hex.DecodeString(digits)
	switch {
	case err != nil || len(hash) != format1HashBytes:
		return format1Words[old]
	case slow:
		return slowPrint(format1Scheme, salt, hash)
	}
	return shorten(hash)
}
