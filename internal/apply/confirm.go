package apply

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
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

// ConfirmationToken returns a short word that stands for exactly these surprises with
// these values. It is printed and the values may be secrets, so it is a slow hash.
func ConfirmationToken(surprises []model.Diff) (string, error) {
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
