package report

import (
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
)

// section is a Markdown list that can be shortened, by leaving out details and then items.
type section struct {
	heading string
	// fold is the summary of a list that starts closed.
	fold  string
	count int
	// Items are written on demand, because few of a large plan's fit. full is nil where items have no details.
	brief, full func(index int) string
	// kept is the items that there is room for.
	kept []string
}

func newSection[T any](heading string, items []T, brief func(T) string) *section {
	return &section{heading: heading, count: len(items), brief: func(i int) string { return brief(items[i]) }}
}

// fit shares room among the sections, and reports whether all of everything fits.
// Each first gets a small share, so that none is crowded out. Then open
// sections come before folded ones, and a line for each item before any details.
func fit(sections []*section, room int) (whole bool) {
	share := room / (2 * len(sections))
	for _, s := range sections {
		room -= s.keep(share)
	}
	whole = true
	for _, folded := range []bool{false, true} {
		tier := slices.DeleteFunc(slices.Clone(sections), func(s *section) bool { return (s.fold != "") != folded })
		for _, s := range tier {
			room -= s.keep(room)
			whole = whole && len(s.kept) == s.count
		}
		for _, s := range tier {
			used, all := s.expand(room)
			room, whole = room-used, whole && all
		}
	}
	return whole
}

// keep takes further items in their brief form.
func (s *section) keep(room int) (used int) {
	for len(s.kept) < s.count {
		item := s.brief(len(s.kept))
		if used+size(item) > room {
			break
		}
		s.kept, used = append(s.kept, item), used+size(item)
	}
	return used
}

// expand gives the kept items their details.
func (s *section) expand(room int) (used int, all bool) {
	all = true
	for i := 0; s.full != nil && i < len(s.kept); i++ {
		item := s.full(i)
		if growth := size(item) - size(s.kept[i]); used+growth <= room {
			s.kept[i], used = item, used+growth
		} else {
			all = false
		}
	}
	return used, all
}

// size returns how many bytes writing the item takes.
func size(item string) (bytes int) {
	for line := range strings.SplitSeq(item, "\n") {
		bytes += len(defuse([]byte(line))) + 1
	}
	return bytes
}

func (s *section) write(out *output) {
	if s.count == 0 {
		return
	}
	if s.heading != "" {
		out.lines(s.heading + "\n")
	}
	if s.fold != "" {
		out.lines("<details><summary>" + s.fold + "</summary>\n")
	}
	for _, item := range s.kept {
		out.lines(item)
	}
	if left := s.count - len(s.kept); left > 0 {
		out.lines(bullet("_" + phrase.More(left) + ", left out_"))
	}
	if out.lines(""); s.fold != "" {
		out.lines("</details>\n")
	}
}
