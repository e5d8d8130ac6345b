package ui

import (
	"math"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

const revealHelp = "Show the resource with what only looks like a credential"

// reveal lists a diff's resource with its guessed credentials, on a page of their own, so that they are gone once it is closed.
func (p *reviewPage) reveal(diff int) {
	lines := p.list.RevealedResource(diff)
	title := caution.of(view.ObjectName(&p.list.Diffs[diff]) + ", with what looks like a credential")
	p.app.page = p.app.newReader(title, listing{lines, math.MaxInt32}.draw)
}

func (p *reviewPage) revealCurrent() {
	if n := p.list.current(); n != none {
		p.reveal(p.list.nodes[n].diff)
	}
}

// offerReveal names the key, where it would show more of a diff.
func (s *sheet) offerReveal(d *model.Diff) {
	values := model.ListValue(d.Previous, d.Live, d.Desired)
	if values.HoldsCredential() && values.RevealCredentials().String() != values.String() {
		s.field(faint.of("hidden"), plain.of("It looks like a credential."), gap(2), keycap.of("S"), faint.of(" shows it"))
	}
}
