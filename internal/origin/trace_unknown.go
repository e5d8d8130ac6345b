package origin

import (
	"slices"
	"strings"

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

// unknownCauses returns what makes a reader unknown, and the named attributes that change along with that.
func unknownCauses(found []upstream) (sources []*finding) {
	if !slices.ContainsFunc(found, upstream.turnsUnknown) {
		return nil
	}
	for _, u := range found {
		changesAlong := u.Planned && u.attribute != "" && !u.Event() && !u.Previous.Equal(u.Desired)
		if u.turnsUnknown() || changesAlong {
			sources = append(sources, u.finding)
		}
	}
	return sources
}

// traceUnknown links a value that is known only after apply to what makes it so.
func (f *finding) traceUnknown(read *reading) {
	causes := read.unknownCauses
	if len(causes) == 0 {
		return
	}
	if seen := seenIn(f.Previous, read.found); len(seen) > 0 {
		causes = unknownCauses(narrowTo(seen, read.found))
	}
	if len(causes) == 0 {
		return
	}
	f.follows, f.link = causes, likelyLink
	if f.Previous.Empty() && !slices.ContainsFunc(causes, func(cause *finding) bool { return cause.Event() && cause.Previous.Unset() }) {
		// What it reads had a value before, and this did not, so the reference seems to be new.
		f.link, f.newReference = possibleLink, true
	}
}

// seenIn returns the findings whose old text is all of a value, or else part of it.
func seenIn(v model.Value, found []upstream) (seen []upstream) {
	text := v.Reveal()
	if v.Collection() {
		text = v.RevealJSON()
	}
	for _, u := range found {
		if u.old != "" && strings.Contains(text, u.old) {
			seen = append(seen, u)
		}
	}
	if isAll := func(u upstream) bool { return u.old == text }; slices.ContainsFunc(seen, isAll) {
		return slices.DeleteFunc(seen, func(u upstream) bool { return !isAll(u) })
	}
	return seen
}

// narrowTo leaves out the other instances of the blocks that were seen. A reference
// to a block with many instances leads to all, and the old value shows which were read.
func narrowTo(seen, found []upstream) []upstream {
	seenBlocks := map[*model.Block]bool{}
	for _, u := range seen {
		seenBlocks[u.block] = true
	}
	for _, u := range found {
		if u.old == "" || !seenBlocks[u.block] {
			seen = append(seen, u)
		}
	}
	return seen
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
				if u := newUpstream(f, attribute, nil); len(u.old) >= minIdentifierLen && u.turnsUnknown() {
					index[u.old] = u
				}
			}
		}
	}
	return index
}

// traceByOldValue guesses at a reference that cannot be followed: the value was the identifier of an object that is made anew.
func (f *finding) traceByOldValue(byOldValue map[string]upstream) {
	var sources []*finding
	for _, was := range slices.Concat(f.Previous.Members(), []model.Value{f.Previous}) {
		if u, found := byOldValue[was.Reveal()]; found && u.change != f.change {
			sources = append(sources, u.finding)
		}
	}
	if len(sources) > 0 {
		f.follows, f.link = sources, likelyLink
	}
}

// tieBystanders deals with the members of a map that is unknown as a whole, where
// the configuration could not be worked out but reads nothing that changes.
func (r *resource) tieBystanders() {
	for findings := range r.byAttribute() {
		members := filter(findings, func(f *finding) bool { return f.node.FromConfig && f.Desired.Unknown() })
		traced := filter(members, func(f *finding) bool { return len(f.follows) > 0 })
		for _, f := range members {
			if len(f.follows) == 0 && !f.Previous.Unset() && !f.changedOutside() {
				f.follows, f.link = traced, likelyLink
			}
		}
	}
}
