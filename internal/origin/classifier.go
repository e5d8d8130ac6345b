package origin

import (
	"cmp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tfsift/tfsift/internal/align/equiv"
	"github.com/tfsift/tfsift/model"
)

// Input is a plan, and all else that is known about it. Only Plan is required.
// Config and Recall are called from several goroutines at once.
type Input struct {
	// Root names the plan, where several are reviewed together.
	Root         string
	Plan         *model.Plan
	Config       model.Config
	Schemas      model.Schemas
	Equivalences []model.Equivalence
	// Recall returns what the baseline knows about a diff's leaf.
	Recall func(*model.Change, *model.Diff) model.Memory
}

// Classifier reads the changes of one plan. It is safe for concurrent use.
type Classifier struct {
	in        Input
	catalogue *equiv.Catalogue
	// repeated numbers the changes that a plan lists after another for the same object.
	repeated map[*model.Change]int
}

// New returns a classifier. It fails only on an equivalence that is not valid.
func New(in Input) (*Classifier, error) {
	catalogue, err := equiv.New(in.Equivalences)
	if err != nil {
		return nil, err
	}
	c := &Classifier{in: in, catalogue: catalogue, repeated: map[*model.Change]int{}}
	type object struct{ address, qualifier string }
	seen := make(map[object]int, len(in.Plan.Changes))
	for i := range in.Plan.Changes {
		change := &in.Plan.Changes[i]
		key := object{change.Address.String(), c.qualifier(change)}
		if seen[key]++; seen[key] > 1 {
			c.repeated[change] = seen[key]
		}
	}
	return c, nil
}

// Diffs returns the plan's diffs in the order of its changes. Their IDs are unique.
func (c *Classifier) Diffs() []model.Diff {
	resources := make([]resource, len(c.in.Plan.Changes))
	inParallel(len(resources), func(i int) {
		resources[i] = resource{Classifier: c, change: &c.in.Plan.Changes[i]}
		resources[i].classify()
	})
	changed := indexResources(resources)
	inParallel(len(resources), func(i int) { changed.trace(&resources[i]) })

	count := 0
	for i := range resources {
		count += len(resources[i].findings)
	}
	diffs := make([]model.Diff, 0, count)
	for i := range resources {
		for _, f := range resources[i].findings {
			f.resolve()
			diffs = append(diffs, f.Diff)
		}
	}
	return diffs
}

// inParallel calls do for each index below n, on every core.
func inParallel(n int, do func(int)) {
	const batch = 32
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), (n+batch-1)/batch) {
		workers.Go(func() {
			for start := int(next.Add(batch)) - batch; start < n; start = int(next.Add(batch)) - batch {
				for i := start; i < min(start+batch, n); i++ {
					do(i)
				}
			}
		})
	}
	workers.Wait()
}

func (c *Classifier) id(change *model.Change, path model.Path) model.DiffID {
	return model.NewDiffID(c.in.Root, change.Address, c.qualifier(change), path)
}

// qualifier tells a change from others at its address.
func (c *Classifier) qualifier(change *model.Change) string {
	var words []string
	if change.Deposed != "" {
		words = append(words, "deposed", change.Deposed)
	}
	if change.Deferred != "" {
		words = append(words, "deferred")
	}
	if number := c.repeated[change]; number > 0 {
		words = append(words, strconv.Itoa(number))
	}
	return strings.Join(words, " ")
}

func (c *Classifier) shape(change *model.Change) *model.Shape {
	if change.Address.Mode() != model.Managed {
		return nil
	}
	return c.in.Schemas[change.Address.Type()]
}

func (c *Classifier) aligner(change *model.Change) *aligner {
	site := equiv.Site{Type: change.Address.Type(), Address: change.Address, Resource: change.Desired}
	if change.Desired.Unset() {
		site.Resource = cmp.Or(change.Live, change.Previous)
	}
	return &aligner{catalogue: c.catalogue, resource: site, shape: c.shape(change), secrets: c.in.Plan.Secrets, config: c.in.Config}
}

// setting asks the configuration about a place. With none at hand, nothing is known.
func (c *Classifier) setting(address model.Address, path model.Path) model.Setting {
	if c.in.Config == nil {
		return model.Setting{Value: model.UnknownValue(), Partial: true}
	}
	return c.in.Config.Setting(address, path)
}

func (c *Classifier) declaration(address model.Address) model.Declaration {
	if c.in.Config == nil {
		return model.Declaration{}
	}
	declaration, _ := c.in.Config.Declaration(address.Block())
	return declaration
}
