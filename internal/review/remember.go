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

// memory keeps the screen's choices in the user's cache directory, each tied to its diff's three values.
type memory struct {
	dir string
	// slowSeals saves hashing the same secrets at every key press.
	slowSeals map[string]string
}

// notebook is the stored choices on one set of roots.
type notebook struct {
	Salt    string                `json:"salt"`
	Choices map[model.DiffID]note `json:"choices"`
}

type note struct {
	Accept bool   `json:"accept,omitempty"`
	Bulk   bool   `json:"bulk,omitempty"`
	Seal   string `json:"seal"`
}

func newMemory(cacheDir string) *memory {
	m := &memory{slowSeals: map[string]string{}}
	if cacheDir != "" {
		m.dir = filepath.Join(cacheDir, "decisions-1")
	}
	return m
}

// Remembered returns the stored choices whose diffs are unchanged in the latest review.
func (s *Session) Remembered() model.Choices {
	book, choices := s.memory.read(s.roots), model.Choices{}
	for i := range s.review.Diffs {
		d := &s.review.Diffs[i]
		if n, noted := book.Choices[d.ID]; noted && n.Seal == s.memory.seal(d, book.Salt) {
			choices[d.ID] = n.choice()
		}
	}
	return choices
}

func (n note) choice() model.Choice {
	if n.Accept {
		return model.Choice{Decision: model.Accept, Bulk: n.Bulk}
	}
	return model.Choice{Decision: model.Ignore, Bulk: n.Bulk}
}

// Remember stores the choices on the latest review, in place of the earlier ones.
func (s *Session) Remember(choices model.Choices) error {
	book := notebook{Salt: s.memory.read(s.roots).Salt, Choices: map[model.DiffID]note{}}
	for i := range s.review.Diffs {
		d := &s.review.Diffs[i]
		if choice := choices[d.ID]; choice.Decision != model.Undecided {
			book.Choices[d.ID] = note{Accept: choice.Decision == model.Accept, Bulk: choice.Bulk, Seal: s.memory.seal(d, book.Salt)}
		}
	}
	if err := s.memory.write(s.roots, book); err != nil {
		return fmt.Errorf("cannot keep your decisions; set TFSIFT_CACHE_DIR to a writable directory: %w", err)
	}
	return nil
}

// seal returns a hash of what the operator decided on.
func (m *memory) seal(d *model.Diff, salt string) string {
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
	if _, done := m.slowSeals[key]; !done {
		slow, _ := pbkdf2.Key(sha256.New, string(digest[:]), []byte(salt), secretRounds, 16) // fails only on a bad length
		m.slowSeals[key] = hex.EncodeToString(slow)
	}
	return m.slowSeals[key]
}

func (m *memory) file(roots []*rootmodule.Root) string {
	hash := sha256.New()
	for _, r := range roots {
		dir, _ := filepath.Abs(r.Dir)
		fmt.Fprintf(hash, "%q %q\n", dir, r.Workspace())
	}
	return filepath.Join(m.dir, hex.EncodeToString(hash.Sum(nil)[:16])+".json")
}

// read returns an empty notebook where none can be read.
func (m *memory) read(roots []*rootmodule.Root) notebook {
	var book notebook
	if content, err := os.ReadFile(m.file(roots)); m.dir == "" || err != nil || json.Unmarshal(content, &book) != nil {
		return notebook{Salt: rand.Text()}
	}
	return book
}

func (m *memory) write(roots []*rootmodule.Root, book notebook) error {
	if m.dir == "" {
		return nil
	}
	content, err := json.Marshal(book)
	if err == nil {
		err = os.MkdirAll(m.dir, 0o700)
	}
	if err != nil {
		return err
	}
	return atomic.WriteFile(m.file(roots), bytes.NewReader(content))
}
