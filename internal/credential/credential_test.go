package credential_test

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/model"
)

func parse(t *testing.T, text string) model.Value {
	t.Helper()
	v, _, ok := document.Parse(text)
	if !ok {
		t.Fatalf("%s is not JSON", text)
	}
	return v
}

func TestCredentialsByTheirNames(t *testing.T) {
	for _, object := range []string{
		`{"db_password": "hush"}`, `{"PGPASSWORD": "hush"}`, `{"DB_PASS": "hush"}`, `{"clientSecret": "hush"}`, `{"app/api-token": "hush"}`,
		`{"SECRET_KEY_BASE": "hush"}`, `{"api_key_v2": "hush"}`, `{"DB_PASSWORD_READONLY": "hush"}`, `{"Authorization": "hush"}`,
		`{"ConnectionString": "hush"}`, `{"STRIPE_KEY": "hush9f8e7d6c5b4a3210"}`, `{"tokens": ["a", "hush"]}`, `{"secrets": {"db": "hush"}}`,
		`{"env": [{"name": "DB_PASSWORD", "value": "hush"}]}`, `{"name": "/app/db/password", "insecure_value": "hush"}`,
		`{"password": {"value": "hush"}}`, `{"args": ["--password", "hush"]}`, `{"object": {"kind": "Secret", "data": {"a": "hush"}}}`,
	} {
		marked := credential.Mark("", parse(t, object))
		if strings.Contains(marked.String(), "hush") || !strings.Contains(marked.RevealJSON(), "hush") || marked.HoldsSecret() {
			t.Errorf("%s prints as %s", object, marked)
		}
		if revealed := marked.RevealCredentials(); !strings.Contains(revealed.String(), "hush") {
			t.Errorf("%s stays hidden as %s", object, revealed)
		}
		if redacted := marked.RedactCredentials(); !redacted.HoldsSecret() || !redacted.Equal(marked) {
			t.Errorf("%s is redacted as %s", object, redacted)
		}
	}
}

func TestAPasswordOfDigitsInADocument(t *testing.T) {
	text := credential.Mark("", model.StringValue("port: 5432\npassword: 20241224\n"))
	if got := credential.MarkInDocument(text, parse(t, text.Reveal())).String(); got != `{"password": (sensitive), "port": 5432}` {
		t.Errorf("it prints as %s", got)
	}
}

func TestWhatOnlySoundsLikeACredential(t *testing.T) {
	for _, object := range []string{
		`{"max_tokens": 4096}`, `{"password_length": 1024}`, `{"token": 60}`, `{"token": "(sensitive value)"}`, `{"secret_name": "db"}`,
		`{"existingSecret": "db"}`, `{"password_policy": "strict"}`, `{"token_ttl": "1h"}`, `{"http_tokens": "required"}`,
		`{"bypass": "AzureServices"}`, `{"partition_key": "customer_identifier"}`, `{"s3_key": "releases/app-2024.zip"}`, `{"auth": "none"}`,
		`{"public_key": "AAAAC3NzaC1lZDI1NTE5AAAAIK0w"}`, `{"password": "arn:aws:ssm:eu-west-1:1:parameter/db"}`, `{"password": "${DB_PASSWORD}"}`,
		`{"secrets": [{"name": "DB_PASSWORD", "valueFrom": "db"}]}`, `{"arn": "arn:aws:secretsmanager:eu-west-1:1:secret:db-AbC123"}`,
		`{"url": "https://example.com:8443/a@b"}`, `{"kind": "ConfigMap", "data": {"a": "b"}}`, `{"description": "Basic settings of the app"}`,
		`{"description": "Resets the password of a user"}`, `{"policy": "{\"Action\":[\"iam:PassRole\",\"secretsmanager:DescribeSecret\"]}"}`,
	} {
		if marked := credential.Mark("", parse(t, object)); marked.HoldsCredential() {
			t.Errorf("%s prints as %s", object, marked)
		}
	}
}

func TestCredentialsInTextOfAnyFormat(t *testing.T) {
	const secret = "hush-Kx42-0123456789"
	for _, text := range []string{
		"postgres://app:SLOT@db/app", "redis://:SLOT@cache", "app:SLOT@tcp(db:3306)/app", "https://example.com/hook?x=1&token=SLOT&y=2",
		"Server=db;User Id=app;Password=SLOT;", "#!/bin/sh\nexport API_TOKEN='SLOT'\n", "login --password SLOT --user app", "machine h login u password SLOT",
		"[db]\npassword = SLOT\r\n", "db.password=SLOT", `url = "https://example.com/?sig=SLOT"`, `curl -H "Authorization: Bearer SLOT"`,
		`{"db":{"password":"SLOT"}}`, `{"tokens":["SLOT"]}`, `[{"name":"DB_PASSWORD","value":"SLOT"}]`, "db:\n  password: SLOT # rotated\n",
		"db:\n  password: |-\n    SLOT\n", "env:\n- name: API_KEY\n  value: SLOT\n", "<db><password>SLOT</password></db>", `<add key="ApiKey" value="SLOT"/>`,
		"-----BEGIN RSA PRIVATE KEY-----SLOT-----END RSA PRIVATE KEY-----", "https://hooks.slack.com/services/SLOT",
	} {
		text = strings.ReplaceAll(text, "SLOT", secret)
		for _, form := range []string{text, base64.StdEncoding.EncodeToString([]byte(text))} {
			if found := credential.Find(model.StringValue(form)); !slices.Contains(found, secret) {
				t.Errorf("found %q in %q", found, form)
			}
		}
	}
	for _, token := range []string{"glpat-" + secret, "eyJhbGciOiJub25lIn0.eyJzdWIiOiJhIn0.c2lnbmF0dXJl", "$2b$12$" + strings.Repeat("a", 53)} {
		if found := credential.Find(model.StringValue("use " + token + " here")); !slices.Contains(found, token) {
			t.Errorf("found %q around %q", found, token)
		}
	}
}

func FuzzMarkKeepsTheValue(f *testing.F) {
	f.Add("db_password", "a: 1\ntoken: x\n")
	f.Add("--", `{"name":"SECRET","value":"postgres://u:p@h"}`)
	f.Fuzz(func(t *testing.T, name, text string) {
		v := model.MapValue(model.Entry{Key: name, Value: model.StringValue(text)})
		marked := credential.Mark(name, v)
		if !marked.Equal(v) || marked.RevealCredentials().String() != v.String() {
			t.Errorf("%s became %s", v, marked.RevealJSON())
		}
		credential.LinesOf(marked.Get(name)).Redact(text)
	})
}
