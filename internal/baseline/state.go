package baseline

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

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

// maxPlain is the length up to which the text is stored as it is. A backend that gzips state does better on that than on base64.
const maxPlain = 2048

// stored is what state keeps.
type stored struct {
	contents
	salt    string
	columns map[string]columns

	version int
	// took is the fingerprint of the file's records that format 2 took in last.
	took fingerprint
}

// EncodeForState returns the input of the baseline's resource: tfsift:VERSION: and then the text that
// [stored.text] describes. A long one is packed with zlib and base64, and so is one that the engine would normalize.
func (b *Baseline) EncodeForState() string {
	b.dropUnusedApplies()
	s := stored{contents: b.contents}
	s.Objects, s.columns = b.pack()
	prefix, text := model.BaselinePrefix+strconv.Itoa(formatVersion)+":", s.text()
	if len(text) <= maxPlain && len(text) == utf8.RuneCountInString(text) {
		return prefix + text
	}
	var packed bytes.Buffer
	packer, _ := zlib.NewWriterLevel(&packed, zlib.BestCompression) // fails only on a bad level
	_, _ = io.WriteString(packer, text)                             // writing to memory cannot fail
	_ = packer.Close()
	return prefix + base64.StdEncoding.EncodeToString(packed.Bytes())
}

// decodeState reads what EncodeForState wrote, or format 2. No text is an empty baseline.
func decodeState(input string) (s stored, err error) {
	if s.Objects = (records{}); input == "" {
		return s, nil
	}
	version, text, _ := strings.Cut(strings.TrimPrefix(input, model.BaselinePrefix), ":")
	if s.version, _ = strconv.Atoi(version); s.version > formatVersion {
		return s, fmt.Errorf("the baseline in %s: %w", model.BaselineAddress, rules.CheckVersion(version, formatVersion))
	}
	if isPacked := !strings.Contains(text, "\n"); isPacked {
		text, err = inflate(text)
	}
	if err == nil && s.version == formatVersion {
		err = s.parse(text)
	} else if err == nil {
		s.parseFormat2(text)
	}
	if err != nil {
		return s, fmt.Errorf("the baseline in %s is damaged; restore an earlier state, or remove it with "+
			"`terraform state rm %[1]s` and run `tfsift record`", model.BaselineAddress)
	}
	return s, nil
}

func inflate(packed string) (string, error) {
	unpacker, err := zlib.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.LimitReader(unpacker, maxUnpacked))
	if len(text) == maxUnpacked {
		err = errDamaged
	}
	return string(text), err
}

// AddsNothingTo reports whether state, whose resource has the given input, already has all that b has, but for the time of the last apply.
func (b *Baseline) AddsNothingTo(input string) bool {
	other, err := decodeState(input)
	objects, columns := b.pack()
	ours, theirs := b.Applies[b.Last], other.Applies[other.Last]
	sameReach := (b.LastWhole == "") == (other.LastWhole == "")
	sameCheckout := ours.Commit == theirs.Commit && ours.Dirty == theirs.Dirty && sameReach && maps.Equal(b.Variables, other.Variables)
	sameRecords := maps.Equal(objects, other.Objects) && maps.EqualFunc(columns, other.columns, maps.Equal)
	sameMoves := maps.EqualFunc(b.OldAddresses, other.OldAddresses, slices.Equal)
	sameInputs := maps.Equal(b.Outputs, other.Outputs) && maps.Equal(b.AppliedAnswers, other.AppliedAnswers) && b.Providers == other.Providers
	return err == nil && other.version == formatVersion && b.Whole == other.Whole && sameCheckout && sameRecords && sameMoves && sameInputs
}
