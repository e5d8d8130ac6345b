package rootmodule

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/engine"
	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
	"github.com/tfsift/tfsift/planparse"
)

// Unplanned returns the root modules that the latest load should have found a plan for, and did not.
func (l *Loader) Unplanned() []string { return l.unplanned }

// UnplannedWarnings names them.
func (l *Loader) UnplannedWarnings() []string {
	n := len(l.unplanned)
	if n == 0 {
		return nil
	}
	return []string{"No plan was found for " + model.Printable(strings.Join(l.unplanned, ", ")) + ", which " +
		phrase.ForCount(n, "has", "have") + " configuration, so nothing is known about " + phrase.ForCount(n, "it", "them") + "."}
}

// SkipsRefresh reports whether the plan's arguments have it read less than every object. A plan file does not say.
func (r *Root) SkipsRefresh() bool {
	flags := r.Engine.PlanArgs
	isTurnedOff := len(flags.Only("refresh")) > 0 && !flags.On("refresh")
	return isTurnedOff || flags.On("minimal-refresh")
}

// MayMissDrift reports whether the plan is known not to show every outside change.
func (r *Root) MayMissDrift() bool {
	destroys := r.Saved != nil && r.Saved.Mode == planparse.DestroyMode
	return r.SkipsRefresh() || r.Partial() || r.Plan.MayBeTargeted || destroys
}

// RefreshUnproven reports whether the plan came as a file that reads the same as one made with -refresh=false.
func (r *Root) RefreshUnproven() bool {
	return r.File != "" && !slices.ContainsFunc(r.Plan.Changes, func(c model.Change) bool { return !c.Previous.Equal(c.Live) })
}

var instanceKeys = regexp.MustCompile(`\[("(\\.|[^"\\])*"|[^\]]*)\]`)

// HasResource reports whether a term on addresses or types names anything in the plan, state or configuration.
func (r *Root) HasResource(term model.Selector) bool {
	names := func(address model.Address) bool {
		return !address.IsZero() && term.Matches(&model.Diff{Address: address})
	}
	namesChange := func(c model.Change) bool { return names(c.Address) || names(c.MovedFrom) }
	if slices.ContainsFunc(r.Plan.Changes, namesChange) || slices.ContainsFunc(r.Plan.Unchanged, names) || slices.ContainsFunc(r.Plan.DataSources, names) {
		return true
	}
	// The configuration has no keys, and other variables may give a block any. A term that is left unreadable stays as it is.
	if withoutKeys, err := model.ParseSelector(instanceKeys.ReplaceAllString(term.String(), "")); err == nil {
		term = withoutKeys
	}
	for path, m := range r.Sources.Modules {
		for block := range m.Blocks {
			block.Module = path
			if address, err := model.ParseAddress(block.String()); err == nil && names(address) {
				return true
			}
		}
	}
	return false
}

// unplannedRoots returns the root modules that have no plan among roots: those in each directory argument and,
// where that is a tree of plans which mirrors a tree of roots, those below -C.
func (o Options) unplannedRoots(roots []*Root) (unplanned []string) {
	var trees []string
	for _, argument := range o.Plans {
		tree, info, err := o.resolve(argument)
		if err != nil || !info.IsDir() {
			continue
		}
		mirrors := func(r *Root) bool { return isBelow(r.File, tree) && !isBelow(r.Dir, tree) && r.Dir != o.dir() }
		if trees = append(trees, tree); slices.ContainsFunc(roots, mirrors) {
			trees = append(trees, o.dir())
		}
	}
	if len(trees) == 0 {
		return nil
	}
	// A directory is accounted for by a plan of its own, or as a module of any other.
	accounted := map[string]bool{}
	for _, r := range roots {
		accounted[resolved(r.Dir)] = true
		addModules(accounted, r.Sources)
	}
	candidates := slices.DeleteFunc(likelyRoots(trees), func(dir string) bool { return accounted[resolved(dir)] })
	for _, dir := range candidates {
		addModules(accounted, tfconfig.Load(dir, tfconfig.Options{OpenTofu: true}))
	}
	for _, dir := range candidates {
		if key := resolved(dir); !accounted[key] {
			accounted[key], unplanned = true, append(unplanned, filepath.ToSlash(dir))
		}
	}
	return unplanned
}

func addModules(dirs map[string]bool, sources *tfconfig.Sources) {
	for _, m := range sources.Modules {
		if m.Parent != nil {
			dirs[resolved(m.Dir)] = true
		}
	}
}

// likelyRoots returns the directories with configuration, less those that their place shows to be for others to use:
// a terragrunt.hcl that units below it include, a module beside Terragrunt's units, and what lies in modules/.
// One in which the engine has run counts all the same.
func likelyRoots(trees []string) (dirs []string) {
	for _, tree := range trees {
		var found, units []string
		_ = walk(tree, func(path string, entry fs.DirEntry) { // the search for plans has reported what cannot be read
			if engine.IsConfiguration(entry.Name()) {
				found = append(found, filepath.Dir(path))
			}
			if engine.IsUnitFile(entry.Name()) {
				units = append(units, filepath.Dir(path))
			}
		})
		slices.Sort(found)
		for _, dir := range slices.Compact(found) {
			within, _ := filepath.Rel(tree, dir) // it was found there
			forOthers := len(units) > 0 || slices.Contains(strings.Split(filepath.ToSlash(within), "/"), "modules")
			if slices.Contains(units, dir) {
				forOthers = isIncluded(dir, units)
			}
			if !forOthers || dirHas(dir, isLeftByEngine) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// unitBlock opens a block that a unit has, and a file of shared settings seldom does.
var unitBlock = regexp.MustCompile(`(?m)^\s*(include\b|source\s*=)`)

// isIncluded reports whether the terragrunt.hcl in dir seems to be only the shared settings of units below it.
func isIncluded(dir string, units []string) bool {
	settings, err := os.ReadFile(filepath.Join(dir, "terragrunt.hcl"))
	return err == nil && !unitBlock.Match(settings) && slices.ContainsFunc(units, func(unit string) bool { return unit != dir && isBelow(unit, dir) })
}

func isLeftByEngine(name string) bool {
	return slices.Contains([]string{".terraform", ".terragrunt-cache", ".terraform.lock.hcl", "terraform.tfstate"}, name)
}
