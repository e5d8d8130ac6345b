package origin

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfsift/tfsift/internal/align"
	"github.com/tfsift/tfsift/model"
)

// Terraform sends some content and never reads it back. A read-only version or hash is then the only
// sign that it was replaced outside, and an edit sends all of it again.

// uploads has the types in which a plain argument sends the content. Secrets and write-only arguments need no row.
var uploads = map[string]upload{
	"aws_lambda_function":          {"code_sha256", []string{"source_code_hash", "filename", "s3_bucket", "s3_key", "s3_object_version"}},
	"aws_s3_object":                {"etag", objectSources},
	"aws_s3_bucket_object":         {"etag", objectSources},
	"google_storage_bucket_object": {"md5hash", objectSources},
	"azurerm_storage_blob":         {"content_md5", []string{"source", "source_content", "source_uri"}},
	"vault_kv_secret_v2": {`metadata["version"]`, []string{
		"data_json", "data_json_wo_version", "cas", "custom_metadata", "delete_all_versions", "disable_read", "options",
	}},
}

var objectSources = []string{"source", "source_hash", "content", "content_base64"}

type upload struct {
	sign      string
	arguments []string
}

var (
	// writeOnlyTrigger matches the arguments that are raised to send a write-only value again.
	writeOnlyTrigger = regexp.MustCompile(`_wo_(version|revision)$`)
	// contentMark matches the paths at which servers tell one content from the next.
	contentMark = regexp.MustCompile(`^(metadata\W+(0\W+)?)?((resource_|current_|latest_)?(version|revision)(_id|_stages)?|e_?tag|\w*(sha\d+|md5|hash))\b`)
)

// fromOverwrittenContent finds an edit that sends content again, over what was put there outside Terraform.
func fromOverwrittenContent(f *finding) model.Verdict {
	mayBeAskedFor := f.Origin == model.Edit || f.Origin == model.Input
	if !f.Planned || !mayBeAskedFor || !f.sendsContent() {
		return noOpinion
	}
	signs := slices.DeleteFunc(f.changesLeftAlone(), func(path model.Path) bool { return !f.hasSignAt(path) })
	if f.overwritesContent = len(signs) > 0; !f.overwritesContent || f.Origin == model.Input {
		return noOpinion
	}
	return by(f.By, certain(model.Conflict, "It sends the content again, and "+signs[0].String()+" shows that this was written outside Terraform."))
}

// sendsContent reports whether applying f writes content that the refresh may not have read.
func (f *finding) sendsContent() bool {
	if u, listed := uploads[f.Address.Type()]; listed {
		return slices.Contains(u.arguments, f.Path.Attribute())
	}
	isSecretArgument := len(f.node.Steps) == 1 && f.Sensitive() && !f.computed()
	isOnlyMarkedSecret := f.node.Shape != nil && !f.node.Shape.Sensitive
	if isSecretArgument && !isOnlyMarkedSecret {
		// Most secrets are read back, so an argument that changed outside accounts for a new version.
		return !f.resource.revertsAnything()
	}
	return writeOnlyTrigger.MatchString(f.Path.Attribute())
}

// revertsAnything reports whether the plan gives a known value to a place that has just changed outside.
func (r *resource) revertsAnything() (reverts bool) {
	r.tree.Walk(func(n *align.Node) {
		if !n.Likeness.Alike(align.Outside) && !n.Likeness.Alike(align.Planned) && !n.Values[align.Desired].Unknown() {
			reverts = true
		}
	})
	return reverts
}

// changesLeftAlone returns the places of f's object that changed outside, now or before an earlier apply, and that no argument sets back.
func (f *finding) changesLeftAlone() (paths []model.Path) {
	f.resource.tree.Walk(func(n *align.Node) {
		isLeftAlone := n.Likeness.Identical(align.Planned) || n.Values[align.Desired].Unknown()
		isContentOfTheEdit := strings.HasSuffix(f.Path.Attribute(), "_hash") && n.Values[align.Live].Equal(f.Desired)
		if !n.Likeness.Alike(align.Outside) && !n.Values[align.Previous].Empty() && isLeftAlone && !isContentOfTheEdit {
			paths = append(paths, n.Path())
		}
	})
	for _, open := range f.resource.record.OpenChanges() {
		paths = append(paths, open.Path)
	}
	// State itself shows that an AWS secret has a newer version, however long ago that was written.
	stages := model.AttributePath("version_stages")
	if live := f.change.Live.Get(stages.Attribute()); live.Collection() && !slices.ContainsFunc(live.Items(), model.StringValue("AWSCURRENT").Equal) {
		paths = append(paths, stages)
	}
	return paths
}

// hasSignAt reports whether a change at path shows that the content which f sends was replaced.
func (f *finding) hasSignAt(path model.Path) bool {
	// Kubernetes moves this at every write, and reads back all that is not write-only.
	isTooCoarse := strings.HasSuffix(path.String(), "resource_version") && !writeOnlyTrigger.MatchString(f.Path.Attribute())
	return f.resource.marksContent(path) && !isTooCoarse
}

func (r *resource) marksContent(path model.Path) bool {
	if u, listed := uploads[r.change.Address.Type()]; listed {
		return path.String() == u.sign
	}
	return contentMark.MatchString(path.String()) && r.setting(r.change.Address, path).Presence != model.Written
}

// tieUpload lists the sign of the outside change under the edit that overwrites it, since the plan does not leave it alone.
func (r *resource) tieUpload() {
	edits := filter(r.attributes, func(f *finding) bool { return f.overwritesContent })
	if len(edits) == 0 {
		return
	}
	for _, sign := range r.attributes {
		isLeftAlone := !sign.Planned || sign.Desired.Unknown()
		if isLeftAlone && sign.changedOutside() && edits[0].hasSignAt(sign.Path) {
			sign.ownOrigin, sign.overwritesContent, sign.Bookkeeping, sign.follows = true, true, false, edits
			sign.Verdict = certain(model.Drift, "The content was written outside Terraform, and the plan overwrites it.")
		}
	}
}
