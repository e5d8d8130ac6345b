package origin

import (
	"math"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// changedResources finds the diffs that a reference leads to. Tracing reads other
// resources' findings, but writes only to fields of its own that no other reads.
type changedResources struct {
	byAddress map[model.Address][]*resource
	byBlock   map[model.Block][]*resource
}

func indexResources(resources []resource) changedResources {
	index := changedResources{make(map[model.Address][]*resource, len(resources)), map[model.Block][]*resource{}}
	for i := range resources {
		r := &resources[i]
		if address := r.change.Address; len(r.findings) > 0 && r.change.Deposed == "" && address.Mode() != model.Output {
			block := address.Block()
			index.byAddress[address], index.byBlock[block] = append(index.byAddress[address], r), append(index.byBlock[block], r)
		}
	}
	return index
}

// upstream is a finding that an expression reads, with the attribute that it reads if it names one.
type upstream struct {
	*finding
	attribute string
}

// lookUp returns up to limit findings at or around each place that is referred to.
func (c changedResources) lookUp(references []model.Reference, limit int) (found []upstream) {
	for _, ref := range references {
		instances, room := c.byBlock[ref.Block], limit
		if !ref.Instance.IsZero() {
			instances = c.byAddress[ref.Instance]
		}
		for _, r := range instances[:min(len(instances), limit)] {
			attribute, candidates := ref.Path.Attribute(), r.findings
			if attribute != "" {
				own := r.under(attribute)
				candidates = slices.Concat(r.events, own[:min(len(own), limit)])
			}
			for _, f := range candidates[:min(len(candidates), room)] {
				if f.Action != model.Move && f.Action != model.Import && overlaps(ref.Path, f.Path) {
					found, room = append(found, upstream{f, attribute}), room-1
				}
			}
		}
	}
	return found
}

// trace links the resource's diffs to those in other resources that they follow from.
func (c changedResources) trace(r *resource) {
	for _, f := range r.events {
		switch {
		case f.Address.Mode() == model.Output:
			traceOutput(f, r.aligner(r.change), c.lookUp(f.reads, math.MaxInt))
		case !f.Planned:
		case f.Action == model.Read:
			c.traceRead(r, f)
		case f.Action == model.Replace && r.change.Reason == replaceByTriggers:
			f.follow(plannedAmong(c.lookUp(r.declaration(f.Address).ReplaceTriggeredBy, maxCauses))...)
		}
	}
	for _, f := range r.attributes {
		switch {
		case !f.Planned || len(f.sources) > 0 || len(f.reads) == 0:
		case f.Desired.HoldsUnknown():
			f.traceUnknown(c.lookUp(f.reads, maxCauses))
		case f.node.likeness.alike(outside) && !f.node.likeness.proven(planned) && f.Memory != model.Unedited:
			f.traceKnown(c.lookUp(f.reads, maxCauses))
		}
	}
	tieBystanders(r.attributes)
}

func plannedAmong(found []upstream) (sources []*finding) {
	for _, u := range found {
		if u.Planned {
			sources = append(sources, u.finding)
		}
	}
	return sources
}

// traceRead finds what defers the reading of a data source.
func (c changedResources) traceRead(r *resource, f *finding) {
	if r.change.Reason == readConfigUnknown || r.change.Reason == "" {
		for _, argument := range r.change.Desired.Entries() {
			if argument.Value.HoldsUnknown() {
				reads := r.setting(f.Address, model.AttributePath(argument.Key)).Reads
				f.follow(unknownSources(c.lookUp(reads, maxCauses))...)
			}
		}
	}
	if len(f.sources) > 0 {
		return
	}
	var dependencies []model.Reference
	for _, block := range r.declaration(f.Address).DependsOn {
		dependencies = append(dependencies, model.Reference{Block: block})
	}
	f.follow(plannedAmong(c.lookUp(dependencies, maxCauses))...)
}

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
	was := f.Previous.RevealJSON()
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
		f.Evidence = "Added in the configuration, with a value known only after apply."
	default:
		f.follow(sources...)
		f.doubtful = !sure && slices.ContainsFunc(found, func(u upstream) bool { return u.turnsUnknown() && u.old() != "" })
	}
}

// traceKnown links a known value to the changes upstream that account for all of its own.
func (f *finding) traceKnown(found []upstream) {
	found = slices.DeleteFunc(found, func(u upstream) bool { return u.Event() || u.Previous.Equal(u.Desired) && u.Memory == model.Unrecorded })
	f.follow(explaining(f.Live, f.Desired, found)...)
	switch {
	case len(f.sources) > 0 || f.Origin != model.Edit:
	case len(found) > 0:
		f.Hint = "It reads " + found[0].title(f) + ", which changes too, and may only follow from that."
		f.doubtful = slices.ContainsFunc(found, func(u upstream) bool { return u.changedOutside() })
	default:
		if at := slices.IndexFunc(f.reads, readsOutsideWorld); at >= 0 {
			f.Hint, f.doubtful = "It reads "+f.reads[at].Block.String()+", whose answer may have changed with no edit.", true
		}
	}
}

// readsOutsideWorld is false for the data sources that only render their arguments as a document.
func readsOutsideWorld(ref model.Reference) bool {
	return ref.Block.Mode == model.Data && !strings.HasSuffix(ref.Block.Type, "_document")
}

// explaining returns the findings whose change from old to new turns before into after, or nothing.
func explaining(before, after model.Value, found []upstream) (sources []*finding) {
	text, partial := before.Reveal(), []*finding(nil)
	for _, u := range found[:min(len(found), maxCauses)] {
		for _, old := range [...]model.Value{u.Previous, u.Live} {
			if old.Equal(u.Desired) {
				continue
			}
			// In a set, a changed element is one removed and one added.
			from, to := asString(before).Equal(asString(old)), asString(after).Equal(asString(u.Desired))
			if from && to || from && isScalar(before) && after.Kind() == model.Absent || to && isScalar(after) && before.Kind() == model.Absent && isScalar(old) {
				sources = append(sources, u.finding)
				break
			}
			if isScalar(old) && isScalar(u.Desired) && old.Reveal() != "" && strings.Contains(text, old.Reveal()) && len(text) < maxSubstitutedLen {
				text, partial = strings.ReplaceAll(text, old.Reveal(), u.Desired.Reveal()), append(partial, u.finding)
				break
			}
		}
	}
	if len(sources) == 0 && after.Kind() == model.String && text == after.Reveal() {
		return partial
	}
	return sources
}

// maxSubstitutedLen stops a text from growing with each substitution.
const maxSubstitutedLen = 1 << 20

// tieBystanders deals with the members of a map that is unknown as a whole, where
// the configuration could not be worked out but reads nothing that changes.
func tieBystanders(findings []*finding) {
	var traced []*finding
	isMember := func(f *finding) bool { return f.node.fromConfig && isUnknown(f.Desired) }
	for _, f := range findings {
		if isMember(f) && len(f.sources) > 0 {
			traced = append(traced, f)
		}
	}
	traced = traced[:min(len(traced), maxCauses)]
	for _, f := range findings {
		if isMember(f) && len(f.sources) == 0 && !f.Previous.Unset() && !f.changedOutside() {
			f.follow(filter(traced, func(other *finding) bool { return other.Path.Attribute() == f.Path.Attribute() })...)
			f.doubtful = true
		}
	}
}
