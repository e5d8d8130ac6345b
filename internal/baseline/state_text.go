package baseline

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfsift/tfsift/model"
)

// A small state is a few kilobytes once gzipped, so the text in state repeats nothing that can be worked out.

// shortCommit is how much of its commit's hash an earlier apply keeps. Git finds the commit by that.
const shortCommit = 12

var errDamaged = errors.New("damaged")

// text returns three kinds of line, with tabs between their fields, and an empty line between the kinds:
//
//	WHOLE  LAST  PROVIDERS  VARIABLES  OUTPUTS  ANSWERS  LAST-WHOLE  OLD-ADDRESSES    once
//	COMMIT  COMMITTED  TIME  BRANCH  BY  FILES  DIRTY  IN-PIPELINE    for each apply, oldest first
//
//	BLOCK  IDS  COLUMNS                             for each large block
//
//	ADDRESS...  RECORD                              as [records.lines] has them
//
// LAST and the records name an apply by its number. The salt is not listed, since each secret's fingerprint has it.
func (s stored) text() string {
	keys := slices.SortedFunc(maps.Keys(s.Applies), func(a, b applyKey) int {
		return cmp.Or(s.Applies[a].Time.Compare(s.Applies[b].Time), cmp.Compare(a, b))
	})
	var text strings.Builder
	line := func(fields ...string) { text.WriteString(strings.TrimRight(strings.Join(fields, "\t"), "\t") + "\n") }
	outputs := map[place]fingerprint{}
	for at, output := range s.Outputs {
		outputs[at] = output.Formula + "," + output.Held
	}
	number := func(key applyKey) string {
		if i := slices.Index(keys, key); i >= 0 {
			return strconv.Itoa(i)
		}
		return ""
	}
	line(flagText(s.Whole), cmp.Or(number(s.Last), "-1"), string(s.Providers),
		listText(s.Variables), listText(outputs), listText(s.AppliedAnswers), number(s.LastWhole), url.Values(s.OldAddresses).Encode())
	for _, key := range keys {
		a := s.Applies[key]
		if key != s.Last && key != s.LastWhole {
			a.Commit = a.Commit[:min(len(a.Commit), shortCommit)]
		}
		line(a.Commit, timeText(a.CommitTime), timeText(a.Time), url.PathEscape(a.Branch), url.PathEscape(a.By), a.Files, flagText(a.Dirty), flagText(a.DirtyInPipeline))
	}
	line()
	for _, block := range slices.Sorted(maps.Keys(s.columns)) {
		var prints string
		for _, at := range slices.Sorted(maps.Keys(s.columns[block])) {
			if at != wholeObject {
				prints += string(at) + string(s.columns[block][at])
			}
		}
		line(block, string(s.columns[block][wholeObject]), prints)
	}
	line()
	objects := maps.Clone(s.Objects)
	objects.toggleColumns(s.columns)
	abbreviate, _ := abbreviations(keys)
	objects.replace(abbreviate)
	return text.String() + objects.lines()
}

// anySalt finds the salt in a secret's fingerprint.
var anySalt = regexp.MustCompile(`[\t=:,~^]` + currentScheme + `\$(\w{8,})\$`)

// parse reads what text wrote.
func (s *stored) parse(text string) error {
	head, rest, hasHead := strings.Cut(text, "\n\n")
	blocks, lines, hasBlocks := strings.Cut("\n"+rest, "\n\n")
	if !hasHead || !hasBlocks || !strings.HasSuffix(text, "\n") {
		return errDamaged
	}
	if salt := anySalt.FindStringSubmatch(text); salt != nil {
		s.salt = salt[1]
	}
	first, applies, _ := strings.Cut(head, "\n")
	var keys []applyKey
	for line := range strings.Lines(applies) {
		f := fieldsOf(line)
		branch, _ := url.PathUnescape(f[3]) // a damaged name is none
		by, _ := url.PathUnescape(f[4])
		keys = append(keys, s.addApply(model.Apply{
			Commit: f[0], CommitTime: parseTime(f[1]), Time: parseTime(f[2]), Branch: branch, By: by, Files: f[5], Dirty: f[6] != "", DirtyInPipeline: f[7] != "",
		}))
	}
	f := fieldsOf(first)
	s.Whole, s.Providers, s.Variables = f[0] != "", fingerprint(f[2]), parseList(f[3])
	s.Outputs, s.AppliedAnswers = map[place]outputRecord{}, parseList(f[5])
	numbered := func(text string) applyKey {
		if i, err := strconv.Atoi(text); err == nil && i >= 0 && i < len(keys) {
			return keys[i]
		}
		return ""
	}
	s.Last, s.LastWhole = numbered(f[1]), numbered(f[6])
	for at, prints := range parseList(f[4]) {
		formula, held, _ := strings.Cut(string(prints), ",")
		s.Outputs[at] = outputRecord{fingerprint(formula), fingerprint(held)}
	}
	s.OldAddresses, _ = url.ParseQuery(f[7]) // a damaged one is none
	s.columns = map[string]columns{}
	for line := range strings.Lines(strings.TrimPrefix(blocks, "\n")) {
		f := fieldsOf(line)
		s.columns[f[0]] = parseColumns(f[1], f[2])
	}
	s.Objects.addLines(lines)
	_, expand := abbreviations(keys)
	s.Objects.replace(expand)
	s.Objects.toggleColumns(s.columns)
	return nil
}

func parseColumns(ids, prints string) columns {
	const width = stepLength + hashLength
	parsed := columns{}
	if ids != "" {
		parsed[wholeObject] = fingerprint(ids)
	}
	for ; len(prints) >= width; prints = prints[width:] {
		parsed[place(prints[:stepLength])] = fingerprint(prints[stepLength:width])
	}
	return parsed
}

// abbreviations stand for the usual flags and values, and for each apply. No record has their signs.
func abbreviations(keys []applyKey) (abbreviate, expand *strings.Replacer) {
	pairs := []string{
		",complete,formulas", "!", ",complete,planned,formulas", "?", ";u=;p=", "#",
		"=" + string(falsePrint), "(", "=" + string(zeroPrint), ")", "=" + string(quickPrint(model.BoolValue(true))), "+",
	}
	for number, key := range keys {
		pairs = append(pairs, ","+byFlag+string(key), fmt.Sprintf("@%0*d", len(strconv.Itoa(len(keys))), number))
	}
	reversed := slices.Clone(pairs)
	slices.Reverse(reversed)
	return strings.NewReplacer(pairs...), strings.NewReplacer(reversed...)
}

func (r records) replace(replacer *strings.Replacer) {
	for address, text := range r {
		r[address] = record(replacer.Replace(string(text)))
	}
}

// fieldsOf returns the fields of a line, with those at its end that were left out for being empty.
func fieldsOf(line string) (fields [8]string) {
	copy(fields[:], strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	return fields
}

func flagText(set bool) string {
	if set {
		return "1"
	}
	return ""
}

func timeText(t time.Time) string { return strconv.FormatInt(t.Unix(), timeBase) }

func parseTime(text string) time.Time {
	seconds, _ := strconv.ParseInt(text, timeBase, 64) // a damaged time is a very old one
	return time.Unix(seconds, 0).UTC()
}

func listText(prints map[place]fingerprint) string { return strings.Join(listWords(prints, "="), " ") }

func parseList(text string) map[place]fingerprint {
	prints := map[place]fingerprint{}
	for word := range strings.FieldsSeq(text) {
		at, value, _ := strings.Cut(word, "=")
		prints[place(at)] = fingerprint(value)
	}
	return prints
}
