package history

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/history/git"
	"github.com/tfsift/tfsift/internal/tfconfig/diff"
	"github.com/tfsift/tfsift/internal/userfile"
)

// footprint is what an evaluation has read of one commit. A parent that differs in nothing
// of it gives the same values, so it is neither parsed nor evaluated. That is what makes ten
// thousand commits cheap. The methods that record accept a nil footprint, which records nothing.
type footprint struct {
	// passages has the declarations and whole files that were read, in that order.
	passages []*passage
	// paths has the files and directories in which any change counts.
	paths []string
	// searches has what was looked for in directories. It must not turn up in another file there.
	searches []search

	// lost says why something could not be read, and broken names a file that does not parse.
	lost   error
	broken string
}

// passage is whole lines of a file: a declaration, or all of it.
type passage struct {
	// id is the same in every commit, wherever the lines are.
	id      passageID
	content *content
	// text is as the file stores it, and piece the same as it was parsed.
	text  []byte
	piece diff.Piece
	// inLocals is set for a local value, whose lines could also be a resource's argument.
	inLocals bool
}

// passageID names a declaration, such as var.size, within its module call. A whole file has only a path.
type passageID struct{ module, name, path string }

// search is a look for a declaration among the files of one kind in a directory.
type search struct {
	dir     string
	among   func(name string) bool
	pattern *pattern
	// except is the file in which the declaration was found.
	except string
}

// pattern tells, without parsing, whether a file may have a declaration.
type pattern struct {
	word   []byte
	native *regexp.Regexp
}

func (p *pattern) mayBeIn(c *content) bool {
	raw := c.raw
	isUTF16 := len(raw) > 0 && raw[0] >= 0xfe
	if !bytes.Contains(raw, p.word) {
		return isUTF16
	}
	return isUTF16 || strings.HasSuffix(c.path, ".json") || p.native.Match(raw)
}

// size grows whenever more is read.
func (f *footprint) size() int { return len(f.passages) + len(f.paths) + len(f.searches) }

func (f *footprint) watchPath(name string) {
	if f != nil && !slices.Contains(f.paths, name) {
		f.paths = append(f.paths, name)
	}
}

func (f *footprint) readWhole(c *content) {
	id := passageID{path: c.path}
	if f != nil && f.passage(id) == nil {
		f.passages = append(f.passages, wholeFile(id, c))
	}
}

func (f *footprint) passage(id passageID) *passage {
	if i := slices.IndexFunc(f.passages, func(p *passage) bool { return p.id == id }); i >= 0 {
		return f.passages[i]
	}
	return nil
}

func (f *footprint) fail(err error) {
	if f != nil && err != nil && !errors.Is(err, fs.ErrNotExist) {
		f.lost = err
	}
}

// dirs returns the directories whose changes may touch the footprint.
func (f *footprint) dirs() (dirs []string) {
	for _, p := range f.passages {
		if p.content.hash != "" {
			dirs = append(dirs, path.Dir(p.content.path))
		}
	}
	for _, name := range f.paths {
		dirs = append(dirs, path.Dir(name))
	}
	for _, s := range f.searches {
		dirs = append(dirs, s.dir)
	}
	return dirs
}

// touchedBy reports whether a parent in which a file differs may give other values.
func (f *footprint) touchedBy(change git.Change, files *files) bool {
	before := func() *content { return files.read(object{change.Path, change.Before}) }
	overlaps := func(name string) bool { return isWithin(change.Path, name) || isWithin(name, change.Path) }
	differs := func(p *passage) bool {
		if p.content.path != change.Path {
			return false
		}
		return change.Before == "" || !change.Regular || !p.isIn(before().raw)
	}
	mayFindMore := func(s search) bool {
		if change.Before == "" || s.except == change.Path || !s.among(path.Base(change.Path)) || s.dir != path.Dir(change.Path) {
			return false
		}
		return !change.Regular || before().err != nil || s.pattern.mayBeIn(before())
	}
	return slices.ContainsFunc(f.paths, overlaps) || slices.ContainsFunc(f.passages, differs) || slices.ContainsFunc(f.searches, mayFindMore)
}

// isIn reports whether another version of the passage's file has it unchanged.
func (p *passage) isIn(other []byte) bool {
	if len(p.text) == len(p.content.raw) {
		return bytes.Equal(other, p.text)
	}
	at := bytes.Index(other, p.text)
	startsMidLine := at > 0 && other[at-1] != '\n'
	if at < 0 || startsMidLine {
		return false
	}
	above, end := other[:at], at+len(p.text)
	if !bytes.HasSuffix(p.text, []byte("\n")) && end != len(other) {
		return false // `size = 1` at the end of one file is the start of `size = 10` in the other
	}
	if p.inLocals {
		opened := bytes.LastIndex(above, []byte("locals {"))
		if opened < 0 || bytes.Contains(above[opened:], []byte("\n}")) {
			return false
		}
	}
	return !endsInComment(above)
}

// endsInComment reports whether text may leave a block comment open. An ARN such as "bucket/*" opens none.
func endsInComment(text []byte) bool {
	text = text[bytes.LastIndex(text, []byte(" */"))+1:]
	return bytes.HasPrefix(text, []byte("/*")) || slices.ContainsFunc([]string{"\n/*", " /*", "\t/*", "}/*"}, func(opener string) bool {
		return bytes.Contains(text, []byte(opener))
	})
}

func wholeFile(id passageID, in *content) *passage {
	text := userfile.Decode(in.raw)
	return &passage{id: id, content: in, text: in.raw, piece: diff.PieceOf(text, 0, len(text), nil)}
}

// passageOf returns the lines that a block or an expression stands on. In JSON, where braces far away give lines their meaning, it is the whole file.
func passageOf(id passageID, in *content, syntax hclsyntax.Node) *passage {
	if in.file.IsJSON() || !bytes.Equal(in.file.Text, in.raw) {
		return wholeFile(id, in)
	}
	start, end := bytes.LastIndexByte(in.raw[:syntax.Range().Start.Byte], '\n')+1, len(in.raw)
	if n := bytes.IndexByte(in.raw[syntax.Range().End.Byte:], '\n'); n >= 0 {
		end = syntax.Range().End.Byte + n + 1
	}
	return &passage{id: id, content: in, text: in.raw[start:end], piece: diff.PieceOf(in.raw, start, end, syntax)}
}
