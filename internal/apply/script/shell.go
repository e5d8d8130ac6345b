package script

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/tfsift/tfsift/model"
)

// Shell is a language to print commands in.
type Shell string

// The shells.
const (
	POSIX      Shell = "posix"
	PowerShell Shell = "powershell"
)

// ParseShell reads a shell's name.
func ParseShell(name string) (Shell, error) {
	if shell := Shell(name); shell == POSIX || shell == PowerShell {
		return shell, nil
	}
	return "", fmt.Errorf("%q is not a shell; use posix or powershell", name)
}

var (
	// PowerShell cuts a bare -flag=a.b at the dot, and takes typographic quotes for plain ones.
	bareInPowerShell  = regexp.MustCompile(`^(-{1,2}[A-Za-z][A-Za-z-]*|[A-Za-z][\w./\\-]*)$`)
	quoteInPowerShell = regexp.MustCompile(`['‘’‚‛]`)
)

func (sh Shell) quote(word string) string {
	switch {
	case sh != PowerShell:
		return shellescape.Quote(word)
	case bareInPowerShell.MatchString(word):
		return word
	}
	return "'" + quoteInPowerShell.ReplaceAllString(word, "$0$0") + "'"
}

// word is one argument: a text, and after it the value of an environment variable if one is named.
type word struct{ text, variable string }

func literal(texts ...string) []word {
	words := make([]word, len(texts))
	for i, text := range texts {
		words[i].text = text
	}
	return words
}

func (sh Shell) word(w word) string {
	switch {
	case w.variable == "":
		return sh.quote(w.text)
	case sh == PowerShell:
		return "(" + sh.quote(w.text) + " + $env:" + w.variable + ")"
	}
	return sh.quote(w.text) + `"${` + w.variable + `:?}"`
}

// script is comments, and then commands that each run only if the one before has succeeded.
type script struct {
	comments []string
	// inWorkspace is empty where the selected one is right.
	inWorkspace string
	commands    [][]word
}

// variables names what the commands read from the environment. Nothing runs unless all of it is set.
func (s script) variables() (names []string) {
	for _, w := range slices.Concat(s.commands...) {
		if w.variable != "" && !slices.Contains(names, w.variable) {
			names = append(names, w.variable)
		}
	}
	return names
}

func (sh Shell) format(s script) string {
	var text strings.Builder
	lines := make([]string, len(s.commands))
	for i, words := range s.commands {
		lines[i] = sh.line(words, s.inWorkspace)
	}
	variables := s.variables()
	mayHaveQuotes := len(variables) > 0 || strings.Contains(strings.Join(lines, ""), `"`)
	if sh == PowerShell && mayHaveQuotes {
		// Earlier versions drop the quotes of an instance key on the way to a program.
		text.WriteString("#Requires -Version 7.3\n")
	}
	for _, comment := range s.comments {
		text.WriteString("# " + model.Printable(comment) + "\n")
	}
	switch {
	case len(lines) == 0:
	case sh != PowerShell:
		text.WriteString(strings.Join(lines, " &&\n") + "\n")
	default:
		if len(variables) > 0 {
			text.WriteString("& {\n") // without a block, pasted lines would go on after the throw
		}
		for _, name := range variables {
			text.WriteString("if (-not $env:" + name + ") { throw '" + name + " is not set' }\n")
		}
		if s.inWorkspace != "" {
			text.WriteString("$env:TF_WORKSPACE = '" + quoteInPowerShell.ReplaceAllString(s.inWorkspace, "$0$0") + "'\n")
		}
		text.WriteString(lines[0] + "\n")
		for _, line := range lines[1:] {
			text.WriteString("if ($LASTEXITCODE -eq 0) { " + line + " }\n")
		}
		if len(variables) > 0 {
			text.WriteString("}\n")
		}
	}
	return text.String()
}

func (sh Shell) line(words []word, workspace string) string {
	quoted := make([]string, len(words))
	for i, w := range words {
		quoted[i] = sh.word(w)
	}
	line := strings.Join(quoted, " ")
	switch {
	case sh == PowerShell && quoted[0] != words[0].text:
		return "& " + line
	case sh != PowerShell && workspace != "":
		return "TF_WORKSPACE=" + sh.quote(workspace) + " " + line
	}
	return line
}
