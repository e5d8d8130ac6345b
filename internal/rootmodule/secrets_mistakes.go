package rootmodule

import (
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

// This file hides the secrets in files with a mistake, whose lines the engine quotes.

var (
	startOfAssignment = regexp.MustCompile(`^\s*"?([\w-]+)"?\s*[=:]?\s*`)
	word              = regexp.MustCompile(`[\w-]{3,}`)
)

// hideLines hides the values in a variables file, also word by word.
// It spares a line that plainly sets a variable which is no secret.
func (g givenVariables) hideLines(text string) {
	declared, marksMore := g.sources.Root().Variables, g.marksBeyondRootVariables()
	for line := range strings.Lines(text) {
		name, value := "", strings.TrimSpace(line)
		if start := startOfAssignment.FindStringSubmatch(value); start != nil && declared[start[1]] != nil {
			name, value = start[1], value[len(start[0]):]
		}
		words := word.FindAllString(value, -1)
		maySetSecret := func(name string) bool { return g.sources.SensitiveVariable(name) || credential.Named(name) }
		hasCredential := len(credential.Find(model.StringValue(value+`"`))) > 0 // its quote may be the mistake
		isHarmless := name != "" && !marksMore && !hasCredential && !slices.ContainsFunc(append(words, name), maySetSecret)
		if isHarmless || strings.Trim(value, `{}[](),"`) == "" {
			continue
		}
		g.secrets.Add(model.StringValue(value).MarkSensitive())
		for _, w := range words {
			if declared[w] == nil {
				g.secrets.AddQuotation(`"` + w + `"`)
			}
		}
	}
}

// marksBeyondRootVariables reports whether a module or sensitive() may make a secret of any variable.
func (g givenVariables) marksBeyondRootVariables() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(g.sources.Modules)), func(m *tfconfig.Module) bool {
		sign := "sensitive"
		if m.Parent == nil {
			sign = "sensitive("
		}
		return slices.ContainsFunc(m.Files, func(f *tfconfig.File) bool { return strings.Contains(string(f.Text), sign) })
	})
}

var (
	variableBlock = regexp.MustCompile(`(?ms)^\s*variable\s+"?([\w-]+).*?(?:^\}|\z)`)
	markedSetting = regexp.MustCompile(`\b(sensitive|ephemeral)\s*=\s*true`)
	defaultValue  = regexp.MustCompile(`\bdefault\s*[=:]?\s*"?([^"\n]+)`)
	markedLiteral = regexp.MustCompile(`\bsensitive\(\s*"([^"\n]+)`)
)

// addSecretsOfUnreadableFiles adds the defaults of secret variables, and the literals in sensitive().
func addSecretsOfUnreadableFiles(secrets *model.Secrets, sources *tfconfig.Sources) {
	addMatches := func(pattern *regexp.Regexp, text string) {
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			secrets.Add(model.StringValue(strings.TrimSpace(match[1])).MarkSensitive())
		}
	}
	for _, module := range sources.Modules {
		for _, name := range module.Unreadable {
			content, _ := fs.ReadFile(module.Directory, name) // the engine cannot quote it either
			addMatches(markedLiteral, string(content))
			for _, variable := range variableBlock.FindAllStringSubmatch(string(content), -1) {
				if markedSetting.MatchString(variable[0]) || credential.Named(variable[1]) {
					addMatches(defaultValue, variable[0])
				}
			}
		}
	}
}
