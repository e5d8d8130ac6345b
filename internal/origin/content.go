package origin

import (
	"slices"

	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/model"
)

// uploads has the types whose content Terraform sends and never reads back. A computed
// attribute is the only sign that it was replaced outside, and any of the arguments sends it again.
var uploads = map[string]upload{
	"aws_lambda_function":          {"code_sha256", []string{"source_code_hash", "filename", "s3_bucket", "s3_key", "s3_object_version"}},
	"aws_s3_object":                {"etag", objectSources},
	"aws_s3_bucket_object":         {"etag", objectSources},
	"google_storage_bucket_object": {"md5hash", objectSources},
	"azurerm_storage_blob":         {"content_md5", []string{"source", "source_content", "source_uri"}},
	"aws_ssm_parameter":            {"version", []string{"value_wo_version"}},
}

var objectSources = []string{"source", "source_hash", "content", "content_base64"}

type upload struct {
	sign      string
	arguments []string
}

// fromOverwrittenContent finds an edit that sends content again, over what was put there outside Terraform.
func fromOverwrittenContent(f *finding) model.Verdict {
	r, u := f.resource, uploads[f.Address.Type()]
	if !f.Planned || f.Origin != model.Edit || !slices.Contains(u.arguments, f.Path.Attribute()) {
		return noOpinion
	}
	was, is := f.change.Previous.Get(u.sign), f.change.Live.Get(u.sign)
	isOpen := slices.ContainsFunc(r.record.OpenChanges(), func(open baseline.OpenChange) bool { return open.Path.Attribute() == u.sign })
	wasJustReplaced := !was.Empty() && !was.Equal(is) && !is.Equal(f.Desired)
	if !isOpen && !wasJustReplaced {
		return noOpinion
	}
	f.overwritesContent = true
	return by(f.By, certain(model.Conflict, "It sends the content again, and "+u.sign+" shows that this was replaced outside Terraform."))
}

// tieUpload lists the sign of the outside change under the edit that overwrites it, since the plan does not leave it alone.
func (r *resource) tieUpload() {
	edits := filter(r.attributes, func(f *finding) bool { return f.overwritesContent })
	for _, sign := range r.under(uploads[r.change.Address.Type()].sign) {
		if len(edits) > 0 && !sign.Planned {
			sign.ownOrigin, sign.overwritesContent = true, true
			sign.Verdict = certain(model.Drift, "The content was replaced outside Terraform, and the plan overwrites it.")
			sign.follow(edits...)
		}
	}
}
