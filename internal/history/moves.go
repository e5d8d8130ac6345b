package history

import (
	"slices"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// addressIn returns the address that an instance has in an older revision, by the moved blocks of newer ones.
// It returns the same address if the older revision has that, or none of the earlier ones.
func addressIn(older *revision, address model.Address, newer ...*revision) model.Address {
	candidates := []model.Address{address}
	for i := 0; i < min(len(candidates), tfconfig.MaxEarlierAddresses); i++ {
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
			earlier = append(earlier, m.moves().Sources(prefix, address)...)
			if len(steps) == 0 {
				break
			}
			m, prefix = m.child(steps[0].Name), prefix+tfconfig.ModulePrefix(steps[0])
		}
	}
	return earlier
}

func (m *module) moves() tfconfig.Moves {
	h := m.revision.h
	return h.moves.Get(m.sources.object, func() tfconfig.Moves {
		return tfconfig.MovesIn(m.filesWith(h.patternOf("moved", `\bNAME\s*\{`)).Files)
	})
}
