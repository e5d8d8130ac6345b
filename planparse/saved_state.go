package planparse

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"github.com/tfsift/tfsift/model"
)

// A saved plan has two state files: the one that was stored, and the one that the plan's refresh left.
const (
	storedState    = "tfstate-prev"
	refreshedState = "tfstate"
)

// storedObject is one object of a state file. Its fields are JSON, as the engine wrote them.
type storedObject struct {
	storedKey
	// The provider returns these when it reads the object.
	attributes, identity, private string
	// These say in which order objects are changed.
	dependencies, createBeforeDestroy string
}

type storedKey struct{ block, index, deposed string }

// objectsIn returns the managed objects or the data sources of a state file. It is nil if the file cannot be read.
func objectsIn(savedFile, name string, mode model.Mode) map[storedKey]storedObject {
	archive, err := zip.OpenReader(savedFile)
	if err != nil {
		return nil
	}
	defer archive.Close()
	file, err := archive.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	return readState(file, mode)
}

func readState(file io.Reader, modes ...model.Mode) map[storedKey]storedObject {
	objects, s := map[storedKey]storedObject{}, newStream(file)
	for key := range s.members() {
		if string(key) == "resources" {
			for range s.items() {
				readStoredResource(s, modes, objects)
			}
		}
	}
	if s.err != nil {
		return nil
	}
	return objects
}

// readStoredResource relies on the engines' order of keys, which is that of an address, with the instances last.
func readStoredResource(s *stream, wanted []model.Mode, objects map[storedKey]storedObject) {
	var block []string
	mode := model.Managed
	for key := range s.members() {
		switch name := string(key); {
		case name == "module", name == "type", name == "name":
			block = append(block, s.text())
		case name == "mode" && s.text() == "data":
			mode, block = model.Data, append(block, "data")
		case name == "instances" && slices.Contains(wanted, mode):
			for range s.items() {
				o := readStoredObject(s)
				o.block = strings.Join(block, ".")
				objects[o.storedKey] = o
			}
		}
	}
}

func readStoredObject(s *stream) (o storedObject) {
	fields := map[string]*string{
		"index_key": &o.index, "deposed": &o.deposed, "attributes": &o.attributes, "identity": &o.identity, "private": &o.private,
		"dependencies": &o.dependencies, "create_before_destroy": &o.createBeforeDestroy,
	}
	for key := range s.members() {
		if field := fields[string(key)]; field != nil {
			*field = string(s.raw())
		}
	}
	return o
}

// OldAnswers returns what each data source answered before a saved plan read it again. Plan JSON does not have that.
// No secret in the values is marked. The result is empty for a plan that cannot be read, such as an encrypted one.
func OldAnswers(savedFile string) map[model.Address]model.Value {
	return valuesOf(objectsIn(savedFile, storedState, model.Data))
}

// StateObjects returns the current object of each instance in a state file, data sources included. No secret in the values is marked.
func StateObjects(state []byte) map[model.Address]model.Value {
	return valuesOf(readState(bytes.NewReader(state), model.Managed, model.Data))
}

func valuesOf(objects map[storedKey]storedObject) map[model.Address]model.Value {
	values, r := map[model.Address]model.Value{}, newValueReader(new(stream))
	for _, o := range objects {
		text := o.block
		if key := r.parse([]byte(o.index), model.Value{}); !key.Unset() {
			text += "[" + key.RevealJSON() + "]"
		}
		if address, err := model.ParseAddress(text); err == nil && o.deposed == "" {
			values[address] = withoutTypes(r.parse([]byte(o.attributes), model.Value{}))
		}
	}
	return values
}

// withoutTypes unwraps the attributes that have no fixed type, which state files write as a value and a type.
func withoutTypes(object model.Value) model.Value {
	for _, e := range object.Entries() {
		if e.Value.Len() == 2 && !e.Value.Get("type").Unset() && !e.Value.Get("value").Unset() {
			object = object.With(e.Key, e.Value.Get("value"))
		}
	}
	return object
}

// Refresh is how the two states in a saved plan differ. They say more than the plan's JSON, which lacks a provider's private data.
type Refresh struct {
	// FoundNothing is set where every object is just as state has it.
	FoundNothing bool
	// EditsDependencies is set where state has yet to learn of an edit of depends_on or create_before_destroy.
	EditsDependencies bool
	// EditsReplacementOrder is set where that edit is of create_before_destroy.
	EditsReplacementOrder bool
}

// RefreshOf compares the states in a saved plan. It returns the zero Refresh for a plan that cannot be read.
func RefreshOf(savedFile string) Refresh {
	stored, refreshed := objectsIn(savedFile, storedState, model.Managed), objectsIn(savedFile, refreshedState, model.Managed)
	if stored == nil || refreshed == nil {
		return Refresh{}
	}
	r := Refresh{FoundNothing: len(stored) == len(refreshed)}
	for key, now := range refreshed {
		was, wasStored := stored[key]
		if was.attributes != now.attributes || was.identity != now.identity || was.private != now.private {
			r.FoundNothing = false
		}
		switch {
		case !wasStored:
		case was.createBeforeDestroy != now.createBeforeDestroy:
			r.EditsDependencies, r.EditsReplacementOrder = true, true
		case was.dependencies != now.dependencies:
			r.EditsDependencies = true
		}
	}
	return r
}

// PossibleTypes returns each word in the states and the configuration of a saved plan. Every resource type that it uses is among them.
func PossibleTypes(savedFile string) (map[string]bool, error) {
	archive, err := zip.OpenReader(savedFile)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	words := map[string]bool{}
	endsWord := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	for _, file := range archive.File {
		if file.Name != storedState && file.Name != refreshedState && !strings.HasPrefix(file.Name, sourcesDir) {
			continue
		}
		text, err := fs.ReadFile(archive, file.Name)
		if err != nil {
			return nil, err
		}
		for word := range bytes.FieldsFuncSeq(text, endsWord) {
			if !words[string(word)] { // looking first spares a copy
				words[string(word)] = true
			}
		}
	}
	return words, nil
}
