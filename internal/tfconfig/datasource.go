package tfconfig

import (
	"slices"
	"strings"
)

// Nature says where a data source gets its answer. What comes from the checkout is the operator's own, and no changed input.
type Nature uint8

// The natures.
const (
	LooksUp      Nature = iota // it asks a server, or reads another root's state
	Renders                    // it only rewrites its arguments
	ReadsFiles                 // it reads files that its arguments name
	MayReadFiles               // it runs a program, which may do either
)

// NatureOf returns the nature of a type of data source.
func NatureOf(dataSourceType string) Nature {
	provider, _, _ := strings.Cut(dataSourceType, "_")
	isOneOf := func(names ...string) bool {
		return slices.Contains(names, dataSourceType) || slices.Contains(names, provider+"_*")
	}
	switch {
	case isOneOf("archive_*", "local_file", "local_sensitive_file", "sops_file", "dotenv", "jsonnet_file", "kubectl_path_documents", "kubectl_filename_list"):
		return ReadsFiles
	case isOneOf("external", "shell_*", "local_command", "helm_template", "kustomization_*", "kubectl_kustomize_documents", "git_*", "ct_config", "atlas_schema", "environment_*"):
		return MayReadFiles
	case strings.HasSuffix(dataSourceType, "_policy_document"),
		isOneOf("google_iam_policy", "cloudinit_*", "template_*", "null_*", "ignition_*", "tls_public_key", "kubectl_file_documents", "sops_external"):
		return Renders
	}
	return LooksUp
}
