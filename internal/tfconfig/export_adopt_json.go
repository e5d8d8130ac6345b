package tfconfig

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/tfsift/tfsift/model"
)

// inOwnLayout returns a shift's new value for a literal that is now written. If
// that is JSON which the provider lays out anew, as the plan shows, the bytes do
// not matter to it, and only the members that differ are changed.
func (ad *adopter) inOwnLayout(written model.Value, s shift) model.Value {
	if written.Kind() != model.String || written.Equal(s.from) || !json.Valid([]byte(written.Reveal())) {
		return s.to
	}
	from, to, parsed := ad.Parse(s.path, s.from.Reveal(), s.to.Reveal())
	f := &file{name: "literal.json", text: []byte(strings.ReplaceAll(written.Reveal(), "\r\n", "\n"))}
	root, diags := hcljson.ParseExpression(f.text, f.name)
	if !parsed || from.Equal(to) || diags.HasErrors() {
		return s.to
	}
	edited, err := f.spliced(f.reword(root, shift{path: s.path, from: from, to: to, inDocument: true}))
	if err != nil {
		return s.to
	}
	return model.StringValue(string(edited.text))
}

// reword returns the splices that make a value in a JSON file follow a shift.
func (f *file) reword(value hcl.Expression, s shift) []splice {
	if properties, diags := hcl.ExprMap(value); !diags.HasErrors() && s.to.Kind() == model.Map && s.from.Kind() == model.Map {
		return f.rewordObject(jsonObjectContainer(f, value), properties, s)
	}
	if items, diags := hcl.ExprList(value); !diags.HasErrors() && s.to.Kind() == model.List {
		written := make([]model.Value, len(items))
		for i, item := range items {
			written[i] = Constant(item) // without a context, strings are no templates
		}
		if edits, matched := alignItems(written, s); matched {
			return f.rewordList(listContainer(f, value), items, edits)
		}
	}
	return []splice{Replace(f, value.Range(), f.formatJSON(s.to, f.indentAt(value.Range().Start.Byte)))}
}

func (f *file) rewordObject(c container, properties []hcl.KeyValuePair, s shift) (splices []splice) {
	r, positions := newRearrangement(), map[string]int{}
	for i, p := range properties {
		positions[constantString(p.Key)] = i
	}
	for _, key := range s.keys(model.KeyStep) {
		switch i, written := positions[key.name()]; {
		case written && key.to.Kind() == model.Absent:
			r.removed[i] = true
		case written:
			splices = append(splices, f.reword(properties[i].Value, key)...)
		case key.to.Kind() != model.Absent:
			r.add(len(properties)-1, model.StringValue(key.name()).RevealJSON()+": "+f.formatJSON(key.to, c.valueIndent()))
		}
	}
	return slices.Concat(splices, c.rearrange(r))
}

func (f *file) rewordList(c container, items []hcl.Expression, edits []itemEdit) (splices []splice) {
	r := newRearrangement()
	for _, item := range edits {
		switch {
		case item.added():
			r.add(item.position, f.formatJSON(item.to, c.valueIndent()))
		case item.to.Kind() == model.Absent:
			r.removed[item.position] = true
		default:
			splices = append(splices, f.reword(items[item.position], item.shift)...)
		}
	}
	return slices.Concat(splices, c.rearrange(r))
}

// formatJSON writes an object over several lines if the file has several, and all else on one.
func (f *file) formatJSON(v model.Value, indent string) string {
	var text bytes.Buffer
	if v.Kind() != model.Map || !bytes.ContainsRune(bytes.TrimSpace(f.text), '\n') ||
		json.Indent(&text, []byte(v.RevealJSON()), indent, f.indentUnit()) != nil {
		return v.RevealJSON()
	}
	return text.String()
}
