package credential

import (
	"encoding/base64"
	"net/url"
	"slices"

	"github.com/tfsift/tfsift/model"
)

// IsGenerator reports whether a type of resource makes a random value that no provider marks, and has it as its id.
func IsGenerator(resourceType string) bool {
	return resourceType == "random_string" || resourceType == "random_id" || resourceType == "random_uuid"
}

// RememberGenerated adds each form of a generated value of which a secret is made. With "sk_${random_id.a.hex}", the id has the same bytes in base64.
func RememberGenerated(secrets *model.Secrets, generator model.Value) {
	var forms []string
	for _, name := range []string{"id", "hex", "dec", "b64_std"} {
		if form := generator.Get(name).Reveal(); !model.IsShortSecret(form) || isDistinctive(form) {
			forms = append(forms, form)
		}
	}
	isUsed := func(form string) bool {
		return slices.ContainsFunc([]string{form, url.QueryEscape(form), base64.StdEncoding.EncodeToString([]byte(form))}, secrets.HasMostly)
	}
	if slices.ContainsFunc(forms, isUsed) {
		for _, form := range forms {
			secrets.AddCredential(form)
		}
	}
}
