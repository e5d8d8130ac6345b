package baseline

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Records of one type of resource differ in little but their hashes, and each repeats some. So state has their form once,
// with a numbered gap for each hash that differs, and then those hashes for one address after the other:
//
//	a.x  a.y  '0'! KBuwj='1' OPCqr='0'&FqUezq3w_rJ4RHVXZyxK21g8
const gapSign, hashesSign = "'", "&"

var recordWord = regexp.MustCompile(`[\w-]+`)

// form returns the record with a gap for each word that is as long as a hash, and the distinct ones of those.
func (r record) form() (form string, hashes []string) {
	gaps := map[string]string{}
	return recordWord.ReplaceAllStringFunc(string(r), func(word string) string {
		if len(word) != hashLength {
			return word
		}
		if gaps[word] == "" {
			gaps[word], hashes = gap(len(hashes)), append(hashes, word)
		}
		return gaps[word]
	}), hashes
}

func gap(number int) string { return gapSign + strconv.Itoa(number) + gapSign }

// withHashes returns the text for the records of one form. It fills the gaps in which all agree.
func withHashes(form string, all [][]string) string {
	fillings := slices.Clone(all[0])
	var differing []int
	for i, first := range all[0] {
		if slices.ContainsFunc(all, func(own []string) bool { return own[i] != first }) {
			fillings[i], differing = gap(len(differing)), append(differing, i)
		}
	}
	var hashes strings.Builder
	for _, own := range all {
		for _, i := range differing {
			hashes.WriteString(own[i])
		}
	}
	return strings.TrimSuffix(fillForm(form, func(i int) string { return fillings[i] })+hashesSign+hashes.String(), hashesSign)
}

func fillForm(form string, filling func(number int) string) string {
	pieces := strings.Split(form, gapSign)
	for i := 1; i < len(pieces); i += 2 {
		number, _ := strconv.ParseUint(pieces[i], 10, 24) // it is a few digits
		pieces[i] = filling(int(number))
	}
	return strings.Join(pieces, "")
}
