//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/enginetest"
)

// The simulated histories of package review, for a few rounds on the real engines.
func TestARandomHistoryKeepsOutsideChangesAndShipsEdits(t *testing.T) {
	const rounds, stepsPerRound = 5, 4
	keys := []string{"a", "b", "c", "d"}
	inSituation(t, func(s situation) {
		random := rand.New(rand.NewPCG(uint64(len(s.Engine)), 5))
		// Each key is a tag, and for as long as it is one also an element of a set.
		config := map[string]string{"fixed": "0", "a": "0", "b": "0"}
		source := func() string {
			var tags []string
			for _, key := range slices.Sorted(maps.Keys(config)) {
				tags = append(tags, fmt.Sprintf("%s = %q", key, config[key]))
			}
			return webWith(fmt.Sprintf("tags = { %s }\n  users = keys({ %[1]s })", strings.Join(tags, ", ")))
		}
		set := func(tags map[string]string, key, value string) {
			if tags[key] = value; value == "" {
				delete(tags, key)
			}
		}
		s.Up(source())
		s.addRule("origin:drift")
		earlier := maps.Clone(config)
		for round := 1; round <= rounds; round++ {
			applied, remote := maps.Clone(config), s.Thing("web").Tags
			for step := range stepsPerRound {
				key, value := keys[random.IntN(len(keys))], []string{"", fmt.Sprint(round, ".", step)}[min(random.IntN(4), 1)]
				switch random.IntN(5) {
				case 0:
					set(config, key, earlier[key])
				case 1, 2:
					set(config, key, value)
				default:
					set(remote, key, value)
				}
			}
			s.Change("web", func(x *enginetest.Thing) { x.Tags, x.Users = remote, slices.Sorted(maps.Keys(remote)) })
			s.Write("main.tf", source())
			users := maps.Clone(remote)
			for _, key := range keys {
				if config[key] != applied[key] {
					set(remote, key, config[key])
				}
				if (config[key] == "") != (applied[key] == "") {
					set(users, key, config[key])
				}
			}
			s.apply().Exits(0)
			remoteIs(s, s.Thing("web").Tags, remote)
			remoteIs(s, slices.Sorted(slices.Values(s.Thing("web").Users)), slices.Sorted(maps.Keys(users)))
			earlier = applied
		}
	})
}
