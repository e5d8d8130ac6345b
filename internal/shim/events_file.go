package shim

import (
	"os"
	"strings"

	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/internal/userfile"
)

// jsonIntoFlag has OpenTofu write the events of -json to a file, beside its text.
const jsonIntoFlag = "json-into"

// writeEvents writes that file for the exact plan, or with none for a plan that failed. An apply writes it itself.
func (s *shimRun) writeEvents(exact *rootmodule.Root) error {
	file := s.call.flags.Last(jsonIntoFlag)
	applyFollows := exact != nil && s.call.command != planCommand
	if file == "" || applyFollows {
		return nil
	}
	var later []string
	replaces := exact == nil
	if exact != nil {
		later, replaces = s.events[exact.SavedFile]
	}
	var text strings.Builder
	filter := &baselineFilter{to: &text, dialect: events}
	for line := range strings.Lines(string(s.first.events)) {
		isReplacedChange := replaces && events.partOf(line, progress) == changes
		isOvercomeError := exact != nil && isErrorEvent(line)
		if !isReplacedChange && !isOvercomeError {
			_, _ = filter.Write([]byte(line)) // writing to memory cannot fail
		}
	}
	_, _ = filter.Write([]byte(strings.Join(later, "")))
	return os.WriteFile(userfile.Within(s.dir, file), []byte(text.String()), 0o600)
}
