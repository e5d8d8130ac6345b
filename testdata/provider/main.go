// Command provider is the "fake" provider that the end-to-end tests drive. Its
// objects live in the JSON file that FAKE_CLOUD names, where a test can change them.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

func main() {
	options := providerserver.ServeOpts{Address: "registry.terraform.io/hashicorp/fake"}
	if err := providerserver.Serve(context.Background(), func() provider.Provider { return fake{} }, options); err != nil {
		log.Fatal(err)
	}
}

type fake struct{}

func (fake) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "fake"
}

func (fake) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (fake) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}

func (fake) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{func() datasource.DataSource { return documents{} }}
}

func (fake) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return things{} }}
}
