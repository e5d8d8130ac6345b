package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/edit"
	"github.com/tfsift/tfsift/model"
)

// edits is changes of source text that go together.
type edits struct {
	splices []edit.Splice
	// members become splices last, because several arguments may make one block unfold.
	members []memberChange
}

// memberChange removes a member from a block's body, or adds one after it.
type memberChange struct {
	block *tfconfig.Block
	// at is an offset in the member. For an addition, -1 is the start of the body.
	at int
	// added is empty for a removal.
	added []string
}

func (e *edits) isEmpty() bool { return len(e.splices)+len(e.members) == 0 }

func (e *edits) add(more edits) {
	e.splices, e.members = append(e.splices, more.splices...), append(e.members, more.members...)
}

// key is the same for the same edits.
func (e *edits) key() string {
	var key strings.Builder
	for _, s := range e.splices {
		key.WriteString(s.String())
	}
	for _, m := range e.members {
		fmt.Fprintf(&key, "%s %d %q", m.block.Location(), m.at, m.added)
	}
	return key.String()
}

func (e *edits) allSplices() []edit.Splice {
	splices := slices.Clone(e.splices)
	for _, changes := range groupBy(e.members, func(m memberChange) *hclsyntax.Block { return m.block.Syntax }) {
		body, r := edit.BodyOf(changes[0].block), edit.NewRearrangement()
		for _, change := range changes {
			switch {
			case len(change.added) == 0:
				r.Removed[body.Position(change.at)] = true
			case change.at < 0:
				r.Add(-1, change.added...)
			default:
				r.Add(body.Position(change.at), change.added...)
			}
		}
		splices = append(splices, body.Rearrange(r)...)
	}
	return splices
}

func (e *edits) addArgument(b *tfconfig.Block, name string, v model.Value) {
	text := name + " = " + edit.FormatValue(b.File, v, edit.BodyOf(b).Indent())
	e.members = append(e.members, memberChange{b, lastArgument(b), []string{text}})
}
