package git

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// IsFiltered reports whether git stores a file in another form than it checks out, as with LFS or git-crypt.
func (r *Repository) IsFiltered(name string) bool {
	out, _ := run(r.checkout.Top, "check-attr", "-z", "filter", "ident", "working-tree-encoding", "--", name) // empty if git cannot tell
	// Each answer is the path, the attribute and its value.
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] {
		if fields[2] != "unspecified" && fields[2] != "unset" {
			return true
		}
	}
	return false
}

// CheckedOut returns the object that a file on disk stands for, or nothing if the file was touched after git last looked at it.
// It goes by the time and size in the index, because `git status` would run the file's filter.
func (r *Repository) CheckedOut(name string) Hash {
	info, statErr := os.Stat(filepath.Join(r.checkout.Top, filepath.FromSlash(name)))
	out, err := run(r.checkout.Top, "ls-files", "--stage", "--debug", "--", name)
	if statErr != nil || err != nil {
		return ""
	}
	sameTime := strings.Contains(out, fmt.Sprintf(" mtime: %d:%d\n", info.ModTime().Unix(), info.ModTime().Nanosecond()))
	if !sameTime || !strings.Contains(out, fmt.Sprintf(" size: %d\t", info.Size())) {
		return ""
	}
	return Hash(strings.Fields(out)[1]) // after the mode
}
