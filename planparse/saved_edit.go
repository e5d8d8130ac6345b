package planparse

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// WithComment returns a saved plan with another [Saved.Comment]. An encrypted one is no zip file, and stays as it is.
func WithComment(saved []byte, comment string) []byte {
	archive, err := zip.NewReader(bytes.NewReader(saved), int64(len(saved)))
	if err != nil {
		return saved
	}
	// A zip file ends with its comment, after two bytes for the comment's length.
	end := len(saved) - len(archive.Comment) - 2
	return slices.Concat(saved[:end], binary.LittleEndian.AppendUint16(nil, uint16(len(comment))), []byte(comment))
}

// WithoutChange returns a saved plan that has no change of one instance, and so is only fit to be shown. An encrypted one stays as it is.
func WithoutChange(saved []byte, address model.Address) ([]byte, error) {
	edited, err := editFile(saved, messageFile, func(message []byte) (kept []byte) {
		eachField(message, func(f field) {
			if f.tag != planChangeField || string(f.child(changeAddressField).bytes) != address.String() {
				kept = append(kept, f.whole...)
			}
		})
		return kept
	})
	if errors.Is(err, zip.ErrFormat) {
		return saved, nil
	}
	return edited, err
}

// WithModuleDirs returns a saved plan whose modules lie in other directories. The map has the new directory
// by the old one, both as JSON strings. It fails on an encrypted plan.
func WithModuleDirs(saved []byte, dirs map[string]string) ([]byte, error) {
	return editFile(saved, sourcesDir+"/modules.json", func(manifest []byte) []byte {
		for from, to := range dirs {
			manifest = bytes.ReplaceAll(manifest, []byte(from), []byte(to))
		}
		return manifest
	})
}

// editFile returns a copy of a saved plan in which one file is edited.
func editFile(saved []byte, name string, edit func([]byte) []byte) ([]byte, error) {
	archive, err := zip.NewReader(bytes.NewReader(saved), int64(len(saved)))
	if err != nil {
		return nil, err
	}
	content, err := fs.ReadFile(archive, name)
	if err != nil {
		return nil, err
	}
	var edited bytes.Buffer
	writer := zip.NewWriter(&edited)
	for _, file := range archive.File {
		if file.Name != name {
			err = errors.Join(err, writer.Copy(file))
		}
	}
	file, _ := writer.Create(name) // writing to memory cannot fail
	_, _ = file.Write(edit(content))
	err = errors.Join(err, writer.Close())
	return edited.Bytes(), err
}
