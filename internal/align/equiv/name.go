package equiv

import (
	"strings"
	"unicode"
)

// glob is a name's pattern, cut at its stars.
type glob []string

func newGlob(pattern string) glob { return strings.Split(pattern, "*") }

func (g glob) matches(name string) bool {
	rest, ok := strings.CutPrefix(name, g[0])
	if !ok || len(g) == 1 {
		return ok && rest == ""
	}
	for _, part := range g[1 : len(g)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, g[len(g)-1])
}

// snakeCase gives clusterIP, ClusterIp and cluster-ip the one name that the catalogue writes: cluster_ip.
func snakeCase(name string) string {
	var snake strings.Builder
	afterLower := false
	for _, r := range name {
		switch {
		case unicode.IsUpper(r) && afterLower:
			snake.WriteByte('_')
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			r = '_'
		}
		snake.WriteRune(unicode.ToLower(r))
		afterLower = unicode.IsLower(r) || unicode.IsDigit(r)
	}
	return snake.String()
}
