package tfconfig

import (
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

// Assignment returns a line of a variables file, secrets included. It is for the engine, never for printing.
func Assignment(name string, v model.Value) string {
	return name + " = " + LiteralOf(v) + "\n"
}

// Ephemeral returns the root module's ephemeral variables, whose values no plan carries.
func (s *Sources) Ephemeral() []string {
	variables := s.Root().Variables
	return slices.DeleteFunc(slices.Sorted(maps.Keys(variables)), func(name string) bool { return !variables[name].IsSet("ephemeral") })
}

// SensitiveVariable reports whether the root module declares the variable as sensitive or ephemeral.
func (s *Sources) SensitiveVariable(name string) bool {
	declared := s.Root().Variables[name]
	return declared != nil && (declared.IsSet("sensitive") || declared.IsSet("ephemeral"))
}

// VariableFiles returns the files of variable values that the engines load by themselves. The last one wins.
func (s *Sources) VariableFiles() (files []*File) {
	root := s.Root()
	for _, name := range VariableFileNames(root.Directory) {
		if f, err := ReadFile(root.Directory, root.Dir, name); err == nil {
			files = append(files, f)
		}
	}
	return files
}

// VariableFileNames returns the names of those files in a directory, in the same order.
func VariableFileNames(dir fs.FS) []string {
	var standard, automatic []string
	entries, _ := fs.ReadDir(dir, ".") // a directory that is not there has none
	for _, entry := range entries {
		switch native := strings.TrimSuffix(entry.Name(), ".json"); {
		case native == "terraform.tfvars":
			standard = append(standard, entry.Name())
		case strings.HasSuffix(native, ".auto.tfvars"):
			automatic = append(automatic, entry.Name())
		}
	}
	return append(standard, automatic...)
}
