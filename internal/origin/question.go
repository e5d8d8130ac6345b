package origin

import (
	"maps"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// Question describes the plan that would show which knock-ons hide an edit. It is made with -refresh=false,
// which leaves every outside change out, and with [Question.Holds], which leave out the other causes.
// Whatever then still changes in a reader is its own. That plan goes into [Input].Isolated.
type Question struct {
	// readers are the instances and outputs in question.
	readers map[model.Address]bool
	// asked has their attributes, and causes those in which the configuration differs from state.
	asked, causes map[blockAttribute]bool
	seen          map[*finding]bool
}

type blockAttribute struct {
	block model.Block
	name  string
}

func newQuestion() *Question {
	return &Question{map[model.Address]bool{}, map[blockAttribute]bool{}, map[blockAttribute]bool{}, map[*finding]bool{}}
}

// add notes a finding with what it reads, unless that is a new object, which no plan can leave out.
func (q *Question) add(f *finding, reads []*finding) {
	if slices.ContainsFunc(reads, (*finding).isNewObject) {
		return
	}
	q.readers[f.Address], q.asked[blockAttribute{f.Address.Block(), f.Path.Attribute()}] = true, true
	for _, read := range reads {
		if q.seen[read] {
			continue
		}
		q.seen[read] = true
		for _, root := range read.roots {
			if root.node != nil && root.Address.Mode() == model.Managed && !root.Previous.Equal(root.Desired) {
				q.causes[blockAttribute{root.Address.Block(), root.Path.Attribute()}] = true
			}
		}
	}
}

// addSavedDrift notes what would still update a resource without a refresh, and so put off each data source that reads it.
func (q *Question) addSavedDrift(r *resource) {
	for _, f := range r.attributes {
		if f.Origin == model.Drift && !f.computed() && !f.Previous.Equal(f.Desired) {
			q.causes[blockAttribute{f.Address.Block(), f.Path.Attribute()}] = true
		}
	}
}

func (f *finding) isNewObject() bool {
	return f.Event() && f.Action == model.Create && f.Previous.Unset()
}

// Open reports whether there is anything to ask.
func (q *Question) Open() bool { return len(q.readers) > 0 }

// About reports whether the answer needs the values of an instance or output.
func (q *Question) About(address model.Address) bool { return q.readers[address] }

// Holds returns the ignore_changes entries that leave the causes out. None may reach an attribute that is in
// question, since it would mask the edit. The blocks of module calls that share a directory have the same home.
func (q *Question) Holds(home func(model.Block) model.Block) []model.Hold {
	asked, hasReader := map[blockAttribute]bool{}, map[model.Block]bool{}
	for a := range q.asked {
		asked[blockAttribute{home(a.block), a.name}], hasReader[home(a.block)] = true, true
	}
	holds := map[model.Block]model.Hold{}
	for cause := range q.causes {
		switch shared := home(cause.block); {
		case !hasReader[shared]:
			holds[shared] = model.Hold{Block: cause.block, Paths: []model.Path{{}}}
		case !asked[blockAttribute{shared, cause.name}]:
			holds[shared] = model.Hold{Block: cause.block, Paths: append(holds[shared].Paths, model.AttributePath(cause.name))}
		}
	}
	return slices.Collect(maps.Values(holds))
}
