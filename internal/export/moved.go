package export

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/edit"
	"github.com/tfsift/tfsift/model"
)

// movedFile is in the root module, from where a moved block reaches into every module, also a remote one.
const movedFile = "moved.tf"

func asMoved(r request, x *draft) error {
	renames, withSecretKey := r.renames(), r.renamesWithSecretKey()
	for i := range r.root.Diffs {
		if rename := r.root.Diffs[i].Rename; rename != nil && withSecretKey[rename.From] {
			x.note("The move of %s to %s is left out, because a key holds a secret. Write its moved block by hand.", rename.From, rename.To)
		}
		if s := r.root.Diffs[i].Shift; s != nil {
			x.note("%s shifts within its count, where a moved block cannot take an index that is in use. Change count to for_each, and export again.", s.Block)
		}
	}
	if len(renames)+len(withSecretKey) == 0 {
		x.note("No destroy in this plan pairs with one create. Where several are alike, or a name was edited too, write the moved block by hand.")
	}
	if len(renames) == 0 {
		return nil
	}
	f, err := x.fileNamed(movedFile)
	if err != nil {
		return err
	}
	var blocks []string
	for _, m := range shortestMoves(r.root.Plan, renames) {
		blocks = append(blocks, edit.FormatBlock(f, "moved", "", []string{"from = " + m.from, "to = " + m.to}))
	}
	x.add(edit.Append(f, strings.Join(blocks, "\n\n")))
	return nil
}

// renames returns those that the selectors pick by either address or, without any, all.
func (r request) renames() (renames []*model.Rename) {
	done := r.renamesWithSecretKey()
	for i := range r.root.Diffs {
		d := &r.root.Diffs[i]
		picked := len(r.selectors) == 0 || slices.ContainsFunc(r.selectors, func(s model.Selector) bool { return s.Matches(d) })
		if d.Rename != nil && picked && !done[d.Rename.From] && !r.refuted[d.Rename.From] {
			done[d.Rename.From], renames = true, append(renames, d.Rename)
		}
	}
	return renames
}

// renamesWithSecretKey returns the old address of each rename that has a placeholder in either address.
func (r request) renamesWithSecretKey() map[model.Address]bool {
	found := map[model.Address]bool{}
	for i := range r.root.Diffs {
		if d := &r.root.Diffs[i]; d.Rename != nil && d.Placeholder != nil {
			found[d.Rename.From] = true
		}
	}
	return found
}

// fileNamed returns a file of the root module, which is empty if it does not exist yet.
func (x *draft) fileNamed(name string) (*tfconfig.File, error) {
	root := x.sources.Root()
	for _, f := range root.Files {
		if stem, _, format := tfconfig.SplitSourceName(filepath.Base(f.Name)); stem+".tf"+format == name {
			return f, nil
		}
	}
	return tfconfig.ParseFile(filepath.Join(root.Dir, name), nil)
}

// move is a moved block.
type move struct{ from, to string }

// shortestMoves writes one block for a whole module or resource where all that is in it moves alike.
// That is how a person would, and it also holds in a workspace that has other instances.
func shortestMoves(plan *model.Plan, renames []*model.Rename) (moves []move) {
	instancesIn, renamedBy := map[string]int{}, map[move]int{}
	for _, address := range slices.AppendSeq(slices.Clone(plan.Unchanged), maps.Keys(model.ByAddress(plan.Changes))) {
		if address.Mode() == model.Managed {
			for _, prefix := range slices.Compact(prefixesOf(address)) {
				instancesIn[prefix]++
			}
		}
	}
	for _, r := range renames {
		for _, m := range possibleMoves(r) {
			renamedBy[m]++
		}
	}
	written := map[move]bool{}
	for _, r := range renames {
		widest := move{r.From.String(), r.To.String()}
		for _, m := range possibleMoves(r) {
			if instancesIn[m.from] == renamedBy[m] && instancesIn[m.to] == renamedBy[m] {
				widest = m
			}
		}
		if !written[widest] {
			written[widest], moves = true, append(moves, widest)
		}
	}
	return moves
}

// possibleMoves returns the moved blocks that would make a rename, the widest last. They are
// what is left of its two addresses as equal keys and names are taken off their ends.
func possibleMoves(r *model.Rename) (moves []move) {
	from, to := prefixesOf(r.From), prefixesOf(r.To)
	for i := range min(len(from), len(to)) {
		if strings.TrimPrefix(from[0], from[i]) != strings.TrimPrefix(to[0], to[i]) {
			break
		}
		moves = append(moves, move{from[i], to[i]})
	}
	return slices.Compact(moves)
}

// prefixesOf returns an instance's address, and those of its resource and of each module around it, with and without the key.
func prefixesOf(address model.Address) []string {
	prefixes := []string{address.String(), address.WithoutKey().String()}
	for steps := address.ModuleSteps(); len(steps) > 0; steps = steps[:len(steps)-1] {
		instance := strings.TrimSuffix(tfconfig.ModulePrefix(steps...), ".")
		prefixes = append(prefixes, instance, strings.TrimSuffix(instance, tfconfig.KeyText(steps[len(steps)-1].Key)))
	}
	return prefixes
}

// CheckedMoves is [Propose] for moved blocks, which has the engine plan with them. It leaves out
// a move after which the object would still be destroyed or created. Plan JSON is not planned again.
func CheckedMoves(ctx context.Context, root *rootmodule.Root, progress func(model.Progress), selectors ...model.Selector) (model.Proposal, error) {
	r := request{root: root, selectors: selectors, refuted: map[model.Address]bool{}}
	var notes []string
	for {
		proposal, err := r.propose(asMoved)
		renames := r.renames()
		switch {
		case err != nil:
			return proposal, err
		case len(renames) == 0 && len(notes) > 0:
			return model.Proposal{Notes: notes}, nil
		case len(renames) == 0:
			return proposal, nil
		case root.SavedFile == "":
			proposal.Notes = append(proposal.Notes, "The moves were not checked, because plan JSON is not planned again. Plan before you apply.")
			return proposal, nil
		}
		plan, err := planWith(ctx, root, proposal.Edits[0], progress)
		// A saved plan may come from a machine that has the credentials which this one lacks.
		switch mayLackCredentials := root.File != "" && ctx.Err() == nil; {
		case err != nil && !mayLackCredentials:
			return model.Proposal{}, fmt.Errorf("the plan with the moved blocks failed, so none is exported: %w", err)
		case err != nil:
			proposal.Notes = append(proposal.Notes, model.Printable("The moves were not checked, because the plan failed: "+strings.Join(strings.Fields(err.Error()), " ")))
			return proposal, nil
		}
		changes, before := model.ByAddress(plan.Changes), len(notes)
		for _, rename := range renames {
			if c := changes[rename.To]; c == nil || c.Action == model.Create || c.Action == model.Replace {
				r.refuted[rename.From] = true
				notes = append(notes, fmt.Sprintf("%s is left out: moved to %s, it would still be created anew.", rename.From, rename.To))
			}
		}
		if len(notes) == before {
			proposal.Notes = slices.Concat(proposal.Notes, notes, []string{fmt.Sprintf("Planned again with the moved blocks: %s %s, and the plan destroys %s.",
				phrase.Count(len(renames), "resource"), phrase.ForCount(len(renames), "moves", "move"), credential.HideKeys(destroyedBy(plan), root.Plan))})
			return proposal, nil
		}
	}
}

// planWith makes a plan that is never applied, so it needs no lock.
func planWith(ctx context.Context, root *rootmodule.Root, file model.FileEdit, progress func(model.Progress)) (*model.Plan, error) {
	dir, err := root.Engine.ModuleDir(ctx)
	if err != nil {
		return nil, err
	}
	file.File = filepath.Join(dir, filepath.Base(file.File))
	inputs := root.Inputs()
	inputs.Args = append(inputs.Args.Without("lock"), engine.ValueArg("lock", "false"))
	planned, err := root.PlanToRead(ctx, rootmodule.Replan{
		Step: "Planning with the moved blocks", Inputs: inputs, Overlay: engine.Overlay{Dir: dir, Files: []model.FileEdit{file}},
	}, progress)
	if err != nil {
		return nil, err
	}
	return planned.Plan, nil
}

func destroyedBy(plan *model.Plan) string {
	var names []string
	for i := range plan.Changes {
		c := &plan.Changes[i]
		destroys := c.Action == model.Delete || c.Action == model.Replace
		if destroys && c.Address.Mode() == model.Managed {
			names = append(names, c.Address.String())
		}
	}
	if len(names) == 0 {
		return "nothing"
	}
	return "only " + phrase.Names(listed, names)
}
