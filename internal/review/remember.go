package review

import (
	"bytes"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"github.com/tfsift/tfsift/internal/rootmodule"
	"github.com/tfsift/tfsift/model"
)

// secretRounds makes guessing a secret from the cache slow.
const secretRounds = 100_000

// choiceCache keeps the screen's choices in the user's cache directory, each tied to its diff's three values.
type choiceCache struct {
	dir string
	// slowHashes saves hashing the same secrets at every key press.
	slowHashes map[string]string
}

// storedChoices is the file with the choices on one set of roots.
type storedChoices struct {
	Salt string `json:"salt"`
	// State names the version of state that they were made on, if the plans tell. Any apply writes another, also a plain one.
	State   string                        `json:"state,omitempty"`
	Choices map[model.DiffID]storedChoice `json:"choices"`
}

type storedChoice struct {
	Accept      bool   `json:"accept,omitempty"`
	Bulk        bool   `json:"bulk,omitempty"`
	Fingerprint string `json:"seal"`
}

func newChoiceCache(cacheDir string) *choiceCache {
	c := &choiceCache{slowHashes: map[string]string{}}
	if cacheDir != "" {
		c.dir = filepath.Join(cacheDir, "decisions-1")
	}
	return c
}

// Remembered returns the stored choices whose diffs are unchanged in the latest review.
func (s *Session) Remembered() model.Choices {
	stored, choices := s.choices.read(s.roots), model.Choices{}
	if state := stateVersion(s.roots); state != "" && stored.State != "" && state != stored.State {
		return choices
	}
	for i := range s.review.Diffs {
		d := &s.review.Diffs[i]
		if c, isStored := stored.Choices[d.ID]; isStored && c.Fingerprint == s.choices.fingerprint(d, stored.Salt) {
			choices[d.ID] = c.choice()
		}
	}
	return choices
}

func (c storedChoice) choice() model.Choice {
	if c.Accept {
		return model.Choice{Decision: model.Accept, Bulk: c.Bulk}
	}
	return model.Choice{Decision: model.Ignore, Bulk: c.Bulk}
}

// Remember stores the choices on the latest review, in place of the earlier ones.
func (s *Session) Remember(choices model.Choices) error {
	stored := storedChoices{Salt: s.choices.read(s.roots).Salt, State: stateVersion(s.roots), Choices: map[model.DiffID]storedChoice{}}
	for i := range s.review.Diffs {
		d := &s.review.Diffs[i]
		if choice := choices[d.ID]; choice.Decision != model.Undecided {
			stored.Choices[d.ID] = storedChoice{Accept: choice.Decision == model.Accept, Bulk: choice.Bulk, Fingerprint: s.choices.fingerprint(d, stored.Salt)}
		}
	}
	if err := s.choices.write(s.roots, stored); err != nil {
		return fmt.Errorf("cannot keep your decisions; set TFSIFT_CACHE_DIR to a writable directory: %w", err)
	}
	return nil
}

// Forget ends the stored choices on a root that has been applied. The version of state would
// miss an apply that changed nothing, and one of a plan that does not name its state.
func Forget(root *rootmodule.Root) {
	if c := newChoiceCache(root.Options().CacheDir); c.dir != "" {
		_ = os.Remove(c.file([]*rootmodule.Root{root})) // there may be none
	}
}

// stateVersion is empty for plan JSON and for an encrypted plan.
func stateVersion(roots []*rootmodule.Root) (version string) {
	for _, r := range roots {
		if r.Saved != nil && r.Saved.Sources != nil {
			version += fmt.Sprint(r.Saved.Serial, " ")
		}
	}
	return version
}

// fingerprint returns a hash of what the operator decided on.
func (c *choiceCache) fingerprint(d *model.Diff, salt string) string {
	decided := model.ListValue(model.StringValue(string(d.Action)), model.BoolValue(d.ForcesReplacement), d.Previous, d.Live, d.Desired)
	if d.Ruling.Standing == model.Expired {
		// A choice from before the expiry must not outlive the rule.
		decided = model.ListValue(decided)
	}
	digest := decided.Digest()
	if !decided.HoldsSecret() && !decided.HoldsCredential() {
		return hex.EncodeToString(digest[:16])
	}
	key := salt + string(digest[:])
	if _, done := c.slowHashes[key]; !done {
		slow, _ := pbkdf2.Key(sha256.New, string(digest[:]), []byte(salt), secretRounds, 16) // fails only on a bad length
		c.slowHashes[key] = hex.EncodeToString(slow)
	}
	return c.slowHashes[key]
}

func (c *choiceCache) file(roots []*rootmodule.Root) string {
	hash := sha256.New()
	for _, r := range roots {
		dir, _ := filepath.Abs(r.RulesDir())
		fmt.Fprintf(hash, "%q %q\n", dir, r.Workspace())
	}
	return filepath.Join(c.dir, hex.EncodeToString(hash.Sum(nil)[:16])+".json")
}

// read returns no choices where none can be read.
func (c *choiceCache) read(roots []*rootmodule.Root) storedChoices {
	var stored storedChoices
	if content, err := os.ReadFile(c.file(roots)); c.dir == "" || err != nil || json.Unmarshal(content, &stored) != nil {
		return storedChoices{Salt: rand.Text()}
	}
	return stored
}

func (c *choiceCache) write(roots []*rootmodule.Root, stored storedChoices) error {
	if c.dir == "" {
		return nil
	}
	content, err := json.Marshal(stored)
	if err == nil {
		err = os.MkdirAll(c.dir, 0o700)
	}
	if err != nil {
		return err
	}
	return atomic.WriteFile(c.file(roots), bytes.NewReader(content))
}
