package credential_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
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
		`{"tls_secret": "hush"}`, `{"pull_secret": "hush-9f8e7d6c"}`, `{"client_secret": "hush-2024"}`, `{"log": "Waiting for secret: hush9f8e"}`,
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
		`{"authorization": "AWS_IAM"}`, `{"access_token": "hours"}`, `{"password_rotation_seconds": 86400}`, `{"tls_secret": "wildcard-2024"}`,
		`{"s3_key": "lambda/9f8e7d6c5b4a32109f8e.zip"}`, `{"script": "export PWD=/srv/app"}`, `{"log": "--- PASS: TestS3Upload"}`,
		`{"log": "Waiting for secret: app-db-v2"}`,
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
		"curl -fsS -u app:SLOT https://example.com", "mysql -u app -pSLOT db", "sshpass -p 'SLOT' ssh h", "docker login -u a -p SLOT", "echo app:SLOT | chpasswd",
		"CREATE USER app WITH PASSWORD 'SLOT';", "jdbc:oracle:thin:app/SLOT@db:1521", "https://SLOT@sentry.example.com/1",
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

func TestCredentialsInTheEnginesOutput(t *testing.T) {
	secrets := credential.NewSecrets()
	credential.Remember(secrets, credential.Mark("", parse(t, `{"env": [{"name": "DB_PASSWORD", "value": "postgres"}], "token": "Vq7-kx92Lm",
		"yaml": "size: 1\npassword: plain words\n", "json": "{\"tokens\":[\"sesame\"]}"}`)))
	for given, want := range map[string]string{
		`+ value = "postgres"`:                                                 `+ value = HIDDEN`,
		`+ password: plain words`:                                              `+ HIDDEN`,
		`+ "sesame",`:                                                          `+ HIDDEN,`,
		`Error: xVq7-kx92Lm was refused`:                                       `Error: xHIDDEN was refused`,
		`db_password = "unplanned"`:                                            `db_password = "HIDDEN"`,
		"12:   \x1b[4mt\x1b[0moken = \"unplanned\"":                            `12:   token = "HIDDEN"`,
		`│ var.api_token is "unplanned"`:                                       `│ var.api_token is "HIDDEN"`,
		`(local-exec): PASSWORD=unplanned ./run`:                               `(local-exec): PASSWORD=HIDDEN ./run`,
		`Get "https://app:unplanned@db/x": refused`:                            `Get "https://app:HIDDEN@db/x": refused`,
		"-----BEGIN PRIVATE KEY-----\nMIIB\nAQ==\n-----END PRIVATE KEY-----\n": "-----BEGIN PRIVATE KEY-----\nHIDDEN\nHIDDEN\n-----END PRIVATE KEY-----\n",
		`{"@level":"info","outputs":{"token":{"value":"unplanned"},"v":{"value":"postgres"}}}`: `{"@level":"info","outputs":{"token":{"value":"HIDDEN"},"v":{"value":"HIDDEN"}}}`,
		`{"@message":"it is \"postgres\", token=unplanned"}`:                                   `{"@message":"it is HIDDEN, token=HIDDEN"}`,
	} {
		if got := secrets.ByLine().Redact(given); got != strings.ReplaceAll(want, "HIDDEN", "(sensitive)") {
			t.Errorf("%q became %q", given, got)
		}
	}
	for _, harmless := range []string{
		"aws_db_instance.postgres: Creating...", "aws_ssm_parameter.token: Still creating... [10s elapsed]", "Error: bad password: access denied",
		"+ password = (sensitive value)", "+ token = (known after apply)", "  3:   password = var.password", `resource "random_password" "token" {`,
		"+ secret = jsonencode(", "+ private_key = <<-EOT", "  1: password = aws_ssm_parameter.v2.value", "+ size: 1", `var.token is ""`,
	} {
		if got := secrets.ByLine().Redact(harmless); got != harmless {
			t.Errorf("%q became %q", harmless, got)
		}
	}
}

func TestWhatTheEngineMakesOfACredential(t *testing.T) {
	script := base64.StdEncoding.EncodeToString([]byte("#!/bin/sh\nexport  API_TOKEN=Zx81b64word\n"))
	secrets := credential.NewSecrets()
	credential.Remember(secrets, credential.Mark("", parse(t, `{"db_password": 48151623, "passphrase": "correct horse battery", "script": "`+script+`"}`)))
	const outputs = `{"@level":"info","outputs":{"conn":{"type":["object",{"host":"string","password":"string","token":"number"}],` +
		`"value":{"host":"h","password":%s,"token":%s}},"api_token":{"type":"string","value":%[1]s}},"type":"outputs"}`
	for given, want := range map[string]string{
		`~ copy = 48151623 -> 1`:                          `~ copy = HIDDEN -> 1`,
		`  "token" = 4821,`:                               `  "token" = HIDDEN,`,
		`+ user_data = "` + script + `"`:                  `+ user_data = HIDDEN`,
		"open a/correct horse\nbattery: not found":        "open a/HIDDEN\nHIDDEN: not found",
		"│ it sent Bearer\n│ a1b2c3d4e5f6g7h8 and failed": "│ it sent Bearer\n│ HIDDEN and failed",
		fmt.Sprintf(outputs, `"unplanned"`, "81484956"):   fmt.Sprintf(outputs, `"HIDDEN"`, `"HIDDEN"`),
	} {
		if got := secrets.ByLine().Redact(given); got != strings.ReplaceAll(want, "HIDDEN", "(sensitive)") {
			t.Errorf("%q became %q", given, got)
		}
	}
}

// In each text, «this» is what must be hidden.
func TestThePartsOfAMarkedSecret(t *testing.T) {
	secrets := credential.NewSecrets()
	for _, secret := range []string{
		`{"user":"app","port":5432,"Effect":"Allow","word":"sesame","k":"Zq7x4","pem":"abc\ndef\n","image_id":"ami-0a1b2c3d"}`,
		"line one is long\nPn5w3\nend", "open: sesame\npin: 4821\n", `[1.50]`,
	} {
		secrets.Add(model.StringValue(secret).MarkSensitive())
	}
	hidden := regexp.MustCompile(`«[^»]*»`)
	for reason, text := range map[string]string{
		"a copy of JSON":          "~ a = jsonencode(\n {\n - port = «5432»\n - pem = <<-EOT\n «abc»\n «def»\n EOT\n - word = «\"sesame\"»\n }\n) -> null\nport = 5432\n",
		"one changed field":       "~ a = jsonencode(\n ~ {\n \x1b[33m~\x1b[0m word = «\"Allow\"» \x1b[33m->\x1b[0m «\"sesame\"»\n # (5 unchanged attributes hidden)\n }\n)\n",
		"YAML repeated as JSON":   "+ a = jsonencode(\n {\n + open = «\"sesame\"»\n + pin = «4821»\n }\n)\n",
		"a number printed anew":   "+ a = jsonencode(\n [\n + «1.5»,\n ]\n)\n",
		"lines among others":      "~ a = <<-EOT\n header\n - «Pn5w3»\n + other\n «end»\n EOT\nend\n",
		"a telling part anywhere": "a.b (local-exec): «Pn5w3», and «Zq7x4» is invalid\n",
		"plain parts elsewhere":   "user = \"app\"\nEffect = \"Allow\"\nami = \"ami-0a1b2c3d\"\n",
		"another document":        "~ a = jsonencode(\n ~ {\n ~ Effect = \"Deny\" -> \"Allow\"\n }\n)\n",
		"only commonplace parts":  "+ a = jsonencode(\n {\n + port = 5432\n + user = \"app\"\n }\n)\n",
	} {
		if got := secrets.ByLine().Redact(strings.NewReplacer("«", "", "»", "").Replace(text)); got != hidden.ReplaceAllString(text, "(sensitive)") {
			t.Errorf("%s: got\n%s", reason, got)
		}
	}
}

func FuzzMarkKeepsTheValue(f *testing.F) {
	f.Add("db_password", "a: 1\ntoken: x\n")
	f.Add("--", `{"name":"SECRET","value":"postgres://u:p@h"}`)
	f.Fuzz(func(t *testing.T, name, text string) {
		v := model.MapValue(model.Entry{Key: name, Value: model.StringValue(text)})
		marked := credential.Mark(name, v)
		if !marked.Equal(v) || !marked.Sensitive() && marked.RevealCredentials().String() != v.String() {
			t.Errorf("%s became %s", v, marked.RevealJSON())
		}
		credential.LinesOf(marked.Get(name)).Redact(text)
		secrets := credential.NewSecrets()
		credential.Remember(secrets, marked)
		if event := `{"@message":` + model.StringValue(text).String() + `}`; json.Valid([]byte(event)) && !json.Valid([]byte(secrets.Redact(event))) {
			t.Errorf("%s became %s", event, secrets.Redact(event))
		}
	})
}
