package origin

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

var (
	// writeMarkName matches the names under which servers note that an object was written.
	writeMarkName = regexp.MustCompile(`(?i)^(resource_?version|(observed_?|meta)?generation|e_?tag|(label|metadata|tags)_fingerprint|` +
		`modify_?index|(\w+_)?(last_?)?(modified|updated?|modification)_?(at|on|date|time|timestamp)|(last_?)?(modified|updated))$`)
	// versionName matches the names that mark a write only where they hold a number.
	versionName = regexp.MustCompile(`(?i)^((latest_|current_)?(version|revision)|serial)$`)
	// readOnlyName matches the names that are taken for read-only where no schema says so.
	readOnlyName = regexp.MustCompile(`^(current|last|latest|observed|used)_|_(at|timestamp|used)$|^(item|object|message|stargazers|forks|watchers)_count$`)
	// telltaleName matches the read-only values that may be the only sign of an outside change: that an
	// instance was stopped, who may use an object, or that content which Terraform does not read back was replaced.
	telltaleName = regexp.MustCompile(`(^|_)(state|status|enabled|owner|owner_id|version|version_id|revision|image|image_id)$|sha|hash|digest|checksum|md5|crc|etag|fingerprint|thumbprint|key|policy`)
)

// countsWrites reports whether f is a counter, timestamp or entity tag that the server moves at every write.
func (f *finding) countsWrites() bool {
	steps, name := f.node.Steps, f.node.Last().Name
	// The keys of a map are the user's, except in a Kubernetes manifest's metadata.
	isInMetadata := len(steps) > 2 && steps[len(steps)-2].Name == "metadata"
	isField := f.node.Last().Kind == model.FieldStep || isInMetadata
	onlyArgument := f.node.Shape != nil && !f.node.Shape.Computed
	// A stored file's entity tag is the hash of its content.
	isContentHash := strings.HasSuffix(f.Address.Type(), "_object") && name == "etag"
	if !isField || onlyArgument || isContentHash || f.setting.Presence == model.Written || f.Live.Unset() {
		return false
	}
	return writeMarkName.MatchString(name) || f.isVersion()
}

func (f *finding) isVersion() bool {
	return f.Live.Kind() == model.Number && versionName.MatchString(f.node.Last().Name)
}

// isServerValue reports whether f is a plain value that only the server sets, such as the zone that a cache now runs in.
func (f *finding) isServerValue() bool {
	last, shape := f.node.Last(), f.resource.Shape(f.change)
	isPlain := f.Live.Scalar() && !f.Sensitive() && !strings.ContainsAny(f.Live.Reveal(), "{\n")
	if !isPlain || last.Kind != model.FieldStep || last.InDocument || telltaleName.MatchString(last.Name) {
		return false
	}
	if shape == nil {
		return f.setting.Presence == model.NotWritten && readOnlyName.MatchString(last.Name) && !f.ignored()
	}
	// A block that is read-only as a whole tends to repeat settings, as a Helm release's metadata does.
	attribute := shape.Member(f.node.Steps[0])
	isInReadOnlyBlock := len(f.node.Steps) > 1 && !attribute.Block && !attribute.Settable
	return f.providerOnly() && !isInReadOnlyBlock
}

// hasWriteOnlyValue reports whether the object has an argument that Terraform sends and never reads back.
func (r *resource) hasWriteOnlyValue() bool {
	return slices.ContainsFunc(r.change.Live.Entries(), func(e model.Entry) bool {
		return writeOnlyTrigger.MatchString(e.Key) && !e.Value.Zero()
	})
}

// tieBookkeeping marks the values that the server moves by itself, and ties them to the outside changes that moved them.
func (r *resource) tieBookkeeping() {
	for _, f := range r.attributes {
		if !f.Planned && f.Origin == model.Drift {
			f.Bookkeeping = f.countsWrites() || f.isServerValue()
		}
	}
	writes := filter(r.attributes, func(f *finding) bool {
		return f.changedOutside() && !f.Bookkeeping && len(f.follows) == 0 && f.Origin != model.Normalization
	})
	for _, f := range filter(r.attributes, func(f *finding) bool { return f.Bookkeeping }) {
		countsVersions := f.isVersion() || f.node.Last().Name == "resource_version"
		switch {
		case !f.countsWrites():
		case len(writes) == 0 && countsVersions && r.hasWriteOnlyValue():
			f.Bookkeeping = false // it is the only sign that the write-only value was replaced
		default:
			f.ownOrigin = true
			f.follow(writes...)
		}
	}
}

// fromBookkeeping also passes over an output that only repeats such values.
func fromBookkeeping(f *finding) model.Verdict {
	switch {
	case f.node == nil:
		isOthers := func(root *finding) bool { return !root.Bookkeeping && !root.Noise() }
		f.Bookkeeping = f.KnockOn() && !f.unchecked && !slices.ContainsFunc(f.roots, isOthers) && f.roots[0].Bookkeeping
	case !f.Bookkeeping:
	case f.countsWrites():
		return f.because("The server moves this whenever the resource is written.")
	default:
		return f.because("It is read-only: the server moves it, and no argument sets it.")
	}
	return noOpinion
}
