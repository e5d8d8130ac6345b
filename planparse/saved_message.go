package planparse

import (
	"crypto/sha256"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tfsift/tfsift/model"
)

// The tfplan file in a saved plan is a protobuf message that is private to the
// engines. These numbers are the same in Terraform 1.15 and OpenTofu 1.11.
const (
	planChangeField  = 3
	planTargetField  = 5
	planExcludeField = 6
	planBackendField = 13
	planVersionField = 14
	planModeField    = 17
	planErroredField = 20

	backendWorkspaceField = 3

	changeReasonField  = 12
	changeAddressField = 13
	replaceByRequest   = 2
)

// field is a number or a run of bytes in a protobuf message.
type field struct {
	tag    protowire.Number
	number uint64
	bytes  []byte
	// whole is the field as it is encoded, with its tag.
	whole []byte
}

func (f field) text() string { return model.Printable(string(f.bytes)) }

// child returns a field of the message that f holds, or the zero field.
func (f field) child(tag protowire.Number) (found field) {
	eachField(f.bytes, func(inner field) {
		if inner.tag == tag {
			found = inner
		}
	})
	return found
}

// eachField visits the fields of a message, and reports whether it is well formed.
func eachField(message []byte, visit func(field)) bool {
	for len(message) > 0 {
		tag, kind, size := protowire.ConsumeField(message)
		if size < 0 {
			return false
		}
		f, value := field{tag: tag, whole: message[:size]}, message[protowire.SizeTag(tag):size]
		switch kind {
		case protowire.VarintType:
			f.number, _ = protowire.ConsumeVarint(value)
		case protowire.BytesType:
			f.bytes, _ = protowire.ConsumeBytes(value)
		}
		visit(f)
		message = message[size:]
	}
	return true
}

func (s *Saved) readMessage(message []byte) bool {
	return eachField(message, func(f field) {
		switch f.tag {
		case planChangeField:
			// Neither engine saves the -replace flag, so it is known by its effect.
			if f.child(changeReasonField).number == replaceByRequest {
				s.Replace = append(s.Replace, f.child(changeAddressField).text())
			}
		case planTargetField:
			s.Targets = append(s.Targets, f.text())
		case planExcludeField:
			if s.Engine != Terraform {
				s.Excludes = append(s.Excludes, f.text())
			}
		case planBackendField:
			s.backend, s.Workspace = sha256.Sum256(f.bytes), f.child(backendWorkspaceField).text()
		case planVersionField:
			s.EngineVersion = f.text()
		case planErroredField:
			s.Errored = f.number != 0
		case planModeField:
			s.Mode = Mode(f.number)
		}
	})
}
