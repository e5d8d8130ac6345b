package rules

import (
	"strconv"
	"testing"
)

func TestOldNamesAreConvertedAsTheFileIsRead(t *testing.T) {
	for stored, want := range map[string]string{
		`address:kubernetes_manifest.m path:object["spec"]`: `address:kubernetes_manifest.m path:manifest["spec"]`,
		`type:kubernetes_* path:object !path:object.data`:   `type:kubernetes_* path:manifest !path:manifest.data`,
		`address:module.app.* path:object.spec`:             `address:module.app.* path:manifest.spec`,
		`address:module.app path:object.spec`:               `address:module.app path:manifest.spec`,
		`path:object_id`:                                    `path:object_id`,
		`type:acme_acl path:object`:                         `type:acme_acl path:object`,
		`address:acme_acl.* path:object`:                    `address:acme_acl.* path:object`,
	} {
		file := must(Parse(FileName, []byte("rule \"r\" {\nreason = \"r\"\nselector = "+strconv.Quote(stored)+"\n}\n")))
		if got := file.Rules()[0].Selector.String(); got != want {
			t.Errorf("%s is read as %s, want %s", stored, got, want)
		}
	}
}
