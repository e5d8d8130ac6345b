package tfconfig

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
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
	return declared != nil && slices.ContainsFunc([]string{"sensitive", "ephemeral"}, declared.IsSet)
}

// VariableSources is what sets the root module's variables, beside their defaults and the files that the engines load by themselves.
type VariableSources struct {
	// Args has the -var and -var-file arguments, in order.
	Args []VariableArg
	// Environment has the variables that a TF_VAR_ sets.
	Environment map[string]bool
}

// VariableArg is a -var, which has the variable's name, or a -var-file, which has a file.
type VariableArg struct{ Name, File string }

// Assignments returns the line that gives each root variable its value, by the engines' order of precedence.
// A variable that comes from -var or TF_VAR_ has none. It fails if a -var-file cannot be read.
func (s *Sources) Assignments(from VariableSources) (map[string]*Attribute, error) {
	lines := map[string]*Attribute{}
	for name, declared := range s.Root().Variables {
		if !from.Environment[name] {
			lines[name] = declared.Attributes["default"]
		}
	}
	for _, f := range s.VariableFiles() {
		maps.Copy(lines, f.Top.Attributes)
	}
	for _, arg := range from.Args {
		if arg.Name != "" {
			delete(lines, arg.Name)
			continue
		}
		f, err := ReadVariables(s.Root().Dir, arg.File)
		if err != nil {
			return nil, err
		}
		maps.Copy(lines, f.Top.Attributes)
	}
	return lines, nil
}

// ReadVariables reads a variables file. Its name is absolute, or relative to dir.
func ReadVariables(dir, name string) (*File, error) {
	dir, name = filepath.Split(Within(dir, name))
	return ReadFile(os.DirFS(filepath.Clean(dir)), dir, name)
}

// VariableFilesBelow returns the variables files in a directory, and in the two levels below it.
// A plan does not record its -var-file, so any of them may have been one.
func VariableFilesBelow(dir string) (files []*File) {
	names, _ := doublestar.Glob(os.DirFS(dir), "{*,*/*,*/*/*}.tfvars{,.json}") // what cannot be listed has none
	for _, name := range names {
		if f, err := ReadVariables(dir, name); err == nil {
			files = append(files, f)
		}
	}
	return files
}

// VariableFiles returns the variables files that the engines load by themselves. The last one wins.
func (s *Sources) VariableFiles() (files []*File) {
	dir := s.Open(".")
	for _, name := range VariableFileNames(dir) {
		if f, err := ReadFile(dir, s.Root().Dir, name); err == nil {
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
		switch name := entry.Name(); {
		case !IsLoadedVariableFile(name):
		case strings.Contains(name, autoSuffix):
			automatic = append(automatic, name)
		default:
			standard = append(standard, name)
		}
	}
	return append(standard, automatic...)
}

const autoSuffix = ".auto.tfvars"

// IsLoadedVariableFile reports whether the engines load a file of that name by themselves.
func IsLoadedVariableFile(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return name == "terraform.tfvars" || strings.HasSuffix(name, autoSuffix)
}
