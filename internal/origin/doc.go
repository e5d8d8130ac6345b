// Package origin turns a plan into diffs, and says who caused each.
//
// It reads the diffs from the trees of package align. A diff's verdict comes from the
// ordered list of sources in evidence.go, and possible.go says which other origins it leaves open.
// Between the two stages of that list, tracing links each diff that only follows from
// others to them: within a resource (siblings.go) and across resources (references.go).
package origin
