package origin

import (
	"regexp"
	"slices"
	"time"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/model"
)

// Providers show in three ways that a rotation or renewal is due: the refresh drops the object,
// as with time_rotating; it sets a flag, as with tls_self_signed_cert; or the plan renews
// the object with no change of an argument, as with acme_certificate and GitLab's tokens.
var (
	endDate       = regexp.MustCompile(`^rotation_rfc3339$|^expir|^(valid(ity)?_(until|end_time)|not_after|end_date)$`)
	renewalFlags  = []string{"ready_for_renewal", "renew_pending", "pending_renewal"}
	renewalWindow = regexp.MustCompile(`^(min_days_remaining|min_seconds_remaining|rotation_configuration|expiration_window|early_renewal_\w+|renew_(before|after|min_lease)|expiry_seconds)$`)
)

var theClock = &model.ChangedInput{Kind: model.Clock, Source: "the clock"}

// fromClock is for the create of an object that the refresh has dropped.
func fromClock(f *finding) model.Verdict {
	hasEnded := f.Origin == model.Drift && f.DeletedOutside() && f.hasEnded()
	if !hasEnded && !f.wasDropped() {
		return noOpinion
	}
	f.Input = theClock
	if hasEnded && f.Address.Type() != "time_rotating" {
		// Only the name of an attribute speaks for this, and someone may as well have deleted it.
		return uncertain(model.Input, "It is gone and its end date is past, so it has probably expired; the plan makes a new one.")
	}
	return certain(model.Input, "Its time is up, so the provider has dropped it; the plan makes a new one.")
}

// hasEnded reports whether an object that the refresh has dropped had an end date that is past.
func (f *finding) hasEnded() bool {
	return f.Address.Type() == "time_rotating" || slices.ContainsFunc(f.change.Previous.Entries(), func(e model.Entry) bool {
		end, err := time.Parse(time.RFC3339, e.Value.Reveal())
		if err != nil {
			end, err = time.Parse(time.DateOnly, e.Value.Reveal())
		}
		// Providers store the zero time for an object that never ends.
		return endDate.MatchString(e.Key) && err == nil && end.Unix() > 0 && end.Before(f.resource.in.Plan.Time)
	})
}

// wasDropped reports whether an earlier run has saved that into state.
func (f *finding) wasDropped() bool {
	if !f.isNewObject() {
		return false
	}
	// A create that was held back with a formula of its keys followed a data source, even if an edit has replaced that since.
	held, _ := f.resource.record.HeldBack(&f.Diff)
	heldByClock := held && f.inputs == nil && !f.resource.record.HasFormulaOfKeys()
	rotatedUnseen := f.Address.Type() == "time_rotating" && f.recorded == baseline.StaleUnedited
	return heldByClock || rotatedUnseen
}

// addRenewal adds the event of an update or replacement that renews the object, and ties what the provider makes anew to it.
func (r *resource) addRenewal() []*finding {
	isFlag := func(f *finding) bool { return slices.Contains(renewalFlags, f.Path.String()) }
	planned := filter(r.attributes, func(f *finding) bool { return f.Planned && len(f.follows) == 0 })
	renewed := filter(planned, func(f *finding) bool {
		isNewEndDate := endDate.MatchString(f.Path.String()) && f.setting.Presence != model.Written && !f.Desired.Unset()
		return f.computed() || isFlag(f) || isNewEndDate
	})
	isFlagged := slices.ContainsFunc(renewalFlags, func(flag string) bool {
		return r.change.Live.Get(flag).Equal(model.BoolValue(true)) || slices.ContainsFunc(r.change.ReplacePaths, model.AttributePath(flag).Covers)
	})
	hasWindow := slices.ContainsFunc(r.change.Desired.Entries(), func(e model.Entry) bool { return renewalWindow.MatchString(e.Key) && !e.Value.Zero() })
	hasNoOtherReason := len(renewed) > 0 && !slices.ContainsFunc(planned, func(f *finding) bool { return f.drives() && !slices.Contains(renewed, f) })
	seemsDue := hasWindow && hasNoOtherReason
	isDue := isFlagged || seemsDue
	if !isDue || reasonEvidence[r.change.Reason] != "" {
		return nil
	}
	event := r.addEvent(r.change.Action, true, certainIf(isFlagged, model.Input, "No argument asks for it: the provider finds that its renewal is due."))
	event.Input = theClock
	for _, f := range renewed {
		f.follow(event)
	}
	return []*finding{event}
}
