package equiv

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

//go:embed catalogue/*.txt
var catalogueFiles embed.FS

// section is a heading of a catalogue file, with the lines under it.
type section struct {
	file string
	// shape is set where the heading is [@name]: the lines hold below any path that is given that name.
	shape string
	types []string
	lines []line
}

// line says that a comparer, or a shape, holds at some paths.
type line struct {
	entry
	paths []string
}

// entry is a comparer as it holds at one path.
type entry struct {
	name, argument string
	// source names what shows that the entry holds. docs/catalogue.md lists the sources.
	source string
	// strength is the most that a match can have. Different says that the comparer must not be tried.
	strength Strength
	// broad is set for a path that starts with **. Such an entry does not reach into bytes.
	broad bool
	// byUser is set for a line of a rules file, which no ban of the catalogue overrides.
	byUser bool
	when   condition
	*comparer
}

// condition limits an entry to resources whose attribute has one of some values. The zero condition always holds.
type condition struct {
	attribute string
	values    []string
}

func (c condition) holds(resource model.Value) bool {
	return c.attribute == "" || slices.Contains(c.values, resource.Get(c.attribute).Reveal())
}

// continuations joins an indented line to the one before.
var continuations = strings.NewReplacer(",\n  ", ",", "\n  ", " ")

var strengthMarks = map[byte]Strength{'?': Likely, '~': Hint, '!': Different}

// builtInSections panics on a fault in the embedded files, which any test would show.
func builtInSections() []section {
	var all []section
	files, _ := fs.Glob(catalogueFiles, "catalogue/*.txt")
	for _, file := range files {
		text, _ := catalogueFiles.ReadFile(file)
		sections, err := parseSections(file, string(text))
		if err != nil {
			panic(err)
		}
		all = append(all, sections...)
	}
	return all
}

func parseSections(file, text string) ([]section, error) {
	var sections []section
	for row := range strings.Lines(continuations.Replace(strings.ReplaceAll(text, "\r", ""))) {
		switch row = strings.TrimSpace(row); {
		case row == "" || row[0] == '#':
		case strings.HasPrefix(row, "[@"):
			sections = append(sections, section{file: file, shape: strings.Trim(row, "[@]")})
		case row[0] == '[':
			sections = append(sections, section{file: file, types: strings.Fields(strings.Trim(row, "[]"))})
		default:
			l, err := parseLine(row)
			if err != nil || len(sections) == 0 {
				return nil, errors.Join(fmt.Errorf("%s: cannot read %q", file, row), err)
			}
			last := &sections[len(sections)-1]
			last.lines = append(last.lines, l)
		}
	}
	return sections, nil
}

func parseLine(row string) (line, error) {
	row, source, _ := strings.Cut(row, " per ")
	row, clause, _ := strings.Cut(row, " if ")
	strength, marked := strengthMarks[row[0]]
	switch {
	case marked:
		row = row[1:]
	case source != "":
		strength = Proven
	default:
		strength = unproven
	}
	// An argument may hold spaces, and a path holds no parenthesis.
	end := strings.LastIndexByte(row, ')') + 1
	rest, paths, _ := strings.Cut(row[end:], " ")
	e, err := parseEntry(row[:end]+rest, strength)
	e.source = source
	if attribute, values, ok := strings.Cut(clause, "="); ok {
		e.when = condition{attribute, strings.Split(values, "|")}
	}
	if paths == "" {
		err = errors.New("no path")
	}
	return line{e, strings.Fields(paths)}, err
}

// parseEntry reads name or name(argument). The comparer is nil for any other name, which may be a shape's.
func parseEntry(word string, strength Strength) (entry, error) {
	name, argument, opened := strings.Cut(word, "(")
	argument, closed := strings.CutSuffix(argument, ")")
	e := entry{name: name, argument: argument, strength: strength, comparer: comparers[name]}
	if opened != closed {
		return e, fmt.Errorf("%q lacks its closing parenthesis", word)
	}
	if e.comparer == nil || strength == Different {
		return e, nil
	}
	return e, e.parameter.check(name, argument)
}

// expandAll multiplies out braces as a shell does: a{b,c} is ab and ac.
func expandAll(patterns []string) []string {
	var all []string
	for _, pattern := range patterns {
		end := strings.IndexByte(pattern, '}')
		start := strings.LastIndexByte(pattern[:max(end, 0)], '{')
		if start < 0 {
			all = append(all, pattern)
			continue
		}
		for choice := range strings.SplitSeq(pattern[start+1:end], ",") {
			all = append(all, expandAll([]string{pattern[:start] + choice + pattern[end+1:]})...)
		}
	}
	return all
}
