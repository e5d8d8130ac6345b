package apply

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// surpriseKey is equal for two surprises that do the same to the same values.
type surpriseKey struct {
	id            model.DiffID
	action        model.Action
	planned       bool
	live, desired model.Digest
}

func keyOf(d *model.Diff) surpriseKey {
	return surpriseKey{d.ID, d.Action, d.Planned, d.Live.Digest(), d.Desired.Digest()}
}

const (
	tokenRounds = 600_000
	tokenBytes  = 6
)

// ApproveOrAsk returns the plan. If it has surprises, confirm gets the refusal and their token, and returns nil to go on.
func (c *Candidate) ApproveOrAsk(confirm func(refusal error, token string) error) (*Plan, error) {
	plan, refusal := c.Approve(nil)
	var mismatch *model.Mismatch
	if !errors.As(refusal, &mismatch) {
		return plan, refusal
	}
	token, err := confirmationToken(mismatch.Surprises)
	if err != nil {
		return nil, errors.Join(refusal, err)
	}
	if err := confirm(refusal, token); err != nil {
		return nil, err
	}
	return c.Approve(mismatch.Surprises)
}

// confirmationToken returns a short word that stands for exactly these surprises with
// these values. It is printed and the values may be secrets, so it is a slow hash.
func confirmationToken(surprises []model.Diff) (string, error) {
	keys, ids := make([]string, len(surprises)), make([]string, len(surprises))
	for i := range surprises {
		keys[i], ids[i] = fmt.Sprint(keyOf(&surprises[i])), string(surprises[i].ID)
	}
	slices.Sort(keys)
	slices.Sort(ids)
	salt := sha256.Sum256([]byte(strings.Join(ids, "\n")))
	token, err := pbkdf2.Key(sha256.New, strings.Join(keys, "\n"), salt[:], tokenRounds, tokenBytes)
	return hex.EncodeToString(token), err
}
