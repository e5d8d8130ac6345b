package baseline

import (
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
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

// dictionary has what most baselines start with, which shrinks a small one. It is part of the format, and must not change.
const dictionary = `{"salt":"","whole":true,"last_apply":"","applies":{"":{"commit":"","committed":"2027-01-01T00:00:00Z","branch":"main","dirty":true,"by":"","time":"2027-01-01T00:00:00Z"}},` +
	`"variables":{"":""},"columns":{"module.aws_azurerm_google_":{"":""}}} ;u=;p=;w=;s= =rdux1j =n3mx_3 =I1epSe M8_TC= OPCqr= a,missing | *,complete,planned,renewed,formulas,by=*,complete,formulas,by=`

// stored is what state keeps.
type stored struct {
	Salt string `json:"salt"`
	contents
	Columns map[string]columns `json:"columns,omitempty"`

	version int
	// took is the fingerprint of the file's records that format 2 took in last.
	took fingerprint
}

// EncodeForState returns the input of the baseline's resource: tfsift:VERSION: and then, packed with
// zlib and base64, a line of JSON about the whole state, and a line for each distinct record.
func (b *Baseline) EncodeForState() string {
	b.dropUnusedApplies()
	objects, columns := b.pack()
	head := stored{Salt: b.salt, contents: b.contents, Columns: columns}
	head.Objects = nil
	var text strings.Builder
	text.WriteString(model.BaselinePrefix + strconv.Itoa(formatVersion) + ":")
	encoder := base64.NewEncoder(base64.StdEncoding, &text)
	packer, _ := zlib.NewWriterLevelDict(encoder, zlib.BestCompression, []byte(dictionary)) // fails only on a bad level
	_ = json.NewEncoder(packer).Encode(head)                                                // writing to memory cannot fail
	fmt.Fprint(packer, objects.lines())
	_ = errors.Join(packer.Close(), encoder.Close())
	return text.String()
}

// decodeState reads what EncodeForState wrote, or format 2. No text is an empty baseline.
func decodeState(input string) (s stored, err error) {
	if s.Objects = (records{}); input == "" {
		return s, nil
	}
	version, packed, _ := strings.Cut(strings.TrimPrefix(input, model.BaselinePrefix), ":")
	if s.version, _ = strconv.Atoi(version); s.version > formatVersion {
		return s, fmt.Errorf("the baseline in %s: %w", model.BaselineAddress, rules.CheckVersion(version, formatVersion))
	}
	var text strings.Builder
	unpacker, err := zlib.NewReaderDict(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)), []byte(dictionary))
	if err == nil {
		_, err = io.Copy(&text, io.LimitReader(unpacker, maxUnpacked))
	}
	head, lines, _ := strings.Cut(text.String(), "\n")
	if s.version < formatVersion {
		salt, took, _ := strings.Cut(head, "\t")
		s.Salt, s.took = salt, fingerprint(took)
	} else if err == nil {
		err = json.Unmarshal([]byte(head), &s)
	}
	if err != nil || text.Len() == maxUnpacked {
		return s, fmt.Errorf("the baseline in %s is damaged; restore an earlier state, or remove it with "+
			"`terraform state rm %[1]s` and run `tfsift record`", model.BaselineAddress)
	}
	s.Objects.addLines(lines)
	return s, nil
}

// AddsNothingTo reports whether state, whose resource has the given input, already has all that b has, but for the time of the last apply.
func (b *Baseline) AddsNothingTo(input string) bool {
	other, err := decodeState(input)
	objects, columns := b.pack()
	ours, theirs := b.Applies[b.Last], other.Applies[other.Last]
	sameCheckout := ours.Commit == theirs.Commit && ours.Dirty == theirs.Dirty && maps.Equal(b.Variables, other.Variables)
	sameRecords := maps.Equal(objects, other.Objects) && maps.Equal(b.Outputs, other.Outputs) && maps.EqualFunc(columns, other.Columns, maps.Equal)
	return err == nil && other.version == formatVersion && b.Whole == other.Whole && sameCheckout && sameRecords
}
