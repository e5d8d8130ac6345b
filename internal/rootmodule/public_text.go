package rootmodule

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/tfconfig"
	"github.com/tfsift/tfsift/internal/tfconfig/eval"
	"github.com/tfsift/tfsift/model"
)

// publishClearText tells secrets what the configuration has in the clear, of all that the engine is about to print.
func (r *Root) publishClearText(secrets *model.Secrets) {
	if secrets.PublishAddresses(r.Plan); !secrets.HasIncidental() {
		return
	}
	for _, module := range r.Sources.Modules {
		for _, b := range module.Blocks {
			publishCommands(secrets, b)
		}
	}
	for _, c := range r.Plan.Changes {
		publish := func(path model.Path, previous, desired model.Value) {
			// The evaluator keeps a mark that nonsensitive() or a provider's copy has lost.
			written := r.Config.Setting(c.Address, path)
			if isComputed := written.Presence == model.NotWritten && !desired.Unset(); isComputed {
				return
			}
			if !previous.Unset() || !desired.Unset() { // a write-only argument is in neither, and has no mark
				credential.Publish(secrets, written.Value.MarkLike(previous))
			}
			credential.PublishWords(secrets, previous.MarkLike(written.Value))
			credential.PublishWords(secrets, desired.MarkLike(written.Value))
		}
		if c.Address.Mode() == model.Output {
			publish(model.Path{}, c.Previous, c.Desired)
			continue
		}
		object := c.Desired
		if object.Unset() {
			object = c.Previous
		}
		for _, attribute := range object.Entries() {
			secrets.Publish(attribute.Key)
			publish(model.AttributePath(attribute.Key), c.Previous.Get(attribute.Key), c.Desired.Get(attribute.Key))
		}
	}
}

// publishCommands takes the literal text of a resource's provisioners, which no plan has.
func publishCommands(secrets *model.Secrets, resource *tfconfig.Block) {
	for _, b := range resource.Blocks {
		for name, a := range b.Attributes {
			isCommand := b.Kind == "provisioner" && slices.Contains([]string{"command", "inline"}, name)
			if !isCommand || slices.Contains(tfconfig.FunctionsIn(a.Expr), "sensitive") {
				continue
			}
			_ = hclsyntax.VisitAll(a.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
				if literal, ok := node.(*hclsyntax.LiteralValueExpr); ok {
					credential.Publish(secrets, eval.Constant(literal))
				}
				return nil
			})
		}
	}
}
