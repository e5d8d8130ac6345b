package baseline

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tfsift/tfsift/internal/userfile"
	"github.com/tfsift/tfsift/model"
)

// Store is where the baseline of one state is kept. That is state itself whenever it holds one, and the file then has
// only answers that wait for the next apply. Otherwise it is the file. Package apply writes to state.
type Store struct {
	// Dir is the root module.
	Dir       string
	Workspace string
	// Lineage is empty where the plan does not say which state it is from.
	Lineage string
	// Plan carries what state has.
	Plan *model.Plan
}

// InState reports whether state has the baseline, or the configuration asks for it to.
func (s Store) InState() bool { return s.Plan.Baseline.Declared || s.Plan.Baseline.Stored != "" }

// File returns the path of the baseline's file, which may be missing.
func (s Store) File() string { return filepath.Join(s.Dir, FileName) }

// Load reads the baseline.
func (s Store) Load() (*Baseline, error) {
	c, err := s.read()
	return c.baseline, err
}

func (s Store) read() (opened, error) {
	content, err := userfile.Read(s.File())
	if err != nil {
		return opened{}, err
	}
	return s.open(content)
}

// UpdateFile changes the baseline as it is on disk now, which another process may have written since
// it was loaded. The result is what it takes to undo that.
func (s Store) UpdateFile(edit func(*Baseline)) (model.FileEdit, error) {
	done := model.FileEdit{File: s.File()}
	err := userfile.Update(done.File, func(content []byte) (_ []byte, err error) {
		done.Before = content
		done.After, err = s.edited(content, edit)
		return done.After, err
	})
	return done, err
}

// RetireFile takes this state's records out of the file, once state has them. Should state
// ever lose its baseline, they would otherwise count again, although many applies have passed them by.
func (s Store) RetireFile() error {
	if c, err := s.read(); err != nil || s.Lineage == "" || !s.retire(c.file) {
		return err
	}
	return userfile.Update(s.File(), func(content []byte) ([]byte, error) {
		f, err := parseFile(s.File(), content)
		if err != nil {
			return nil, err
		}
		if s.retire(f); !slices.ContainsFunc(f.States, (*section).hasRecords) {
			return nil, nil
		}
		return f.encode(), nil
	})
}

// retire empties this state's section, and reports whether the file had any of its records.
func (s Store) retire(f *file) (found bool) {
	if own := f.section(s.Workspace, s.Lineage); len(own.Objects) > 0 {
		own.Objects, own.Answers, found = nil, nil, true
	}
	return f.section(s.Workspace, "").release(indexState(s.Plan)) || found
}

// release removes the snapshots of one state's objects from a section that names no state, such as one of format 1.
func (s *section) release(state stateIndex) (found bool) {
	for address, text := range s.Objects {
		stored := state.change(address).Previous
		others := slices.DeleteFunc(text.split(), func(snapshot string) bool { return record(snapshot).isOf(stored) })
		found = found || len(others) < len(text.split())
		if s.Objects[address] = join(others...); len(others) == 0 {
			delete(s.Objects, address)
		}
	}
	return found
}

// ProposeFile returns the edit that [Store.UpdateFile] would make.
func (s Store) ProposeFile(edit func(*Baseline)) (proposed model.FileEdit, err error) {
	proposed.File = s.File()
	if proposed.Before, err = userfile.Read(proposed.File); err == nil {
		proposed.After, err = s.edited(proposed.Before, edit)
	}
	return proposed, err
}

// opened is what the two stores have, and the baseline that they make together.
type opened struct {
	file     *file
	inState  records
	baseline *Baseline
	objects  func() stateIndex
}

// stillWaits reports whether state has the record that an answer amends, and has not gone back to it.
// A pipeline cannot take an answer out of git, and once the hotfix that it was about is reverted, the old record returns.
func (c opened) stillWaits(address string, a amendment) bool {
	if a.Amends != c.inState[address].print() {
		return false
	}
	change := c.objects().change(address)
	ofRecord := func(text record) *Object {
		return (&Baseline{contents: contents{Objects: records{address: text}}, unpacked: c.baseline.unpacked}).Of(nil, &change)
	}
	answered, amended := ofRecord(a.Record), ofRecord(c.inState[address])
	return !slices.ContainsFunc(change.Previous.Entries(), func(attribute model.Entry) bool {
		namesNoValue := slices.ContainsFunc(answered.snapshots, func(s *snapshot) bool {
			stored := s.leaves[attributePlace(attribute.Key)].stored
			return stored == unsettled || stored == mixed
		})
		return !namesNoValue && answered.hasMissed(attribute.Key) && !amended.hasMissed(attribute.Key)
	})
}

func (s Store) open(content []byte) (c opened, err error) {
	if c.file, err = parseFile(s.File(), content); err != nil {
		return opened{}, err
	}
	stored, err := decodeState(s.Plan.Baseline.Stored)
	if err != nil {
		return opened{}, err
	}
	b := &Baseline{contents: stored.contents, salt: cmp.Or(stored.salt, c.file.Salt, newSalt()), Warnings: s.lossWarnings()}
	b.isInState, b.lockedProviders = s.Plan.Baseline.Stored != "", s.providerVersions()
	c.baseline, c.inState = b, maps.Clone(b.Objects)
	c.objects = sync.OnceValue(func() stateIndex { return indexState(s.Plan) })
	b.unpackWith(stored.columns, c.objects)
	sections := s.sections(c.file)
	for _, own := range sections {
		switch {
		case s.Plan.Baseline.Stored == "":
			namesThisState := own.Lineage != "" && own.Lineage == s.Lineage
			b.takeSection(own, len(sections) == 1 || namesThisState)
		case stored.version < formatVersion:
			b.takeFormat2File(own.Objects, s.Plan.Baseline.Stored, stored.took)
		}
	}
	for _, own := range sections {
		for address, a := range own.Answers {
			if c.stillWaits(address, a) {
				b.Objects[address] = a.Record
			}
		}
	}
	b.asStored = maps.Clone(b.Objects)
	b.followObjects(s.Plan)
	return c, nil
}

// sections returns those that may be of this state. Plan JSON names none, so there all of the workspace count:
// each record is only of the object with its id, and where two disagree, tfsift asks.
func (s Store) sections(f *file) []*section {
	lineage := s.lineage(f)
	stateIsUnnamed := lineage == "" && !s.Plan.StateIsEmpty()
	return slices.DeleteFunc(slices.Clone(f.States), func(other *section) bool {
		mayBeOurs := other.Lineage == "" || other.Lineage == lineage || stateIsUnnamed
		return other.Workspace != s.Workspace || !mayBeOurs
	})
}

// lineage is empty for a new state, which gets its own when it is first written.
func (s Store) lineage(f *file) string {
	if s.Plan.StateIsEmpty() && !slices.ContainsFunc(f.States, func(other *section) bool { return other.Lineage == s.Lineage }) {
		return ""
	}
	return s.Lineage
}

// takeSection adds a section's records. What it says of the whole state counts only if it is surely this state's.
func (b *Baseline) takeSection(own *section, isOurs bool) {
	merged := mergeContents(contents{}, b.contents, contents{Applies: own.Applies, Objects: own.Objects})
	if isOurs {
		b.contents = own.contents
	}
	b.Applies, b.Objects = merged.Applies, merged.Objects
}

func (s Store) lossWarnings() []string {
	switch resource := s.Plan.Baseline; {
	case resource.Stored == "" || resource.Planned != "":
	case resource.Action == model.Replace:
		return []string{"This plan replaces " + model.BaselineAddress.String() + ", which empties the baseline unless tfsift applies it."}
	case !resource.Declared:
		return []string{"State has a baseline, and this checkout lacks " + ResourceFileName + ". tfsift keeps it, but a plain apply would delete it."}
	}
	return nil
}

// edited returns the file's new content. A missing file stays so unless there is something to record.
func (s Store) edited(content []byte, edit func(*Baseline)) ([]byte, error) {
	c, err := s.open(content)
	if err != nil {
		return nil, err
	}
	before := maps.Clone(c.baseline.Objects)
	edit(c.baseline)
	switch lineage := s.lineage(c.file); {
	case s.Plan.Baseline.Stored != "":
		s.writeAnswers(c, before)
	case lineage != "":
		s.writeSection(c, c.file.section(s.Workspace, lineage))
	default:
		own, err := s.sectionByObjects(c.file)
		if err != nil {
			return nil, err
		}
		s.writeSection(c, own)
	}
	c.file.Salt = cmp.Or(c.file.Salt, c.baseline.salt)
	if content == nil && !slices.ContainsFunc(c.file.States, (*section).hasRecords) {
		return nil, nil
	}
	return c.file.encode(), nil
}

// writeAnswers puts the records that an edit has changed into the file, each with the record in state that it amends.
func (s Store) writeAnswers(c opened, before records) {
	own := c.file.section(s.Workspace, s.Lineage)
	if own.Answers == nil {
		own.Answers = map[string]amendment{}
	}
	for _, other := range s.sections(c.file) {
		if other.Lineage == s.Lineage {
			maps.DeleteFunc(other.Answers, func(address string, a amendment) bool { return !c.stillWaits(address, a) })
		}
	}
	unchanged := &Baseline{contents: contents{Objects: before}, unpacked: c.baseline.unpacked}
	for address, text := range c.baseline.Objects {
		if text != before[address] && text != encode(unchanged.snapshots(address)...) {
			own.Answers[address] = amendment{Amends: c.inState[address].print(), Record: text}
		}
	}
}

// writeSection gives a section the records of this state's objects, and takes them from the section that names no state.
func (s Store) writeSection(c opened, own *section) {
	state, b := c.objects(), c.baseline
	written := b.contents
	written.Objects = maps.Clone(b.Objects)
	for _, other := range s.sections(c.file) {
		for address, text := range other.Objects {
			switch isOurs := text.isOf(state.change(address).Previous); {
			case other == own:
			case isOurs && other.Lineage == "":
				delete(other.Objects, address)
			case !isOurs && written.Objects[address] == text:
				delete(written.Objects, address)
			}
		}
	}
	if own.Lineage == "" {
		keepOtherObjects(written.Objects, own.Objects, state)
	}
	own.contents = written
}

// keepOtherObjects is for the section that names no state, which environments share while they are only seen as plan JSON.
func keepOtherObjects(written, before records, state stateIndex) {
	for address, text := range written {
		object, snapshots := state.change(address).Previous, text.split()
		for _, other := range before[address].split() {
			if head := record(other).heads()[0]; !object.Unset() && !head.missing && !head.describes(object) {
				snapshots = append(snapshots, other)
			}
		}
		written[address] = join(snapshots...)
	}
}

// sectionByObjects returns the one section that has records of this plan's objects, or else the one that names no state.
func (s Store) sectionByObjects(f *file) (*section, error) {
	state := indexState(s.Plan)
	holders := slices.DeleteFunc(s.sections(f), func(other *section) bool {
		return other.Lineage == "" || !slices.ContainsFunc(state.addresses, func(address model.Address) bool {
			return other.Objects[address.String()].isOf(state.change(address.String()).Previous)
		})
	})
	switch len(holders) {
	case 0:
		return f.section(s.Workspace, ""), nil
	case 1:
		return holders[0], nil
	}
	return nil, fmt.Errorf("%s has records of several states with this plan's resources, and plan JSON does not say which state it is from, "+
		"so nothing was recorded; give tfsift a saved plan, or no plan", FileName)
}

// isOf reports whether the record describes an object that state has.
func (r record) isOf(stored model.Value) bool {
	return !stored.Unset() && slices.ContainsFunc(r.heads(), func(s *snapshot) bool { return s.describes(stored) })
}

// print identifies a record. That of none is not empty.
func (r record) print() fingerprint { return textPrint(string(r)) }
