package git

import (
	"bytes"
	"encoding/hex"
	"io"
	"slices"
	"strconv"
	"strings"
)

// maxObjectSize keeps an archive or a binary in an old commit from taking all memory.
const maxObjectSize = 64 << 20

// Read returns an object's content.
func (r *Repository) Read(object Hash) ([]byte, error) {
	if r.objects == nil {
		var err error
		if r.objects, err = startReader(r.checkout.Top, "cat-file", "--batch"); err != nil {
			return nil, err
		}
	}
	r.objects.ask(string(object) + "\n")
	content, ok := r.objects.object()
	if !ok {
		// In a partial clone git ends at an object that it may not fetch.
		r.objects.stop()
		r.objects = nil
		return nil, ErrMissing
	}
	return content, nil
}

// object reads one answer of cat-file: "HASH TYPE SIZE", the content and a line end.
func (r *reader) object() (content []byte, ok bool) {
	header, _ := r.answers.ReadString('\n') // empty if git has ended
	size, err := strconv.Atoi(strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:]))
	if err != nil || size > maxObjectSize {
		return nil, false
	}
	content = make([]byte, size+1)
	_, err = io.ReadFull(r.answers, content)
	return content[:size], err == nil
}

// Description is what a commit says of itself. Its texts are as they are stored, and not yet printable.
type Description struct {
	Tree            Hash
	Author, Subject string
}

// Describe reads a commit.
func (r *Repository) Describe(commit Hash) (Description, error) {
	content, err := r.Read(commit)
	headers, message, _ := strings.Cut(string(content), "\n\n")
	var d Description
	d.Subject, _, _ = strings.Cut(strings.TrimSpace(message), "\n")
	d.Subject = strings.TrimSpace(d.Subject)
	for line := range strings.SplitSeq(headers, "\n") {
		switch name, value, _ := strings.Cut(line, " "); name {
		case "tree":
			d.Tree = Hash(value)
		case "author":
			d.Author, _, _ = strings.Cut(value, " <")
		}
	}
	return d, err
}

// Kind says what a directory's entry is.
type Kind uint8

// The kinds of entry.
const (
	File Kind = iota
	Dir
	Link
	Submodule
)

var kindsByMode = map[string]Kind{"40000": Dir, "120000": Link, "160000": Submodule}

// Entry is one name in a directory.
type Entry struct {
	Name string
	Kind Kind
	Hash Hash
}

// List returns the entries of a tree, sorted by name.
func (r *Repository) List(tree Hash) ([]Entry, error) {
	content, err := r.Read(tree)
	hashLen := len(tree) / 2
	var entries []Entry
	// Each entry is "MODE NAME", a zero byte and the hash in binary.
	for {
		header, rest, found := bytes.Cut(content, []byte{0})
		if !found || len(rest) < hashLen {
			break
		}
		mode, name, _ := strings.Cut(string(header), " ")
		entries, content = append(entries, Entry{name, kindsByMode[mode], Hash(hex.EncodeToString(rest[:hashLen]))}), rest[hashLen:]
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, err
}
