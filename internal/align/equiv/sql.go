package equiv

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// verbatim lists the spans of SQL and like languages whose whitespace counts.
var verbatim = [][2]string{
	{`'`, `'`}, {`"`, `"`}, {"`", "`"}, {"/*", "*/"}, {"--", "\n"}, {"//", "\n"}, {"#", "\n"},
}

// unsureQuoting finds the ways of quoting on which dialects disagree, so that a string's end cannot be found.
var unsureQuoting = regexp.MustCompile(`\\['"]|'''|"""|\$\w*\$`)

// respaced leaves one space for each gap, and none inside parentheses and braces, or around commas and comparisons.
func respaced(text, _ string) (string, bool) {
	if unsureQuoting.MatchString(text) {
		return "", false
	}
	var out []byte
	gap := false
	for text = strings.TrimRight(text, asciiSpace+";"); text != ""; {
		token := nextToken(text)
		text = text[len(token):]
		if len(token) == 1 && strings.Contains(asciiSpace, token) {
			gap = true
			continue
		}
		afterOpening := len(out) == 0 || strings.ContainsRune("({,=<>\n", rune(out[len(out)-1]))
		if gap && !afterOpening && strings.Trim(token, ")},=<>") != "" {
			out = append(out, ' ')
		}
		out, gap = append(out, token...), false
	}
	return string(out), true
}

// nextToken returns a whole string or comment, or else one byte.
func nextToken(text string) string {
	for _, span := range verbatim {
		if rest, opens := strings.CutPrefix(text, span[0]); opens {
			_, after, _ := strings.Cut(rest, span[1])
			return text[:len(text)-len(after)]
		}
	}
	return text[:1]
}

// sqlTypes lists, by dialect, the names of each type. A first name with
// arguments gives the ones that the database assumes where there are none.
var sqlTypes = map[string][][]string{
	"postgres": {
		{"integer", "int", "int4"}, {"bigint", "int8"}, {"smallint", "int2"}, {"boolean", "bool"}, {"numeric", "decimal"},
		{"real", "float4"}, {"double precision", "float8"}, {"character varying", "varchar"}, {"character", "char"},
		{"bit varying", "varbit"}, {"timestamp without time zone", "timestamp"}, {"timestamp with time zone", "timestamptz"},
		{"time without time zone", "time"}, {"time with time zone", "timetz"},
	},
	"mysql": {{"int", "integer"}, {"tinyint(1)", "bool", "boolean"}, {"decimal(10,0)", "decimal", "numeric", "dec"}, {"double", "double precision"}},
	"snowflake": {
		{"varchar(16777216)", "varchar", "text", "string", "nvarchar", "nvarchar2", "char varying", "nchar varying"},
		{"varchar(1)", "char", "character", "nchar"},
		{"number(38,0)", "number", "decimal", "dec", "numeric", "int", "integer", "bigint", "smallint", "tinyint", "byteint"},
		{"float", "float4", "float8", "double", "double precision", "real"}, {"binary(8388608)", "binary", "varbinary"},
		{"timestamp_ntz(9)", "timestamp_ntz", "timestampntz", "datetime", "timestamp without time zone"},
		{"timestamp_ltz(9)", "timestamp_ltz", "timestampltz", "timestamp with local time zone"},
		{"timestamp_tz(9)", "timestamp_tz", "timestamptz", "timestamp with time zone"}, {"time(9)", "time"},
	},
	"bigquery": {
		{"int64", "integer", "int", "smallint", "bigint", "tinyint", "byteint"}, {"float64", "float"}, {"bool", "boolean"},
		{"numeric", "decimal"}, {"bignumeric", "bigdecimal"}, {"struct", "record"},
	},
	"spark": {
		{"int", "integer"}, {"bigint", "long"}, {"smallint", "short"}, {"tinyint", "byte"}, {"float", "real"},
		{"decimal(10,0)", "decimal", "dec", "numeric"},
	},
}

var sqlTypeFormat = regexp.MustCompile(`^([a-z][a-z0-9_ ]*?) ?(?:\(([0-9, ]+)\))?((?:\[\])*)$`)

var upperCaseName = regexp.MustCompile(`^([A-Z_][A-Z0-9_$]*|"[A-Z_][A-Z0-9_$]*")(\.([A-Z_][A-Z0-9_$]*|"[A-Z_][A-Z0-9_$]*"))*$`)

func sqlIdentifier(text, _ string) (string, bool) {
	return strings.ReplaceAll(text, `"`, ""), upperCaseName.MatchString(text)
}

func sqlDialects() []string { return slices.Sorted(maps.Keys(sqlTypes)) }

func sqlType(text, dialect string) (string, bool) {
	text, _ = collapsed(foldCase(text), "")
	parts := sqlTypeFormat.FindStringSubmatch(text)
	if parts == nil {
		return "", false
	}
	name, arguments, array := parts[1], strings.ReplaceAll(parts[2], " ", ""), parts[3]
	for _, names := range sqlTypes[dialect] {
		if slices.Contains(names, name) {
			var assumed string
			name, assumed, _ = strings.Cut(strings.TrimSuffix(names[0], ")"), "(")
			if arguments == "" {
				arguments = assumed
			}
			break
		}
	}
	return name + "(" + strings.TrimSuffix(arguments, ",0") + ")" + array, true
}

var (
	typeModifier = regexp.MustCompile(`\([0-9, ]+\)`)
	tableResult  = regexp.MustCompile(`^table ?\((.*)\)$`)
	castSuffix   = regexp.MustCompile(`^::[a-z][a-z0-9_ ]*(\[\])*$`)
)

// sameSignature is sure of a type's aliases, but not where a length or a precision differs too.
func sameSignature(p pair) Strength {
	strength := inOneForm(postgresSignature)(p)
	if !slices.Equal(typeModifier.FindAllString(p.stored.Reveal(), -1), typeModifier.FindAllString(p.asked.Reveal(), -1)) {
		return min(strength, unproven)
	}
	return strength
}

// postgresSignature reads the type of a function's argument or result. PostgreSQL discards lengths and precisions there.
func postgresSignature(text, _ string) (string, bool) {
	if strings.Contains(text, `"`) {
		return "", false // a quoted name keeps its case
	}
	text, _ = collapsed(foldCase(text), "")
	if strings.Contains(text, "float(") || strings.Contains(text, "float (") {
		return "", false // this precision chooses the type
	}
	text = typeModifier.ReplaceAllString(text, "")
	table := tableResult.FindStringSubmatch(text)
	if table == nil {
		element, isSet := strings.CutPrefix(text, "setof ")
		standard, ok := postgresType(element)
		return strconv.FormatBool(isSet) + standard, ok
	}
	var columns []string
	for column := range strings.SplitSeq(table[1], ",") {
		name, columnType, _ := strings.Cut(strings.TrimSpace(column), " ")
		standard, ok := postgresType(columnType)
		if !ok {
			return "", false
		}
		columns = append(columns, name+" "+standard)
	}
	return strings.Join(columns, ","), true
}

func postgresType(text string) (string, bool) {
	if text == "float" {
		text = "float8"
	}
	return sqlType(text, "postgres")
}

func addedCast(stored, asked, _ string) Strength {
	if foldCase(asked) == "null" {
		asked = "NULL"
	}
	cast, found := strings.CutPrefix(stored, asked)
	return likelyIf(asked != "" && found && castSuffix.MatchString(cast))
}
