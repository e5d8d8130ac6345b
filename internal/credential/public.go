package credential

import "github.com/tfsift/tfsift/model"

// Publish notes the unmarked keys, lines and fields of a value that the configuration gives in the clear.
// A secret that has one of them too, as two scripts have the same first line, does not hide it.
func Publish(secrets *model.Secrets, v model.Value) {
	eachOpenPart(v, secrets.Publish)
}

// PublishWords is [Publish] for a value whose source is not known. It leaves out whatever may have been generated.
func PublishWords(secrets *model.Secrets, v model.Value) {
	eachOpenPart(v, func(part string) {
		if !hasRandomPart(part, "") {
			secrets.Publish(part)
		}
	})
}

func eachOpenPart(v model.Value, visit func(part string)) {
	if v.Sensitive() {
		return
	}
	for _, item := range v.Items() {
		eachOpenPart(item, visit)
	}
	for _, entry := range v.Entries() {
		visit(entry.Key)
		eachOpenPart(entry.Value, visit)
	}
	if v.Hidden() {
		text, _, _ := v.WithoutCredentials() // empty if they cannot be placed
		v = model.StringValue(text)
	}
	if v.Scalar() {
		visitParts("", v, func(part string, _ model.PartKind) { visit(part) })
	}
}
