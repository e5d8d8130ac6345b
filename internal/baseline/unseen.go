package baseline

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// A plain apply or refresh can save an outside change that plans leave alone before tfsift has recorded it.
// All that is left of it is an attribute that no longer fits its fingerprint. A provider's upgrade can do that too.

var lockedVersion = regexp.MustCompile(`(?m)^\s*version\s*=\s*(\S+)`)

// providerVersions stands for those in the root module's lock file.
func (s Store) providerVersions() fingerprint {
	lock, _ := os.ReadFile(filepath.Join(s.Dir, ".terraform.lock.hcl")) // without one, no version is known
	var versions strings.Builder
	for _, match := range lockedVersion.FindAllSubmatch(lock, -1) {
		versions.Write(match[1])
	}
	if versions.Len() == 0 {
		return unsettled
	}
	return textPrint(versions.String())
}

func (b *Baseline) canShowUnseenChanges(text record) bool {
	return b.Providers != unsettled && b.Providers == b.lockedProviders && text != ""
}

// unseenChanges returns those that no record has yet, unless they have been reverted.
func (o *Object) unseenChanges() (changes []OpenChange) {
	for _, attribute := range o.change.Previous.Entries() {
		path, live := model.AttributePath(attribute.Key), o.change.Live.Get(attribute.Key)
		if e, isUnseen := o.newUnseenEntry(path); isUnseen && !e.isRevertedBy(live) {
			leaf := model.Leaf{Path: path, Previous: attribute.Value, Live: live, Desired: live}
			changes = append(changes, OpenChange{Leaf: leaf, Direction: model.Changed, at: placeOf(path), entry: e})
		}
	}
	return changes
}

// newUnseenEntry returns the entry for an attribute that plans leave to the provider, if it has changed in state since it was recorded.
func (o *Object) newUnseenEntry(path model.Path) (e entry, isUnseen bool) {
	name := path.Attribute()
	stored, field := o.change.Previous.Get(name), o.aligner.Shape(o.change).Member(model.Step{Kind: model.FieldStep, Name: name})
	isSetting := isLeftToProvider(field) && name != "id" && !model.IsMirror(name) && !stored.Zero() && !stored.HoldsSecret()
	mayExplainIt := func(s *snapshot) bool {
		recorded := o.survey(s, path)
		e.was = recorded.top.stored
		isException := func(e entry) bool { return !e.isPlain() && !e.isOpen() }
		hasException := slices.ContainsFunc(slices.Collect(maps.Values(recorded.entries)), isException)
		return s.planned || s.id == unsettled || recorded.stateKept || hasException || !recorded.top.isPlain()
	}
	canTell := len(o.snapshots) > 0 && o.baseline.canShowUnseenChanges(o.baseline.Objects[addressInState(o.change)])
	if !isSetting || !canTell || slices.ContainsFunc(o.snapshots, mayExplainIt) {
		return entry{}, false
	}
	e.asked, e.stored, e.unseen = quickPrint(stored), quickPrint(stored), true
	return e, true
}

// isLeftToProvider reports whether a plan leaves an argument as it is while the configuration does not set it.
func isLeftToProvider(field *model.Shape) bool {
	if field == nil {
		return false
	}
	isOptionalAndComputed := field.Settable && field.Computed
	return isOptionalAndComputed || field.Block
}

// undoesUnseenChange reports whether a diff reverts one, or removes an item that may have come with it. What is left of it stays open.
func (o *Object) undoesUnseenChange(d *model.Diff) bool {
	e, isUnseen := o.newUnseenEntry(d.Path)
	for _, s := range o.snapshots {
		if recorded := o.survey(s, d.Path).top; recorded.unseen {
			e, isUnseen = recorded, true
		}
	}
	if !isUnseen {
		return false
	}
	removesItem := len(d.Path.Steps()) > 1 && d.Live.Unset()
	return removesItem || e.isRevertedBy(o.change.Live.Get(d.Path.Attribute()))
}

// WasMadeUnseen reports whether the baseline has all of state as it once was, and no recorded apply has asked for this object.
func (o *Object) WasMadeUnseen() bool {
	if o.baseline == nil || !o.baseline.Whole {
		return false
	}
	return !slices.ContainsFunc(o.recorded, func(s *snapshot) bool { return !s.missing && !s.madeUnseen })
}

// staysUnseen reports whether such an object is kept, while the configuration still lacks it.
func (r *recorder) staysUnseen() bool {
	return r.WasMadeUnseen() && slices.ContainsFunc(r.diffs, func(d Decided) bool { return d.Action == model.Delete && d.Event() && !d.Certain })
}
