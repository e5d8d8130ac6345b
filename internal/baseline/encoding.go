package baseline

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// record is the snapshots of one instance as both stores keep them. It is decoded only when a diff asks for it.
//
//	ID,complete,by=APPLY ATTRIB=STORED ATTRIB:STORED,ASKED .MEMBER=STORED,ASKED,REWRITTEN;s=SINCE NAMES~FORMULA PLACE^HELD COPY%a | ID,planned ...
//
// Each dot repeats one step of the place before it, and a colon marks a branch. ASKED is left out where it is STORED.
type record string

const (
	snapshotSeparator = " | "

	completeFlag, missingFlag, plannedFlag, renewedFlag = "complete", "missing", "planned", "renewed"
	formulasFlag, unseenFlag                            = "formulas", "unseen"
	byFlag                                              = "by="

	formulaSign, heldSign, copySign = "~", "^", "%"

	unverifiedNote, priorNote, wasNote, sinceNote, unseenNote = "u", "p", "w", "s", "x"
	vouchedNote, unwrittenNote, unreadNote, followedNote      = "v", "d", "r", "f"
	timeBase                                                  = 36
)

func encode(snapshots ...*snapshot) record {
	texts := make([]string, len(snapshots))
	for i, s := range snapshots {
		texts[i] = s.encode()
	}
	return join(texts...)
}

// join leaves out a snapshot that repeats an earlier one.
func join(snapshots ...string) record {
	var distinct []string
	for _, text := range snapshots {
		if !slices.Contains(distinct, text) {
			distinct = append(distinct, text)
		}
	}
	return record(strings.Join(distinct, snapshotSeparator))
}

// split returns the text of each snapshot.
func (r record) split() []string {
	if r == "" {
		return nil
	}
	return strings.Split(string(r), snapshotSeparator)
}

func (r record) isPacked() bool { return strings.Contains(string(r), string(packed)) }

// hasOpenChange looks for an old value that is followed by a time, as only an open change has.
func (r record) hasOpenChange() bool {
	return strings.Contains(string(r), ";"+wasNote+"=") && strings.Contains(string(r), ";"+sinceNote+"=")
}

func (s *snapshot) encode() string {
	var text strings.Builder
	text.WriteString(string(s.id))
	flag := func(name string, set bool) {
		if set {
			text.WriteString("," + name)
		}
	}
	flag(completeFlag, s.complete)
	flag(missingFlag, s.missing)
	flag(plannedFlag, s.planned)
	flag(renewedFlag, s.renewed)
	flag(formulasFlag, s.hasFormulas)
	flag(unseenFlag, s.madeUnseen)
	for _, key := range s.by {
		flag(byFlag+string(key), key != "")
	}
	var last place
	for _, at := range slices.Sorted(maps.Keys(s.leaves)) {
		text.WriteByte(' ')
		rest := at
		for above := range at.enclosing() {
			if strings.HasPrefix(string(last), string(above)) {
				text.WriteByte('.')
				rest = at[len(above):]
			}
		}
		text.WriteString(string(rest) + s.leaves[at].encode())
		last = at
	}
	for _, word := range slices.Concat(listWords(s.formulas, formulaSign), listWords(s.held, heldSign), listWords(s.lostCopies, copySign)) {
		text.WriteString(" " + word)
	}
	return text.String()
}

// listWords returns each place with its fingerprint after the sign, in order.
func listWords(prints map[place]fingerprint, sign string) (words []string) {
	for _, at := range slices.Sorted(maps.Keys(prints)) {
		words = append(words, string(at)+sign+string(prints[at]))
	}
	return words
}

func (e entry) encode() string {
	text := "=" + string(e.stored)
	if e.branch {
		text = ":" + string(e.stored)
	}
	switch {
	case e.rewritten != unsettled:
		text += "," + string(e.asked) + "," + string(e.rewritten)
	case e.asked != e.stored:
		text += "," + string(e.asked)
	}
	note := func(name, value string, set bool) {
		if set {
			text += ";" + name + "=" + value
		}
	}
	note(unverifiedNote, "", e.unverified)
	note(priorNote, string(e.prior), e.prior != unsettled)
	note(wasNote, string(e.was), e.was != unsettled)
	note(sinceNote, strconv.FormatInt(e.since, timeBase), e.since != 0)
	note(unseenNote, "", e.unseen)
	note(unwrittenNote, "", e.unwritten)
	note(unreadNote, "", e.unread)
	note(followedNote, string(e.followed), e.followed != unsettled)
	note(vouchedNote, string(e.vouched), e.vouched != unsettled)
	return text
}

// looksWhole reports whether the record could be one that encode wrote. It is quick, and finds what an editor or a paste does to one.
func (r record) looksWhole() bool {
	for _, text := range r.split() {
		head, leaves, _ := strings.Cut(text, " ")
		if !validHead.MatchString(head) || !validLeaves.MatchString(leaves) {
			return false
		}
		for word := range strings.FieldsSeq(leaves) {
			if sign := strings.IndexAny(word, "=:~^%"); sign < 0 || len(strings.TrimLeft(word[:sign], "."))%stepLength != 0 {
				return false
			}
		}
	}
	return r != ""
}

var (
	validHead   = regexp.MustCompile(`^([ane]|(\d\$\w+\$)?[\w-]{6}|,[a-z]+)(,[\w=-]+)*$`)
	validLeaves = regexp.MustCompile(`^[\w .=:~^%,;$-]*$`)
)

// decode accepts any text. What is damaged matches no value.
func (r record) decode() (snapshots []*snapshot) {
	texts := r.split()
	for _, text := range texts {
		snapshots = append(snapshots, decodeSnapshot(text))
	}
	return fromFormat2(texts, snapshots)
}

func decodeSnapshot(text string) *snapshot {
	head, leaves, _ := strings.Cut(text, " ")
	s := decodeHead(head)
	s.leaves = make(map[place]entry, strings.Count(leaves, " ")+1)
	var last place
	s.formulas, s.held, s.lostCopies = map[place]fingerprint{}, map[place]fingerprint{}, map[place]fingerprint{}
	for word := range strings.FieldsSeq(leaves) {
		if sign := strings.IndexAny(word, formulaSign+heldSign+copySign); sign >= 0 {
			list := map[string]map[place]fingerprint{formulaSign: s.formulas, heldSign: s.held, copySign: s.lostCopies}[word[sign:sign+1]]
			list[place(word[:sign])] = fingerprint(word[sign+1:])
			continue
		}
		rest := strings.TrimLeft(word, ".")
		shared, sign := stepLength*(len(word)-len(rest)), strings.IndexAny(rest, "=:")
		if sign < 0 || shared > len(last) {
			s.complete = false
			continue
		}
		last = last[:shared] + place(rest[:sign])
		s.leaves[last] = decodeEntry(rest[sign:])
	}
	return s
}

// heads returns the record's snapshots without their leaves.
func (r record) heads() (snapshots []*snapshot) {
	for _, text := range r.split() {
		head, _, _ := strings.Cut(text, " ")
		snapshots = append(snapshots, decodeHead(head))
	}
	return snapshots
}

func decodeHead(head string) *snapshot {
	id, _, _ := strings.Cut(head, ",")
	var by []applyKey
	for flag := range strings.SplitSeq(head, ",") {
		if key, isBy := strings.CutPrefix(flag, byFlag); isBy {
			by = append(by, applyKey(key))
		}
	}
	return &snapshot{
		id: fingerprint(id), by: by, complete: hasFlag(head, completeFlag), missing: hasFlag(head, missingFlag),
		planned: hasFlag(head, plannedFlag), renewed: hasFlag(head, renewedFlag), hasFormulas: hasFlag(head, formulasFlag),
		madeUnseen: hasFlag(head, unseenFlag),
	}
}

// flagOf returns the rest of the word in a snapshot's head that starts with the flag.
func flagOf(snapshot, flag string) (value string, found bool) {
	head, _, _ := strings.Cut(snapshot, " ")
	_, value, found = strings.Cut(head, ","+flag)
	value, _, _ = strings.Cut(value, ",")
	return value, found
}

func hasFlag(snapshot, flag string) bool {
	_, found := flagOf(snapshot, flag)
	return found
}

func decodeEntry(text string) entry {
	prints, notes, _ := strings.Cut(text[1:], ";")
	stored, rest, differs := strings.Cut(prints, ",")
	asked, rewritten, _ := strings.Cut(rest, ",")
	if !differs {
		asked = stored
	}
	e := entry{asked: fingerprint(asked), stored: fingerprint(stored), rewritten: fingerprint(rewritten), branch: text[0] == ':'}
	for note := range strings.SplitSeq(notes, ";") {
		switch name, value, _ := strings.Cut(note, "="); name {
		case unverifiedNote:
			e.unverified = true
		case priorNote:
			e.prior = fingerprint(value)
		case wasNote:
			e.was = fingerprint(value)
		case sinceNote:
			e.since, _ = strconv.ParseInt(value, timeBase, 64) // a damaged time is none
		case unseenNote:
			e.unseen = true
		case unwrittenNote:
			e.unwritten = true
		case unreadNote:
			e.unread = true
		case followedNote:
			e.followed = fingerprint(value)
		case vouchedNote:
			e.vouched = fingerprint(value)
		}
	}
	return e
}
