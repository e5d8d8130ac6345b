package tfconfig

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/model"
)

var callMetaArguments = []string{"source", "version", "count", "for_each", "providers", "depends_on"}

// revival is the keys that one module block must go on having.
type revival struct {
	module *module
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
			m := w.sources.modules[path]
			if m == nil || !takesKey(m.parent.calls[m.name], step.Key) {
				continue
			}
			w.connect(m.parent)
			if bySite[m.callSite()] == nil {
				bySite[m.callSite()] = &revival{m, map[string][]string{}}
				revivals = append(revivals, bySite[m.callSite()])
			}
			keys, caller := bySite[m.callSite()].keys, nameOfSteps(steps[:i])
			keys[caller] = append(keys[caller], literalOf(step.Key))
		}
	}
	for _, r := range revivals {
		r.write(w.dir(r.module.parent))
	}
}

func takesKey(call *block, key model.Value) bool {
	return key.Kind() == model.Number && call.attributes["count"] != nil || key.Kind() == model.String && call.attributes["for_each"] != nil
}

// write gives a revived instance the arguments of the first declared one, since its own
// are gone. Nothing in it is planned, so they only have to evaluate.
func (r *revival) write(dir *overlayDir) {
	call := r.module.parent.calls[r.module.name]
	name := "tfsift_declared_" + r.module.name
	declared := "local." + name
	var body, shadow string
	if call.attributes["count"] != nil {
		dir.locals[name] = originalOf(call, "count")
		body = fmt.Sprintf("count = %s > 0 ? max(%[1]s, [for i in %s : i + 1]...) : 0\n", declared, r.wanted())
		shadow = fmt.Sprintf("count in [{ index = count.index < %s ? count.index : 0 }]", declared)
	} else {
		dir.locals[name] = fmt.Sprintf("{ for key, value in %s : key => value }", originalOf(call, "for_each"))
		body = fmt.Sprintf("for_each = merge({ for key in %s : key => values(%s)[0] if length(%[2]s) > 0 }, %[2]s)\n", r.wanted(), declared)
		shadow = fmt.Sprintf("each in [{ key = contains(keys(%s), each.key) ? each.key : keys(%[1]s)[0], value = each.value }]", declared)
	}
	for _, argument := range slices.Sorted(maps.Keys(call.attributes)) {
		if !slices.Contains(callMetaArguments, argument) {
			body += fmt.Sprintf("%s = [for %s : %s][0]\n", argument, shadow, originalOf(call, argument))
		}
	}
	dir.overrides["module "+quoteLiteral(r.module.name)] += body
}

// wanted returns an expression for the keys that the calling module's instance must keep.
func (r *revival) wanted() string {
	var table []string
	for _, caller := range slices.Sorted(maps.Keys(r.keys)) {
		keys := slices.Compact(slices.Sorted(slices.Values(r.keys[caller])))
		table = append(table, quoteLiteral(caller)+" = ["+strings.Join(keys, ", ")+"]")
	}
	caller := `""`
	if r.module.parent.parent != nil {
		caller = "var." + instanceVariable
	}
	return fmt.Sprintf("lookup({%s}, %s, [])", strings.Join(table, ", "), caller)
}
