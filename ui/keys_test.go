package ui

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/model"
)

var update = flag.Bool("update", false, "write the key reference in docs/screen.md again")

// keyTable returns the keys of every page. The scrolling keys are listed once, under Move.
func keyTable(a *app) []keyGroup {
	own := func(p page) []binding { return p.keys()[len(scrollKeys(a.review)):] }
	return append(a.review.keyGroups(),
		keyGroup{"While a plan runs", loadingPage{a}.keys()},
		keyGroup{"In the filter", (&filterPage{review: a.review}).keys()},
		keyGroup{"In a whole resource", own(&resourcePage{review: a.review})},
		keyGroup{"In the rules", own(&rulesPage{app: a, rules: make([]model.Rule, 1)})},
		keyGroup{"Editing a rule", (&editRulePage{}).keys()},
		keyGroup{"Asked whether to remove it", removeRulePage{}.keys()},
		keyGroup{"Persisting", (&persistPage{review: a.review}).keys()},
		keyGroup{"Asked whether it is an edit", (&ownEditPage{review: a.review}).keys()},
		keyGroup{"In the commands", own(&commandsPage{preview{app: a}})},
		keyGroup{"In the export", own(&exportPage{preview: preview{app: a}})},
		keyGroup{"Reviewing the apply", own(&applyPage{app: a})},
		keyGroup{"When the check finds a difference", own(&mismatchPage{app: a})},
	)
}

func TestNoKeyHasTwoMeanings(t *testing.T) {
	a := loaded(t.Context(), stack(), small)
	for _, group := range append(keyTable(a), keyGroup{"Review", a.review.keys()}) {
		seen := map[string]bool{}
		for _, b := range group.bindings {
			for _, key := range b.labels() {
				if seen[key] {
					t.Errorf("%s has %s twice", group.title, key)
				}
				seen[key] = true
			}
		}
	}
}

func TestHelpHasEveryKey(t *testing.T) {
	s := open(t, serving(stack()), size{160, 80}).at("vm.web").press("?")
	for _, b := range loaded(t.Context(), stack(), small).review.keys() {
		s.shows(strings.Join(b.labels(), " ") + " " + b.help)
	}
}

func TestManualHasTheKeyTable(t *testing.T) {
	const file, start, end = "../docs/screen.md", "<!-- keys: go test ./ui -run Manual -update -->\n", "<!-- end of keys -->\n"
	table := "| Where | Key | What it does |\n|---|---|---|\n"
	a := loaded(t.Context(), stack(), small)
	for i, group := range keyTable(a) {
		for _, b := range group.bindings {
			if repeated := b.help == a.quitKey().help || b.help == a.backKey().help; !repeated || i < len(a.review.keyGroups()) {
				table += fmt.Sprintf("| %s | `%s` | %s |\n", group.title, strings.Join(b.labels(), "` `"), b.help)
				group.title = ""
			}
		}
	}
	manual, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(strings.ReplaceAll(string(manual), "\r\n", "\n"), start)
	current, after, _ := strings.Cut(rest, end)
	switch {
	case *update:
		if err := os.WriteFile(file, []byte(before+start+table+end+after), 0o644); err != nil {
			t.Fatal(err)
		}
	case current != table:
		t.Errorf("%s is out of date; run go test ./ui -run Manual -update", file)
	}
}
