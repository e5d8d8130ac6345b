package origin

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// turnsUnknown reports whether what is read is known only after apply.
func (u upstream) turnsUnknown() bool {
	switch {
	case !u.Planned:
		return false
	case !u.Event():
		return u.Desired.HoldsUnknown()
	case u.Action == model.Create && u.attribute != "":
		return u.Desired.Get(u.attribute).HoldsUnknown()
	}
	return u.Action == model.Create || u.Action == model.Read
}

// old returns the text that a reader last saw, or nothing if that is not a string.
func (u upstream) old() string {
	was := u.Previous
	if u.Event() {
		was = was.Get(u.attribute)
	}
	if was.Kind() != model.String {
		return ""
	}
	return was.Reveal()
}

// unknownSources returns what makes a reader unknown, and the named attributes that change along with that.
func unknownSources(found []upstream) (sources []*finding) {
	if !slices.ContainsFunc(found, upstream.turnsUnknown) {
		return nil
	}
	for _, u := range found {
		if u.turnsUnknown() || u.Planned && u.attribute != "" && !u.Event() && !u.Previous.Equal(u.Desired) {
			sources = append(sources, u.finding)
		}
	}
	return sources
}

// traceUnknown links a value that is known only after apply to what makes it so.
func (f *finding) traceUnknown(found []upstream) {
	was := f.Previous.Reveal()
	if f.Previous.Collection() {
		was = f.Previous.RevealJSON()
	}
	seen := func(u upstream) bool { return u.old() != "" && strings.Contains(was, u.old()) }
	sure := slices.ContainsFunc(found, seen)
	if sure {
		// A reference to a block with many instances leads to all; the old value shows which were read.
		read := map[model.Block]bool{}
		for _, u := range found {
			read[u.Address.Block()] = read[u.Address.Block()] || seen(u)
		}
		found = slices.DeleteFunc(found, func(u upstream) bool { return u.old() != "" && !seen(u) && read[u.Address.Block()] })
	}
	sources := unknownSources(found)
	isNew := func(source *finding) bool { return source.Event() && source.Previous.Unset() }
	switch {
	case len(sources) == 0:
	case f.Previous.Empty() && !slices.ContainsFunc(sources, isNew):
		// What it reads had a value before, and this did not, so the reference is new.
		f.newReference = true
	default:
		f.follow(sources...)
		f.doubtful = !sure && slices.ContainsFunc(found, func(u upstream) bool { return u.turnsUnknown() && u.old() != "" })
	}
}

// minIdentifierLen is the shortest value that is unlikely to occur by chance.
const minIdentifierLen = 8

// identifiers are the attributes by which objects refer to one another.
var identifiers = []string{"id", "arn", "self_link"}

func oldIdentifiers(resources []resource) map[string]upstream {
	index := map[string]upstream{}
	for i := range resources {
		for _, attribute := range identifiers {
			for _, f := range slices.Concat(resources[i].events, resources[i].under(attribute)) {
				if u := (upstream{f, attribute}); len(u.old()) >= minIdentifierLen && u.turnsUnknown() {
					index[u.old()] = u
				}
			}
		}
	}
	return index
}

// traceByOldValue guesses at a reference that cannot be followed: the value was the identifier of an object that is made anew.
func (f *finding) traceByOldValue(byOldValue map[string]upstream) {
	var sources []*finding
	for _, was := range slices.Concat(align.Members(f.Previous), []model.Value{f.Previous}) {
		if u, found := byOldValue[was.Reveal()]; found && u.change != f.change {
			sources = append(sources, u.finding)
		}
	}
	if len(sources) > 0 {
		f.follows, f.doubtful = sources, true
	}
}

// tieBystanders deals with the members of a map that is unknown as a whole, where
// the configuration could not be worked out but reads nothing that changes.
func tieBystanders(findings []*finding) {
	isMember := func(f *finding) bool { return f.node.FromConfig && f.Desired.Unknown() }
	traced := filter(findings, func(f *finding) bool { return isMember(f) && len(f.follows) > 0 })
	for _, f := range findings {
		if isMember(f) && len(f.follows) == 0 && !f.Previous.Unset() && !f.changedOutside() {
			f.follow(filter(traced, func(other *finding) bool { return other.Path.Attribute() == f.Path.Attribute() })...)
			f.doubtful = true
		}
	}
}
