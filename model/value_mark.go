package model

import "slices"

// MarkLike returns v with the parts marked that are sensitive in other, which is another version of the same value.
//
// Items move, so their positions tell nothing. An item takes the marks of an equal one,
// or else those of every item that v lacks, since it may be a new version of any of them.
func (v Value) MarkLike(other Value) Value {
	switch {
	case v.sensitive && !v.holdsCredential, !other.holdsSecret:
		return v
	case other.sensitive && other.holdsCredential && !v.Collection():
		// Another version of a guess is a guess too.
		v.sensitive, v.holdsSecret, v.holdsCredential = true, true, true
		v.holdsShortSecret = v.holdsShortSecret || other.holdsShortSecret
		return v
	case other.sensitive:
		return v.MarkSensitive()
	case v.Empty() || v.Unknown():
		return v
	case v.kind == List && other.kind == List:
		return v.markItemsLike(other)
	case other.kind == List:
		// The configuration writes as an object what the plan has as a list of one block.
		for _, item := range other.Items() {
			v = v.MarkLike(item)
		}
		return v
	case v.kind != Map:
		return v.MarkSensitive()
	}
	entries := slices.Clone(v.Entries())
	for i, entry := range entries {
		entries[i].Value = entry.Value.MarkLike(other.Get(entry.Key))
	}
	return MapValue(entries...)
}

func (v Value) markItemsLike(other Value) Value {
	items, digests := slices.Clone(v.Items()), make([]Digest, v.Len())
	equals := make(map[Digest][]Value, len(items))
	for i, item := range items {
		digests[i] = item.Digest()
		equals[digests[i]] = nil
	}
	var lacking []Value
	for _, item := range other.Items() {
		digest := item.Digest()
		if found, shared := equals[digest]; shared {
			equals[digest] = append(found, item)
		} else if item.holdsSecret {
			lacking = append(lacking, item)
		}
	}
	for i := range items {
		versions := equals[digests[i]]
		if len(versions) == 0 {
			versions = lacking
		}
		for _, version := range versions {
			items[i] = items[i].MarkLike(version)
		}
	}
	return ListValue(items...)
}
