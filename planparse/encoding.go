package planparse

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/tfsift/tfsift/internal/userfile"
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
	case at(head, 0) >= utf8.RuneSelf:
		// Only text that may start with a byte order mark is decoded, because the decoder reads in small pieces.
		input = userfile.NewReader(input)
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
