package planparse

import (
	"bytes"
	"errors"
	"io"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// windowSize keeps the window within a processor's cache.
const windowSize = 256 << 10

// stream walks JSON through a sliding window. After its first fault every
// method does nothing, so callers check err once, at the end.
type stream struct {
	source  io.Reader // nil once window holds all that is left
	window  []byte
	next    int   // the index in window of the first unread byte
	dropped int64 // how many bytes came before window
	depth   int
	key     []byte
	err     error
}

func newStream(source io.Reader) *stream {
	return &stream{source: source, window: make([]byte, 0, windowSize)}
}

// reset makes s walk text.
func (s *stream) reset(text []byte) *stream {
	*s = stream{window: text, key: s.key}
	return s
}

func (s *stream) offset() int64 { return s.dropped + int64(s.next) }

func (s *stream) unread() []byte { return s.window[s.next:] }

func (s *stream) fail(err error) {
	if s.err == nil {
		s.err = err
	}
	s.source, s.next = nil, len(s.window)
}

// failAt reports a fault in the form that the scanning functions return.
func (s *stream) failAt(fault int) {
	switch {
	case fault == tooDeep:
		s.fail(errTooDeep)
	case len(bytes.TrimSpace(s.window[^fault:])) == 0 && s.source == nil:
		s.fail(errCutOff)
	default:
		s.fail(damaged{"unexpected character", s.dropped + int64(^fault)})
	}
}

// slide reads on, and reports whether the window changed. The window doubles
// when it is half unread, so scanning a long value again after each slide stays linear.
func (s *stream) slide() bool {
	if s.source == nil {
		return false
	}
	unread, window := s.unread(), s.window[:cap(s.window)]
	if len(unread) >= maxValue {
		s.fail(errTooLong)
		return false
	}
	if len(unread) > len(window)/2 {
		window = make([]byte, min(2*len(window), maxValue))
	}
	filled := copy(window, unread)
	var err error
	for filled < len(window) && err == nil {
		var n int
		n, err = s.source.Read(window[filled:])
		filled += n
	}
	s.window, s.dropped, s.next = window[:filled], s.offset(), 0
	switch {
	case s.dropped+int64(filled) > maxInput:
		s.fail(errTooLarge)
	case errors.Is(err, io.EOF):
		s.source = nil
	case err != nil:
		s.fail(err)
	}
	return s.err == nil
}

// peek returns the next byte that is not white space, or 0 at the end.
func (s *stream) peek() byte {
	if c := at(s.window, s.next); c > ' ' {
		return c
	}
	return s.peekPastSpace()
}

func (s *stream) peekPastSpace() byte {
	for {
		if s.next = spaceEnd(s.window, s.next); s.next < len(s.window) || !s.slide() {
			return at(s.window, s.next)
		}
	}
}

func (s *stream) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.next++
	return true
}

func (s *stream) expect(c byte) {
	if !s.take(c) {
		s.failAt(^s.next)
	}
}

// raw returns the text of the next value. It is valid until s is used again.
func (s *stream) raw() []byte {
	s.peek()
	for {
		start, end := s.next, valueEnd(s.window, s.next, maxDepth-s.depth)
		mayGoOn := end == len(s.window) || end == ^len(s.window)
		switch {
		case mayGoOn && s.slide():
		case s.err != nil:
			return nil
		case end < 0:
			s.failAt(end)
		default:
			s.next = end
			return s.window[start:end]
		}
	}
}

// rawLike is raw for a value that often repeats the text of an earlier object, which is quicker to compare than to scan.
func (s *stream) rawLike(earlier []byte) []byte {
	if s.peek() == '{' && len(earlier) > 0 && bytes.HasPrefix(s.unread(), earlier) {
		s.next += len(earlier)
		return earlier
	}
	return s.raw()
}

// skip passes over the next value, in parts if it is longer than the window.
func (s *stream) skip() {
	opener := s.peek()
	switch end := valueEnd(s.window, s.next, maxDepth-s.depth); {
	case end >= 0 && end < len(s.window):
		s.next = end
	case end == ^len(s.window) && opener == '{':
		for range s.members() {
			s.skip()
		}
	case end == ^len(s.window) && opener == '[':
		for range s.items() {
			s.skip()
		}
	default:
		s.raw()
	}
}

// members yields each key of an object, and skips the values that the loop
// leaves unread. A key is valid until s is used again. Null has no members.
func (s *stream) members() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for more := s.enter('{', '}'); more; more = s.advance('}') {
			key := s.readKey()
			start := s.offset()
			if s.err != nil || !yield(key) {
				return
			}
			s.skipIfAt(start)
		}
	}
}

// items yields each index of an array, as members yields keys.
func (s *stream) items() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, more := 0, s.enter('[', ']'); more; i, more = i+1, s.advance(']') {
			s.peek()
			start := s.offset()
			if !yield(i) {
				return
			}
			s.skipIfAt(start)
		}
	}
}

// readKey moves to the start of the key's value.
func (s *stream) readKey() []byte {
	if s.peek() != '"' {
		s.failAt(^s.next)
	}
	// As engines write a key, it needs no copy: it has no escapes, and its value follows at once.
	if end := plainEnd(s.window, s.next+1); at(s.window, end) == '"' && at(s.window, end+1) == ':' && at(s.window, end+2) > ' ' {
		key := s.window[s.next+1 : end]
		s.next = end + 2
		return key
	}
	s.key = appendUnquoted(s.key[:0], s.raw())
	s.expect(':')
	s.peek()
	return s.key
}

func (s *stream) skipIfAt(offset int64) {
	if s.offset() == offset {
		s.skip()
	}
}

// enter opens an object or array, and reports whether it has a first member.
func (s *stream) enter(opener, closer byte) bool {
	switch {
	case !s.take(opener):
		s.expectNull()
		return false
	case s.depth == maxDepth:
		s.fail(errTooDeep)
		return false
	case s.take(closer):
		return false
	}
	s.depth++
	return true
}

// advance reports whether another member follows.
func (s *stream) advance(closer byte) bool {
	if s.take(',') {
		return true
	}
	s.expect(closer)
	s.depth--
	return false
}

// expectNull accepts null in place of a value of another type.
func (s *stream) expectNull() {
	first, start := s.peek(), s.offset()
	if s.skip(); first != 'n' {
		s.fail(damaged{"a value of the wrong type", start})
	}
}

// text reads a string. Null is empty.
func (s *stream) text() string {
	if s.peek() != '"' {
		s.expectNull()
		return ""
	}
	var scratch [128]byte
	return string(appendUnquoted(scratch[:0], s.raw()))
}

// truth reads true or false. Null is false.
func (s *stream) truth() bool {
	first := s.peek()
	if first != 't' && first != 'f' {
		s.expectNull()
		return false
	}
	s.raw()
	return first == 't'
}

// unmarshal reads a value into one of terraform-json's types.
func unmarshal[T any](s *stream) (value T) {
	s.peek()
	start := s.offset()
	// The library's error is dropped because it quotes the input.
	if json.Unmarshal(s.raw(), &value, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) != nil {
		s.fail(damaged{"a value of the wrong type", start})
	}
	return value
}

func appendUnquoted(out, quoted []byte) []byte {
	if len(quoted) < len(`""`) {
		return out
	}
	if bytes.IndexByte(quoted, '\\') < 0 {
		return append(out, quoted[1:len(quoted)-1]...)
	}
	out, _ = jsontext.AppendUnquote(out, quoted) // the syntax is checked, and broken Unicode is replaced
	return out
}
