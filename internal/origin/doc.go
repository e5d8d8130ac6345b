// Package origin turns a plan into diffs, and says who caused each. It does no I/O.
//
// It reads the diffs from the trees of package align. A diff's verdict comes from the
// ordered list of sources in evidence.go, and the diff keeps each opinion in its trail.
// Between the two stages of that list, tracing links each diff that only follows from
// others to them: within a resource (siblings.go) and across resources (references.go).
package origin
