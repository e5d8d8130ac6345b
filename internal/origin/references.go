package origin

import (
	"math"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// changedResources finds the diffs that a reference leads to. Tracing reads other
// resources' findings, but writes only to fields of its own that no other reads.
type changedResources struct {
	byAddress map[model.Address][]*resource
	byBlock   map[model.Block][]*resource
	// byOldIdentifier has the findings that make an identifier unknown, by its old value.
	byOldIdentifier func() map[string]upstream
}

func indexResources(resources []resource) changedResources {
	index := changedResources{
		byAddress: make(map[model.Address][]*resource, len(resources)), byBlock: map[model.Block][]*resource{},
		byOldIdentifier: sync.OnceValue(func() map[string]upstream { return oldIdentifiers(resources) }),
	}
	for i := range resources {
		r := &resources[i]
		if address := r.change.Address; len(r.findings) > 0 && r.change.Deposed == "" && address.Mode() != model.Output {
			block := address.Block()
			index.byAddress[address], index.byBlock[block] = append(index.byAddress[address], r), append(index.byBlock[block], r)
		}
	}
	for _, instances := range index.byBlock {
		slices.SortStableFunc(instances, func(a, b *resource) int { return strings.Compare(a.modulePrefix(), b.modulePrefix()) })
	}
	return index
}

func (r *resource) modulePrefix() string {
	address := r.change.Address
	return address.String()[:len(address.ModuleInstance())+1]
}

// instances returns the changed instances that ref may read.
func (c changedResources) instances(ref model.Reference) []*resource {
	if !ref.Instance.IsZero() {
		return c.byAddress[ref.Instance]
	}
	all := c.byBlock[ref.Block]
	all = all[sort.Search(len(all), func(i int) bool { return all[i].modulePrefix() >= ref.Within }):]
	return all[:sort.Search(len(all), func(i int) bool { return !strings.HasPrefix(all[i].modulePrefix(), ref.Within) })]
}

// upstream is a finding that an expression reads, with the attribute that it reads if it names one.
type upstream struct {
	*finding
	attribute string
}

// lookUp returns up to limit findings at or around each place that is referred to.
func (c changedResources) lookUp(references []model.Reference, limit int) (found []upstream) {
	for _, ref := range references {
		instances, room := c.instances(ref), limit
		for _, r := range instances[:min(len(instances), limit)] {
			attribute, candidates := ref.Path.Attribute(), r.findings
			if attribute != "" {
				own := r.under(attribute)
				candidates = slices.Concat(r.events, own[:min(len(own), limit)])
			}
			for _, f := range candidates[:min(len(candidates), room)] {
				if f.Action != model.Move && f.Action != model.Import && ref.Path.Overlaps(f.Path) {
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
			traceOutput(f, r.Aligner, c.lookUp(f.setting.Reads, math.MaxInt))
		case !f.Planned:
		case f.Action == model.Read:
			c.traceRead(r, f)
		case f.Action == model.Replace && r.change.Reason == replaceByTriggers:
			f.follow(plannedAmong(c.lookUp(r.declaration(f.Address).ReplaceTriggeredBy, maxCauses))...)
		}
	}
	for _, f := range r.attributes {
		switch {
		case !f.Planned || len(f.follows) > 0 && !f.doubtful:
		case f.Desired.HoldsUnknown():
			found := c.lookUp(f.setting.Reads, maxCauses)
			if f.setting.Partial && !slices.ContainsFunc(found, upstream.turnsUnknown) {
				f.traceByOldValue(c.byOldIdentifier())
			} else {
				f.traceUnknown(found)
			}
		case len(f.setting.Reads) > 0 && !f.changedOutside() && !f.node.Likeness.Proven(align.Planned) && f.Memory != model.Unedited:
			f.traceKnown(c.lookUp(f.setting.Reads, maxCauses))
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
	if len(f.follows) > 0 {
		return
	}
	var dependencies []model.Reference
	for _, block := range r.declaration(f.Address).DependsOn {
		dependencies = append(dependencies, model.Reference{Block: block})
	}
	f.follow(plannedAmong(c.lookUp(dependencies, maxCauses))...)
}

// fromReads weighs what tracing found where it led to no cause.
func fromReads(f *finding) model.Verdict {
	v := f.because(f.Evidence)
	if f.newReference {
		v.Evidence = "Added in the configuration, with a value known only after apply."
	}
	v.Certain = v.Certain && (!f.doubtful || len(f.follows) > 0)
	return v
}
