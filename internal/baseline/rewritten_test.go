package baseline_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/tfsift/tfsift/model"
)

// delegation is a block whose actions the server replaces with its own.
func delegation(service, actions string) string {
	return fmt.Sprintf("'delegation': [{'name': '%s', 'actions': [%s], 'enabled': true}]", service, actions)
}

const askedActions, serversActions = "'join', 'prepare'", "'own'"

func TestWhatTheServerDropsAtCreationIsNoEdit(t *testing.T) {
	const asked, stored = "'v': {'user': 'a', 'key': 'b'}", "'v': {'user': 'a'}"
	for reason, test := range map[string]struct {
		before  [3]string
		failure error
		want    string
	}{
		"created":       {[3]string{"-", "-", asked}, nil, `v["key"] normalization? holds`},
		"only updated":  {[3]string{stored, stored, asked}, nil, `v["key"] config lapsed`},
		"create failed": {[3]string{"-", "-", asked}, errors.New("failed"), `v["key"] config lapsed`},
	} {
		t.Run(reason, func(t *testing.T) {
			b := newBench(t, "path:v")
			after := b.change(stored, stored, asked)
			b.apply(b.change(test.before[0], test.before[1], test.before[2]), model.Accept, after, test.failure)
			b.shows(after, test.want)
		})
	}
}

func TestARenamedBlockKeepsTheRecordOfItsOtherFields(t *testing.T) {
	b := newBench(t, "path:delegation")
	stands := func(change model.Change) (standings map[model.Standing]int) {
		standings = map[model.Standing]int{}
		for _, d := range b.review(change).Diffs {
			standings[d.Ruling.Standing]++
		}
		return standings
	}
	stored := delegation("containers", serversActions)
	created := b.change(stored, stored, delegation("containers", askedActions))
	b.apply(b.change("-", "-", delegation("containers", askedActions)), model.Undecided, created, nil)
	if got := stands(created); len(got) != 1 || got[model.Holds] == 0 {
		t.Fatalf("after the create, the plan shows %s", describe(b.review(created)))
	}

	renaming := b.change(stored, stored, delegation("farms", askedActions))
	if got := stands(renaming); got[model.Lapsed] != 1 || got[model.Asks] > 0 {
		t.Fatalf("the edit of the name shows as %s", describe(b.review(renaming)))
	}
	stored = delegation("farms", serversActions)
	renamed := b.change(stored, stored, delegation("farms", askedActions))
	b.apply(renaming, model.Undecided, renamed, nil)
	if got := stands(renamed); len(got) != 1 || got[model.Holds] == 0 {
		t.Errorf("after the edit of the name, the plan shows %s", describe(b.review(renamed)))
	}
	if edited := b.change(stored, stored, delegation("farms", askedActions+", 'read'")); stands(edited)[model.Lapsed] != 1 {
		t.Errorf("an edit of the actions shows as %s", describe(b.review(edited)))
	}
}
