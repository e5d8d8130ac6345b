package equiv

import (
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/model"
)

// example is two values for a comparer. Each is JSON if it starts with an equals sign, and else a string.
type example struct {
	comparer      string
	stored, asked string
	want          Strength
}

func value(t testing.TB, text string) model.Value {
	t.Helper()
	literal, isJSON := strings.CutPrefix(text, "=")
	if !isJSON {
		return model.StringValue(text)
	}
	list, _, ok := document.Parse("[" + literal + "]")
	if !ok {
		t.Fatalf("%s is not JSON", literal)
	}
	return list.Item(0) // absent for a lone equals sign
}

func pemText(kind, body string) string {
	return "-----BEGIN " + kind + "-----\n" + body + "\n-----END " + kind + "-----"
}

const (
	someUUID  = "0f8fad5b-d9cb-469f-a165-70867728950e"
	someKey   = "arn:aws:kms:us-east-2:123456789012:key/" + someUUID
	someGroup = "/subscriptions/" + someUUID + "/resourceGroups/"
	compute   = "https://www.googleapis.com/compute/v1/"
)

var (
	someDigest = "sha256:" + strings.Repeat("5e", 32)
	fullPiece  = strings.Repeat("k", txtPiece)
)

var examples = []example{
	{"json", `{"a":[1,2],"b":"<"}`, "{\n \"b\": \"\\u003c\", \"a\": [1, 2]}", Proven},
	{"json", `{"version":8}`, `{"version":8.0}`, Likely},
	{"keyword", "PERMIT", "permit", Likely},
	{"keyword", "QUJD", "QUJd", Different},
	{"keyword", "Main", "main", Different},
	{"lower-case", "ops", "Ops", Proven},
	{"lower-case", "Ops", "ops", Different},
	{"lower-case(no-spaces)", "westeurope", "West Europe", Proven},
	{"lower-case(no-spaces)", "westeurope", "west-europe", Different},
	{"json", `{"a":1,"b":2}`, `{"a":2,"b":1}`, Different},
	{"json", `{"n":9007199254740992}`, `{"n":9007199254740993}`, Different},
	{"json", `{"a":"x y"}`, `{"a":"xy"}`, Different},
	{"json", `{"a":1}`, `{"a":2,"a":1}`, Different},
	{"json", `{"a":1}`, "a: 1\n", Different},
	{"yaml", "a: x\nb: [1]\n", "# note\n\"b\":\n  - 1\n\"a\": 'x'", Proven},
	{"yaml", "a: 1", `{"a": 1}`, Proven},
	{"yaml", "on_call: no\n", "on_call: 'no'\n", Different},
	{"yaml", "python: 3.1\n", "python: 3.10\n", Different},
	{"yaml", "a: 1\n---\nb: 1\n", "a: 1\n---\nb: 2\n", Different},
	{"yaml", "a: 1\n---\nb: 1\n", "- a: 1\n- b: 1\n", Different},
	{"yaml", "a: |\n  x\n", "a: |-\n  x\n", Different},
	{"xml", `<?xml version="1.0" encoding="utf-16"?><a y='2' x="1"><b></b></a>`, "<a x=\"1\" y=\"2\">\r\n\t<b/>\r\n</a>\n", Proven},
	{"xml", "<?xml version='1.1'?>\n<a/>", "<a></a>", Proven},
	{"xml", "<?xml a", "<?xml b", Different},
	{"xml", "<a><b/><c/></a>", "<a><c/><b/></a>", Different},
	{"xml", "<a>x y</a>", "<a>x  y</a>", Different},
	{"xml", "<a> </a>", "<a/>", Different},
	{"xml", "<a><b/></a>", "<a><!--<b/>--></a>", Different},

	{"unordered", `=["a","b","c"]`, `=["c","a","b"]`, Proven},
	{"unordered", `=["a","a","b"]`, `=["a","b","b"]`, Different},
	{"unordered", `=[{"name":"a","v":1},{"name":"b","v":2}]`, `=[{"name":"b","v":1},{"name":"a","v":2}]`, Different},
	{"unordered", `=[{"name":"a","v":1},{"name":"a","v":2}]`, `=[{"name":"a","v":2},{"name":"a","v":1}]`, Hint},
	{"unordered", `=[[1,2]]`, `=[[2,1]]`, Hint},
	{"set", `=["a","b"]`, `=["b","a","b"]`, Proven},
	{"set", `=["a","b"]`, `=["a","a"]`, Different},
	{"one-or-list", "a", `=["a"]`, Proven},
	{"one-or-list", "a", `=["a","b"]`, Different},
	{"one-or-list", `="a"`, `=[["a"]]`, Different},
	{"key-case", `={"team":"Web"}`, `={"TEAM":"Web"}`, Proven},
	{"key-case", `={"team":"Web"}`, `={"TEAM":"web"}`, Different},
	{"key-case", `={"team":"x","Team":"x"}`, `={"TEAM":"x"}`, Different},
	{"dotted-keys", `={"index":{"shards":1}}`, `={"index.shards":1}`, Proven},
	{"dotted-keys", `={"a":{"b":1},"a.b":2}`, `={"a.b":2}`, Different},
	{"ordered", `=[1,2]`, `=[2,1]`, Different},
	{"bytes", "a", "a\n", Different},

	{"empty", "=[]", "=null", Proven},
	{"empty", "=null", "", Proven},
	{"empty", `={"a":null}`, "=null", Likely},
	{"empty", "{}", "=null", Likely},
	{"empty", "=null", "{}", Different},
	{"empty", "=[]", "=[{}]", Different},
	{"empty", "=[]", `=[""]`, Different},
	{"empty", `={"flag":""}`, "=null", Different},
	{"empty", "=0", "=null", Different},
	{"empty(stored)", "=null", "=[]", Different},
	{"empty(asked)", "=[]", "=null", Different},
	{"zero", "=false", "=null", Proven},
	{"zero", "=false", "=0", Different},
	{"off", "=false", "=null", Proven},
	{"off", "=null", "=false", Different},
	{"off", "=0", "=null", Different},
	{"default(30)", "=30", "=null", Proven},
	{"default(30)", "=31", "=null", Different},
	{"default(30)", "=null", "=30", Different},
	{"default(30)", "=30", "=0", Different},
	{"implied(true)", "=", "=true", Proven},
	{"implied(true)", "=false", "=", Different},
	{"implied({})", "={}", "=", Proven},
	{"generated", "e1", "=", Proven},
	{"generated", "e1", "e2", Different},
	{"generated", "=", "e2", Different},
	{"filled", `=[{"ids":[]}]`, "=[]", Proven},
	{"filled", `=[{"on":false}]`, "=[]", Likely},
	{"filled(asked)", "=", `={"runAsUser":0}`, Different},
	{"filled", `=[{"on":true}]`, "=[]", Different},
	{"filled", "=[]", `=[{"on":false}]`, Different},
	{"filled(asked)", "=[]", `=[{"ids":null}]`, Proven},
	{"filled(asked)", "=[]", `=[{"ids":["a"]}]`, Different},
	{"echoes(port)", `={"port":80,"host":80}`, `={"port":80}`, Proven},
	{"echoes(port)", `={"port":80,"host":81}`, `={"port":80}`, Different},

	{"case", "Web", "WEB", Proven},
	{"case", "k", "\u212a", Different},
	{"label", "West Europe", "westeurope", Proven},
	{"label", "East US", "eastus2", Different},
	{"code", "pt-BR", "pt_br", Proven},
	{"code", "Main", "main", Different},
	{"trim", "a\r\nb\r\n", " a\nb", Proven},
	{"trim", "a\n b", "a\nb", Different},
	{"final-newline", "two words", "two words\n", Proven},
	{"final-newline", "hunter2", "hunter2\n", Different},
	{"whitespace", "a  b", "a\nb", Proven},
	{"whitespace", "a b", "ab", Different},
	{"spacing", "f(a,b) AND c", "f( a, b )\n\tAND c;\n", Proven},
	{"spacing", "x = 'a b'", "x = 'a  b'", Different},
	{"spacing", "a -- why\nAND b", "a -- why AND b", Different},
	{"spacing", `'it\'s a b'`, `'it\'s a  b'`, Different},
	{"prefix(v)", "v1.2", "1.2", Proven},
	{"prefix(v)", "v", "", Different},
	{"suffix(/)", "kv/", "kv", Proven},
	{"suffix(/)", "kv/a", "kv", Different},
	{"joined(,)", "a,b", "b, a", Proven},
	{"joined(,)", "a,b", "a,b,b", Different},
	{"joined(;)", "a=1;b=2;", "b=2;a=1", Proven},
	{"joined(##)", "a##b", "b##a ", Different},
	{"synonyms(tcp=6,udp=17)", "TCP", "6", Proven},
	{"synonyms(tcp=6,udp=17)", "tcp", "17", Different},
	{"sql-type(postgres)", "character varying(8)[]", "VARCHAR(8)[]", Proven},
	{"sql-type(postgres)", "text", "varchar", Different},
	{"sql-type(postgres)", "timestamp with time zone", "timestamp", Different},
	{"sql-type(snowflake)", "NUMBER(38,0)", "int", Proven},
	{"sql-type(snowflake)", "NUMBER(10,2)", "DECIMAL(10)", Different},
	{"sql-type(snowflake)", "VARCHAR", "CHAR", Different},
	{"postgres-signature", "SETOF character varying", "setof varchar", Proven},
	{"postgres-signature", "character varying", "varchar(10)", Likely},
	{"postgres-signature", "TABLE(a numeric, b double precision)", "table(a decimal,b float)", Proven},
	{"postgres-signature", `TABLE("id" integer)`, `TABLE("Id" integer)`, Different},
	{"postgres-signature", "SETOF integer", "int", Different},
	{"postgres-signature", "TABLE(a integer)", "TABLE(b int)", Different},
	{"postgres-signature", "double precision", "float(8)", Different},
	{"sql-cast", "'x'::character varying", "'x'", Likely},
	{"sql-cast", "12::bigint", "1", Different},
	{"identifier", `"DB"."T1"`, "DB.T1", Proven},
	{"identifier", `"db"`, "db", Different},

	{"number", "90.0", "=90", Proven},
	{"number", "644", "0644", Different},
	{"number", "=9007199254740992", "9007199254740993", Different},
	{"float32", "=0.10000000149011612", "=0.1", Proven},
	{"float32", "=16777216", "=16777217", Different},
	{"boolean", "True", "=true", Proven},
	{"boolean", "false", "", Different},
	{"quoted", "=5", "5", Proven},
	{"quoted", "5.0", "=5", Different},
	{"yaml-boolean", "!!bool yes", "=true", Proven},
	{"yaml-boolean", "!!bool yes", "yes", Different},
	{"duration", "1h30m0s", "PT90M", Proven},
	{"duration", "336h", "2 Weeks", Proven},
	{"duration", "1.02:00:00", "26h", Proven},
	{"duration", "P1Y", "P12M", Proven},
	{"duration", "0s", "0", Proven},
	{"duration", "P1M", "P30D", Different},
	{"duration", "PT1M", "P1M", Different},
	{"duration", "1m", "1M", Different},
	{"duration", "60", "1m", Different},
	{"duration(s)", "=60", "1m", Proven},
	{"duration(s)", "60", "60m", Different},
	{"quantity", "0.5", "500m", Proven},
	{"quantity", "1536Mi", "1.5Gi", Proven},
	{"quantity", "1e3", "1k", Proven},
	{"quantity", "1G", "1Gi", Different},
	{"quantity(binary)", "2048Mi", "2Gi", Proven},
	{"quantity(binary)", "3000M", "3G", Different},
	{"added(sys-*)", `=["sys-a"]`, `=["own"]`, Different},
	{"all(READ WRITE)", `=["GRANT","READ","WRITE"]`, `=["all"]`, Likely},
	{"all(READ WRITE)", `=["READ"]`, `=["ALL"]`, Different},
	{"all(READ WRITE)", `=["READ","WRITE"]`, `=["READ"]`, Different},
	{"default(a|b)", "b", "=null", Proven},
	{"default(a|b)", "a", "b", Different},
	{"disabled", "=[]", `=[{"enabled":false,"bucket":"b"}]`, Likely},
	{"disabled", "=[]", `=[{"enabled":true,"bucket":"b"}]`, Different},
	{"json-comments", `{"a":["x"],"b":1}`, "// Why.\n{\"b\": 1, /* c */ \"a\": [\"x\",],}", Proven},
	{"json-comments", "{\"a\": [ // \"x\"\n]}", `{"a": ["x"]}`, Different},
	{"json-comments", `{"a":"http://x"}`, `{"a":"http://y"}`, Different},
	{"json-comments", `{"a":"x,]"}`, `{"a":"x]"}`, Different},
	{"keyword", "enabled", "Enabled", Likely},
	{"keyword", "enabled", "Disabled", Different},
	{"last-segment", "/tenants/t/roles/r", "/roles/r", Likely},
	{"last-segment", "/tenants/t/roles/r", "/roles/s", Different},
	{"spacing", "any {a = 1, b > 2}", "any { a=1 ,b>2 }", Proven},
	{"spacing", "a = 'x = y'", "a='x=y'", Different},
	{"escapes", `{"a":">"}`, `{"a":"\u003e"}`, Different},
	{"quantity", "512m", "512M", Different},
	{"size", "1GB", "1024mb", Proven},
	{"size", "1G", "1024M", Different},
	{"size(m)", "2g", "2048", Proven},
	{"timestamp", "2030-01-01T00:00:00.000Z", "2029-12-31T19:00:00-05:00", Proven},
	{"timestamp", "2030-01-01T00:00:00Z", "2030-01-01", Likely},
	{"timestamp", "2030-01-01T00:00:00Z", "2030-01-01T00:00:00+01:00", Different},
	{"timestamp", "2030-01-01T00:00:00Z", "2030-01-01T00:00:09Z", Different},
	{"timestamp(1m)", "2030-01-01T00:00:00Z", "2030-01-01T00:00:09Z", Proven},
	{"version-prefix", "7.1.4", "7.1", Likely},
	{"version-prefix", "1.30.2-gke.9", "1.30.2", Likely},
	{"version-prefix", "7.12", "7.1", Different},
	{"version-prefix", "7.1", "7.1.4", Different},
	{"version-prefix", "2.0.0-rc1", "2.0.0", Different},

	{"ip", "2001:db8::1/128", "[2001:0DB8:0:0:0:0:0:1]", Proven},
	{"ip", "10.1.0.0/16", "10.1.0.7/16", Different},
	{"ip", "0.0.0.0", "0.0.0.0/0", Different},
	{"ip", "10.1.0.0 255.255.0.0", "10.1.0.0/16", Proven},
	{"ip", "10.1.0.0 0.0.255.255", "10.1.0.0/0", Different},
	{"cidr", "10.1.0.0/16", "10.1.0.7/16", Proven},
	{"cidr", "10.1.0.0/16", "10.1.0.0/24", Different},
	{"mac", "0a:1b:2c:3d:4e:5f", "0A1B.2C3D.4E5F", Proven},
	{"mac", "0a:1b:2c:3d:4e:5f", "0a:1b:2c:3d:4e:f5", Different},
	{"port-range", "80-80", "=80", Proven},
	{"port-range", "80-81", "80", Different},
	{"dns-name", `\052.a.example`, "*.A.Example.", Proven},
	{"dns-name", "xn--bcher-kva.example", "bücher.example", Likely},
	{"dns-name", "a.b.example", `a\056b.example`, Different},
	{"dns-name", "10 mx.example.", "20 mx.example", Different},
	{"root-dot", "10 mx.example.", "10 mx.example", Proven},
	{"root-dot", "Read.me", "read.me", Different},
	{"root-dot", "Done.", "Done", Different},
	{"relative-name", "www.shop.example", "www", Likely},
	{"relative-name", "www2.shop.example", "www", Different},
	{"txt", `"` + fullPiece + `" "end"`, `"` + fullPiece + `end"`, Proven},
	{"txt", `"token"`, "token", Proven},
	{"txt", `"a=1" "b=2"`, `"a=1b=2"`, Likely},
	{"txt", `"a" "b"`, `"a b"`, Different},
	{"txt", `"v=1 a"`, "v=1 a", Different},
	{"txt(bare)", `"v=1 a"`, "v=1 a", Proven},
	{"caa", `0 issue "ca.example"`, "0 issue ca.example", Proven},
	{"caa", `0 issue "ca.example"`, "0 issuewild ca.example", Different},
	{"url", "https://shop.example/", "HTTPS://Shop.example:443", Proven},
	{"url", "https://shop.example/a/", "https://shop.example/a", Different},
	{"url", "https://shop.example/A", "https://shop.example/a", Different},
	{"url", "http://shop.example:443", "http://shop.example", Different},
	{"email", "user:ops@shop.example", "user:Ops@Shop.example", Proven},
	{"email", "user:ops@shop.example", "group:ops@shop.example", Different},
	{"ldap-dn", "cn=ops,dc=shop", "CN=Ops, DC=shop", Proven},
	{"ldap-dn", "ou=a,ou=b", "ou=b,ou=a", Different},

	{"pem", pemText("CERTIFICATE", "QUJD\r\nREVG") + "\n", pemText("CERTIFICATE", "QUJDREVG"), Proven},
	{"pem", strings.ReplaceAll(pemText("A", "QUJD"), "\n", " "), pemText("A", "QUJD"), Different},
	{"pem", "QUJDREVG", pemText("CERTIFICATE", "QUJD\nREVG"), Likely},
	{"pem", pemText("CERTIFICATE", "QUJD"), pemText("CERTIFICATE", "QUJD") + pemText("CERTIFICATE", "REVG"), Different},
	{"pem", pemText("A", "QUJD") + pemText("A", "REVG"), pemText("A", "REVG") + pemText("A", "QUJD"), Different},
	{"pem", pemText("A", "QUJD"), pemText("A", "QUJD") + "\nreboot", Different},
	{"ssh-key", "ssh-rsa QUJD\r\nREVG ci\r\n", "ssh-rsa QUJDREVG ci", Proven},
	{"ssh-key", "ssh-rsa QUJD", "ssh-rsa QUJD ci", Likely},
	{"ssh-key", "ssh-rsa QUJD", "ssh-rsa QUJD\nssh-rsa REVG", Different},
	{"ssh-key", "ssh-rsa QUJD", "ssh-rsa QUJd", Different},
	{"base64", "QUJD\nRA==\n", "QUJDRA", Proven},
	{"base64", "QUJDRA==", "QUJDRAo=", Different},
	{"base64(long)", "word", "word\n", Different},
	{"encoded", "echo hi\n", "ZWNobyBoaQo=", Proven},
	{"encoded", "ZWNobyBoaQo=", "WldOb2J5Qm9hUW89", Different},
	{"hashed", "a9993e364706816aba3e25717850c26c9cd0d89d", "abc", Proven},
	{"hashed", "a9993e364706816aba3e25717850c26c9cd0d89d", "abd", Different},
	{"hashed", "qZk+NkcGgWq6PiVxeFDCbJzQ2J0=", "abc", Proven},
	{"hex", "AB:0C:FF", "ab0cff", Proven},
	{"hex", "ab0cff", "00ab0cff", Different},
	{"uuid", someUUID, "{" + strings.ToUpper(someUUID) + "}", Proven},
	{"uuid", someUUID, someUUID[:35] + "f", Different},
	{"masked", "****", "anything", Likely},
	{"masked", "*", "anything", Different},
	{"masked", "anything", "****", Different},

	{"azure-id", someGroup + "Web", strings.ToLower(someGroup) + "web/", Proven},
	{"azure-id", someGroup + "web", someGroup + "web2", Different},
	{"azure-id", someGroup + "g/providers/Microsoft.Sql/servers/a", someGroup + "G/providers/microsoft.sql/Servers/a", Proven},
	{"azure-id", someGroup + "g/providers/Microsoft.Sql/servers/a", someGroup + "g/providers/Microsoft.Sql/servers/A", Likely},
	{"azure-id", "/data/Web", "/data/web", Different},
	{"self-link", compute + "projects/p/global/networks/n", "projects/p/global/networks/n", Proven},
	{"self-link", compute + "projects/p/global/networks/n", "n", Likely},
	{"self-link", "https://a.googleapis.com/v1/projects/p/jobs/j", "https://b.googleapis.com/v1/projects/p/jobs/j", Different},
	{"self-link", "projects/42/topics/t", "projects/p/topics/t", Likely},
	{"self-link", "projects/41/topics/t", "projects/42/topics/t", Different},
	{"self-link", compute + "projects/p/global/networks/n", "projects/q/global/networks/n", Different},
	{"self-link", compute + "projects/p/regions/a/subnetworks/n", "regions/b/subnetworks/n", Different},
	{"image-family", compute + "projects/os/global/images/debian-12-bookworm-v20300101", "os/debian-12", Likely},
	{"image-family", compute + "projects/os/global/images/debian-12-bookworm-v20300101", "os/debian-1", Different},
	{"arn", someKey, someUUID, Proven},
	{"arn", "arn:aws:iam::123456789012:role/ci/deploy", "deploy", Likely},
	{"arn", "arn:aws:iam::123456789012:role/pre-deploy", "deploy", Different},
	{"arn", "arn:aws:lambda:us-east-2:123456789012:function:api:live", "live", Different},
	{"arn", someKey, strings.Replace(someKey, "us-east-2", "us-west-2", 1), Different},
	{"execute-api", "arn:aws:execute-api:us-east-2:123456789012:a1b2/prod/*", "execute-api:/prod/*", Likely},
	{"execute-api", "arn:aws:execute-api:us-east-2:123456789012:a1b2/prod/*", "execute-api:/*", Different},
	{"account-root", "arn:aws:iam::123456789012:root", "123456789012", Proven},
	{"account-root", "123456789012", "arn:aws:iam::123456789012:root", Likely},
	{"account-root", "arn:aws:iam::123456789012:user/root", "123456789012", Different},
	{"origin-identity", "arn:aws:iam::cloudfront:user/Identity_E1", "arn:aws:iam::cloudfront:user/Identity E1", Proven},
	{"origin-identity", "arn:aws:iam::123456789012:user/a_b", "arn:aws:iam::123456789012:user/a b", Different},
	{"any-principal", "*", `={"AWS":"*"}`, Likely},
	{"any-principal", "*", `={"Service":"*"}`, Different},
	{"last-segment", "zones/a/machineTypes/small", "small", Likely},
	{"last-segment", "zones/a/machineTypes/x-small", "small", Different},
	{"image", "docker.io/library/redis:latest", "redis", Proven},
	{"image", "quay.io/library/redis", "redis", Different},
	{"image", "docker.io/quay.io/redis", "quay.io/redis", Different},
	{"image", "redis:7", "redis", Different},
	{"image-digest", someDigest, "redis:7", Likely},
	{"image-digest", "redis@" + someDigest, "redis:7", Likely},
	{"image-digest", "redis:6@" + someDigest, "redis:7", Different},
	{"image-digest", "redis:7", "redis@" + someDigest, Different},
}

// alone returns a catalogue of the given lines, for every type, without the built-in ones.
func alone(t testing.TB, lines string) *Catalogue {
	t.Helper()
	sections, err := parseSections("test", "[*]\n"+strings.ReplaceAll(lines, "\n", " per test\n")+" per test")
	if err != nil {
		t.Fatal(err)
	}
	return &Catalogue{index: newIndex(sections)}
}

func site(t testing.TB, resourceType, path string) Site {
	t.Helper()
	parsed, err := model.ParsePath(path)
	if err != nil {
		t.Fatal(err)
	}
	return Site{Type: resourceType, Steps: parsed.Steps()}
}

func TestComparers(t *testing.T) {
	for _, e := range examples {
		got := alone(t, e.comparer+" a a.*").Same(site(t, "any", "a"), value(t, e.stored), value(t, e.asked))
		if got.Strength != e.want || (got.Why == "") != (e.want == Different) {
			t.Errorf("%s: %q against %q is %v, want strength %d", e.comparer, e.stored, e.asked, got, e.want)
		}
	}
}

func TestEveryComparerHasANormalizationAndALookAlike(t *testing.T) {
	matches, refuses := map[*comparer]bool{ordered: true, rawBytes: true, rawEscapes: true, unsetValue: true, comparers["added"]: true}, map[*comparer]bool{unsetValue: true}
	for _, e := range examples {
		name, _, _ := strings.Cut(e.comparer, "(")
		if e.want >= Likely {
			matches[comparers[name]] = true
		} else {
			refuses[comparers[name]] = true
		}
	}
	for name, c := range comparers {
		if !matches[c] || !refuses[c] {
			t.Errorf("%s needs a normalization and a look-alike real change among the examples", name)
		}
	}
}

func FuzzComparers(f *testing.F) {
	catalogues := make([]*Catalogue, len(examples))
	for i, e := range examples {
		catalogues[i] = alone(f, e.comparer+" a a.*")
		f.Add(uint(i), e.stored, e.asked)
	}
	at := site(f, "any", "a")
	f.Fuzz(func(t *testing.T, choice uint, stored, asked string) {
		i := choice % uint(len(examples))
		a, b := model.StringValue(stored), model.StringValue(asked)
		got := catalogues[i].Same(at, a, b)
		if got.Strength > Different && stored != asked && got.Why == "" {
			t.Errorf("%s gives no reason", examples[i].comparer)
		}
		// These alone prove something of the server, and so hold in one direction.
		name, argument, _ := strings.Cut(examples[i].comparer, "(")
		directional := map[string]bool{"default": true, "generated": true, "hashed": true, "float32": true,
			"lower-case": true, "account-root": true, "timestamp": argument != ""}
		if got.Strength == Proven && !directional[name] && catalogues[i].Same(at, b, a).Strength != Proven {
			t.Errorf("%s proves %q against %q, but not the reverse", examples[i].comparer, stored, asked)
		}
	})
}
