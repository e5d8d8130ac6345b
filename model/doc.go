// Package model holds tfsift's vocabulary: addresses, paths, values, plans,
// diffs, selectors and decisions. It does no I/O.
//
// Every other package relies on three invariants:
//
//   - Printing a [Value], by any verb or as JSON, masks what is sensitive and
//     escapes control characters. Only methods named Reveal give the content.
//   - A printed [Address], [Path] or [Selector] holds no control character and
//     parses back.
//   - Absent, null and unknown are three different values.
package model
