package export

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/edit"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// inOwnLayout returns a change's new value for a literal that is now written. If
// that is JSON which the provider lays out anew, as the plan shows, the bytes do
// not matter to it, and only the members that differ are changed.
func (ad *adopter) inOwnLayout(written model.Value, s valueChange) model.Value {
	if written.Kind() != model.String || written.Equal(s.from) || !json.Valid([]byte(written.Reveal())) {
		return s.to
	}
	inside, parsed := ad.documents(s)
	f := &tfconfig.File{Name: "literal.json", Text: []byte(strings.ReplaceAll(written.Reveal(), "\r\n", "\n"))}
	root, diags := hcljson.ParseExpression(f.Text, f.Name)
	if !parsed || inside.from.Equal(inside.to) || diags.HasErrors() {
		return s.to
	}
	edited, err := edit.Apply(f, rewriteJSON(f, root, inside))
	if err != nil {
		return s.to
	}
	return model.StringValue(string(edited.Text))
}

// rewriteJSON returns the splices that make a value in a JSON file follow a change.
func rewriteJSON(f *tfconfig.File, value hcl.Expression, s valueChange) []edit.Splice {
	if properties, diags := hcl.ExprMap(value); !diags.HasErrors() && s.to.Kind() == model.Map && s.from.Kind() == model.Map {
		return rewriteJSONObject(f, edit.JSONObjectOf(f, value), properties, s)
	}
	if items, diags := hcl.ExprList(value); !diags.HasErrors() && s.to.Kind() == model.List {
		written := make([]model.Value, len(items))
		for i, item := range items {
			written[i] = eval.Constant(item) // without a context, strings are no templates
		}
		if edits, matched := alignItems(written, s); matched {
			return rewriteJSONList(f, edit.ListOf(f, value), items, edits)
		}
	}
	return []edit.Splice{edit.Replace(f, value.Range(), formatJSON(f, s.to, edit.IndentAt(f, value.Range().Start.Byte)))}
}

func rewriteJSONObject(f *tfconfig.File, c edit.Container, properties []hcl.KeyValuePair, s valueChange) (splices []edit.Splice) {
	r, positions := edit.NewRearrangement(), map[string]int{}
	for i, p := range properties {
		positions[tfconfig.ConstantString(p.Key)] = i
	}
	for _, key := range s.keys(model.KeyStep) {
		switch i, written := positions[key.name()]; {
		case written && key.to.Kind() == model.Absent:
			r.Removed[i] = true
		case written:
			splices = append(splices, rewriteJSON(f, properties[i].Value, key)...)
		case key.to.Kind() != model.Absent:
			r.Add(len(properties)-1, model.StringValue(key.name()).RevealJSON()+": "+formatJSON(f, key.to, c.ValueIndent()))
		}
	}
	return slices.Concat(splices, c.Rearrange(r))
}

func rewriteJSONList(f *tfconfig.File, c edit.Container, items []hcl.Expression, edits []itemEdit) (splices []edit.Splice) {
	r := edit.NewRearrangement()
	for _, item := range edits {
		switch {
		case item.added():
			r.Add(item.position, formatJSON(f, item.to, c.ValueIndent()))
		case item.to.Kind() == model.Absent:
			r.Removed[item.position] = true
		default:
			splices = append(splices, rewriteJSON(f, items[item.position], item.valueChange)...)
		}
	}
	return slices.Concat(splices, c.Rearrange(r))
}

// formatJSON writes an object over several lines if the file has several, and all else on one.
func formatJSON(f *tfconfig.File, v model.Value, indent string) string {
	var text bytes.Buffer
	if v.Kind() != model.Map || !bytes.ContainsRune(bytes.TrimSpace(f.Text), '\n') ||
		json.Indent(&text, []byte(v.RevealJSON()), indent, edit.IndentUnit(f)) != nil {
		return v.RevealJSON()
	}
	return text.String()
}
