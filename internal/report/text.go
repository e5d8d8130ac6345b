package report

import "fmt"

func writeText(out *output, r Report) {
	for _, warning := range r.Review.Warnings {
		out.line([]byte("Warning: " + warning))
	}
	for e := range r.entries() {
		out.line(fmt.Appendf(nil, "%s: %s %s: %s (%s)", e.Origin.Heading(), e.Address, e.Path, e.Effect(e.decision, 60), e.Action))
	}
}
