package origin

import (
	"regexp"
	"strings"

	"github.com/tfsift/tfsift/model"
)

var (
	// bookkeepingName matches the names under which servers note that an object was written.
	bookkeepingName = regexp.MustCompile(`(?i)^(resource_?version|(observed_?|meta)?generation|e_?tag|(label|metadata|tags)_fingerprint|` +
		`modify_?index|(\w+_)?(last_?)?(modified|updated?|modification)_?(at|on|date|time|timestamp)|(last_?)?(modified|updated))$`)
	// versionName matches the names that are bookkeeping only where they hold a number.
	versionName = regexp.MustCompile(`(?i)^((latest_|current_)?(version|revision)|serial)$`)
)

// countsWrites reports whether f is a counter, timestamp or entity tag that the server moves at every write.
func (f *finding) countsWrites() bool {
	steps, name := f.node.Steps, f.node.Last().Name
	// The keys of a map are the user's, except in a Kubernetes manifest's metadata.
	isField := f.node.Last().Kind == model.FieldStep || len(steps) > 2 && steps[len(steps)-2].Name == "metadata"
	if shape := f.node.Shape; !isField || f.setting.Presence == model.Written || f.Live.Unset() || shape != nil && !shape.Computed {
		return false
	}
	// A stored file's entity tag is the hash of its content.
	if kind := f.Address.Type(); strings.HasSuffix(kind, "_object") && name == "etag" {
		return false
	}
	return bookkeepingName.MatchString(name) || f.isVersion()
}

func (f *finding) isVersion() bool {
	return f.Live.Kind() == model.Number && versionName.MatchString(f.node.Last().Name)
}

// tieBookkeeping marks the server's own counters, and ties them to the outside changes that moved them.
func (r *resource) tieBookkeeping() {
	for _, f := range r.attributes {
		f.Bookkeeping = !f.Planned && f.Origin == model.Drift && f.countsWrites()
	}
	writes := filter(r.attributes, func(f *finding) bool {
		return f.changedOutside() && !f.Bookkeeping && len(f.follows) == 0 && f.Origin != model.Normalization
	})
	for _, f := range r.attributes {
		// A new version with nothing beside it is the only sign of a change to a write-only value.
		if f.Bookkeeping = f.Bookkeeping && (len(writes) > 0 || !f.isVersion()); f.Bookkeeping {
			f.ownOrigin = true
			f.follow(writes...)
		}
	}
}

func fromBookkeeping(f *finding) model.Verdict {
	if !f.Bookkeeping {
		return noOpinion
	}
	return f.because("The server moves this whenever the object is written.")
}
