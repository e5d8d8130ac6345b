// Package origin turns a plan into diffs, and says who caused each. It does no I/O.
//
// The work has three stages:
//
//   - Align. The previous, live and desired values of a change become one tree
//     (tree.go), with maps matched by key, lists by identity (rows.go) and text
//     by line (text.go). Diffs, merges and leaves are all read from that tree.
//   - Judge. Each differing place gets an origin from how its three values
//     relate (likeness.go, verdict.go), corrected by what the rest of the
//     resource, the configuration and the baseline show (resource.go).
//   - Trace. A diff that only follows from others is linked to them (siblings.go,
//     carry.go, references.go, output.go), and takes the origin of its root causes (causes.go).
package origin
