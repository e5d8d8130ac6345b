package export

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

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
	renames := r.renames()
	for i := range r.root.Diffs {
		if s := r.root.Diffs[i].Shift; s != nil {
			x.note("%s shifts within its count, where a moved block cannot take an index that is in use. Change count to for_each, and export again.", s.Block)
		}
	}
	if len(renames) == 0 {
		x.note("No destroy in this plan pairs with one create. Where several are alike, or a name was edited too, write the moved block by hand.")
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
	seen := map[*model.Rename]bool{}
	for i := range r.root.Diffs {
		d := &r.root.Diffs[i]
		picked := len(r.selectors) == 0 || slices.ContainsFunc(r.selectors, func(s model.Selector) bool { return s.Matches(d) })
		if d.Rename != nil && picked && !seen[d.Rename] && !r.refuted[d.Rename] {
			seen[d.Rename], renames = true, append(renames, d.Rename)
		}
	}
	return renames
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
	var all []string
	for _, address := range plan.Unchanged {
		all = append(all, address.String())
	}
	for address := range model.ByAddress(plan.Changes) {
		if address.Mode() == model.Managed {
			all = append(all, address.String())
		}
	}
	slices.Sort(all)
	// The next characters sort after "." and "[", so each pair of searches spans what starts with one of those.
	within := func(prefix string) (n int) {
		for _, span := range []move{{".", "/"}, {"[", `\`}} {
			start, _ := slices.BinarySearch(all, prefix+span.from)
			end, _ := slices.BinarySearch(all, prefix+span.to)
			n += end - start
		}
		return n
	}
	covered, written := map[move]int{}, map[move]bool{}
	for _, r := range renames {
		for _, m := range wholeMoves(r) {
			covered[m]++
		}
	}
	for _, r := range renames {
		best := move{r.From.String(), r.To.String()}
		for _, m := range wholeMoves(r) {
			if within(m.from) == covered[m] && within(m.to) == covered[m] {
				best = m
			}
		}
		if !written[best] {
			written[best], moves = true, append(moves, best)
		}
	}
	return moves
}

// wholeMoves returns the blocks that would make a rename among others, the widest last.
// They are what is left of its addresses as equal keys and names are taken off their ends.
func wholeMoves(r *model.Rename) (moves []move) {
	from, to := r.From.WithoutKey().String(), r.To.WithoutKey().String()
	if !r.From.Key().Equal(r.To.Key()) {
		return nil
	}
	moves = append(moves, move{from, to})
	if r.From.Block().Name != r.To.Block().Name {
		return moves
	}
	olds, news := r.From.ModuleSteps(), r.To.ModuleSteps()
	for ; len(olds) > 0 && len(news) > 0; olds, news = olds[:len(olds)-1], news[:len(news)-1] {
		oldCall, newCall := olds[len(olds)-1], news[len(news)-1]
		moves = append(moves, move{moduleAddress(olds, true), moduleAddress(news, true)})
		if !oldCall.Key.Equal(newCall.Key) {
			break
		}
		if moves = append(moves, move{moduleAddress(olds, false), moduleAddress(news, false)}); oldCall.Name != newCall.Name {
			break
		}
	}
	return slices.Compact(moves)
}

func moduleAddress(steps []model.ModuleStep, withLastKey bool) string {
	var parts []string
	for i, step := range steps {
		part := "module." + step.Name
		if hasKey := !step.Key.Unset(); hasKey && (withLastKey || i < len(steps)-1) {
			part += "[" + edit.FormatValue(nil, step.Key, "") + "]"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ".")
}

// CheckedMoves is [Propose] for moved blocks, which has the engine plan with them. It leaves out
// a move after which the object would still be destroyed or created. Plan JSON is not planned again.
func CheckedMoves(ctx context.Context, root *rootmodule.Root, progress func(model.Progress), selectors ...model.Selector) (model.Proposal, error) {
	r := request{root: root, selectors: selectors, refuted: map[*model.Rename]bool{}}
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
		switch {
		case err != nil && (root.File == "" || ctx.Err() != nil):
			return model.Proposal{}, fmt.Errorf("the plan with the moved blocks failed, so none is exported: %w", err)
		case err != nil:
			// A saved plan may come from a machine that has the credentials which this one lacks.
			proposal.Notes = append(proposal.Notes, model.Printable("The moves were not checked, because the plan failed: "+strings.Join(strings.Fields(err.Error()), " ")))
			return proposal, nil
		}
		changes, before := model.ByAddress(plan.Changes), len(notes)
		for _, rename := range renames {
			if c := changes[rename.To]; c == nil || c.Action == model.Create || c.Action == model.Replace {
				r.refuted[rename] = true
				notes = append(notes, fmt.Sprintf("%s is left out: moved to %s, it would still be created anew.", rename.From, rename.To))
			}
		}
		if len(notes) == before {
			proposal.Notes = slices.Concat(proposal.Notes, notes, []string{fmt.Sprintf("Planned again with the moved blocks: %s %s, and the plan destroys %s.",
				phrase.Count(len(renames), "resource"), phrase.ForCount(len(renames), "moves", "move"), destroyedBy(plan))})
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
		if c := &plan.Changes[i]; c.Address.Mode() == model.Managed && (c.Action == model.Delete || c.Action == model.Replace) {
			names = append(names, c.Address.String())
		}
	}
	if len(names) == 0 {
		return "nothing"
	}
	return "only " + phrase.Names(listed, names)
}
