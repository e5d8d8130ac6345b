package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
)

// documents is the fake_document data source. Like a policy document, it only renders its input.
type documents struct{}

type document struct {
	Text     string  `tfsdk:"text"`
	Rendered *string `tfsdk:"rendered"`
}

func (documents) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "fake_document"
}

func (documents) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{
		"text":     schema.StringAttribute{Required: true},
		"rendered": schema.StringAttribute{Computed: true, Description: "Is the text."},
	}}
}

func (documents) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var d document
	resp.Diagnostics.Append(req.Config.Get(ctx, &d)...)
	d.Rendered = &d.Text
	resp.Diagnostics.Append(resp.State.Set(ctx, d)...)
}
