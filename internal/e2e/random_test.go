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

// TestRandomDecisions draws drift, edits and decisions, applies, and reads the
// remote objects. The expected values come from the draw, not from tfsift.
func TestRandomDecisions(t *testing.T) { playRounds(t, playDecisions) }

// playRounds plays on each engine in turn. TFSIFT_ROUNDS sets the number of rounds; round N has the seed N.
func playRounds(t *testing.T, play func(*testing.T, *enginetest.Stack, *rand.Rand)) {
	t.Parallel()
	engines := []enginetest.Engine{enginetest.Terraform, enginetest.Tofu}
	for seed := range enginetest.Rounds(t, 4) {
		t.Run(fmt.Sprintf("seed-%d", seed), func(t *testing.T) {
			t.Parallel()
			play(t, enginetest.New(t, engines[seed%2]), rand.New(rand.NewPCG(uint64(seed), 0)))
		})
	}
}

func playDecisions(t *testing.T, s *enginetest.Stack, random *rand.Rand) {
	before := world{}
	for _, name := range []string{"solo", "reader", "count-0", "count-1", "each-a", "each-b", "mod-a", "mod-b", "twin"} {
		before[name] = drawLeaves(random)
	}
	s.Write("thing/main.tf", randomModule)
	s.Up(before.configuration())

	live, desired := before.mutated(random), before.mutated(random)
	for _, name := range []string{"count-1", "each-b", "mod-b"} {
		if random.IntN(6) == 0 {
			delete(desired, name)
		}
	}
	for _, name := range []string{"each-c", "mod-c"} {
		if random.IntN(6) == 0 {
			desired[name] = drawLeaves(random)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if random.IntN(20) == 0 {
			delete(live, name)
			s.Remove(name)
		} else {
			s.Change(name, live[name].writeTo)
		}
	}
	s.Write("main.tf", desired.configuration())

	args, want := decide(random, live, desired)
	if random.IntN(2) == 0 {
		s.Run("plan", "-out=tfplan")
		args = append(args, "tfplan")
	}
	found := s.Things()
	result := s.Tfsift(append([]string{"apply", "--auto-approve"}, args...)...).Omits("secret-value")
	// A new reader needs solo's id, so there is none while solo stays missing. No other draw is beyond a plan.
	if want["solo"] == nil && getsNewObject(live["reader"], want["reader"]) {
		result.Exits(1).Says("Accept both, or ignore both")
		t.Log("outcome: refused: an accepted change depends on an ignored create")
		want = live
	} else {
		result.Exits(0)
		t.Log("outcome: applied")
	}
	compareWorlds(t, s, want, live, found)
}

func getsNewObject(live, want leaves) bool {
	return want != nil && (live == nil || live["zone"] != want["zone"])
}

// decide ignores each difference with even odds, and returns the arguments that say so and the world that should follow.
func decide(random *rand.Rand, live, desired world) (args []string, want world) {
	want = world{}
	ignores := func(name, path string) bool {
		ignored := random.IntN(2) == 0
		if ignored {
			args = append(args, "--ignore", "address:"+addressOf(name)+" path:"+path)
		}
		return ignored
	}
	for _, name := range keysOfBoth(live, desired) {
		if live[name] == nil || desired[name] == nil {
			if want[name] = desired[name]; ignores(name, `""`) {
				want[name] = live[name]
			}
			continue
		}
		want[name] = leaves{}
		for _, path := range keysOfBoth(live[name], desired[name]) {
			value := desired[name][path]
			if value != live[name][path] && ignores(name, path) {
				value = live[name][path]
			}
			want[name].set(path, value)
		}
	}
	maps.DeleteFunc(want, func(_ string, l leaves) bool { return l == nil })
	return args, want
}

func compareWorlds(t *testing.T, s *enginetest.Stack, want, live world, found map[string]enginetest.Thing) {
	things := s.Things()
	if got, want := slices.Sorted(maps.Keys(things)), slices.Sorted(maps.Keys(want)); !slices.Equal(got, want) {
		t.Fatalf("the objects are %v, want %v", got, want)
	}
	for name, thing := range things {
		if got := leavesOf(t, thing); !maps.Equal(got, want[name]) {
			t.Errorf("%s is\n%v, want\n%v", name, got, want[name])
		}
		if replaced := thing.ID != found[name].ID; replaced != getsNewObject(live[name], want[name]) {
			t.Errorf("%s: replaced is %v", name, replaced)
		}
		if name != "reader" && maps.Equal(live[name], want[name]) && thing.Revision != found[name].Revision {
			t.Errorf("%s was written to, although nothing in it was accepted", name)
		}
	}
	if solo, exists := things["solo"]; exists && things["reader"].Name != "" && things["reader"].Steps[0] != solo.ID {
		t.Errorf("the reader has %v, want solo's id %s", things["reader"].Steps, solo.ID)
	}
}

func keysOfBoth[V leaves | string](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

func addressOf(name string) string {
	switch kind, key, _ := strings.Cut(name, "-"); kind {
	case "count":
		return "fake_thing.count[" + key + "]"
	case "each":
		return `fake_thing.each["` + key + `"]`
	case "mod":
		return `module.mod["` + key + `"].fake_thing.this`
	case "twin":
		return "module.twin.fake_thing.this"
	}
	return "fake_thing." + name
}
