package apply

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"reflect"
	"slices"

	"github.com/tfsift/tfsift/internal/rootmodule"
)

// refresh is how the two states in a saved plan differ: the stored one, and the one that its refresh left.
// They say more than the plan's JSON, which lacks a provider's private data.
// The zero value stands for a plan that cannot be opened.
type refresh struct {
	// foundNothing is set where every object is just as state has it.
	foundNothing bool
	// editsDependencies is set where state has yet to learn of an edit of depends_on or create_before_destroy.
	editsDependencies bool
}

func refreshOf(root *rootmodule.Root) refresh {
	archive, err := zip.OpenReader(root.SavedFile)
	if err != nil {
		return refresh{}
	}
	defer archive.Close()
	stored, storedOK := objectsIn(archive, "tfstate-prev")
	refreshed, refreshedOK := objectsIn(archive, "tfstate")
	if !storedOK || !refreshedOK {
		return refresh{}
	}
	r := refresh{foundNothing: len(stored) == len(refreshed)}
	for key, now := range refreshed {
		was, wasStored := stored[key]
		r.foundNothing = r.foundNothing && reflect.DeepEqual(was.providerData, now.providerData)
		reordered := was.CreateBeforeDestroy != now.CreateBeforeDestroy || !slices.Equal(was.Dependencies, now.Dependencies)
		if wasStored && reordered {
			r.editsDependencies = true
		}
	}
	return r
}

// providerData is what a provider returns when it reads an object.
type providerData struct{ Attributes, Identity, Private json.RawMessage }

type storedObject struct {
	providerData
	Key                 json.RawMessage `json:"index_key"`
	Deposed             string
	Dependencies        []string
	CreateBeforeDestroy bool `json:"create_before_destroy"`
}

type storedKey struct{ module, kind, name, key, deposed string }

// objectsIn returns the managed objects of a state file.
func objectsIn(archive fs.FS, name string) (objects map[storedKey]storedObject, ok bool) {
	var state struct {
		Resources []struct {
			Module, Mode, Type, Name string
			Instances                []storedObject
		}
	}
	content, err := fs.ReadFile(archive, name)
	if err != nil || json.Unmarshal(content, &state) != nil {
		return nil, false
	}
	objects = map[storedKey]storedObject{}
	for _, r := range state.Resources {
		for _, object := range r.Instances {
			if r.Mode == "managed" {
				objects[storedKey{r.Module, r.Type, r.Name, string(object.Key), object.Deposed}] = object
			}
		}
	}
	return objects, true
}
