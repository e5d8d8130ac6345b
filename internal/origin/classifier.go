package origin

import (
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/history"
	"github.com/tfsift/tfsift/model"
)

// Input is a plan, and all else that is known about it. Only Plan is required.
// Config is called from several goroutines at once.
type Input struct {
	// Root names the plan, where several are reviewed together.
	Root         string
	Plan         *model.Plan
	Config       model.Config
	Schemas      model.Schemas
	Equivalences []model.Equivalence
	Baseline     *baseline.Baseline
	History      *history.History
	// Checkout tells whether the commits that the baseline names are contained in the files at hand.
	Checkout *history.Checkout
	// ReadsChangedVariable picks the diffs that are never put down to a checkout that is behind.
	ReadsChangedVariable func(*model.Diff) bool
	// Masked is set for a plan of what ignore_changes hides.
	Masked bool
	// Isolated is the plan that a [Question] asked for.
	Isolated *model.Plan
	// OldAnswers returns what the data sources answered before this plan. It is called often, and from several goroutines.
	OldAnswers func() map[model.Address]model.Value
}

// Classifier reads the changes of one plan. It is safe for concurrent use.
type Classifier struct {
	*align.Aligner
	in Input
	// configBefore returns the configuration as it evaluates on the previous state, or nil.
	configBefore         func() model.Config
	configOnOldAnswers   func() model.Config
	configOnNoAnswers    func() model.Config
	configOnOtherEndings func() model.Config
	instancesInState     func() map[model.Block]model.Address
	changes              func() []model.Change
	children             func() childIndex
	stateIsEmpty         func() bool
	isolatedChanges      func() map[model.Address]*model.Change
}

// New returns a classifier. It fails only on an equivalence that is not valid.
func New(in Input) (*Classifier, error) {
	aligner, err := align.New(align.Input{
		Root: in.Root, Plan: in.Plan, Config: in.Config, Schemas: in.Schemas, Equivalences: in.Equivalences, Kept: in.Baseline.KeptItems,
	})
	if err != nil {
		return nil, err
	}
	changes := sync.OnceValue(func() []model.Change { return in.withOpenChanges(aligner) })
	return &Classifier{
		changes: changes, configOnOldAnswers: sync.OnceValue(in.configOnOldAnswers), instancesInState: sync.OnceValue(in.instancesInState),
		Aligner: aligner, in: in, configBefore: sync.OnceValue(in.configBefore), configOnNoAnswers: sync.OnceValue(in.configOnNoAnswers),
		configOnOtherEndings: sync.OnceValue(func() model.Config { return in.Config.OnOtherLineEndings() }), isolatedChanges: sync.OnceValue(in.isolatedChanges),
		children: sync.OnceValue(func() childIndex { return in.indexChildren(aligner, changes()) }), stateIsEmpty: sync.OnceValue(in.Plan.StateIsEmpty),
	}, nil
}

func (in Input) configBefore() model.Config {
	if in.Config == nil {
		return nil
	}
	return in.Config.OnPreviousState()
}

func (in Input) isolatedChanges() map[model.Address]*model.Change {
	if in.Isolated == nil {
		return nil
	}
	return model.ByAddress(in.Isolated.Changes)
}

// Diffs returns the plan's diffs in the order of its changes. Their IDs are unique.
func (c *Classifier) Diffs() []model.Diff {
	diffs, _ := c.Classify()
	return diffs
}

// Classify returns [Classifier.Diffs], and what the engine could be asked about them.
func (c *Classifier) Classify() ([]model.Diff, *Question) {
	changes := c.changes()
	resources := make([]resource, len(changes))
	iter.ForEachIdx(resources, func(i int, r *resource) {
		*r = resource{Classifier: c, change: &changes[i], record: c.in.Baseline.Of(c.Aligner, &changes[i])}
		r.classify()
	})
	changed := indexResources(resources)
	iter.ForEach(resources, changed.trace)

	count := 0
	for i := range resources {
		count += len(resources[i].findings)
	}
	diffs, causes := make([]model.Diff, 0, count), resolver{roots: map[listKey][]*finding{}, open: newQuestion()}
	for i := range resources {
		for _, f := range resources[i].findings {
			causes.resolve(f)
			diffs = append(diffs, f.Diff)
		}
		diffs = append(diffs, resources[i].openDiffs()...)
	}
	if causes.open.Open() {
		for i := range resources {
			causes.open.addSavedDrift(&resources[i])
		}
	}
	c.suggestFixes(diffs)
	return diffs, causes.open
}

// setting asks the configuration about a place. With none at hand, nothing is known.
func (c *Classifier) setting(address model.Address, path model.Path) model.Setting {
	if c.in.Config == nil {
		return model.Setting{Value: model.UnknownValue(), Partial: true}
	}
	return c.in.Config.Setting(address, path)
}

// isDeclared reports whether the configuration of an instance's block is at hand.
func (c *Classifier) isDeclared(address model.Address) bool {
	if c.in.Config == nil {
		return false
	}
	_, found := c.in.Config.Declaration(address.Block())
	return found
}

func (c *Classifier) declaration(address model.Address) model.Declaration {
	if c.in.Config == nil {
		return model.Declaration{}
	}
	declaration, _ := c.in.Config.Declaration(address.Block())
	return declaration
}
