package planparse

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
)

var (
	gzipMagic = []byte{0x1f, 0x8b}
	zipMagic  = []byte("PK\x03\x04")
)

// openText returns a stream of the input as UTF-8, unpacked if it is gzip.
func openText(r io.Reader) (*stream, error) {
	input, head, err := peekHead(r)
	if err == nil && bytes.HasPrefix(head, gzipMagic) {
		input, head, err = peekHead(&gunzipper{packed: countingReader{reader: input}})
	}
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(head, zipMagic):
		return nil, ErrSavedPlan
	case bytes.Contains(head, make([]byte, 4)):
		return nil, errBinary
	}
	if order, ok := utf16Order(head); ok {
		input = unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Reader(input)
	}
	return newStream(input), nil
}

// peekHead returns the first bytes of r, and a reader that still has them.
func peekHead(r io.Reader) (io.Reader, []byte, error) {
	buffered := bufio.NewReader(r)
	head, err := buffered.Peek(256)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return buffered, head, err
}

// utf16Order knows UTF-16 by its byte order mark, or else by the zero half of each ASCII character.
func utf16Order(head []byte) (order unicode.Endianness, ok bool) {
	var zeros [2]int
	for i, c := range head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case bytes.HasPrefix(head, []byte{0xff, 0xfe}):
		return unicode.LittleEndian, true
	case bytes.HasPrefix(head, []byte{0xfe, 0xff}), zeros[0] > len(head)/4:
		return unicode.BigEndian, true
	}
	return unicode.LittleEndian, zeros[1] > len(head)/4
}

// gunzipper unpacks gzip, and refuses data that expands as no plan does.
type gunzipper struct {
	packed   countingReader
	unpacked countingReader
}

func (g *gunzipper) Read(p []byte) (n int, err error) {
	if g.unpacked.reader == nil {
		reader, err := gzip.NewReader(bufio.NewReaderSize(&g.packed, 32<<10))
		if err != nil {
			return 0, gzipFault(err)
		}
		g.unpacked.reader = reader
	}
	n, err = g.unpacked.Read(p)
	switch {
	case g.unpacked.count > max(freeExpansion, maxExpansion*g.packed.count):
		return n, errExpands
	case err != nil && !errors.Is(err, io.EOF):
		return n, gzipFault(err)
	}
	return n, err
}

func gzipFault(err error) error {
	return fmt.Errorf("the gzip data is damaged or cut off (%w); write it again with `terraform show -json tfplan | gzip`", err)
}

type countingReader struct {
	reader io.Reader
	count  int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.reader.Read(p)
	c.count += int64(n)
	return n, err
}
