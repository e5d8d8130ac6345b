package tfconfig

import (
	"maps"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsift/tfsift/model"
)

// Arguments of a lifecycle block.
const (
	IgnoreChanges      = "ignore_changes"
	ReplaceTriggeredBy = "replace_triggered_by"
)

// IgnoreList is the ignore_changes argument of a resource.
type IgnoreList struct {
	All     bool
	Entries []IgnoreEntry
	// Attribute is nil where there is no such argument.
	Attribute *Attribute
}

// IgnoreEntry is one item of ignore_changes.
type IgnoreEntry struct {
	Path model.Path
	// Text is the entry as written.
	Text   string
	Source model.Location
}

// Ignored returns what a resource block ignores, after overrides.
func (b *Block) Ignored() IgnoreList {
	return readIgnoreList(b.Lifecycle(IgnoreChanges))
}

func (l IgnoreList) isEmpty() bool { return !l.All && len(l.Entries) == 0 }

func readIgnoreList(a *Attribute) IgnoreList {
	list := IgnoreList{Attribute: a}
	if a == nil {
		return list
	}
	list.All = hcl.ExprAsKeyword(a.Expr) == "all"
	for _, item := range ListItems(a) {
		if traversal, ok := StaticTraversal(item); ok {
			list.Entries = append(list.Entries, IgnoreEntry{model.NewPath(StepsOf(traversal)...), a.TextOf(item), a.Location(item)})
		}
	}
	return list
}

// overrideLifecycle merges as the engines do, argument by argument: an empty
// ignore_changes does nothing, `all` stays, and replace_triggered_by is dropped.
func overrideLifecycle(base, override *Block) *Block {
	effective := *override
	effective.Attributes = maps.Clone(override.Attributes)
	delete(effective.Attributes, ReplaceTriggeredBy)
	if readIgnoreList(override.Attributes[IgnoreChanges]).isEmpty() || readIgnoreList(base.Attributes[IgnoreChanges]).All {
		delete(effective.Attributes, IgnoreChanges)
	}
	if base.Kind == "" {
		return &effective
	}
	return base.overriddenBy(&effective)
}
