package rename

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

// fact is one scalar in a value. Its path has no list positions, so that the order of a set does not count.
// The text may be a secret, and is never shown.
type fact struct{ path, text string }

type facts map[fact]bool

// separator ends each step of a fact's path.
const separator = "\x00"

func (f fact) attribute() string {
	name, _, _ := strings.Cut(f.path, separator)
	return name
}

// add adds the facts of v, and returns the paths of its unknown parts. A zero value is no fact, as providers store it for null.
func (f facts) add(path string, v model.Value) (unknown []string) {
	if v.Kind() == model.String {
		if parsed, _, isDocument := document.Parse(v.Reveal()); isDocument {
			v = parsed
		}
	}
	switch {
	case v.Unknown():
		return []string{path}
	case v.Scalar() && !v.Zero():
		f[fact{path, v.Reveal()}] = true
	}
	for _, item := range v.Items() {
		unknown = append(unknown, f.add(path, item)...)
	}
	for _, e := range v.Entries() {
		unknown = append(unknown, f.add(path+e.Key+separator, e.Value)...)
	}
	return unknown
}

func newObject(c *model.Change) *object {
	o := &object{Change: c}
	for _, v := range slices.CompactFunc([]model.Value{c.Live, c.Previous}, model.Value.Equal) {
		version := facts{}
		version.add("", v)
		o.versions = append(o.versions, version)
	}
	return o
}

// demand is what the configuration asks of the object at one address.
type demand struct {
	wants facts
	// open has the paths under which the object may have more.
	open []string
	// waiting has the attributes that are unknown because they read a new object.
	waiting []string
}

func demandOf(c *model.Change, config model.Config, isNew func(model.Reference) bool) demand {
	w := demand{wants: facts{}}
	for _, e := range c.Desired.Entries() {
		path := e.Key + separator
		setting := func() model.Setting { return config.Setting(c.Address, model.AttributePath(e.Key)) }
		// An update keeps the id and all else that the provider computed, of the object that is there now.
		if inPlace(c) && e.Value.Equal(c.Live.Get(e.Key)) && setting().Presence != model.Written {
			w.open = append(w.open, path)
			continue
		}
		unknown := w.wants.add(path, e.Value)
		if len(unknown) == 0 {
			continue
		}
		written, evaluated := setting(), facts{}
		w.open = append(w.open, unknown...)
		if len(evaluated.add(path, written.Value)) > 0 && slices.ContainsFunc(written.Reads, isNew) {
			w.waiting = append(w.waiting, e.Key)
		}
		maps.DeleteFunc(evaluated, func(f fact, _ bool) bool { return !isUnder(unknown, f) })
		maps.Copy(w.wants, evaluated)
	}
	return w
}

func isUnder(paths []string, f fact) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(f.path, path) })
}

// differences returns the attributes in which the nearest version of an object is known to differ from the demand.
func (w demand) differences(o *object) (fewest []string) {
	for i, has := range o.versions {
		differ := map[string]bool{}
		for f := range w.wants {
			if !has[f] {
				differ[f.attribute()] = true
			}
		}
		for f := range has {
			if !w.wants[f] && !isUnder(w.open, f) {
				differ[f.attribute()] = true
			}
		}
		if i == 0 || len(differ) < len(fewest) {
			fewest = slices.Collect(maps.Keys(differ))
		}
	}
	return fewest
}

// edits returns the attributes that would change if the object were moved here.
func (w demand) edits(o *object) []string {
	return slices.Compact(slices.Sorted(slices.Values(append(w.differences(o), w.waiting...))))
}
