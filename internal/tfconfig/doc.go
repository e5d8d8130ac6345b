// Package tfconfig reads a root module's source files, answers questions about
// them, and proposes edits and overrides. It never writes a file.
//
// [Load] and [LoadSaved] give [Sources], which depend on no plan and never
// change. [Sources.Bind] joins them with a plan into a [Config], which evaluates
// expressions and follows references. What cannot be worked out is unknown: a
// missing or broken file costs detail, never correctness.
package tfconfig
