package apply

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/tfsift/tfsift/internal/rootmodule"
)

// seal is the zip comment of a plan that was checked under a root's rules. The engines do not read it.
func seal(root *rootmodule.Root) string {
	hash := sha256.New()
	for _, rule := range root.Rules.Rules {
		fmt.Fprintln(hash, rule.Selector, rule.Always, rule.Expires.Unix())
	}
	return fmt.Sprintf("checked by tfsift under rules %x", hash.Sum(nil)[:16])
}

// sealed returns a saved plan with the seal. An encrypted one is no zip, and stays as it is.
func sealed(saved []byte, seal string) []byte {
	archive, err := zip.NewReader(bytes.NewReader(saved), int64(len(saved)))
	if err != nil {
		return saved
	}
	// A zip ends with its comment, after two bytes for the comment's length.
	end := len(saved) - len(archive.Comment) - 2
	return slices.Concat(saved[:end], binary.LittleEndian.AppendUint16(nil, uint16(len(seal))), []byte(seal))
}

// Sealed reports whether [Plan.Save] wrote the root's saved plan, under the rules that it has now.
// Whatever such a plan does against a rule, the operator chose.
func Sealed(root *rootmodule.Root) bool {
	archive, err := zip.OpenReader(root.SavedFile)
	if err != nil {
		return false
	}
	defer archive.Close()
	return archive.Comment == seal(root)
}
