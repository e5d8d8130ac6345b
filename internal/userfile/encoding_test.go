package userfile_test

import (
	"testing"

	"github.com/tfsift/tfsift/internal/userfile"
)

func TestAnEditKeepsTheEncodingAndTheMark(t *testing.T) {
	for _, c := range []struct{ name, content, text, edited string }{
		{"UTF-8", "é\r\n", "é\r\n", "é\r\nx"},
		{"UTF-8 with a mark", "\xef\xbb\xbfé\r\n", "é\r\n", "\xef\xbb\xbfé\r\nx"},
		{"UTF-16, little-endian", "\xff\xfe\xe9\x00\r\x00\n\x00", "é\r\n", "\xff\xfe\xe9\x00\r\x00\n\x00x\x00"},
		{"UTF-16, big-endian", "\xfe\xff\x00\xe9\x00\n", "é\n", "\xfe\xff\x00\xe9\x00\n\x00x"},
		{"a byte that is not UTF-8", "# \xe9\n", "# \xe9\n", "# \xe9\nx"},
		{"only a mark", "\xff\xfe", "", "\xff\xfex\x00"},
		{"empty", "", "", "x"},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := userfile.Decode([]byte(c.content))
			if string(text) != c.text {
				t.Errorf("the text is %q, want %q", text, c.text)
			}
			edited, err := userfile.EncodeLike([]byte(c.content), append(text, 'x'))
			if err != nil || string(edited) != c.edited {
				t.Errorf("the edited content is %q (%v), want %q", edited, err, c.edited)
			}
		})
	}
}

func TestBrokenUTF16IsReadButNotEdited(t *testing.T) {
	for _, content := range []string{"\xff\xfea\x00\x00\xd8", "\xff\xfea\x00b"} {
		text := userfile.Decode([]byte(content))
		if string(text) != "a\ufffd" {
			t.Errorf("the text of %q is %q", content, text)
		}
		if edited, err := userfile.EncodeLike([]byte(content), text); err == nil {
			t.Errorf("%q was rewritten as %q", content, edited)
		}
	}
}
