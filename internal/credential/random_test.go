package credential

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestGeneratedSecretsAreHidden(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for range 2000 {
		key := make([]byte, 16)
		_, _ = random.Read(key) // it never fails
		uuid := fmt.Sprintf("%x-%x-%x-%x-%x", key[:4], key[4:6], key[6:8], key[8:10], key[10:])
		for _, secret := range []string{hex.EncodeToString(key), base64.StdEncoding.EncodeToString(key), uuid} {
			if got := HideRandomWords(`saving "`+secret+`" failed`, ""); got != `saving "(sensitive)" failed` {
				t.Errorf("for %s, got %s", secret, got)
			}
		}
	}
}

func TestTheProseOfAnErrorStays(t *testing.T) {
	const message = `Error: creating RDS DB Instance (shop7db2a): operation error RDS: CreateDBInstance, https response error StatusCode: 400, ` +
		`InvalidParameterValue: ec2:DescribeSubnets in eu-west-1 at 2027-01-01T07:19:18.123456Z.\nStorageAccountAlreadyTaken`
	if got := HideRandomWords(message, `{"identifier":"shop7db2a"}`); got != message {
		t.Errorf("got %s", got)
	}
}
