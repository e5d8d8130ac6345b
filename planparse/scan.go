package planparse

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"
)

// The functions here check and pass over JSON in a buffer. Most of a plan is
// only passed over, so they set the speed of the whole program.
//
// Each takes the index at which something starts and returns the index after
// it. On a fault the result is negative: tooDeep, or else the complement of the
// fault's index, which is len(b) if b ends too soon.

const tooDeep = math.MinInt

// valueEnd passes over one value, which may have the given number of levels.
func valueEnd(b []byte, i, levels int) int {
	if i >= len(b) {
		return ^len(b)
	}
	switch b[i] {
	case '"':
		return stringEnd(b, i)
	case '{':
		return objectEnd(b, i, levels)
	case '[':
		return arrayEnd(b, i, levels)
	case 't':
		return wordEnd(b, i, "true")
	case 'f':
		return wordEnd(b, i, "false")
	case 'n':
		return wordEnd(b, i, "null")
	}
	return numberEnd(b, i)
}

func objectEnd(b []byte, i, levels int) int {
	if levels == 0 {
		return tooDeep
	}
	if i = spaceEnd(b, i+1); at(b, i) == '}' {
		return i + 1
	}
	for at(b, i) == '"' {
		if i = stringEnd(b, i); i < 0 {
			return i
		}
		if i = spaceEnd(b, i); at(b, i) != ':' {
			break
		}
		if i = valueEnd(b, spaceEnd(b, i+1), levels-1); i < 0 {
			return i
		}
		if i = spaceEnd(b, i); at(b, i) != ',' {
			return closerEnd(b, i, '}')
		}
		i = spaceEnd(b, i+1)
	}
	return ^i
}

func arrayEnd(b []byte, i, levels int) int {
	if levels == 0 {
		return tooDeep
	}
	if i = spaceEnd(b, i+1); at(b, i) == ']' {
		return i + 1
	}
	for {
		if i = valueEnd(b, i, levels-1); i < 0 {
			return i
		}
		if i = spaceEnd(b, i); at(b, i) != ',' {
			return closerEnd(b, i, ']')
		}
		i = spaceEnd(b, i+1)
	}
}

func closerEnd(b []byte, i int, closer byte) int {
	if at(b, i) != closer {
		return ^i
	}
	return i + 1
}

func stringEnd(b []byte, i int) int {
	for i++; i >= 0; i = escapeEnd(b, i) {
		i = plainEnd(b, i)
		if c := at(b, i); c == '"' {
			return i + 1
		} else if c != '\\' {
			return ^i
		}
	}
	return i
}

// plainEnd passes over the bytes that stand for themselves in a string.
func plainEnd(b []byte, i int) int {
	for ; i+8 <= len(b); i += 8 {
		if special := specialBytes(binary.LittleEndian.Uint64(b[i : i+8])); special != 0 {
			return i + bits.TrailingZeros64(special)>>3
		}
	}
	for i < len(b) && b[i] != '"' && b[i] != '\\' && b[i] >= ' ' {
		i++
	}
	return i
}

// specialBytes tests eight bytes at once. Its lowest set bit lies in the first
// that is a quote, a backslash or a control character.
func specialBytes(word uint64) uint64 {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	quotes, backslashes := word^(ones*'"'), word^(ones*'\\')
	return ((quotes - ones) | (backslashes - ones) | (word - ones*' ')) &^ word & highs
}

func escapeEnd(b []byte, i int) int {
	switch at(b, i+1) {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return i + 2
	case 'u':
		for j := i + 2; j < i+6; j++ {
			if strings.IndexByte("0123456789abcdefABCDEF", at(b, j)) < 0 {
				return ^j
			}
		}
		return i + 6
	}
	return ^(i + 1)
}

func wordEnd(b []byte, i int, word string) int {
	for j := range len(word) {
		if at(b, i+j) != word[j] {
			return ^(i + j)
		}
	}
	return i + len(word)
}

func numberEnd(b []byte, i int) int {
	if at(b, i) == '-' {
		i++
	}
	if at(b, i) == '0' {
		i++
	} else {
		i = digitsEnd(b, i)
	}
	if at(b, i) == '.' {
		i = digitsEnd(b, i+1)
	}
	if at(b, i)|0x20 == 'e' {
		if i++; at(b, i) == '+' || at(b, i) == '-' {
			i++
		}
		i = digitsEnd(b, i)
	}
	return i
}

func digitsEnd(b []byte, i int) int {
	if !isDigit(at(b, i)) {
		return ^i
	}
	for isDigit(at(b, i)) {
		i++
	}
	return i
}

func spaceEnd(b []byte, i int) int {
	const spaces = 1<<' ' | 1<<'\n' | 1<<'\r' | 1<<'\t'
	for uint(i) < uint(len(b)) && b[i] <= ' ' && uint64(spaces)>>b[i]&1 != 0 {
		i++
	}
	return i
}

// at returns b[i], or 0 where i is out of range.
func at(b []byte, i int) byte {
	if uint(i) < uint(len(b)) {
		return b[i]
	}
	return 0
}

func isDigit(c byte) bool { return c-'0' <= 9 }
