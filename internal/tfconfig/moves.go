package tfconfig

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// Moves is the moved blocks of one module.
type Moves []move

// move has addresses that start in its module.
type move struct{ from, to string }

// MovesIn returns the moved blocks of a module's files.
func MovesIn(files []*File) (moves Moves) {
	for _, f := range files {
		for _, b := range f.Top.Nested("moved") {
			if moved := (move{addressOf(b.Attributes["from"]), addressOf(b.Attributes["to"])}); moved.from != "" && moved.to != "" {
				moves = append(moves, moved)
			}
		}
	}
	return moves
}

func addressOf(a *Attribute) string {
	if a == nil {
		return ""
	}
	traversal, _ := StaticTraversal(a.Expr) // empty if it is no address
	return TraversalOf(StepsOf(traversal))
}

// Sources returns where the moves take an address from. The prefix is that of their module's instance.
func (moves Moves) Sources(prefix string, address model.Address) (earlier []string) {
	within := strings.TrimPrefix(address.String(), prefix)
	for _, moved := range moves {
		if LiesIn(within, moved.to) {
			earlier = append(earlier, prefix+moved.from+within[len(moved.to):])
		}
	}
	return earlier
}

// MaxEarlierAddresses ends moved blocks that lead in a circle.
const MaxEarlierAddresses = 32

// EarlierAddresses returns what finds the addresses from which the moved blocks lead to an instance, also through each other.
func (s *Sources) EarlierAddresses() func(model.Address) []model.Address {
	var moves Cache[*Contents, Moves]
	return func(address model.Address) []model.Address {
		all := []model.Address{address}
		for i := 0; i < min(len(all), MaxEarlierAddresses); i++ {
			var path model.ModulePath
			for steps, depth := all[i].ModuleSteps(), 0; s.Modules[path] != nil; depth++ {
				m := s.Modules[path]
				for _, text := range moves.Get(m.Contents, func() Moves { return MovesIn(m.Files) }).Sources(ModulePrefix(steps[:depth]...), all[i]) {
					if earlier, err := model.ParseAddress(text); err == nil && !slices.Contains(all, earlier) {
						all = append(all, earlier)
					}
				}
				if depth == len(steps) {
					break
				}
				path = path.Child(steps[depth].Name)
			}
		}
		return all[1:]
	}
}
