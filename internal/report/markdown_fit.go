package report

import (
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
)

// part is a piece of a comment. A list can be shortened, by leaving out details and then items.
type part struct {
	opening, closing string
	count            int
	// Items are written on demand, because few of a large plan's fit. full is nil where items have no details.
	brief, full func(index int) string
	// kept is the items that there is room for.
	kept []string
}

func paragraph(text string) *part { return &part{opening: markdownProse(text)} }

// listPart returns a list, which is not written if it has no items.
func listPart(opening, closing string, count int, brief func(int) string) *part {
	if count == 0 {
		return &part{}
	}
	return &part{opening: opening, closing: closing, count: count, brief: brief}
}

// fit shares room among the parts, and reports whether all of everything fits. Each first gets a small
// share, so that none is crowded out. Then the earlier come first, each with a line for every item before any details.
func fit(parts []*part, room int) (whole bool) {
	for _, p := range parts {
		room -= size(p.opening + p.closing)
	}
	share := room / (2 * len(parts))
	for _, p := range parts {
		room -= p.keep(share)
	}
	whole = true
	for _, p := range parts {
		room -= p.keep(room)
		whole = whole && len(p.kept) == p.count
		for i := 0; p.full != nil && i < len(p.kept); i++ {
			item := p.full(i)
			if growth := size(item) - size(p.kept[i]); growth <= room {
				p.kept[i], room = item, room-growth
			} else {
				whole = false
			}
		}
	}
	return whole
}

// keep takes further items in their brief form.
func (p *part) keep(room int) (used int) {
	for len(p.kept) < p.count {
		item := p.brief(len(p.kept))
		if used+size(item) > room {
			break
		}
		p.kept, used = append(p.kept, item), used+size(item)
	}
	return used
}

// size returns how many bytes writing the item takes.
func size(item string) (bytes int) {
	for line := range strings.SplitSeq(item, "\n") {
		bytes += len(defuse([]byte(line))) + 1
	}
	return bytes
}

func (p *part) write(out *output) {
	if p.opening == "" {
		return
	}
	out.lines(p.opening)
	for _, item := range p.kept {
		out.lines(item)
	}
	out.lines(p.closing)
	if left := p.count - len(p.kept); left > 0 {
		out.lines("_" + phrase.Count(left, "more row") + " left out_\n")
	}
}
