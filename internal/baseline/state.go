package baseline

import (
	"compress/zlib"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
)

// ResourceFileName is the name of the file that declares the resource in which state keeps the baseline.
const ResourceFileName = "tfsift.tf"

// ResourceFile is the content of that file.
const ResourceFile = `# tfsift keeps its baseline in this resource: fingerprints of what the configuration asked for.
# They tell your edits from changes made outside Terraform. Plain plans leave it alone.
resource "terraform_data" "tfsift" {
  lifecycle {
    ignore_changes = [input]
  }
}
`

// maxUnpacked is room for about a million instances.
const maxUnpacked = 512 << 20

// EncodeForState returns the input of the baseline's resource: tfsift:VERSION: and then, packed with
// zlib and base64, a line with the salt and what was taken from the file, and a line for each instance.
func (b *Baseline) EncodeForState() string {
	var text strings.Builder
	text.WriteString(model.BaselinePrefix + strconv.Itoa(formatVersion) + ":")
	encoder := base64.NewEncoder(base64.StdEncoding, &text)
	packer, _ := zlib.NewWriterLevel(encoder, zlib.BestCompression) // fails only on a bad level
	fmt.Fprintf(packer, "%s\t%s\n", b.salt, b.took)
	for _, address := range slices.Sorted(maps.Keys(b.records)) {
		fmt.Fprintf(packer, "%s\t%s\n", address, b.records[address])
	}
	_ = errors.Join(packer.Close(), encoder.Close()) // writing to memory cannot fail
	return text.String()
}

// decodeState reads what EncodeForState wrote. No text is an empty baseline.
func decodeState(stored string) (*Baseline, error) {
	b := &Baseline{records: records{}}
	if stored == "" {
		return b, nil
	}
	version, packed, _ := strings.Cut(strings.TrimPrefix(stored, model.BaselinePrefix), ":")
	if number, err := strconv.Atoi(version); err == nil && number > formatVersion {
		return nil, fmt.Errorf("the baseline in %s: %w", model.BaselineAddress, rules.CheckVersion(version, formatVersion))
	}
	var text strings.Builder
	unpacker, err := zlib.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
	if err == nil {
		_, err = io.Copy(&text, io.LimitReader(unpacker, maxUnpacked))
	}
	if err != nil || text.Len() == maxUnpacked {
		return nil, fmt.Errorf("the baseline in %s is damaged; restore an earlier state, or empty it with "+
			"`terraform apply -replace=%[1]s -target=%[1]s` and run `tfsift record`", model.BaselineAddress)
	}
	head, lines, _ := strings.Cut(text.String(), "\n")
	salt, took, _ := strings.Cut(head, "\t")
	b.salt, b.took = salt, fingerprint(took)
	for line := range strings.Lines(lines) {
		address, text, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		b.records[address] = record(text)
	}
	return b, nil
}

// IsStoredAs reports whether state, whose resource has the given input, already has all that b has.
func (b *Baseline) IsStoredAs(stored string) bool {
	other, err := decodeState(stored)
	return err == nil && stored != "" && b.took == other.took && maps.Equal(b.records, other.records)
}
