package apply

import (
	"crypto/sha256"
	"fmt"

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

// Sealed reports whether [Plan.Save] wrote the root's saved plan, under the rules that it has now.
// Whatever such a plan does against a rule, the operator chose.
func Sealed(root *rootmodule.Root) bool {
	return root.Saved != nil && root.Saved.Comment == seal(root)
}
