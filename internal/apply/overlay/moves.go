package overlay

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// UnmovableError is a move that no moved block in native syntax asks for, such as the one from adding count.
type UnmovableError struct{ From model.Address }

func (e *UnmovableError) Error() string { return "cannot keep " + e.From.String() + " from moving" }

// withoutMoves returns copies of the files that have moved blocks from the
// given addresses, with those blocks blanked. No override can undo one.
func withoutMoves(s *tfconfig.Sources, addresses []model.Address) ([]model.FileEdit, error) {
	moves, copies := map[*tfconfig.Module]map[string][]*tfconfig.Block{}, map[string][]byte{}
	for _, address := range addresses {
		found := false
		for m, steps := range viewsOf(s, address) {
			if moves[m] == nil {
				moves[m] = movesByOrigin(m)
			}
			for end := range steps {
				for _, moved := range moves[m][tfconfig.TraversalOf(steps[:end+1])] {
					name := filepath.Join(m.EngineDir(), filepath.Base(moved.File.Name))
					if copies[name] == nil {
						copies[name] = slices.Clone(moved.File.Text)
					}
					blank(moved.Syntax.Range().SliceBytes(copies[name]))
					found = true
				}
			}
		}
		if !found {
			return nil, &UnmovableError{address}
		}
	}
	var files []model.FileEdit
	for _, name := range slices.Sorted(maps.Keys(copies)) {
		files = append(files, model.FileEdit{File: name, After: copies[name]})
	}
	return files, nil
}

// viewsOf returns an address as each module on the way to it would write it.
func viewsOf(s *tfconfig.Sources, address model.Address) map[*tfconfig.Module][]model.Step {
	var steps []model.Step
	starts := map[*tfconfig.Module]int{s.Root(): 0}
	add := func(kind, name string, key model.Value) {
		steps = append(steps, model.Step{Kind: model.FieldStep, Name: kind}, model.Step{Kind: model.FieldStep, Name: name})
		if index, err := strconv.Atoi(key.Reveal()); key.Kind() == model.Number && err == nil {
			steps = append(steps, model.Step{Kind: model.IndexStep, Index: index})
		} else if key.Kind() == model.String {
			steps = append(steps, model.Step{Kind: model.KeyStep, Name: key.Reveal()})
		}
	}
	var path model.ModulePath
	for _, call := range address.ModuleSteps() {
		add("module", call.Name, call.Key)
		if path = path.Child(call.Name); s.Modules[path] != nil {
			starts[s.Modules[path]] = len(steps)
		}
	}
	add(address.Type(), address.Block().Name, address.Key())
	views := map[*tfconfig.Module][]model.Step{}
	for m, start := range starts {
		views[m] = steps[start:]
	}
	return views
}

func movesByOrigin(m *tfconfig.Module) map[string][]*tfconfig.Block {
	moves := map[string][]*tfconfig.Block{}
	for _, f := range m.Files {
		for _, b := range f.Top.Blocks {
			if b.Kind != "moved" || b.Syntax == nil || b.Attributes["from"] == nil {
				continue
			}
			if from, ok := tfconfig.StaticTraversal(b.Attributes["from"].Expr); ok {
				origin := tfconfig.TraversalOf(tfconfig.StepsOf(from))
				moves[origin] = append(moves[origin], b)
			}
		}
	}
	return moves
}

// blank keeps the line breaks, so that the engine's messages name the right lines.
func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}
