package credential_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/model"
)

const (
	someUUID = "3f2b8c1e-7a4d-4e9b-b6c5-1d0a9e8f7c2b"
	someHash = "9f8e7d6c5b4a32109f8e7d6c5b4a32109f8e7d6c"
)

var generatedValues = []string{"Xk9Lm2Qw7Rt4Zp8Vb3", "Xk9!Lm2#Qw7%Rt4", "Xk9Lm2/Qw7+Rt4Zp8Vb3Q=", "Xk9-Lm2Qw7_Rt4Zp8", someUUID, someHash}

func TestACredentialsWordAnywhereInAName(t *testing.T) {
	for _, name := range []string{
		"API_KEY_STRIPE", "GITHUB_TOKEN_CI", "clientSecretGoogle", "DB_PASS_READONLY", "DBPASS", "SMTPPW", "token2", "STRIPE_KEY_LIVE",
		"VAULT_SECRET_ID", "approle_secret_id", "/app/secret/stripe", "IMAGE_API_TOKEN_CI",
	} {
		for _, value := range generatedValues {
			if !credential.Mark(name, model.StringValue(value)).Hidden() {
				t.Errorf("%s = %s is shown", name, value)
			}
		}
		for _, value := range []string{
			"production", "AllowReadOfDbSecretInProd", "prod/db-password-4f9a01bc", "sg-0a1b2c3d4e5f6a7b8", "sha256:" + someHash,
			"arn:aws:kms:eu-west-1:1:key/" + someUUID, "https://a.example.com/" + someHash, "d1a2b3c4e5f6g7.cloudfront.net",
			"ocid1.vaultsecret.oc1.iad.a1b2c3d4e5f6g7h8", "2027-01-02T03:04:05Z", "acme/auth:" + someHash, "auth@sha256:" + someHash, "eu-west-1_Xk9Lm2Qw7",
		} {
			if credential.Mark(name, model.StringValue(value)).Hidden() {
				t.Errorf("%s = %s is hidden", name, value)
			}
		}
	}
}

func TestNamesOfRandomValuesThatAreNoCredentials(t *testing.T) {
	for _, name := range []string{
		"kms_key_id", "KMS_KEY_BACKUP", "secret_id", "secret_ids", "secret_version", "ACCESS_KEY_ID_CI", "oauth_client_id", "token_sha256",
		"ssh_key_fingerprint", "checksum/secret-env", "auth_image_tag", "public_key_admin", "tokenizer", "author", "key_vault_tenant",
	} {
		if credential.Mark(name, model.StringValue(someHash)).Hidden() {
			t.Errorf("%s is hidden", name)
		}
	}
}

func TestAGeneratedWordNearACredentialsName(t *testing.T) {
	for _, form := range []string{
		"Uid=sa;Pwd={SLOT};", "DB_PASSWORD=SLOT", "export DB_PASSWORD=${DB_PASSWORD:-SLOT}", "aws configure set aws_secret_access_key SLOT",
		"define('DB_PASSWORD', 'SLOT');", "curl -H 'PRIVATE-TOKEN:SLOT' https://example.com", `token := "SLOT"`, `getenv("API_KEY_STRIPE", "SLOT")`,
		"ENV GITHUB_TOKEN_CI SLOT", "the password is SLOT", "put-parameter --name /db/password --value SLOT", `run \"password\": \"SLOT\"`,
		"<password><![CDATA[SLOT]]></password>", "postgres://app:SLOT@db:5432/x", "echo SLOT | docker login -u ci --password-stdin",
		"printf '%s' 'SLOT' | gh auth login --with-token",
	} {
		for _, secret := range generatedValues {
			text := strings.ReplaceAll(form, "SLOT", secret)
			if found := credential.Find(model.StringValue(text)); !slices.Contains(found, secret) {
				t.Errorf("found %q in %q", found, text)
			}
			if got, want := credential.NewSecrets().Redact(text), strings.ReplaceAll(form, "SLOT", "(sensitive)"); got != want {
				t.Errorf("%q became %q", text, got)
			}
		}
	}
}

func TestWhereAValueStartsAndEnds(t *testing.T) {
	for text, want := range map[string]string{
		"DB_PASSWORD=-Xk9Lm2Qw7Rt4Zp8":               "-Xk9Lm2Qw7Rt4Zp8",
		"run ${DB_PASSWORD:-hush}":                   "hush",
		"define('DB_PASSWORD', '(Xk9&Lm2]Qw7:Rt4');": "(Xk9&Lm2]Qw7:Rt4",
	} {
		if found := credential.Find(model.StringValue(text)); !slices.Equal(found, []string{want}) {
			t.Errorf("found %q in %q", found, text)
		}
	}
}

func TestWhatOnlyStandsNearACredentialsName(t *testing.T) {
	for _, text := range []string{
		"arn:aws:secretsmanager:eu-west-1:1:secret:Db1A2B3C4D-Xk9Lm2", "password=arn:aws:secretsmanager:eu-west-1:1:secret:Db1A2B3C4D-Xk9Lm2",
		"docker pull acme/auth:" + someHash, "image: token-service:" + someHash, "acme/auth@sha256:" + someHash, "--kms-key-id " + someUUID,
		"KMS key " + someUUID, "secret version " + someUUID, "reading secret (prod/db-4f9a01bc)", "# new token\n" + someHash,
		"aws_ssm_parameter.token_ci: Creation complete after 1s [id=" + someUUID + "]", "invalid token, request id: " + someUUID,
		"Xk9Pw2Qw7Rt4Zp8Vb3 " + someHash, "DB_PASSWORD=${DB_PASSWORD:-}", "TOKEN=${TOKEN:-$CI_TOKEN}", "TOKEN=${TOKEN:?missing}",
		"echo $pass | docker login --password-stdin", "aws ecr get-login-password --region eu-west-1 | docker login --password-stdin",
		"oci://registry:5000/app@sha256:" + someHash, "http://[::1]:80/a@b",
	} {
		if found := credential.Find(model.StringValue(text)); len(found) > 0 {
			t.Errorf("found %q in %q", found, text)
		}
	}
}
