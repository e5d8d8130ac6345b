package audit

import (
	"fmt"
	"slices"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// Masking says what ignore_changes is hiding.
type Masking uint8

// What can be hidden, in the order in which it needs attention.
const (
	MaskedEdit Masking = iota
	MaybeEdit
	KeptOutsideChange
	KeptInput
	KeptNormalization
	// Guarded is a difference whose edits a resource in replace_triggered_by lets through.
	Guarded
)

// Masked is a diff that the plan would have without an entry of ignore_changes. Its desired value is the configured one.
type Masked struct {
	model.Diff
	Masking Masking
	// Why is one sentence that explains the masking.
	Why string
	// Entry is the entry as it is written at EntrySource.
	Entry       string
	EntrySource model.Location
}

// masked returns what ignore_changes hides from the root's plan. planned has
// the instances as a plan without it would leave them, and may lack any.
func masked(r *rootmodule.Root, planned map[model.Address]model.Value) ([]Masked, error) {
	unmasked, err := unmask(r, planned)
	var all []Masked
	for _, d := range unmasked.Diffs {
		if m, isMasked := explain(r, *d.Diff); isMasked {
			all = append(all, m)
		}
	}
	passGuarded(r, all)
	slices.SortStableFunc(all, func(a, b Masked) int { return int(a.Masking) - int(b.Masking) })
	return all, err
}

// unmask classifies the changes that ignore_changes makes a difference to, as they would be without it.
func unmask(r *rootmodule.Root, planned map[model.Address]model.Value) (baseline.Recording, error) {
	unmasked := *r.Plan
	unmasked.Changes, unmasked.Unchanged = nil, nil
	for i := range r.Plan.Changes {
		if change := r.Plan.Changes[i]; mayMask(r, &change) {
			change.Action, change.MovedFrom, change.Importing = model.Update, model.Address{}, false
			if change.Desired = withConfigured(r.Config, r.Sources, &change, planned[change.Address]); !change.Desired.Equal(change.Live) {
				unmasked.Changes = append(unmasked.Changes, change)
			}
		}
	}
	if len(unmasked.Changes) == 0 {
		return baseline.Recording{}, nil
	}
	classifier, err := origin.New(origin.Input{
		Root: r.Name, Plan: &unmasked, Schemas: r.Schemas, Equivalences: r.Rules.Equivalences, Baseline: r.Baseline,
		History: r.History(), Config: r.Config, OldAnswers: r.OldAnswers, Masked: true,
	})
	if err != nil {
		return baseline.Recording{}, err
	}
	recording := baseline.Recording{Plan: &unmasked, Aligner: classifier.Aligner, Now: r.Options().Now()}
	for _, d := range classifier.Diffs() {
		recording.Diffs = append(recording.Diffs, baseline.Decided{Diff: &d})
	}
	return recording, nil
}

// maskOf returns the entry of ignore_changes that masks d, or nil.
func maskOf(r *rootmodule.Root, d *model.Diff) *tfconfig.IgnoreEntry {
	entries := masks(r.Sources, d.Address.Block())
	if i := slices.IndexFunc(entries, func(m tfconfig.IgnoreEntry) bool { return m.Path.Overlaps(d.Path) }); d.Planned && !d.Event() && i >= 0 {
		return &entries[i]
	}
	return nil
}

func explain(r *rootmodule.Root, d model.Diff) (m Masked, isMasked bool) {
	mask := maskOf(r, &d)
	if mask == nil {
		return Masked{}, false
	}
	d.Source = r.Config.Setting(d.Address, d.Path).Source
	credential.HideKeysOf(&d, r.Plan)
	kind, why := masking(&d, *mask)
	return Masked{d, kind, why, model.Printable(r.Plan.Secrets.Redact(mask.Text)), mask.Source}, true
}

// mayMask is false for a replacement and a create, on which the engines drop ignore_changes.
func mayMask(r *rootmodule.Root, c *model.Change) bool {
	staysInPlace := c.Action == model.NoOp || c.Action == model.Update
	isCurrentObject := c.Address.Mode() == model.Managed && c.Deposed == "" && c.Live.Kind() == model.Map
	return staysInPlace && !c.DriftOnly && isCurrentObject && r.Sources.Ignoring(c.Address.Block())
}

// masking reads the diff's verdict.
func masking(d *model.Diff, mask tfconfig.IgnoreEntry) (Masking, string) {
	switch treatment := d.Treatment(); {
	case d.Desired.Unknown():
		return MaybeEdit, "Cannot tell: the configured value could not be worked out."
	case treatment == model.AnEdit && d.By == model.ByGit:
		return MaskedEdit, d.Evidence + " The edit has not been applied."
	case treatment == model.AnEdit:
		return MaskedEdit, "The configuration has been edited since the baseline was recorded, and the edit has not been applied."
	case treatment == model.NotAnEdit && d.Origin == model.Input:
		return KeptInput, d.Evidence
	case treatment == model.NotAnEdit && d.Origin == model.Normalization:
		return KeptNormalization, d.Evidence
	case treatment == model.NotAnEdit && d.By == model.ByBaseline:
		return KeptOutsideChange, "Changed outside Terraform; the baseline shows that the configuration is unedited."
	case treatment == model.NotAnEdit:
		return KeptOutsideChange, "Changed outside Terraform; state still has the configured value."
	case treatment == model.Unproven && d.Desired.Unset() && len(mask.Path.Steps()) == len(d.Path.Steps()):
		return KeptOutsideChange, "The configuration does not set it, and the entry names exactly this place."
	case d.Origin == model.Normalization:
		return MaybeEdit, "Cannot tell an edit from a normalization. " + d.Evidence
	case d.Input != nil:
		return MaybeEdit, "Cannot tell an edit from a new value of " + d.Input.Source + "."
	case d.By != model.ByPlan:
		return MaybeEdit, "Cannot tell. " + d.Evidence
	}
	return MaybeEdit, "Cannot tell: an edit that was never applied looks the same as an outside change that was saved into state."
}

// maxMaskedWarnings keeps the warnings from crowding out the diffs.
const maxMaskedWarnings = 5

// Warnings names the edits that ignore_changes may be masking, as far as evaluation shows them.
func Warnings(r *rootmodule.Root) (warnings []string) {
	const valueWidth = 60
	all, _ := masked(r, nil) // it fails only on equivalences that the review has already accepted
	// What is only live is far more likely an addition than a removal, and is left to the audit.
	all = slices.DeleteFunc(all, func(m Masked) bool {
		hasConfiguredValue := !m.Desired.Unset() && !m.Desired.HoldsUnknown()
		isLikelyAddition := m.Masking == MaybeEdit && !hasConfiguredValue
		return m.Masking > MaybeEdit || isLikelyAddition
	})
	for _, m := range all[:min(len(all), maxMaskedWarnings)] {
		verb := map[Masking]string{MaskedEdit: "is", MaybeEdit: "may be"}[m.Masking]
		warnings = append(warnings, fmt.Sprintf("%s: ignore_changes %s masking an edit of %s: configured %s, live %s. See `tfsift audit`.",
			m.ShownAddress(), verb, m.Path, m.Desired.Brief(valueWidth), m.Live.Brief(valueWidth)))
	}
	if more := len(all) - maxMaskedWarnings; more > 0 {
		warnings = append(warnings, fmt.Sprintf("ignore_changes may be masking more edits (%d). `tfsift audit` lists them all.", more))
	}
	return r.Printable(warnings)
}
