package model

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable returns text on one line, with every character escaped that could
// steer a terminal or reorder what a reader sees.
func Printable(text string) string {
	if isPlainASCII(text) || !strings.ContainsFunc(text, steersTerminal) {
		return text
	}
	var out []byte
	for _, r := range text {
		out = appendPrintable(out, r)
	}
	return string(out)
}

func isPlainASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

func steersTerminal(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func appendPrintable(out []byte, r rune) []byte {
	switch {
	case !steersTerminal(r):
		return utf8.AppendRune(out, r)
	case r == '\n':
		return append(out, `\n`...)
	case r == '\r':
		return append(out, `\r`...)
	case r == '\t':
		return append(out, `\t`...)
	}
	return fmt.Appendf(out, `\u%04x`, r)
}

// appendQuoted writes a string literal with the escapes that JSON, HCL and Go share.
func appendQuoted(out []byte, text string) []byte {
	out = append(out, '"')
	copied := 0
	for i := 0; i < len(text); i++ {
		if c := text[i]; c >= ' ' && c < 0x7f && c != '"' && c != '\\' {
			continue
		}
		out = append(out, text[copied:i]...)
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == '"' || r == '\\' {
			out = append(out, '\\')
		}
		out, copied = appendPrintable(out, r), i+size
		i = copied - 1
	}
	return append(append(out, text[copied:]...), '"')
}

// quotedLen returns the length of the string literal that text starts with, or -1 if it does not end.
func quotedLen(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return -1
}

// bracketLen returns the length of the [...] that text starts with, or -1 if it does not end.
func bracketLen(text string) int {
	if !strings.HasPrefix(text, `["`) {
		if end := strings.IndexByte(text, ']'); end >= 0 {
			return end + 1
		}
		return -1
	}
	if n := quotedLen(text[1:]); n > 0 && strings.HasPrefix(text[1+n:], "]") {
		return n + 2
	}
	return -1
}

// nameLen returns how much of text comes before the next dot or bracket.
func nameLen(text string) int {
	for i := range len(text) {
		if text[i] == '.' || text[i] == '[' {
			return i
		}
	}
	return len(text)
}

func isIdentifier(name string) bool {
	for _, r := range name {
		if r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) {
			return false
		}
	}
	return name != ""
}

func isDigits(text string) bool {
	return text != "" && strings.TrimLeft(text, "0123456789") == ""
}
