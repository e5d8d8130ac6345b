package engine

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"regexp"
	"strings"
)

// schemaDocument is the output of `providers schema -json`, with the schemas left as they are.
type schemaDocument struct {
	FormatVersion string `json:"format_version"`
	// Providers has them by provider, by section such as resource_schemas, and by type.
	Providers map[string]map[string]map[string]json.RawMessage `json:"provider_schemas"`
}

// ownSection has the schema of the provider block, and no types.
const ownSection = "provider"

// documentStart passes over what a wrapper of the engine prints first.
var documentStart = regexp.MustCompile(`\{\s*"format_version"`)

// packSchemas returns a zip with an entry named "PROVIDER SECTION TYPE" for each schema, so that a reader decodes only those that it needs.
func packSchemas(output []byte) ([]byte, error) {
	var document schemaDocument
	start := documentStart.FindIndex(output)
	if start == nil {
		return nil, errors.New("the engine printed no schemas")
	}
	if err := json.NewDecoder(bytes.NewReader(output[start[0]:])).Decode(&document); err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for provider, sections := range document.Providers {
		for section, schemas := range sections {
			for name, schema := range schemas {
				entry, err := archive.Create(provider + " " + section + " " + name)
				if err == nil {
					_, err = entry.Write(schema)
				}
				if err != nil {
					return nil, err
				}
			}
		}
	}
	err := errors.Join(archive.SetComment(document.FormatVersion), archive.Close())
	return packed.Bytes(), err
}

// unpackSchemas returns the engine's output with only the given types.
func unpackSchemas(archive *zip.Reader, types map[string]bool) ([]byte, error) {
	document := schemaDocument{archive.Comment, map[string]map[string]map[string]json.RawMessage{}}
	for _, entry := range archive.File {
		provider, rest, _ := strings.Cut(entry.Name, " ")
		section, name, _ := strings.Cut(rest, " ")
		if section != ownSection && !types[name] {
			continue
		}
		schema, err := fs.ReadFile(archive, entry.Name)
		if err != nil {
			return nil, err
		}
		if document.Providers[provider] == nil {
			document.Providers[provider] = map[string]map[string]json.RawMessage{}
		}
		if document.Providers[provider][section] == nil {
			document.Providers[provider][section] = map[string]json.RawMessage{}
		}
		document.Providers[provider][section][name] = schema
	}
	return json.Marshal(document)
}
