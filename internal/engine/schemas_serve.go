package engine

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"strings"
	"unicode"

	"github.com/tfsift/tfsift/internal/schemaserver"
)

// withoutProviders runs a command that needs no more of the providers than their schemas: those of the types in a saved plan,
// if one is given. The cached ones take the providers' place, unless the engine fails with them.
func (e Engine) withoutProviders(savedPlan string, run func(env ...string) error) error {
	var scratch Scratch
	defer scratch.Remove()
	if server, err := e.serveSchemas(savedPlan, &scratch); err == nil {
		defer server.Stop()
		if err := run(server.Setting()); !Failed(err) {
			return err
		}
	}
	return run()
}

func (e Engine) serveSchemas(savedPlan string, scratch *Scratch) (*schemaserver.Server, error) {
	// Terragrunt may run init first, which would not install a provider that seems to be running.
	if e.Cache == nil || e.Kind == Terragrunt || os.Getenv(schemaserver.Variable) != "" {
		return nil, errors.ErrUnsupported
	}
	archive, _ := e.Cache.archive(e.Dir)
	if archive == nil {
		return nil, fs.ErrNotExist
	}
	types, err := possibleTypes(savedPlan)
	if err != nil {
		return nil, err
	}
	schemas, err := unpackSchemas(archive, types)
	if err != nil {
		return nil, err
	}
	dir, err := scratch.dir("")
	if err != nil {
		return nil, err
	}
	return schemaserver.Start(schemas, dir)
}

// possibleTypes returns each word in the states and the configuration of a saved plan.
func possibleTypes(savedPlan string) (map[string]bool, error) {
	if savedPlan == "" {
		return map[string]bool{}, nil
	}
	saved, err := zip.OpenReader(savedPlan)
	if err != nil {
		return nil, err
	}
	defer saved.Close()
	words := map[string]bool{}
	endsWord := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	for _, entry := range saved.File {
		if !strings.HasPrefix(entry.Name, "tfstate") && !strings.HasPrefix(entry.Name, "tfconfig") {
			continue
		}
		text, err := fs.ReadFile(saved, entry.Name)
		if err != nil {
			return nil, err
		}
		for word := range bytes.FieldsFuncSeq(text, endsWord) {
			if !words[string(word)] { // looking first spares a copy
				words[string(word)] = true
			}
		}
	}
	return words, nil
}
