package baseline

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"

	"github.com/tfsift/tfsift/internal/safefile"
	"github.com/tfsift/tfsift/model"
)

// Store is where the baseline of one state is kept: in that state, in the file, or in both.
// Only the engine can write to state, so that is done with [Baseline.EncodeForState] and a plan.
type Store struct {
	// Dir is the root module.
	Dir       string
	Workspace string
	// Lineage is empty where the plan does not say which state it is from.
	Lineage string
	// Plan carries what state has.
	Plan *model.Plan
}

// InState reports whether the configuration has the resource in which state keeps the baseline.
func (s Store) InState() bool { return s.Plan.Baseline.Declared }

// File returns the path of the baseline's file, which may be missing.
func (s Store) File() string { return filepath.Join(s.Dir, FileName) }

// Load reads the baseline.
func (s Store) Load() (*Baseline, error) {
	c, err := s.read()
	return c.baseline, err
}

func (s Store) read() (opened, error) {
	content, err := safefile.Read(s.File())
	if err != nil {
		return opened{}, err
	}
	return s.open(content)
}

// UpdateFile changes the baseline as it is on disk now, which another process may have written since
// it was loaded. The file gets what state does not have. The result is what it takes to undo that.
func (s Store) UpdateFile(edit func(*Baseline)) (model.FileEdit, error) {
	done := model.FileEdit{File: s.File()}
	err := safefile.Update(done.File, func(content []byte) (_ []byte, err error) {
		done.Before = content
		done.After, err = s.edited(content, edit)
		return done.After, err
	})
	return done, err
}

// ProposeFile returns the edit that [Store.UpdateFile] would make.
func (s Store) ProposeFile(edit func(*Baseline)) (proposed model.FileEdit, err error) {
	proposed.File = s.File()
	if proposed.Before, err = safefile.Read(proposed.File); err == nil {
		proposed.After, err = s.edited(proposed.Before, edit)
	}
	return proposed, err
}

// edited returns the file's new content. A missing file stays so unless there is something to record.
func (s Store) edited(content []byte, edit func(*Baseline)) ([]byte, error) {
	c, err := s.open(content)
	if err != nil {
		return nil, err
	}
	if c.match.ambiguous {
		return nil, fmt.Errorf("%s, so nothing was recorded; give tfsift a saved plan, or no plan, in place of plan JSON", ambiguity)
	}
	edit(c.baseline)
	if s.rewrite(c); content == nil && len(c.match.section.Objects) == 0 {
		return nil, nil
	}
	return c.file.encode(), nil
}

// opened is what the two stores have, and the baseline that they make together.
type opened struct {
	file     *file
	match    match
	inState  records
	baseline *Baseline
}

const ambiguity = FileName + " has records of several states that fit this plan, which does not say which state it is from"

func (s Store) open(content []byte) (c opened, err error) {
	if c.file, err = parseFile(s.File(), content); err != nil {
		return opened{}, err
	}
	b, err := decodeState(s.Plan.Baseline.Stored)
	if err != nil {
		return opened{}, err
	}
	c.baseline, c.inState, c.match = b, maps.Clone(b.records), s.match(c.file)
	b.salt = cmp.Or(b.salt, c.file.Salt, newSalt())
	if c.match.ambiguous {
		b.Warnings = append(b.Warnings, ambiguity+". None of them counts; give tfsift a saved plan in place of plan JSON.")
	}
	if resource := s.Plan.Baseline; resource.Stored != "" && resource.Planned == "" {
		b.Warnings = append(b.Warnings, s.lossWarnings()...)
	}
	own := c.match.section
	if own == nil || len(own.Objects) == 0 {
		return c, nil
	}
	if s.InState() || s.Plan.Baseline.Stored != "" {
		identity := own.print()
		if identity == b.took {
			return c, nil // state has these records, or later ones
		}
		b.took = identity
	}
	b.take(own, s.statePrint())
	return c, nil
}

func (s Store) lossWarnings() []string {
	switch resource := s.Plan.Baseline; {
	case resource.Action == model.Replace:
		return []string{"This plan replaces " + model.BaselineAddress.String() + ", which empties the baseline unless tfsift applies it."}
	case !resource.Declared:
		return []string{"State has a baseline, and the configuration lacks " + ResourceFileName + ", so a plain apply deletes it. Run `tfsift init` to keep it."}
	}
	return nil
}

// statePrint identifies the baseline that state has.
func (s Store) statePrint() fingerprint {
	if s.Plan.Baseline.Stored == "" {
		return unsettled
	}
	return textPrint(s.Plan.Baseline.Stored)
}

// take adds the file's records to those from state. Records that amend exactly what state has
// replace it. Others are older than state's, or were made beside them, so they only fill gaps.
func (b *Baseline) take(own *section, state fingerprint) {
	for address, text := range own.Objects {
		var current, others []string
		for _, text := range text.split() {
			if text, amends := cutAmends(text); amends == state {
				current = append(current, text)
			} else {
				others = append(others, withFlag(text, fallbackFlag))
			}
		}
		if len(current) == 0 {
			current = b.records[address].split()
		}
		b.records[address] = join(append(current, others...)...)
	}
}

// rewrite puts the baseline's records into the file's section for this state.
func (s Store) rewrite(c opened) {
	own, state := c.match.section, s.statePrint()
	own.Lineage, own.Objects = cmp.Or(s.lineage(), own.Lineage), records{}
	for address, text := range c.baseline.records {
		if s.InState() && c.inState[address] == text {
			continue
		}
		snapshots := text.split()
		for i := range snapshots {
			if state != unsettled {
				snapshots[i] = withFlag(snapshots[i], amendsFlag+string(state))
			}
		}
		own.Objects[address] = join(snapshots...)
	}
	c.file.Salt = cmp.Or(c.file.Salt, c.baseline.salt)
}
