package ui

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tfsift/tfsift/model"
)

// edit opens the source of the cursor's diff.
func (p *reviewPage) edit() {
	a, n := p.app, p.list.current()
	editor := cmp.Or(strings.TrimSpace(os.Getenv("EDITOR")), strings.TrimSpace(os.Getenv("VISUAL")))
	switch {
	case n == none:
	case p.list.diffOf(n).Source.File == "":
		a.say(plain, "The file is not known for this diff. Name the configuration's directory with -C.")
	case editor == "":
		a.say(plain, "Set $EDITOR to open "+shortLocation(p.list.diffOf(n).Source)+".")
	default:
		a.emit(tea.ExecProcess(editorCommand(editor, p.list.diffOf(n).Source), func(err error) tea.Msg {
			return callback(func() {
				if err != nil {
					a.say(caution, "$EDITOR failed: "+err.Error())
				} else {
					a.say(plain, "If you changed the configuration, R plans again.")
				}
			})
		}))
	}
}

// editorCommand reads the editor as git does: it may have arguments and quotes. The file never passes through the shell's parser.
func editorCommand(editor string, at model.Location) *exec.Cmd {
	words := strings.Fields(editor)
	arguments := editorArguments(strings.TrimSuffix(filepath.Base(words[0]), ".exe"), at)
	if runtime.GOOS == "windows" {
		return exec.Command(words[0], append(words[1:], arguments...)...)
	}
	return exec.Command("sh", append([]string{"-c", editor + ` "$@"`, "sh"}, arguments...)...)
}

func editorArguments(program string, at model.Location) []string {
	file, line := at.File, strconv.Itoa(max(at.Line, 1))
	if absolute, err := filepath.Abs(file); err == nil {
		file = absolute // so that it cannot pass for an option
	}
	switch program {
	case "code", "code-insiders", "codium", "cursor":
		return []string{"--goto", file + ":" + line}
	case "subl", "zed", "hx", "helix":
		return []string{file + ":" + line}
	case "idea", "goland":
		return []string{"--line", line, file}
	case "notepad":
		return []string{file}
	}
	return []string{"+" + line, file}
}

// shortLocation names a file below the working directory from there.
func shortLocation(at model.Location) string {
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, at.File); err == nil && filepath.IsLocal(relative) {
			at.File = relative
		}
	}
	return at.String()
}
