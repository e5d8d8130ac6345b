package history

import (
	"path"
	"strings"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

const lockFile = ".terraform.lock.hcl"

// readModuleVersions reads what picks the code of the modules around an instance, where git does not have that code.
func readModuleVersions(v *revision, address model.Address) reading {
	if v.config.Has(address) == model.NotWritten {
		return reading{missing: true}
	}
	var picks []model.Value
	for m, steps := v.root, address.ModuleSteps(); m != nil && len(steps) > 0; steps = steps[1:] {
		call := steps[0].Name
		if source := m.argument(call, "source"); !tfconfig.IsLocalSource(source) {
			picks = append(picks, model.StringValue(source+" "+m.argument(call, "version")))
		}
		if m = m.child(call); m != nil {
			picks = append(picks, v.submoduleCommit(m.dir)...)
		}
	}
	return reading{value: model.ListValue(picks...)}
}

// submoduleCommit returns the commit of the submodule that holds a directory, if one does. On disk it is taken to be the one that HEAD has.
func (v *revision) submoduleCommit(dir string) []model.Value {
	tree := v.tree
	if v.commit.hash == "" {
		tree = v.h.files.at(v.h.graph.head)
	}
	at, _ := tree.find(dir, nil) // zero if it is not there
	if at.submodule.hash == "" {
		return nil
	}
	v.seen.readWhole(&content{object: at.submodule, raw: []byte(at.submodule.hash)})
	v.h.note("the history of the submodule " + model.Printable(at.submodule.path) + " was not read")
	return []model.Value{model.StringValue(string(at.submodule.hash))}
}

// readProviderVersion returns a function that reads the version that the lock file has for a provider.
func readProviderVersion(provider string) func(*revision, model.Address) reading {
	return func(v *revision, _ model.Address) reading {
		name := path.Join(v.layout.root, lockFile)
		v.seen.watchPath(name)
		c := v.candidate(name, v.h.patternOf(provider, `/NAME"`))
		if c == nil || c.file == nil {
			return reading{missing: true}
		}
		for _, b := range c.file.Top.Nested("provider") {
			if version := b.Attributes["version"]; version != nil && len(b.Labels) == 1 && strings.HasSuffix(b.Labels[0], "/"+provider) {
				return reading{value: model.StringValue(tfconfig.ConstantString(version.Expr))}
			}
		}
		return reading{missing: true}
	}
}
