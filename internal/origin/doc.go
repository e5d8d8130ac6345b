// Package origin turns a plan into diffs, and says who caused each. It does no I/O.
//
// It reads the diffs from the trees of package align, and then works in two stages:
//
//   - Judge. Each differing place gets an origin from how its three values
//     relate (verdict.go), corrected by what the rest of the resource, the
//     configuration and the baseline show (resource.go).
//   - Trace. A diff that only follows from others is linked to them (siblings.go,
//     carry.go, references.go, output.go), and takes the origin of its root causes (causes.go).
package origin
