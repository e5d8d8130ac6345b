package planparse

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
)

// Engine is the program that wrote a saved plan, by the name of its command. It is empty where the plan does not tell.
type Engine string

// The engines.
const (
	Terraform Engine = "terraform"
	OpenTofu  Engine = "tofu"
)

// Mode is the goal that a plan was made with.
type Mode uint8

// The modes, numbered as a saved plan numbers them.
const (
	NormalMode Mode = iota
	DestroyMode
	RefreshOnlyMode
)

// Saved is what a saved plan says that its JSON does not.
type Saved struct {
	Engine        Engine
	EngineVersion string
	Workspace     string
	// Lineage is the name that the plan's state has for itself. It is empty if nothing has been applied yet.
	Lineage string
	// Serial counts the writes of that state.
	Serial uint64
	Mode   Mode
	// Errored is set for a plan that failed. The JSON of Terraform 1.4 and 1.5 does not say so.
	Errored bool
	// Remote is set for the file that the cloud backend writes, which only names a run. Nothing else is known of it.
	Remote bool
	// Targets, Excludes and Replace have the addresses given to the flags of those names.
	Targets, Excludes, Replace []string
	// Comment is that of the zip file, which the engines do not read.
	Comment string
	// Sources has modules.json, and each module's files in a directory named m-KEY.
	// It stays usable after the saved plan is closed. It is nil for an encrypted
	// plan, of which only the engine is known.
	Sources fs.FS

	// backend is a hash of the backend's type and settings, which may hold credentials.
	backend [sha256.Size]byte
}

// A saved plan is a zip file. Beside its states, it has the changes and a copy of the configuration.
const (
	messageFile = "tfplan"
	sourcesDir  = "tfconfig"
)

var (
	errOtherZip    = notPlan("this zip file is not a saved plan")
	errZipTooLarge = fmt.Errorf("the saved plan is past the limit of %d files or %d MiB unpacked; plan a part of the configuration with -target",
		maxZipFiles, maxUnzipped>>20)
	errZipDamaged = errors.New("the saved plan is damaged or cut off; make it again with `terraform plan -out=tfplan`")
)

// ReadSaved reads the file that `plan -out` writes. The changes are not in the
// result, because only the engine can decode them.
func ReadSaved(r io.ReaderAt, size int64) (*Saved, error) {
	if size > maxInput {
		return nil, errTooLarge
	}
	archive, err := zip.NewReader(r, size)
	if err != nil {
		if saved := savedAsJSON(io.NewSectionReader(r, 0, size)); saved != nil {
			return saved, nil
		}
		return nil, errZipDamaged
	}
	if !withinLimits(archive) {
		return nil, errZipTooLarge
	}
	message, err := fs.ReadFile(archive, messageFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errOtherZip
	}
	saved := &Saved{Engine: engineOf(archive), Comment: archive.Comment}
	saved.readStateHead(archive)
	if err != nil || !saved.readMessage(message) {
		return nil, errZipDamaged
	}
	if saved.Sources, err = copySources(archive); err != nil {
		return nil, errZipDamaged
	}
	return saved, nil
}

// IsSaved reports whether head, the first few kilobytes of a file, starts a saved plan.
func IsSaved(head []byte) bool {
	return bytes.HasPrefix(head, zipMagic) || savedAsJSON(bytes.NewReader(head)) != nil
}

// savedAsJSON recognises the two saved plans that are no zip file: one that OpenTofu
// encrypted, and the cloud backend's bookmark. It returns nil for anything else.
func savedAsJSON(r io.Reader) *Saved {
	var keys keySet
	for key := range newStream(r).members() {
		keys.add(key)
	}
	switch {
	case !errors.Is(keys.mistake(), ErrSavedPlan):
		return nil
	case keys.hasAny(remoteKey):
		return &Saved{Remote: true}
	}
	return &Saved{Engine: OpenTofu}
}

// withinLimits can trust the stated sizes, because archive/zip reads no file past its own.
func withinLimits(archive *zip.Reader) bool {
	var left uint64 = maxUnzipped
	for _, file := range archive.File {
		if file.UncompressedSize64 > left {
			return false
		}
		left -= file.UncompressedSize64
	}
	return len(archive.File) <= maxZipFiles
}

// engineOf reads the comment with which each engine heads the lock file that it puts into a plan.
func engineOf(archive fs.FS) Engine {
	lock, _ := fs.ReadFile(archive, ".terraform.lock.hcl") // old plans have none
	comment, _, _ := bytes.Cut(lock, []byte("\n"))
	for _, engine := range []Engine{Terraform, OpenTofu} {
		if bytes.Contains(comment, []byte(`"`+engine+` init"`)) {
			return engine
		}
	}
	return ""
}

// readStateHead reads the serial, and the lineage that follows it.
func (s *Saved) readStateHead(archive fs.FS) {
	state, err := archive.Open(refreshedState)
	if err != nil {
		return
	}
	defer state.Close()
	head := newStream(state)
	for key := range head.members() {
		switch string(key) {
		case "serial":
			s.Serial, _ = strconv.ParseUint(string(head.raw()), 10, 64) // the engine refuses a state with another kind of serial
		case "lineage":
			s.Lineage = head.text()
			return
		}
	}
}

// SameState reports whether a later plan was made from the same state as s: through the same backend
// settings and workspace, and with the same lineage. Of encrypted plans nothing is known, so they pass.
func (s *Saved) SameState(later *Saved) bool {
	if s.Sources == nil || later.Sources == nil {
		return true
	}
	sameLineage := s.Lineage == "" || s.Lineage == later.Lineage
	return s.backend == later.backend && sameLineage
}

// copySources keeps the configuration in memory, still packed.
func copySources(archive *zip.Reader) (fs.FS, error) {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for _, file := range archive.File {
		if !strings.HasPrefix(file.Name, sourcesDir+"/") {
			continue
		}
		if err := writer.Copy(file); err != nil {
			return nil, err
		}
		if packed.Len() > maxUnzipped {
			return nil, errZipTooLarge
		}
	}
	if err := writer.Close(); err != nil {
		return nil, err
	}
	sources, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	if err != nil {
		return nil, err
	}
	return fs.Sub(sources, sourcesDir)
}
