package baseline

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// record is the snapshots of one instance as both stores keep them. It is decoded only when a diff asks for it.
//
//	ID,complete ATTRIB=STORED ATTRIB:STORED,ASKED .MEMBER=STORED,ASKED,REWRITTEN | ID,expected ...
//
// Each dot repeats one step of the place before it, and a colon marks a branch. ASKED is left out where it is STORED.
type record string

const (
	snapshotSeparator = " | "

	completeFlag, expectedFlag, fallbackFlag = "complete", "expected", "fallback"
	// amendsFlag is only in the file. It is followed by the fingerprint of the baseline that state had when the snapshot was made.
	amendsFlag = "amends="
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

// withFlag returns a snapshot's text with one more word in its head.
func withFlag(snapshot, flag string) string {
	head, _, _ := strings.Cut(snapshot, " ")
	if strings.Contains(head, ","+flag) {
		return snapshot
	}
	return head + "," + flag + snapshot[len(head):]
}

// cutAmends returns a snapshot's text without the amendsFlag, which is the last word of its head.
func cutAmends(snapshot string) (rest string, amends fingerprint) {
	head, _, _ := strings.Cut(snapshot, " ")
	others, value, found := strings.Cut(head, ","+amendsFlag)
	if !found {
		return snapshot, unsettled
	}
	return others + snapshot[len(head):], fingerprint(value)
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
	flag(expectedFlag, s.expected)
	flag(fallbackFlag, s.fallback)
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
	return text.String()
}

func (e entry) encode() string {
	text := "=" + e.stored
	if e.branch {
		text = ":" + e.stored
	}
	switch {
	case e.rewritten != unsettled:
		text += "," + e.asked + "," + e.rewritten
	case e.asked != e.stored:
		text += "," + e.asked
	}
	return string(text)
}

// looksWhole reports whether the record could be one that encode wrote. It is quick, and finds what an editor or a paste does to one.
func (r record) looksWhole() bool {
	for _, text := range r.split() {
		head, leaves, _ := strings.Cut(text, " ")
		if !validHead.MatchString(head) || strings.ContainsFunc(leaves, isForeign) {
			return false
		}
		for word := range strings.FieldsSeq(leaves) {
			if sign := strings.IndexAny(word, "=:"); sign < 0 || len(strings.TrimLeft(word[:sign], "."))%stepLength != 0 {
				return false
			}
		}
	}
	return r != ""
}

var validHead = regexp.MustCompile(`^([ane]|(\d\$\w+\$)?[\w-]{6}|,[a-z]+)(,[\w=-]+)*$`)

func isForeign(c rune) bool {
	isAlphanumeric := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
	return !isAlphanumeric && !strings.ContainsRune(" .=:,$-_", c)
}

// decode accepts any text. What is damaged matches no value.
func (r record) decode() (snapshots []*snapshot) {
	for _, text := range r.split() {
		head, leaves, _ := strings.Cut(text, " ")
		s := decodeHead(head)
		s.leaves = make(map[place]entry, strings.Count(leaves, " ")+1)
		var last place
		for word := range strings.FieldsSeq(leaves) {
			rest := strings.TrimLeft(word, ".")
			shared, sign := stepLength*(len(word)-len(rest)), strings.IndexAny(rest, "=:")
			if sign < 0 || shared > len(last) {
				s.complete = false
				continue
			}
			last = last[:shared] + place(rest[:sign])
			s.leaves[last] = decodeEntry(rest[sign:])
		}
		snapshots = append(snapshots, s)
	}
	return snapshots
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
	words := strings.Split(head, ",")
	has := func(flag string) bool { return slices.Contains(words[1:], flag) }
	return &snapshot{id: fingerprint(words[0]), complete: has(completeFlag), expected: has(expectedFlag), fallback: has(fallbackFlag)}
}

func decodeEntry(text string) entry {
	stored, rest, differs := strings.Cut(text[1:], ",")
	asked, rewritten, _ := strings.Cut(rest, ",")
	if !differs {
		asked = stored
	}
	return entry{asked: fingerprint(asked), stored: fingerprint(stored), rewritten: fingerprint(rewritten), branch: text[0] == ':'}
}
