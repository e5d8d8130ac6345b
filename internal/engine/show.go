package engine

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode"

	"github.com/tfsift/tfsift/internal/schemaserver"
)

// show prints a saved plan. Cached schemas take the place of the providers, unless the engine fails with them.
func (e Engine) show(ctx context.Context, read func(io.Reader) error, file string, flags ...string) error {
	command := append([]string{"show"}, flags...)
	var scratch Scratch
	defer scratch.Remove()
	if server, err := e.serveSchemas(file, &scratch); err == nil {
		defer server.Stop()
		if err := e.pipe(ctx, read, append(command, file), server.Setting()); !Failed(err) {
			return err
		}
	}
	return e.query(ctx, read, command, file)
}

func (e Engine) serveSchemas(file string, scratch *Scratch) (*schemaserver.Server, error) {
	// Terragrunt may run init first, which would not install a provider that seems to be running.
	if e.Cache == nil || e.Kind == Terragrunt || os.Getenv(schemaserver.Variable) != "" {
		return nil, errors.ErrUnsupported
	}
	archive, _ := e.Cache.archive(e.Dir)
	if archive == nil {
		return nil, fs.ErrNotExist
	}
	types, err := possibleTypes(file)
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
func possibleTypes(file string) (map[string]bool, error) {
	saved, err := zip.OpenReader(file)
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
