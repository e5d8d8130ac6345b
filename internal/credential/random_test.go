package credential

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tfsift/tfsift/model"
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

func TestAPasswordWithSymbolsIsNoticed(t *testing.T) {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!@#$%&*()-_=+[]{}<>:?"
	random := rand.New(rand.NewChaCha8([32]byte{}))
	for range 20000 {
		password := make([]byte, 16)
		for i := range password {
			password[i] = alphabet[random.IntN(len(alphabet))]
		}
		if !MayHaveGenerated("login " + string(password)) {
			t.Errorf("missed %s", password)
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

func TestAGeneratedCredentialIsKnownWhateverItsLetters(t *testing.T) {
	for _, id := range []string{"kqzHWPTXmvbrAZLNdfgw", "kqzhwptxmvbr", "kHWPtXmq"} {
		for name, text := range map[string]string{"api_key": id, "password": base64.StdEncoding.EncodeToString([]byte(id)), "url": "redis://application:" + id + "@cache.example.test:6379"} {
			secrets := NewSecrets()
			Remember(secrets, Mark(name, model.StringValue(text)))
			RememberGenerated(secrets, model.MapValue(model.Entry{Key: "id", Value: model.StringValue(id)}))
			if got := secrets.Redact("[id=" + id + "]"); got != "[id=(sensitive)]" {
				t.Errorf("for %s, got %s", text, got)
			}
		}
	}
}

func TestTheSuffixOfANameBesideASecretIsShown(t *testing.T) {
	const suffix = "4f9a01bc"
	secrets, entry := NewSecrets(), func(key, text string) model.Entry { return model.Entry{Key: key, Value: model.StringValue(text)} }
	RememberFields(secrets, `{"bucket":"logs-`+suffix+`"}`)
	RememberOutput(secrets, model.MapValue(entry("username", "app_"+suffix), entry("password", "Zq7hush92LmPz")).MarkSensitive())
	RememberGenerated(secrets, model.MapValue(entry("hex", suffix)))
	if text := "assets-" + suffix + " logs-" + suffix; secrets.Redact(text) != text {
		t.Errorf("got %s", secrets.Redact(text))
	}
}
