package exact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// identifiers are the attributes by which one object refers to another in any provider.
var identifiers = []string{"id", "arn", "self_link"}

// minIdentifierLen keeps values such as "1", which many objects have, from counting as references.
const minIdentifierLen = 4

// destroyed finds the objects that the applied diffs destroy.
type destroyed struct {
	byIdentifier map[string][]*object
	byBlock      map[model.Block][]*object
	byPosition   map[position][]*object
}

// position is a block with an instance's keys. Instances of two blocks that have the same keys belong together.
type position struct {
	block model.Block
	keys  string
}

func keysOf(address model.Address) string {
	var keys string
	for _, step := range append(address.ModuleSteps(), model.ModuleStep{Key: address.Key()}) {
		if step.Key.Kind() != model.Absent {
			keys += step.Key.String()
		}
	}
	return keys
}

const inUseQualifier = "in use"

// IsInUse reports whether a surprise only says that an object which is destroyed is still in use.
func IsInUse(surprise *model.Diff) bool {
	return surprise.ID == model.NewDiffID("", surprise.ShownAddress(), inUseQualifier, model.Path{})
}

// inUse returns a surprise for each object that would be destroyed while an ignored
// change still uses it. The engines do not notice: a target does not pull in its dependents.
func (s *Selection) inUse() []model.Diff {
	gone := s.destroyed()
	var surprises []model.Diff
	reported := map[*object]bool{}
	for _, user := range s.objects {
		if !user.isResource() || len(gone.byBlock) == 0 {
			continue
		}
		dependencies := gone.among(s.in.Plan.Dependencies[user.Address], user.Address)
		for _, d := range user.ignored {
			for _, used := range gone.usedBy(user, d, dependencies) {
				if used.Address != user.Address && !reported[used] {
					reported[used] = true
					surprises = append(surprises, surprise(used.Change, inUseQualifier, fmt.Sprintf(
						"It would be destroyed while %s, which is ignored, still uses it. Accept both, or ignore both.", Name(d))))
				}
			}
		}
	}
	return surprises
}

func (s *Selection) destroyed() destroyed {
	gone := destroyed{map[string][]*object{}, map[model.Block][]*object{}, map[position][]*object{}}
	for _, o := range s.objects {
		if !o.isResource() || !slices.ContainsFunc(o.applied, (*model.Diff).Destroys) {
			continue
		}
		at := position{o.block, keysOf(o.Address)}
		gone.byBlock[o.block], gone.byPosition[at] = append(gone.byBlock[o.block], o), append(gone.byPosition[at], o)
		for _, name := range identifiers {
			if id := o.Live.Get(name); len(id.Reveal()) >= minIdentifierLen && !id.Equal(o.Desired.Get(name)) {
				gone.byIdentifier[id.Reveal()] = append(gone.byIdentifier[id.Reveal()], o)
			}
		}
	}
	return gone
}

// among returns the destroyed objects that user may depend on, given the blocks that state says it does.
func (g destroyed) among(blocks []model.Block, user model.Address) []*object {
	var found []*object
	keys := keysOf(user)
	for _, block := range blocks {
		if keys == "" {
			found = append(found, g.byBlock[block]...)
		} else {
			found = slices.Concat(found, g.byPosition[position{block, keys}], g.byPosition[position{block, ""}])
		}
	}
	return found
}

func (g destroyed) usedBy(user *object, ignored *model.Diff, dependencies []*object) []*object {
	staying := ignored.Event() && removes(ignored.Action)
	kept := ignored.Live
	switch {
	case staying:
		kept = user.Live
	case ignored.Event():
		return nil
	}
	var used []*object
	texts := stringsIn(nil, kept)
	for _, text := range texts {
		used = append(used, g.byIdentifier[text]...)
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("\"', \t\n=", r) }) {
			used = append(used, g.byIdentifier[word]...)
		}
	}
	for _, dependency := range dependencies {
		if staying || mentions(texts, dependency) {
			used = append(used, dependency)
		}
	}
	return used
}

// mentions reports whether any text has a value of o that will not outlive the apply.
func mentions(texts []string, o *object) bool {
	var lost []string
	for _, entry := range o.Live.Entries() {
		next := o.Desired.Get(entry.Key)
		isKept := slices.ContainsFunc(o.ignored, func(d *model.Diff) bool { return !d.Event() && d.Path.Covers(model.AttributePath(entry.Key)) })
		// A collection that the configuration sets, such as tags, only happens to share values with others.
		mayIdentify := entry.Value.Kind() == model.String || next.HoldsUnknown() || o.Desired.Unset()
		if mayIdentify && !isKept && !entry.Value.Equal(next) {
			lost = stringsIn(lost, entry.Value)
		}
	}
	return slices.ContainsFunc(texts, func(text string) bool {
		return slices.ContainsFunc(lost, func(value string) bool {
			isPart := len(value) >= minIdentifierLen && hasPart(text, value)
			return text == value || isPart
		})
	})
}

// hasPart reports whether a value stands in a text, other than as the start of a longer number: db-1 is no part of db-10.
func hasPart(text, value string) bool {
	return slices.ContainsFunc(strings.Split(text, value)[1:], func(after string) bool { return strings.IndexAny(after, "0123456789") != 0 })
}

func stringsIn(texts []string, v model.Value) []string {
	if v.Kind() == model.String && !v.Empty() {
		return append(texts, v.Reveal())
	}
	for _, member := range v.Members() {
		texts = stringsIn(texts, member)
	}
	return texts
}
