package origin

import (
	"cmp"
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
	// readings has a *reading for each list of references, by their text.
	readings *sync.Map
	// byOldIdentifier has the findings that make an identifier unknown, by its old value.
	byOldIdentifier func() map[string]upstream
}

func indexResources(resources []resource) changedResources {
	index := changedResources{
		byAddress: make(map[model.Address][]*resource, len(resources)), byBlock: map[model.Block][]*resource{},
		readings: new(sync.Map), byOldIdentifier: sync.OnceValue(func() map[string]upstream { return oldIdentifiers(resources) }),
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

// upstream is a finding that an expression reads.
type upstream struct {
	*finding
	// attribute is the one that the reference names, if any.
	attribute string
	// block is shared by what the references to one block lead to.
	block *model.Block
	// old is the text that a reader last saw, or nothing if that is not a string.
	old string
}

func newUpstream(f *finding, attribute string, block *model.Block) upstream {
	was := f.Previous
	if f.Event() {
		was = was.Get(attribute)
	}
	u := upstream{finding: f, attribute: attribute, block: block}
	if was.Kind() == model.String {
		u.old = was.Reveal()
	}
	return u
}

// reading is the findings that some references lead to. The expressions with the same references share one.
type reading struct {
	found []upstream
	// known has those that give a reader another known value.
	known []upstream
	// unknownCauses has what makes a reader unknown.
	unknownCauses []*finding
	outsideChange *finding
}

// read returns the findings at or around each place that is referred to.
func (c changedResources) read(references []model.Reference) *reading {
	var key strings.Builder
	for _, ref := range references {
		key.WriteString(ref.Block.String() + "\n" + ref.Instance.String() + "\n" + ref.Within + "\n" + ref.Path.String() + "\n")
	}
	if known, ok := c.readings.Load(key.String()); ok {
		return known.(*reading)
	}
	found := slices.DeleteFunc(c.lookUp(references), upstream.isAdopted)
	known := slices.DeleteFunc(slices.Clone(found), func(u upstream) bool { return !u.takesNewValue() })
	r := &reading{found: found, known: known, unknownCauses: unknownCauses(found), outsideChange: lastingOutsideChange(findingsOf(found))}
	c.readings.Store(key.String(), r)
	return r
}

// lastingOutsideChange returns one that stays whatever is decided, as the new id of an object that was recreated by hand does.
func lastingOutsideChange(findings []*finding) *finding {
	for _, f := range findings {
		if f.changedOutside() && (!f.Planned || f.computed()) {
			return f
		}
	}
	return nil
}

func (c changedResources) lookUp(references []model.Reference) (found []upstream) {
	blocks := map[model.Block]*model.Block{}
	for _, ref := range references {
		if blocks[ref.Block] == nil {
			blocks[ref.Block] = &ref.Block
		}
		for _, r := range c.instances(ref) {
			attribute, candidates := ref.Path.Attribute(), r.findings
			if attribute != "" {
				candidates = slices.Concat(r.events, r.under(attribute))
			}
			for _, f := range candidates {
				if f.Action != model.Move && f.Action != model.Import && ref.Path.Overlaps(f.Path) {
					found = append(found, newUpstream(f, attribute, blocks[ref.Block]))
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
			traceOutput(f, c.read(f.setting.Reads))
		case !f.Planned:
		case f.Action == model.Invoke && !r.change.TriggeredBy.IsZero():
			trigger := r.change.TriggeredBy
			f.follow(plannedAmong(c.read([]model.Reference{{Block: trigger.Block(), Instance: trigger}}).found)...)
		case f.Action == model.Read:
			c.traceRead(r, f)
		case f.Action == model.Replace && r.change.Reason == replaceByTriggers:
			f.follow(plannedAmong(c.read(r.declaration(f.Address).ReplaceTriggeredBy).found)...)
		}
	}
	for _, f := range r.attributes {
		switch isTraced := len(f.follows) > 0 && !f.doubtful; {
		case !f.Planned || isTraced:
		case f.Desired.HoldsUnknown():
			read := c.read(f.setting.Reads)
			f.readsOutsideChange = read.outsideChange
			if f.setting.Partial && len(read.unknownCauses) == 0 {
				f.traceByOldValue(c.byOldIdentifier())
			} else {
				f.traceUnknown(read)
			}
		case len(f.setting.Reads) > 0 && !f.node.Likeness.Proven(align.Planned):
			f.traceKnown(c.read(f.setting.Reads).known)
			f.readsOutsideChange = lastingOutsideChange(f.follows)
		}
	}
	r.tieBystanders()
	c.traceCopies(r)
}

func plannedAmong(found []upstream) (sources []*finding) {
	for _, u := range found {
		if u.Planned {
			sources = append(sources, u.finding)
		}
	}
	return sources
}

// updatesBeside returns the other changes of the objects that some causes lie in. They defer a read even if those are held back.
func updatesBeside(causes []*finding) (updates []*finding) {
	seen := map[*resource]bool{}
	for _, cause := range causes {
		if r := cause.resource; !seen[r] {
			updates, seen[r] = append(updates, r.updates...), true
		}
	}
	return updates
}

// traceRead finds what defers the reading of a data source.
func (c changedResources) traceRead(r *resource, f *finding) {
	if r.change.Reason == readConfigUnknown || r.change.Reason == "" {
		for _, argument := range r.change.Desired.Entries() {
			if argument.Value.HoldsUnknown() {
				read := c.read(r.setting(f.Address, model.AttributePath(argument.Key)).Reads)
				f.readsOutsideChange = cmp.Or(f.readsOutsideChange, read.outsideChange)
				f.follow(read.unknownCauses...)
			}
		}
		f.follow(updatesBeside(f.follows)...)
	}
	if len(f.follows) > 0 {
		return
	}
	var dependencies []model.Reference
	for _, block := range r.declaration(f.Address).DependsOn {
		dependencies = append(dependencies, model.Reference{Block: block})
	}
	f.follow(plannedAmong(c.read(dependencies).found)...)
	for _, wait := range r.declaration(f.Address).Waits {
		if slices.ContainsFunc(f.follows, func(cause *finding) bool { return slices.Contains(wait.For, cause.Address.Block()) }) {
			f.through = "depends_on in " + wait.In + " (" + wait.Source.String() + "), which puts off reading " + f.Address.String()
		}
	}
}
