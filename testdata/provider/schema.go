package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// thing is a fake_thing, in state and in the cloud.
type thing struct {
	ID       string            `tfsdk:"id"       json:"id"`
	Revision int64             `tfsdk:"revision" json:"revision"`
	Name     string            `tfsdk:"name"     json:"name"`
	Zone     *string           `tfsdk:"zone"     json:"zone"`
	Image    *string           `tfsdk:"image"    json:"image"`
	Tier     *string           `tfsdk:"tier"     json:"tier"`
	Note     *string           `tfsdk:"note"     json:"note"`
	Size     *int64            `tfsdk:"size"     json:"size"`
	Policy   *string           `tfsdk:"policy"   json:"policy"`
	Secret   *string           `tfsdk:"secret"   json:"secret"`
	Tags     map[string]string `tfsdk:"tags"     json:"tags"`
	Labels   map[string]string `tfsdk:"labels"   json:"labels"`
	Users    []string          `tfsdk:"users"    json:"users"`
	Steps    []string          `tfsdk:"steps"    json:"steps"`
	Rules    []rule            `tfsdk:"rule"     json:"rules"`
	Disks    []disk            `tfsdk:"disk"     json:"disks"`
}

type rule struct {
	Name string `tfsdk:"name" json:"name"`
	Port *int64 `tfsdk:"port" json:"port"`
}

type disk struct {
	Name string `tfsdk:"name" json:"name"`
	Size *int64 `tfsdk:"size" json:"size"`
}

func (things) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	replaces := []planmodifier.String{stringplanmodifier.RequiresReplace()}
	named := func(number string) schema.NestedBlockObject {
		return schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
			"name": schema.StringAttribute{Required: true},
			number: schema.Int64Attribute{Optional: true},
		}}
	}
	resp.Schema = schema.Schema{
		Attributes: map[string]schema.Attribute{
			"id":       schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}},
			"revision": schema.Int64Attribute{Computed: true, Description: "Counts the writes."},
			"name":     schema.StringAttribute{Required: true, PlanModifiers: replaces},
			"zone":     schema.StringAttribute{Optional: true, PlanModifiers: replaces},
			"image":    schema.StringAttribute{Optional: true, PlanModifiers: replaces, Description: "Is read back as a digest."},
			"tier":     schema.StringAttribute{Optional: true, Description: "Is read back in upper case."},
			"note":     schema.StringAttribute{Optional: true},
			"size":     schema.Int64Attribute{Optional: true},
			"policy":   schema.StringAttribute{Optional: true, Description: "Holds JSON."},
			"secret":   schema.StringAttribute{Optional: true, Sensitive: true},
			"tags":     schema.MapAttribute{Optional: true, ElementType: types.StringType},
			"labels":   schema.MapAttribute{Optional: true, Computed: true, ElementType: types.StringType, Description: "Null is read back as empty."},
			"users":    schema.SetAttribute{Optional: true, ElementType: types.StringType},
			"steps":    schema.ListAttribute{Optional: true, ElementType: types.StringType},
		},
		Blocks: map[string]schema.Block{
			"rule": schema.SetNestedBlock{NestedObject: named("port")},
			"disk": schema.ListNestedBlock{NestedObject: named("size")},
		},
	}
}
