package ui

import (
	"context"
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/ui/internal/board"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// manyDiffs has five diffs to a resource: an edit, its knock-on, drift of its own, drift that all share, and a normalization.
func manyDiffs(total int) []model.Diff {
	var diffs []model.Diff
	for i := 0; len(diffs) < total; i++ {
		address, n := fmt.Sprintf(`module.service["team-%d"].aws_launch_template.this[%d]`, i/20, i%20), fmt.Sprint(i)
		cause, knockOn := edited(address, "instance_type", "small-"+n, "large-"+n), edited(address, "latest_version", "1", "2")
		knockOn.CausedBy = []model.DiffID{cause.ID}
		diffs = append(diffs, cause, knockOn, drifted(address, "image_id", "ami-"+n, "ami-new"),
			drifted(address, `tags["CostCenter"]`, "", "4711"), normalized(address, "policy", n, " "+n))
	}
	return diffs
}

// loaded returns an app with no terminal, which takes messages directly.
func loaded(ctx context.Context, diffs []model.Diff, at size) *app {
	return showing(ctx, board.NewIndex(&model.Review{Diffs: diffs}, nil), at)
}

func showing(ctx context.Context, x *board.Index, at size) *app {
	w := serving(x.Diffs)
	close(w.refined)
	a := newApp(ctx, w, Options{Title: "stack"})
	a.terminal.update(tea.WindowSizeMsg{Width: at.width, Height: at.height})
	a.showFirst(x, nil)
	a.View()
	return a
}

// hit handles a key and draws the screen.
func hit(a *app, key rune) {
	msg := tea.KeyPressMsg{Code: key, Text: string(key)}
	if key < ' ' || key == tea.KeyBackspace {
		msg.Text = ""
	}
	a.Update(msg)
	a.View()
}

// benchmarkKeys reports the time for one key, on average over a cycle of keys that leaves things as they were.
func benchmarkKeys(b *testing.B, diffs []model.Diff, first, cycle string) {
	a, keys := loaded(b.Context(), diffs, large), []rune(cycle)
	if typed, isFilter := strings.CutPrefix(first, "/"); isFilter {
		a.board.PrepareSearch() // the screen does this in the background
		a.page, first = &searchPage{app: a, searched: a.list, input: text.NewInput("")}, typed
	}
	for _, key := range first {
		hit(a, key)
	}
	for i := 0; b.Loop(); i++ {
		hit(a, keys[i%len(keys)])
	}
	a.calls.wait()
}

func BenchmarkKey(b *testing.B) {
	diffs := manyDiffs(100_000)
	for _, c := range []struct{ name, first, cycle string }{
		{"move", "", "j"},
		{"ends", "", "Gg"},
		{"next_group", "", "]"},
		{"decide", "", "ai"},
		{"undo", "", "au"},
		{"decide_all", "", "AuIu"},
		{"fold", "g", "hl"},
		{"detail", "", "\r"},
		{"show_resource", "", "s"},
	} {
		b.Run(c.name, func(b *testing.B) { benchmarkKeys(b, diffs, c.first, c.cycle) })
	}
}

func BenchmarkFilterKeystroke(b *testing.B) {
	diffs := manyDiffs(100_000)
	for _, c := range []struct{ name, typed, next string }{
		{"word", "costcente", "r"},
		{"address", "address:*team-1", "*"},
		{"value", "value:ami-1", "*"},
		{"three_terms", "origin:drift type:aws_* image", "_"},
	} {
		b.Run(c.name, func(b *testing.B) { benchmarkKeys(b, diffs, "/"+c.typed, c.next+string(tea.KeyBackspace)) })
	}
}

// BenchmarkSearchTexts is the wait at the first press of /, during which keys are kept.
func BenchmarkSearchTexts(b *testing.B) {
	x := board.NewIndex(&model.Review{Diffs: manyDiffs(100_000)}, nil)
	for b.Loop() {
		fresh := *x
		fresh.PrepareSearch()
	}
}

// BenchmarkLongValue moves onto a file of 20,000 lines with one edit, and off it.
func BenchmarkLongValue(b *testing.B) {
	var file strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&file, "setting_%d: some value\n", i)
	}
	changed := strings.Replace(file.String(), "_9000: some", "_9000: another", 1)
	benchmarkKeys(b, []model.Diff{edited("chart.a", "values", file.String(), changed), edited("chart.b", "name", "a", "b")}, "", "jk")
}

// BenchmarkFirstScreen is the time from a review to its first frame.
func BenchmarkFirstScreen(b *testing.B) {
	for _, total := range []int{5_000, 100_000} {
		diffs := manyDiffs(total)
		b.Run(fmt.Sprint(total), func(b *testing.B) {
			for b.Loop() {
				loaded(b.Context(), diffs, large)
			}
		})
	}
}

// BenchmarkKeyAmongInstances has 100,000 instances of one block, which all differ. Half are created, and half destroyed.
func BenchmarkKeyAmongInstances(b *testing.B) {
	var diffs []model.Diff
	for i := range 100_000 {
		d := created(fmt.Sprintf("subnet.s[%d]", i), "name", fmt.Sprint("s", i), "range", fmt.Sprint(i%7), "zone", "a")
		if i%2 == 1 {
			d.Action, d.Previous, d.Live, d.Desired = model.Delete, d.Desired, d.Desired, model.Value{}
		}
		diffs = append(diffs, d)
	}
	b.Run("closed", func(b *testing.B) { benchmarkKeys(b, diffs, "jk", "jk") })
	b.Run("open", func(b *testing.B) { benchmarkKeys(b, diffs, "GlG", "k") })
	b.Run("decide", func(b *testing.B) { benchmarkKeys(b, diffs, "ljj", "ai") })
}
