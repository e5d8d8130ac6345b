package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// things is the fake_thing resource.
type things struct{}

func (things) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "fake_thing"
}

func (things) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("id"), req, resp)
}

// ModifyPlan leaves unset labels as they were read, as long as there are none.
func (things) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	at := path.Root("labels")
	var asked types.Map
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, at, &asked)...)
	if !asked.IsNull() {
		return
	}
	stored := asked
	if !req.State.Raw.IsNull() {
		resp.Diagnostics.Append(req.State.GetAttribute(ctx, at, &stored)...)
	}
	if len(stored.Elements()) > 0 {
		stored = asked
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("revision"), types.Int64Unknown())...)
	}
	resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, at, stored)...)
}

func (things) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.Diagnostics.Append(req.Plan.SetAttribute(ctx, path.Root("id"), "")...)
	write(ctx, req.Plan, &resp.State, &resp.Diagnostics)
}

// Update stores a failed update in state while the file CLOUD.store-failures exists, as many providers do.
func (things) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	write(ctx, req.Plan, &resp.State, &resp.Diagnostics)
	if resp.Diagnostics.HasError() && exists(os.Getenv("FAKE_CLOUD")+".store-failures") {
		var revision int64
		resp.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root("revision"), &revision)...)
		resp.State.Raw = req.Plan.Raw
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("revision"), revision)...)
	}
}

func write(ctx context.Context, plan tfsdk.Plan, state *tfsdk.State, diags *diag.Diagnostics) {
	var t thing
	diags.Append(plan.SetAttribute(ctx, path.Root("revision"), 0)...)
	if diags.Append(plan.Get(ctx, &t)...); diags.HasError() {
		return
	}
	call(writing, t.Name, diags, func(c *cloud) {
		if t.ID == "" {
			c.Created++
			t.ID = fmt.Sprintf("thing-%d", c.Created)
		}
		t.Revision = c.Things[t.ID].Revision + 1
		c.Things[t.ID] = t
	})
	if !diags.HasError() {
		diags.Append(state.Set(ctx, t)...)
	}
}

func (things) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	id, name := identify(ctx, req.State, &resp.Diagnostics)
	call(reading, name, &resp.Diagnostics, func(c *cloud) {
		c.Reads[name]++
		if t, exists := c.Things[id]; exists {
			resp.Diagnostics.Append(resp.State.Set(ctx, readBack(t))...)
		} else {
			resp.State.RemoveResource(ctx)
		}
	})
}

func (things) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	id, name := identify(ctx, req.State, &resp.Diagnostics)
	call(writing, name, &resp.Diagnostics, func(c *cloud) { delete(c.Things, id) })
}

func identify(ctx context.Context, state tfsdk.State, diags *diag.Diagnostics) (string, string) {
	var id, name types.String
	diags.Append(state.GetAttribute(ctx, path.Root("id"), &id)...)
	diags.Append(state.GetAttribute(ctx, path.Root("name"), &name)...)
	return id.ValueString(), name.ValueString()
}

// readBack normalizes a thing, as real APIs do.
func readBack(t thing) thing {
	if t.Tier != nil {
		t.Tier = new(strings.ToUpper(*t.Tier))
	}
	if t.Image != nil && !strings.HasPrefix(*t.Image, "sha256:") {
		t.Image = new(fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(*t.Image))))
	}
	if t.Labels == nil {
		t.Labels = map[string]string{}
	}
	t.Rules, t.Disks = append([]rule{}, t.Rules...), append([]disk{}, t.Disks...)
	return t
}
