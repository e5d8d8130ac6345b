package ui

import (
	"context"
	"fmt"

	"github.com/tfsift/tfsift/model"
)

// Run lists the diffs of the workflow's review under their origins.
func Run(ctx context.Context, w Workflow, opts Options) error {
	review, err := w.Load(ctx, func(model.Progress) {})
	if err != nil {
		return err
	}
	for _, origin := range model.Origins() {
		fmt.Fprintln(opts.Output, origin.Heading())
		for i := range review.Diffs {
			if d := &review.Diffs[i]; d.Origin == origin {
				fmt.Fprintf(opts.Output, "  %s  %s\n", d.ID, d.Effect(model.Accept, 40))
			}
		}
	}
	return nil
}
