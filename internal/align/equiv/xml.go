package equiv

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// xmlTokens writes out an XML document without its layout. The text of an element, and comments, stay as they are.
func xmlTokens(text, _ string) (string, bool) {
	text = strings.TrimLeft(text, asciiSpace+"\ufeff")
	if !strings.HasPrefix(text, "<") || strings.Contains(text, "xml:space") {
		return "", false
	}
	// The text is already decoded, whatever its declaration says, and the decoder would refuse version 1.1.
	if strings.HasPrefix(text, "<?xml ") {
		_, text, _ = strings.Cut(text, "?>")
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	var w xmlWriter
	for {
		token, err := decoder.RawToken()
		if err != nil {
			w.flush(false)
			return w.out.String(), errors.Is(err, io.EOF) && w.depth == 0 && w.out.Len() > 0
		}
		w.write(token)
	}
}

type xmlWriter struct {
	out     strings.Builder
	pending []byte // character data since the last tag
	depth   int
	opened  bool // the last tag opened an element
}

func (w *xmlWriter) write(token xml.Token) {
	if data, ok := token.(xml.CharData); ok {
		w.pending = append(w.pending, data...)
		return
	}
	_, closes := token.(xml.EndElement)
	w.flush(closes && w.opened)
	_, w.opened = token.(xml.StartElement)
	switch t := token.(type) {
	case xml.StartElement:
		w.depth++
		slices.SortStableFunc(t.Attr, func(a, b xml.Attr) int {
			return strings.Compare(a.Name.Space+":"+a.Name.Local, b.Name.Space+":"+b.Name.Local)
		})
	case xml.EndElement:
		w.depth--
	}
	fmt.Fprintf(&w.out, "%T%q", token, token)
}

// flush drops whitespace between elements. Whitespace on one line that is all of an element's content is its value.
func (w *xmlWriter) flush(isContent bool) {
	text := string(w.pending)
	spaceCounts := isContent && text != "" && !strings.Contains(text, "\n")
	if strings.Trim(text, asciiSpace) != "" || spaceCounts {
		fmt.Fprintf(&w.out, "%q", text)
	}
	w.pending = w.pending[:0]
}
