package rootmodule

import (
	"cmp"
	"os"

	"github.com/sourcegraph/conc"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/history"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/rename"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// Root is one plan with its root module.
type Root struct {
	// Name tells several roots apart, and is empty for a single one.
	Name string
	Dir  string
	// File is the PLAN argument's file. It is empty where tfsift ran the plan.
	File   string
	Engine engine.Engine
	Plan   *model.Plan
	// SavedFile is a private copy of the saved plan, and Saved is what that says beyond its JSON. A plan that came as JSON has neither.
	SavedFile string
	Saved     *planparse.Saved
	// MentionsSandbox is set where some value in the saved plan has the path of the sandbox that it was made in.
	MentionsSandbox bool
	// Sources are as they were planned, if the plan carries them, and else as they are in Dir.
	Sources *tfconfig.Sources
	Config  *eval.Config
	// OldAnswers returns what the data sources answered before this plan. It is set only for a saved plan.
	OldAnswers func() map[model.Address]model.Value

	// Classify sets these.
	Schemas    model.Schemas
	Rules      *rules.Set
	Baseline   *baseline.Baseline
	Classifier *origin.Classifier
	Diffs      []model.Diff

	loader           *Loader
	past             *postponableHistory
	isolation        *isolation
	checkout         *history.Checkout
	describeCheckout func() *baseline.Checkout
	// keep, if set, picks the unchanged instances whose values are read.
	keep func(model.Address) bool
	// prevented is the failure of the plan that was asked for, where Plan was made without prevent_destroy.
	prevented error
	// engineWarnings are those of a plan that tfsift ran.
	engineWarnings []string
}

// Options returns what the root was opened with.
func (r *Root) Options() Options { return r.loader.opts }

// Workspace returns the workspace that the plan was made for. Plan JSON does not say, so the selected one stands in.
func (r *Root) Workspace() string {
	if r.Saved != nil && r.Saved.Workspace != "" {
		return r.Saved.Workspace
	}
	return r.Engine.Workspace()
}

// RulesDir returns the directory that has the root's rules and baseline.
func (r *Root) RulesDir() string { return cmp.Or(r.Options().RulesDir, r.Dir) }

// Store returns where the root's baseline is kept.
func (r *Root) Store() baseline.Store {
	store := baseline.Store{Dir: r.RulesDir(), Workspace: r.Workspace(), Plan: r.Plan}
	if r.Saved != nil {
		store.Lineage = r.Saved.Lineage
	}
	return store
}

// Classify gives the plan's diffs their origins and rulings, with the rules, baseline and schemas
// as they are now. It makes a new slice of them, so that whoever shows the earlier ones can go on.
func (r *Root) Classify() error {
	in, ruleSet, err := r.loadEvidence()
	if err != nil {
		return err
	}
	if in.History = r.History(); in.History != nil {
		defer in.History.Release()
	}
	in.Isolated, in.OldAnswers = r.isolation.plan.Load(), r.OldAnswers
	in.Checkout, in.ReadsChangedVariable = r.checkout, r.readsChangedVariable(in.Baseline)
	classifier, err := origin.New(in)
	if err != nil {
		return err
	}
	var renames rename.Found
	var search conc.WaitGroup
	search.Go(func() {
		renames = rename.Find(rename.Input{Plan: r.Plan, Schemas: in.Schemas, Configure: r.Config.OnPlan})
	})
	diffs, question := classifier.Classify()
	search.Wait()
	renames.Mark(diffs)
	r.isolation.question.Store(question)
	r.Schemas, r.Rules, r.Baseline, r.Classifier, r.Diffs = in.Schemas, ruleSet, in.Baseline, classifier, diffs
	r.judge()
	r.stopAwaitingNeedlessHistory()
	return nil
}

// loadEvidence reads the rules, the baseline and the cached schemas. It leaves the root as it is.
func (r *Root) loadEvidence() (in origin.Input, ruleSet *rules.Set, err error) {
	if ruleSet, err = rules.Load(r.RulesDir()); err != nil {
		return in, nil, err
	}
	in = origin.Input{Root: r.Name, Plan: r.Plan, Config: r.Config, Schemas: r.loader.schemas.Lookup(r.Dir, r.Plan), Equivalences: ruleSet.Equivalences}
	in.Baseline, err = r.Store().Load()
	return in, ruleSet, err
}

// judge gives the diffs their rulings.
func (r *Root) judge() {
	workspace := r.Workspace()
	for i := range r.Diffs {
		r.Diffs[i].Workspace = workspace
		credential.HideKeysOf(&r.Diffs[i], r.Plan)
	}
	r.Rules.Judge(r.Diffs, r.Options().Now())
	moves := rules.Moves{Plan: r.Plan, Known: r.Baseline.MovedFrom(r.Plan), Declared: r.Sources.EarlierAddresses()}
	r.Rules.AskAboutMoved(r.Diffs, moves, r.Options().Now())
	// A fresh job has selected no workspace, so for plan JSON the default one is only a guess.
	if isGuessed := r.Saved == nil && workspace == "default" && os.Getenv("TF_WORKSPACE") == ""; isGuessed {
		rules.DoubtWorkspace(r.Diffs)
	}
}
