package userfile

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader returns the text of the file that r reads. A file is UTF-8 unless a byte order mark
// says that it is UTF-16. The text is UTF-8 without the mark, and keeps its line ends.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Decode returns the text of a file's content. Broken UTF-16 reads as U+FFFD.
func Decode(content []byte) []byte {
	text, _ := io.ReadAll(NewReader(bytes.NewReader(content))) // reading from memory cannot fail
	return text
}

var encodings = []encoding.Encoding{
	encoding.Nop,
	unicode.UTF8BOM,
	unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

var errBrokenText = errors.New("the file has bytes that are not valid text, which an edit would lose; save it as UTF-8")

// EncodeLike returns the new content of a file whose text was edited. It uses the encoding that
// gives the old content back byte for byte, so only the edit changes.
func EncodeLike(oldContent, editedText []byte) ([]byte, error) {
	oldText := Decode(oldContent)
	for _, e := range encodings {
		if again, err := e.NewEncoder().Bytes(oldText); err == nil && bytes.Equal(again, oldContent) {
			return e.NewEncoder().Bytes(editedText)
		}
	}
	return nil, errBrokenText
}
