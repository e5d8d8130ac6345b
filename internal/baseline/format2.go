package baseline

import (
	"encoding/json"
	"slices"
	"strings"
)

// Format 2 had an entry for every leaf, which reads as it is. This file converts what else it had.
const (
	// expectedFlag marked the result of a plan, without saying which of its leaves were edits.
	expectedFlag = "expected"
	// fallbackFlag marked a snapshot that counted only where the others had no record.
	fallbackFlag = "fallback"
	// amendsFlag was followed by the fingerprint of the baseline that state had when the file's snapshot was made.
	amendsFlag = "amends="
	// doubted was what had been asked of a leaf whose edit may have failed.
	doubted fingerprint = "d"
)

// fromFormat2 converts the snapshots that were decoded from texts. Those of format 3 stay as they are.
func fromFormat2(texts []string, decoded []*snapshot) (snapshots []*snapshot) {
	var fallbacks []*snapshot
	for i, s := range decoded {
		if whole, listed := s.leaves[wholeObject]; listed && whole.stored == absent {
			s.missing = true
		}
		for at, e := range s.leaves {
			if e.asked == doubted {
				e.asked, e.unverified = unsettled, true
				s.leaves[at] = e
			}
		}
		if hasFlag(texts[i], expectedFlag) {
			s.markEdits(decoded[max(i-1, 0)])
		}
		if hasFlag(texts[i], fallbackFlag) {
			fallbacks = append(fallbacks, s)
		} else {
			snapshots = append(snapshots, s)
		}
	}
	return fillGaps(snapshots, fallbacks)
}

// markEdits makes s the result of a plan, in which each leaf that was asked otherwise before is unverified.
func (s *snapshot) markEdits(before *snapshot) {
	s.planned, s.renewed = true, s.id == unsettled
	for at, old := range before.leaves {
		if _, listed := s.leaves[at]; !listed && old.asked != absent && at != at.attribute() {
			s.leaves[at] = inStepWith(absent)
		}
	}
	for at, e := range s.leaves {
		old, listed := before.leaves[at]
		if !listed {
			old = inStepWith(absent)
		}
		if !e.branch && e.asked != old.asked && e.asked == e.stored {
			e.unverified, e.prior, e.was = true, old.asked, old.stored
			s.leaves[at] = e
		}
	}
}

// fillGaps adds what the fallbacks know and the snapshots do not.
func fillGaps(snapshots, fallbacks []*snapshot) []*snapshot {
	for _, fallback := range fallbacks {
		if !slices.ContainsFunc(snapshots, func(s *snapshot) bool { return s.id == fallback.id }) {
			snapshots = append(snapshots, fallback)
		}
		for _, s := range snapshots {
			for at, known := range fallback.leaves {
				e, listed := s.leaves[at]
				lacksAsked, lacksEntry := listed && e.asked == unsettled && e.stored == known.stored, !listed && !s.complete
				isGap := lacksAsked || lacksEntry
				if s.id == fallback.id && isGap {
					s.leaves[at] = known
				}
			}
		}
	}
	return snapshots
}

// takeFormat2File adds the file's records to a baseline of format 2 in state, unless that took them in already.
// Those that were made against the very baseline that state has replace it, and the others fill gaps.
func (b *Baseline) takeFormat2File(file records, stored string, took fingerprint) {
	if content, _ := json.Marshal(file); textPrint(string(content)) == took { // strings always marshal
		return
	}
	for address, text := range file {
		var current, others []string
		for _, text := range text.split() {
			if amends, _ := flagOf(text, amendsFlag); amends == string(textPrint(stored)) {
				current = append(current, text)
			} else {
				others = append(others, text)
			}
		}
		if len(current) == 0 {
			current = b.Objects[address].split()
		}
		b.Objects[address] = encode(fillGaps(join(current...).decode(), join(others...).decode())...)
	}
}

// parseFormat2 reads the text in state, whose first line has the salt and the fingerprint of the file's records.
func (s *stored) parseFormat2(text string) {
	head, lines, _ := strings.Cut(text, "\n")
	salt, took, _ := strings.Cut(head, "\t")
	s.salt, s.took = salt, fingerprint(took)
	s.Objects.addLines(lines)
}
