package origin

import (
	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/model"
)

// echoes finds respellings through the attributes in which a provider keeps the
// server's response to a document. If the response to the last apply already had
// the live value, the server rewrote what it was sent, and nobody came by later.
type echoes struct {
	resource *resource
	// attribute is the document that was last asked about; diffs come in order of attribute.
	attribute string
	responses int
	// departures are the places, and all above them, at which some response differs from the live document.
	departures map[string]departure
}

type departure uint8

const (
	departsBelow departure = iota + 1
	departsHere
)

func (e *echoes) reconsider(f *finding) {
	n := f.node
	if !n.InDocument() && n.Format == 0 || f.Origin == model.Normalization || f.Desired.Unknown() {
		return
	}
	if e.read(f.Path.Attribute()); e.responses == 0 || !e.echoed(n.Steps) {
		return
	}
	switch {
	case f.Origin == model.Drift:
		f.judge(model.Normalization, false, "The server's response to the last apply already had this value, so the server rewrote it.")
	case f.Origin == model.Conflict:
		f.judge(model.Edit, false, "Changed in the configuration; the other difference was already in the server's response to the last apply.")
	case n.Likeness[align.Planned].Strength == equiv.Hint:
		f.judge(model.Normalization, false, "State holds the server's own spelling, and the configuration differs from it only in form.")
	}
}

// read compares the live document in an attribute with each earlier response to it.
func (e *echoes) read(attribute string) {
	if e.attribute == attribute {
		return
	}
	e.attribute, e.responses, e.departures = attribute, 0, map[string]departure{}
	change := e.resource.change
	current := change.Live.Get(attribute)
	for _, sibling := range change.Previous.Entries() {
		if sibling.Key == attribute || !e.isResponse(sibling, current) {
			continue
		}
		e.responses++
		e.resource.TreeOfAttribute(change, attribute, align.Triple{sibling.Value, current, current}).Walk(func(n *align.Node) {
			switch {
			case !n.Likeness.Alike(align.Outside):
				e.departures[n.Path().String()] = departsHere
			case n.Differs[align.Outside] && len(n.Children) > 0:
				e.departures[n.Path().String()] = departsBelow
			}
		})
	}
}

// isResponse reports whether an attribute is computed, and holds a document with most of the keys of the one in text.
func (e *echoes) isResponse(sibling model.Entry, text model.Value) bool {
	response, _, ok := document.Parse(sibling.Value.Reveal())
	if !ok {
		return false
	}
	doc, _, _ := document.Parse(text.Reveal())
	shared := 0
	for _, entry := range doc.Entries() {
		if response.Get(entry.Key).Kind() != model.Absent {
			shared++
		}
	}
	if 2*shared <= doc.Len() {
		return false
	}
	change := e.resource.change
	presence := e.resource.setting(change.Address, model.AttributePath(sibling.Key)).Presence
	return presence == model.NotWritten || presence == model.MayBeWritten && change.Desired.Get(sibling.Key).Unknown()
}

func (e *echoes) echoed(steps []model.Step) bool {
	for depth := 1; depth < len(steps); depth++ {
		if e.departures[model.NewPath(steps[:depth]...).String()] == departsHere {
			return false
		}
	}
	return e.departures[model.NewPath(steps...).String()] == 0
}
