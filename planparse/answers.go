package planparse

import (
	"archive/zip"

	"github.com/tfsift/tfsift/model"
)

// OldAnswers returns what each data source answered before a saved plan read it again. Plan JSON does not have that.
// No secret in the values is marked. The result is nil for a plan that cannot be read, as an encrypted one.
func OldAnswers(savedFile string) map[model.Address]model.Value {
	archive, err := zip.OpenReader(savedFile)
	if err != nil {
		return nil
	}
	defer archive.Close()
	state, err := archive.Open("tfstate-prev")
	if err != nil {
		return nil
	}
	defer state.Close()
	answers, r := map[model.Address]model.Value{}, newValueReader(newStream(state))
	for key := range r.members() {
		if string(key) != "resources" {
			continue
		}
		for range r.items() {
			readAnswers(r, answers)
		}
	}
	return answers
}

// readAnswers reads one resource of a state file, in which the instances come last.
func readAnswers(r *valueReader, answers map[model.Address]model.Value) {
	var block string
	isData := false
	for key := range r.members() {
		switch name := string(key); {
		case name == "module", name == "type", name == "name":
			block += r.text() + "."
		case name == "mode":
			isData, block = r.text() == "data", block+"data."
		case name == "instances" && isData:
			for _, instance := range r.value().Items() {
				text := block[:len(block)-1]
				if key := instance.Get("index_key"); !key.Unset() {
					text += "[" + key.RevealJSON() + "]"
				}
				if address, err := model.ParseAddress(text); err == nil {
					answers[address] = withoutTypes(instance.Get("attributes"))
				}
			}
		}
	}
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
