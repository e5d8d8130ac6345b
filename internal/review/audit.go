package review

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/audit"
	"github.com/tfsift/tfsift/internal/runner"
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

// Audit finds what ignore_changes hides from the loaded plan: by a throwaway plan without it if the engine can make one, and else by evaluation.
func (s *Session) Audit(ctx context.Context, progress func(model.Progress)) (*Audit, error) {
	r, err := s.single("audit")
	if err != nil {
		return nil, err
	}
	if err := r.auditable(); err != nil {
		return nil, err
	}
	found := &Audit{Notes: r.redact(slices.Concat(r.planWarnings(), r.sources.Warnings()))}
	found.Offers, found.Unseen = r.offers()
	if len(found.Offers) == 0 {
		return found, nil
	}
	planned, err := s.planUnmasked(ctx, r, progress)
	if ctx.Err() != nil {
		return nil, runner.ErrInterrupted
	}
	if err != nil {
		found.Notes = append(found.Notes, "The configured values come from evaluating the files, which knows nothing of a provider's defaults, "+
			"because no plan without ignore_changes could be made: "+model.Printable(strings.Join(strings.Fields(err.Error()), " ")))
	}
	found.Masked, err = r.masked(planned)
	return found, err
}

func (r *root) auditable() error {
	switch {
	case r.plan.Errored:
		return errors.New("the plan errored, so it proves nothing; mend the engine's error and plan again")
	case r.saved != nil && r.saved.Mode != planparse.NormalMode:
		return errors.New("a destroy or refresh-only plan does not show what the configuration asks for; audit an ordinary plan")
	case r.saved == nil && !dirHas(r.dir, isConfiguration):
		return fmt.Errorf("plan JSON does not show ignore_changes, and there is no configuration in %s; name the plan's root module with -C", describeDir(r.dir))
	}
	return nil
}

// offers returns an offer for each entry of each block, and the blocks that cannot be read.
func (r *root) offers() (offers []Offer, unseen []model.Block) {
	changes, seen := map[model.Address]*model.Change{}, map[model.Block]bool{}
	for i := range r.plan.Changes {
		changes[r.plan.Changes[i].Address] = &r.plan.Changes[i]
	}
	for _, address := range tfconfig.Instances(r.plan) {
		block := address.Block()
		if seen[block] {
			continue
		}
		if seen[block] = true; !r.sources.Declares(block) {
			unseen = append(unseen, block)
		}
		for _, mask := range audit.Masks(r.sources, block) {
			offer := Offer{Entry: mask.Text, Source: mask.Source}
			if !mask.Remote {
				selector := r.selectorFor(address, changes[address], mask.Path)
				offer.Command = POSIX.line([]string{"tfsift", "rule", "add", selector, "--reason", "Was in ignore_changes"}, "")
			}
			offer.Entry, offer.Command = model.Printable(r.plan.Secrets.Redact(offer.Entry)), r.plan.Secrets.Redact(offer.Command)
			offers = append(offers, offer)
		}
	}
	return offers, unseen
}

// selectorFor returns the selector of an entry's place in all instances of an address's block. The change may be nil.
func (r *root) selectorFor(address model.Address, change *model.Change, entry model.Path) string {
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
		for _, leaf := range r.classifier.Leaves(change) {
			if len(leaf.Path.Steps()) == len(entry.Steps()) && !leaf.Live.Unset() && overlaps(entry, leaf.Path) {
				entry = leaf.Path
			}
		}
	}
	return selector + " " + (&model.Diff{Address: address, Path: entry}).Selector().Only(model.PathFacet).String()
}

// planUnmasked plans without ignore_changes in a farm, and returns what that would leave of each instance that has any.
// The plan is never applied, so it needs no lock, and the reviewed plan has done the refresh.
func (s *Session) planUnmasked(ctx context.Context, r *root, progress func(model.Progress)) (map[model.Address]model.Value, error) {
	if err := r.engine.Installed(); err != nil {
		return nil, err
	}
	if r.savedFile == "" && !r.initialised() {
		return nil, fmt.Errorf("%s is not initialised", describeDir(r.dir))
	}
	dir, sources, err := r.currentSources(ctx)
	if err != nil {
		return nil, err
	}
	files, err := audit.WithoutIgnoreChanges(sources)
	if err != nil {
		return nil, err
	}
	out, err := s.scratch.file("tfplan")
	if err != nil {
		return nil, err
	}
	inputs := r.inputs(s.opts.EngineArgs)
	inputs.args = append(inputs.args.without("refresh", "lock"), valueArg("refresh", "false"), valueArg("lock", "false"))
	request := inputs.request(out)
	request.OnResource = countResources("Planning without ignore_changes", progress)
	if err := s.scratch.planInFarm(ctx, r.engine, dir, files, request); err != nil {
		return nil, redacted(err, r.plan.Secrets)
	}
	return r.readUnmasked(ctx, out)
}

func (r *root) readUnmasked(ctx context.Context, file string) (map[model.Address]model.Value, error) {
	planned := map[model.Address]model.Value{}
	err := r.engine.Show(ctx, file, func(stream io.Reader) error {
		plans, err := planparse.Read(stream, planparse.Options{Keep: func(a model.Address) bool { return r.sources.Ignoring(a.Block()) }})
		for _, plan := range plans {
			for i := range plan.Changes {
				// A create means another state than the reviewed plan's.
				if c := &plan.Changes[i]; c.Deposed == "" && c.Action != model.Create {
					planned[c.Address] = r.plan.Secrets.Mark(c.Desired)
				}
			}
		}
		return err
	})
	return planned, redacted(err, r.plan.Secrets)
}
