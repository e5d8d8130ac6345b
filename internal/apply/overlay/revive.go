package overlay

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/model"
)

var callMetaArguments = []string{"source", "version", "count", "for_each", "providers", "depends_on"}

// revival is the keys that one module block must go on having.
type revival struct {
	module *tfconfig.Module
	// keys has literals, by the name of the calling module's instance.
	keys map[string][]string
}

// revive keeps the module instances on the way to some addresses declared, so that
// targets can leave their objects out. The engines delete those of an undeclared one regardless.
func (w *overlayWriter) revive(addresses []model.Address) {
	var revivals []*revival
	bySite := map[callSite]*revival{}
	for _, address := range addresses {
		var path model.ModulePath
		steps := address.ModuleSteps()
		for i, step := range steps {
			path = path.Child(step.Name)
			m := w.sources.Modules[path]
			if m == nil || !takesKey(m.Parent.Calls[m.Name], step.Key) {
				continue
			}
			w.connect(m.Parent)
			if bySite[callSiteOf(m)] == nil {
				bySite[callSiteOf(m)] = &revival{m, map[string][]string{}}
				revivals = append(revivals, bySite[callSiteOf(m)])
			}
			keys, caller := bySite[callSiteOf(m)].keys, nameOfSteps(steps[:i])
			keys[caller] = append(keys[caller], tfconfig.LiteralOf(step.Key))
		}
	}
	for _, r := range revivals {
		r.write(w.dir(r.module.Parent))
	}
}

func takesKey(call *tfconfig.Block, key model.Value) bool {
	argument := map[model.Kind]string{model.Number: "count", model.String: "for_each"}[key.Kind()]
	return call.Attributes[argument] != nil
}

// write gives a revived instance the arguments of the first declared one, since its own
// are gone. Nothing in it is planned, so they only have to evaluate.
func (r *revival) write(dir *overlayDir) {
	call := r.module.Parent.Calls[r.module.Name]
	name := "tfsift_declared_" + r.module.Name
	declared := "local." + name
	var body, shadow string
	if call.Attributes["count"] != nil {
		dir.locals[name] = originalOf(call, "count")
		body = fmt.Sprintf("count = %s > 0 ? max(%[1]s, [for i in %s : i + 1]...) : 0\n", declared, r.wanted())
		shadow = fmt.Sprintf("count in [{ index = count.index < %s ? count.index : 0 }]", declared)
	} else {
		dir.locals[name] = fmt.Sprintf("{ for key, value in %s : key => value }", originalOf(call, "for_each"))
		body = fmt.Sprintf("for_each = merge({ for key in %s : key => values(%s)[0] if length(%[2]s) > 0 }, %[2]s)\n", r.wanted(), declared)
		shadow = fmt.Sprintf("each in [{ key = contains(keys(%s), each.key) ? each.key : keys(%[1]s)[0], value = each.value }]", declared)
	}
	for _, argument := range slices.Sorted(maps.Keys(call.Attributes)) {
		if !slices.Contains(callMetaArguments, argument) {
			body += fmt.Sprintf("%s = [for %s : %s][0]\n", argument, shadow, originalOf(call, argument))
		}
	}
	dir.overrides["module "+tfconfig.QuoteLiteral(r.module.Name)] += body
}

// wanted returns an expression for the keys that the calling module's instance must keep.
func (r *revival) wanted() string {
	var table []string
	for _, caller := range slices.Sorted(maps.Keys(r.keys)) {
		keys := slices.Compact(slices.Sorted(slices.Values(r.keys[caller])))
		table = append(table, tfconfig.QuoteLiteral(caller)+" = ["+strings.Join(keys, ", ")+"]")
	}
	caller := `""`
	if r.module.Parent.Parent != nil {
		caller = "var." + instanceVariable
	}
	return fmt.Sprintf("lookup({%s}, %s, [])", strings.Join(table, ", "), caller)
}
