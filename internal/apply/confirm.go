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

// ApproveOrAsk returns the plan. If it rests on guesses or has surprises, confirm gets the questions and their token, and returns nil to go on.
func (c *Candidate) ApproveOrAsk(confirm func(*Questions) error) (*Plan, error) {
	open := &Questions{decisions: c.decisions, surprises: c.check.Surprises}
	if len(c.decisions.Questions)+len(open.surprises) > 0 {
		var err error
		if open.Token, err = open.token(); err != nil {
			return nil, errors.Join(open, err)
		}
		if err := confirm(open); err != nil {
			return nil, err
		}
	}
	return c.Approve(open.surprises)
}

// token returns a short word that stands for exactly these questions, with these
// values and guesses. It is printed and the values may be secrets, so it is a slow hash.
func (q *Questions) token() (string, error) {
	var keys, ids []string
	for i := range q.surprises {
		keys, ids = append(keys, fmt.Sprint(keyOf(&q.surprises[i]))), append(ids, string(q.surprises[i].ID))
	}
	for _, guess := range q.decisions.Questions {
		keys, ids = append(keys, fmt.Sprint(keyOf(guess.Diff), guess.Guess)), append(ids, string(guess.ID))
	}
	slices.Sort(keys)
	slices.Sort(ids)
	salt := sha256.Sum256([]byte(strings.Join(ids, "\n")))
	token, err := pbkdf2.Key(sha256.New, strings.Join(keys, "\n"), salt[:], tokenRounds, tokenBytes)
	return hex.EncodeToString(token), err
}
