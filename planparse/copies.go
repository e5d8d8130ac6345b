package planparse

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

// markComputedCopies marks where the provider repeats a sensitive attribute of the resource without its mark.
// A search for the secret's text would miss a short one, and the value that was put in its place outside.
func markComputedCopies(c *model.Change, written map[string]model.Expression) {
	if c.Address.Mode() == model.Output {
		return
	}
	var originals []original
	versions := [...]*model.Value{&c.Previous, &c.Live, &c.Desired}
	for _, object := range versions {
		if !object.HoldsSecret() || object.Sensitive() {
			continue
		}
		for _, attribute := range object.Entries() {
			known := slices.ContainsFunc(originals, func(o original) bool { return o.Entry == attribute })
			if attribute.Value.HoldsSecret() && !attribute.Value.Empty() && !known {
				originals = append(originals, newOriginal(attribute))
			}
		}
	}
	for _, o := range originals {
		var sides []side
		for _, object := range versions {
			sides = append(sides, side{object, o.copiesIn(*object, written)})
		}
		markTogether(sides...)
	}
}

// original is an attribute that is sensitive, in whole or in part.
type original struct {
	model.Entry
	// texts has its sensitive strings, and the strings in those that are documents.
	texts map[string]bool
}

func newOriginal(attribute model.Entry) original {
	o := original{attribute, map[string]bool{}}
	eachSecretString(attribute.Value, func(text string) {
		o.texts[text] = true
		if parsed, _, ok := document.Parse(text); ok {
			eachSecretString(parsed.MarkSensitive(), func(text string) { o.texts[text] = true })
		}
	})
	return o
}

// copiesIn returns the mask of o's copies in the attributes that the configuration does not write.
func (o original) copiesIn(object model.Value, written map[string]model.Expression) (m *mask) {
	for _, attribute := range object.Entries() {
		if _, isWritten := written[attribute.Key]; !isWritten && attribute.Key != o.Key && !attribute.Value.Empty() {
			m = m.withField(attribute.Key, o.copyIn(attribute.Value))
		}
	}
	return m
}

func (o original) copyIn(attribute model.Value) *mask {
	if attribute.Kind() == model.Map && o.Value.Kind() == model.Map {
		// A kubernetes_manifest's object repeats its manifest, with the server's additions.
		if twin := maskLike(attribute, o.Value); twin != nil {
			return twin
		}
	}
	// A terraform_data's output repeats its input.
	if attribute.Equal(o.Value) && attribute.Kind() != model.Bool && attribute.Kind() != model.Number {
		return marksOf(o.Value)
	}
	// A helm_release's metadata.values repeats its values, and its metadata.notes may quote one.
	return maskWhere(attribute, "", func(key string, v model.Value) bool {
		isCopy := key == o.Key || o.isQuotedIn(v.Reveal())
		return isCopy && !v.Empty()
	})
}

// maskLike returns the mask of the keys of v that are sensitive in like.
func maskLike(v, like model.Value) (m *mask) {
	for _, entry := range like.Entries() {
		switch member := v.Get(entry.Key); {
		case member.Empty() || !entry.Value.HoldsSecret():
		case entry.Value.Sensitive():
			m = m.withField(entry.Key, wholeMask)
		case member.Kind() == model.Map && entry.Value.Kind() == model.Map:
			m = m.withField(entry.Key, maskLike(member, entry.Value))
		case member.Kind() == entry.Value.Kind():
			m = m.withField(entry.Key, marksOf(entry.Value))
		}
	}
	return m
}

// shortestQuote keeps words such as "yes" from counting as quoted.
const shortestQuote = 5

// isQuotedIn reports whether text is a document or several lines, with one of o's strings in it.
func (o original) isQuotedIn(text string) bool {
	if !strings.Contains(text, "\n") && !strings.HasPrefix(text, "{") {
		return false
	}
	for secret := range o.texts {
		if len(secret) >= shortestQuote && strings.Contains(text, secret) {
			return true
		}
	}
	return false
}

func eachSecretString(v model.Value, visit func(string)) {
	if !v.HoldsSecret() {
		return
	}
	if v.Kind() == model.String {
		visit(v.Reveal())
	}
	for _, member := range v.Members() {
		eachSecretString(member, visit)
	}
}

// writtenArguments returns the arguments that each resource or data block writes.
func writtenArguments(root *model.Outline) map[model.Block]map[string]model.Expression {
	written := map[model.Block]map[string]model.Expression{}
	var add func(*model.Outline, model.ModulePath)
	add = func(module *model.Outline, path model.ModulePath) {
		for _, resource := range module.Resources {
			resource.Block.Module = path
			written[resource.Block] = resource.Arguments
		}
		for name, call := range module.Calls {
			add(call.Module, path.Child(name))
		}
	}
	if root != nil {
		add(root, "")
	}
	return written
}
