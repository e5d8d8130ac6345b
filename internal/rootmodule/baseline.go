package rootmodule

import (
	"fmt"

	"github.com/tfsift/tfsift/internal/baseline"
)

// LoadBaselineToStore returns a copy of the root's baseline that may be changed and then stored in state.
// Where the plan is known to show all that state has, it forgets the objects that are gone.
func (r *Root) LoadBaselineToStore() (*baseline.Baseline, error) {
	b, err := r.Store().Load()
	if isWhole := !r.Partial() && !r.Plan.MayBeTargeted; err == nil && isWhole {
		b.Prune(r.Plan)
	}
	return b, err
}

// Unplanned returns the root module with its engine and sources, and no plan.
func Unplanned(opts Options) (*Root, error) {
	dir, err := opts.RootDir()
	if err != nil {
		return nil, err
	}
	if !HasConfiguration(dir) {
		return nil, fmt.Errorf("there is no Terraform configuration in %s; name a root module with -C", DescribeDir(dir))
	}
	root := NewLoader(opts).newRoot(dir, "")
	root.Sources = root.LoadSources(dir)
	return &root, nil
}
