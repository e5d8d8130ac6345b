package history

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// maxEarlierAddresses ends moved blocks that lead in a circle.
const maxEarlierAddresses = 32

// addressIn returns the address that an instance has in an older revision, by the moved blocks of newer ones.
// It returns the same address if the older revision has that, or none of the earlier ones.
func addressIn(older *revision, address model.Address, newer ...*revision) model.Address {
	candidates := []model.Address{address}
	for i := 0; i < min(len(candidates), maxEarlierAddresses); i++ {
		if older.config.Has(candidates[i]) != model.NotWritten {
			return candidates[i]
		}
		for _, text := range earlierAddresses(candidates[i], newer) {
			if earlier, err := model.ParseAddress(text); err == nil && !slices.Contains(candidates, earlier) {
				candidates = append(candidates, earlier)
			}
		}
	}
	return address
}

func earlierAddresses(address model.Address, revisions []*revision) (earlier []string) {
	// The engines move an object by themselves when its block gains or loses count.
	switch key := address.Key(); {
	case address.Mode() != model.Managed:
		return nil
	case key.Kind() == model.Absent:
		earlier = append(earlier, address.String()+"[0]")
	case key.Kind() == model.Number && key.Reveal() == "0":
		earlier = append(earlier, address.WithoutKey().String())
	}
	for _, v := range revisions {
		// Moved blocks are looked for in a revision of their own, so that their files do not enter the footprint of the values.
		m, prefix := v.h.revision(revisionKey{commit: v.commit, topic: versions}, v.layout).root, ""
		for steps := address.ModuleSteps(); m != nil; steps = steps[1:] {
			earlier = append(earlier, m.movedFrom(prefix, strings.TrimPrefix(address.String(), prefix))...)
			if len(steps) == 0 {
				break
			}
			m, prefix = m.child(steps[0].Name), prefix+tfconfig.ModulePrefix(steps[0])
		}
	}
	return earlier
}

// move is a moved block. Its addresses start in its module.
type move struct{ from, to string }

// movedFrom returns where the module's moved blocks take an address from, which is given from the module on.
func (m *module) movedFrom(prefix, address string) (earlier []string) {
	for _, moved := range m.moves() {
		if tfconfig.LiesIn(address, moved.to) {
			earlier = append(earlier, prefix+moved.from+address[len(moved.to):])
		}
	}
	return earlier
}

func (m *module) moves() []move {
	h := m.revision.h
	return h.moves.Get(m.sources.object, func() (moves []move) {
		for _, f := range m.filesWith(h.patternOf("moved", `\bNAME\s*\{`)).Files {
			for _, b := range f.Top.Nested("moved") {
				if moved := (move{addressOf(b.Attributes["from"]), addressOf(b.Attributes["to"])}); moved.from != "" && moved.to != "" {
					moves = append(moves, moved)
				}
			}
		}
		return moves
	})
}

func addressOf(a *tfconfig.Attribute) string {
	if a == nil {
		return ""
	}
	traversal, _ := tfconfig.StaticTraversal(a.Expr) // empty if it is no address
	return tfconfig.TraversalOf(tfconfig.StepsOf(traversal))
}
