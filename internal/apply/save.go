package apply

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// Save copies the plan to a file that only the user can read, and tells the baseline what
// applying that file will do. The plan must have been prepared with [Options.EvenIfEmpty].
func (p *Plan) Save(file string, selection model.Selection, stderr io.Writer) error {
	if err := copyPlan(p.planned.SavedFile, file, seal(p.decisions.Root, selection)); err != nil {
		return err
	}
	p.recordSaved(stderr)
	return nil
}

// copyPlan never leaves a part of a plan.
func copyPlan(saved, file, seal string) error {
	output, _ := os.Stdout.Stat() // a closed one is the same as no file
	info, err := os.Stat(file)
	if isSpecial := err == nil && !info.Mode().IsRegular(); isSpecial || os.SameFile(info, output) {
		return fmt.Errorf("a saved plan holds secrets, so tfsift writes it only to a file of its own, and not to %s", file)
	}
	content, err := os.ReadFile(saved)
	if err == nil {
		file, err = behindLink(file)
	}
	if err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(file), ".tfsift-plan-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", file, errors.Unwrap(err))
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(planparse.WithComment(content, seal))
	if err = errors.Join(err, temp.Close()); err != nil {
		return fmt.Errorf("cannot write %s: %w", file, err)
	}
	return os.Rename(temp.Name(), file)
}

// behindLink returns the file that a symbolic link leads to, which it makes if need be. Any other file is itself.
func behindLink(file string) (string, error) {
	if _, err := os.Readlink(file); err != nil {
		return file, nil
	}
	target, err := os.OpenFile(file, os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return "", err
	}
	defer target.Close()
	return filepath.EvalSymlinks(file)
}

// Discard removes file if it is a saved plan. Anything else is left alone.
func Discard(file string) (removed bool, err error) {
	if !isSavedPlan(file) {
		return false, nil
	}
	target, err := behindLink(file)
	if err == nil {
		err = os.Remove(target)
	}
	if err != nil {
		return false, fmt.Errorf("do not apply %s, which is not the checked plan and could not be removed: %w", file, errors.Unwrap(err))
	}
	return true, nil
}

func isSavedPlan(file string) bool {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return false
	}
	content, _ := os.ReadFile(file) // what cannot be read cannot be applied
	_, err := planparse.ReadSaved(bytes.NewReader(content), int64(len(content)))
	return err == nil
}

const sealStart = "checked by tfsift"

// SavedByTfsift reports whether [Plan.Save] wrote the root's saved plan, under whatever rules. Such a plan may have overrides that the configuration lacks.
func SavedByTfsift(root *rootmodule.Root) bool {
	return root.Saved != nil && strings.HasPrefix(root.Saved.Comment, sealStart)
}

// seal is the zip comment of a plan that was checked under a root's rules and a selection. The engines do not read it.
func seal(root *rootmodule.Root, selection model.Selection) string {
	hash := sha256.New()
	for _, rule := range root.Rules.Rules {
		fmt.Fprintln(hash, rule.Selector, rule.Always, rule.Expires.Unix())
	}
	text := fmt.Sprintf("%s under rules %x", sealStart, hash.Sum(nil)[:16])
	// An answer narrows nothing, so it may be given for the plan alone.
	narrows := func(selectors []model.Selector) []model.Selector {
		return slices.DeleteFunc(slices.Clone(selectors), func(s model.Selector) bool { return s.Has(model.IsFacet) })
	}
	if accept, ignore := narrows(selection.Accept), narrows(selection.Ignore); len(accept)+len(ignore) > 0 {
		text += fmt.Sprintf(" and selectors %x", sha256.Sum256(fmt.Appendf(nil, "%q %q", accept, ignore)))
	}
	return text
}

// Sealed reports whether [Plan.Save] wrote the root's saved plan, under the rules that it has now, and with the selection if there is one.
// Whatever such a plan does against a rule, the operator chose.
func Sealed(root *rootmodule.Root, selection model.Selection) bool {
	return root.Saved != nil && strings.HasPrefix(root.Saved.Comment, seal(root, selection))
}
