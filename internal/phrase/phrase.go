// Package phrase words counts and lists, so that every message and view words them alike.
package phrase

import (
	"fmt"
	"strconv"
	"strings"
)

// Number writes n with commas between its thousands.
func Number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}

// Count writes n and a noun whose plural ends in s: "1 diff", "1,200 diffs".
func Count(n int, noun string) string { return Number(n) + " " + ForCount(n, noun, noun+"s") }

// ForCount picks the words that agree with n, such as "is" or "are".
func ForCount(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// More stands for n items that are left out: "and 3 more".
func More(n int) string { return "and " + Number(n) + " more" }

// AtMost returns the first limit lines, and [More] in place of the rest.
func AtMost(limit int, lines []string) []string {
	if len(lines) <= limit {
		return lines
	}
	return append(lines[:limit:limit], More(len(lines)-limit))
}

// List names the first limit items and counts the rest: "a, b and 3 more". With none left out, it is "a, b, c".
func List[Item any](limit int, items []Item, name func(Item) string) string {
	names := make([]string, min(len(items), limit))
	for i := range names {
		names[i] = name(items[i])
	}
	list := strings.Join(names, ", ")
	if len(items) > limit {
		list += " " + More(len(items)-limit)
	}
	return list
}

// Names is [List] for items that are names already.
func Names(limit int, names []string) string {
	return List(limit, names, func(name string) string { return name })
}
