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

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/ui/internal/text"
)

// edit opens the source of a diff.
func (a *app) edit(d *model.Diff) {
	editor := cmp.Or(strings.TrimSpace(os.Getenv("EDITOR")), strings.TrimSpace(os.Getenv("VISUAL")))
	switch {
	case d.Source.File == "":
		a.say(text.Plain, "The file is not known for this change. Name the configuration's directory with -C.")
	case editor == "":
		a.say(text.Plain, "Set $EDITOR to open "+view.Relative(d.Source).String()+".")
	default:
		a.emit(tea.ExecProcess(editorCommand(editor, d.Source), func(err error) tea.Msg {
			return callback(func() {
				if err != nil {
					a.say(text.Caution, "$EDITOR failed: "+err.Error())
				} else {
					a.say(text.Plain, "If you changed the configuration, R plans again.")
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
