package review

import (
	"time"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/internal/runner"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// root is one plan with its root module.
type root struct {
	// name tells several roots apart, and is empty for a single one.
	name string
	dir  string
	// file is the PLAN argument's file. It is empty where this session ran the plan, with its EngineArgs.
	file   string
	engine runner.Engine
	plan   *model.Plan
	// savedFile is a private copy of the saved plan, and is empty for a plan that
	// came as JSON. saved is what it says beyond its JSON, and is nil also where it is encrypted.
	savedFile string
	saved     *planparse.Saved
	// sources are as they were planned, if the plan carries them, and else as they are in dir.
	sources *tfconfig.Sources
	config  *eval.Config
	// keep, if set, picks more unchanged instances whose values are read.
	keep func(model.Address) bool

	// classify sets the rest.
	schemas    model.Schemas
	rules      *rules.Set
	baseline   *baseline.Baseline
	classifier *origin.Classifier
	diffs      []model.Diff
}

// workspace returns the workspace that the plan was made for. Plan JSON does not say, so the selected one stands in.
func (r *root) workspace() string {
	if r.saved != nil && r.saved.Workspace != "" {
		return r.saved.Workspace
	}
	return r.engine.Workspace()
}

func (r *root) classify(schemas model.Schemas, now time.Time) error {
	ruleSet, err := rules.Load(r.dir)
	if err != nil {
		return err
	}
	records, err := r.store().Load()
	if err != nil {
		return err
	}
	classifier, err := origin.New(origin.Input{
		Root: r.name, Plan: r.plan, Config: r.config, Schemas: schemas,
		Equivalences: ruleSet.Equivalences, Recall: records.Recall,
	})
	if err != nil {
		return err
	}
	r.schemas, r.rules, r.baseline, r.classifier, r.diffs = schemas, ruleSet, records, classifier, classifier.Diffs()
	ruleSet.Judge(r.diffs, now)
	return nil
}
