package origin

import (
	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/model"
)

// responses compares the document in one attribute with the computed attributes
// in which a provider keeps the server's response to it.
type responses struct {
	attribute string
	count     int
	// departures are the places, and all above them, at which some response differs from the live document.
	departures map[string]departure
}

type departure uint8

const (
	departsBelow departure = iota + 1
	departsHere
)

// fromResponse finds a document that the server rewrote. If its response to the
// last apply already had the live value, nobody changed the object later.
func fromResponse(f *finding) model.Verdict {
	n := f.node
	inDocument := n.InDocument() || n.Format != 0
	if !inDocument || f.Origin == model.Normalization || f.Desired.Unknown() || !f.resource.responsesTo(f.Path.Attribute()).haveLiveValue(n.Steps) {
		return noOpinion
	}
	switch {
	case f.Origin == model.Drift:
		return uncertain(model.Normalization, "The server's response to the last apply already had this value, so the server rewrote it.")
	case f.Origin == model.Conflict:
		return uncertain(model.Edit, "The configuration asks for another value; the other difference was already in the server's response to the last apply.")
	case n.Likeness[align.Planned].Strength == equiv.Hint:
		return uncertain(model.Normalization, "State holds the server's own spelling, and the configuration differs from it only in form.")
	}
	return noOpinion
}

// responsesTo remembers its last result, which is enough because diffs come in order of attribute.
func (r *resource) responsesTo(attribute string) *responses {
	found, change := &r.responses, r.change
	if found.attribute == attribute {
		return found
	}
	*found = responses{attribute: attribute, departures: map[string]departure{}}
	current := change.Live.Get(attribute)
	for _, sibling := range change.Previous.Entries() {
		if sibling.Key == attribute || !r.isResponse(sibling, current) {
			continue
		}
		found.count++
		r.TreeOfAttribute(change, attribute, align.Triple{sibling.Value, current, current}).Walk(func(n *align.Node) {
			switch {
			case !n.Likeness.Alike(align.Outside):
				found.departures[n.Path().String()] = departsHere
			case n.Differs[align.Outside] && len(n.Children) > 0:
				found.departures[n.Path().String()] = departsBelow
			}
		})
	}
	return found
}

// isResponse reports whether an attribute is computed, and holds a document with most of the keys of the one in text.
func (r *resource) isResponse(sibling model.Entry, text model.Value) bool {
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
	change := r.change
	presence := r.setting(change.Address, model.AttributePath(sibling.Key)).Presence
	looksComputed := presence == model.MayBeWritten && change.Desired.Get(sibling.Key).Unknown()
	return presence == model.NotWritten || looksComputed
}

func (r *responses) haveLiveValue(steps []model.Step) bool {
	if r.count == 0 {
		return false
	}
	for depth := 1; depth < len(steps); depth++ {
		if r.departures[model.NewPath(steps[:depth]...).String()] == departsHere {
			return false
		}
	}
	return r.departures[model.NewPath(steps...).String()] == 0
}
