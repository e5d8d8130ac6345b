// Package audit finds what the ignore_changes entries of a root module hide.
package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// Audit is what the ignore_changes entries of a root are hiding. Its text is printable and holds no secret.
type Audit struct {
	Masked []Masked
	// Offers has one for each entry.
	Offers []Offer
	// Unseen lists the blocks whose source files are not at hand, so that they may mask anything.
	Unseen []model.Block
	Notes  []string
}

// Offer says how to turn an entry of ignore_changes into a rule.
type Offer struct {
	Entry  string
	Source model.Location
	// Command adds the rule, once the entry is deleted. It is empty in a remote module, where the entry must stay.
	Command string
}

// Suspect reports whether an edit is masked, or may be.
func (a *Audit) Suspect() bool {
	return len(a.Unseen) > 0 || slices.ContainsFunc(a.Masked, func(m Masked) bool { return m.Masking <= MaybeEdit })
}

// Run finds what ignore_changes hides from the root's plan: by a throwaway plan without it if the engine can make one, and else by evaluation.
func Run(ctx context.Context, r *rootmodule.Root, progress func(model.Progress)) (*Audit, error) {
	if err := auditable(r); err != nil {
		return nil, err
	}
	audit := &Audit{Notes: r.Warnings()}
	audit.Offers, audit.Unseen = offers(r)
	if len(audit.Offers) == 0 {
		return audit, nil
	}
	planned, err := planUnmasked(ctx, r, progress)
	if ctx.Err() != nil {
		return nil, engine.ErrInterrupted
	}
	if err != nil {
		audit.Notes = append(audit.Notes, "The configured values come from evaluating the files, which knows nothing of a provider's defaults, "+
			"because no plan without ignore_changes could be made: "+model.Printable(strings.Join(strings.Fields(err.Error()), " ")))
	}
	audit.Masked, err = masked(r, planned)
	return audit, err
}

func auditable(r *rootmodule.Root) error {
	switch {
	case r.Plan.Errored:
		return errors.New("the plan failed; fix its error and run the audit again")
	case r.Saved != nil && r.Saved.Mode != planparse.NormalMode:
		return errors.New("a destroy or refresh-only plan does not show what the configuration asks for; audit an ordinary plan")
	case r.Saved == nil && !rootmodule.HasConfiguration(r.Dir):
		return fmt.Errorf("plan JSON does not show ignore_changes, and there is no configuration in %s; name the plan's root module with -C", rootmodule.DescribeDir(r.Dir))
	}
	return nil
}

// offers returns an offer for each entry of each block, and the blocks that cannot be read.
func offers(r *rootmodule.Root) (offers []Offer, unseen []model.Block) {
	changes, seen := model.ByAddress(r.Plan.Changes), map[model.Block]bool{}
	for _, address := range tfconfig.Instances(r.Plan) {
		block := address.Block()
		if seen[block] {
			continue
		}
		if seen[block] = true; !r.Sources.Declares(block) {
			unseen = append(unseen, block)
		}
		for _, mask := range masks(r.Sources, block) {
			offer := Offer{Entry: mask.Text, Source: mask.Source}
			if !r.Sources.Modules[block.Module].Remote {
				selector := selectorFor(r, address, changes[address], mask.Path)
				offer.Command = shellescape.QuoteCommand([]string{"tfsift", "rule", "add", selector, "--reason", "Was in ignore_changes"})
			}
			offer.Entry, offer.Command = model.Printable(r.Plan.Secrets.Redact(offer.Entry)), r.Plan.Secrets.Redact(offer.Command)
			offers = append(offers, offer)
		}
	}
	return offers, unseen
}

// selectorFor returns the selector of an entry's place in all instances of an address's block. The change may be nil.
func selectorFor(r *rootmodule.Root, address model.Address, change *model.Change, entry model.Path) string {
	selector := "address:"
	for _, step := range address.ModuleSteps() {
		if selector += "module." + step.Name; step.Key.Kind() != model.Absent {
			selector += "[*]"
		}
		selector += "."
	}
	selector += address.Type() + "." + address.Block().Name
	if entry.IsWhole() {
		return selector
	}
	// A rule names an item as a diff does, by what identifies it.
	if change != nil && slices.ContainsFunc(entry.Steps(), func(s model.Step) bool { return s.Kind == model.IndexStep }) {
		for _, leaf := range r.Classifier.Leaves(change) {
			if len(leaf.Path.Steps()) == len(entry.Steps()) && !leaf.Live.Unset() && entry.Overlaps(leaf.Path) {
				entry = leaf.Path
			}
		}
	}
	return selector + " " + (&model.Diff{Address: address, Path: entry}).RuleSelector().Only(model.PathFacet).String()
}

// planUnmasked plans without ignore_changes, and returns what that would leave of each instance that has any.
// The plan is never applied, so it needs no lock, and the reviewed plan has done the refresh.
func planUnmasked(ctx context.Context, r *rootmodule.Root, progress func(model.Progress)) (map[model.Address]model.Value, error) {
	if err := r.Engine.Installed(); err != nil {
		return nil, err
	}
	if r.SavedFile == "" && !r.Initialised() {
		return nil, fmt.Errorf("%s is not initialised", rootmodule.DescribeDir(r.Dir))
	}
	dir, err := r.Engine.ModuleDir(ctx)
	if err != nil {
		return nil, err
	}
	files, err := withoutIgnoreChanges(r.LoadSources(dir))
	if err != nil {
		return nil, err
	}
	inputs := r.Inputs()
	inputs.Args = append(inputs.Args.Without("refresh", "lock"), engine.ValueArg("refresh", "false"), engine.ValueArg("lock", "false"))
	unmasked, err := r.PlanAgain(ctx, rootmodule.Replan{
		Step: "Planning without ignore_changes", Inputs: inputs, Overlay: engine.Overlay{Dir: dir, Files: files},
		Keep: func(a model.Address) bool { return r.Sources.Ignoring(a.Block()) },
	}, progress)
	if err != nil {
		return nil, err
	}
	planned := map[model.Address]model.Value{}
	for i := range unmasked.Plan.Changes {
		// A create means another state than the reviewed plan's.
		if c := &unmasked.Plan.Changes[i]; c.Deposed == "" && c.Action != model.Create {
			planned[c.Address] = c.Desired
		}
	}
	return planned, nil
}
