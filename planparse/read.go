package planparse

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/model"
)

// Options says what [Read] keeps beyond the changes.
type Options struct {
	// Keep picks the unchanged instances and outputs whose values are wanted in
	// Plan.Changes. It is called from the goroutine that calls Read. Nil picks none.
	Keep func(model.Address) bool
	// Objects picks, of the other instances and the data sources, those that Plan.Objects can look up beside the
	// ones in Plan.NearDrift. It is called from several goroutines. With nil there is no Plan.Objects.
	Objects func(model.Address) bool
	// Targeted makes Plan.Objects have what only the prior state lists too: the instances outside the targets.
	Targeted bool
	// AddSecrets, if set, adds to Plan.Secrets those that no plan has, before their copies are marked.
	AddSecrets func(*model.Plan)
}

// Read reads the output of `show -json`, also as UTF-16, as gzip, or among the
// lines of a log. Several documents in a row give several plans, which share
// their secrets. Without an error there is at least one plan.
func Read(r io.Reader, opts Options) ([]*model.Plan, error) {
	s, err := openText(r)
	if err != nil {
		return nil, err
	}
	secrets := newSecretCollector()
	decoders := startDecoders()
	documents, err := readDocuments(s, opts, decoders, secrets)
	decoders.stop()
	if err != nil {
		return nil, err
	}
	plans := make([]*model.Plan, len(documents))
	for i, d := range documents {
		plans[i] = d.assemble()
	}
	for _, plan := range plans {
		if opts.AddSecrets != nil {
			opts.AddSecrets(plan)
		}
		markOwnSecrets(plan, secrets)
	}
	for _, generator := range secrets.generators {
		credential.RememberGenerated(secrets.secrets, generator)
	}
	for _, plan := range plans {
		markCopies(plan)
	}
	return plans, nil
}

func readDocuments(s *stream, opts Options, decoders *decoders, secrets *secretCollector) ([]*planReader, error) {
	var documents []*planReader
	f, values := finder{stream: s}, newValueReader(s)
	for f.find() {
		d := &planReader{valueReader: values, keep: opts.Keep, decoders: decoders, secrets: secrets, searched: map[uint64]bool{}}
		if opts.Objects != nil {
			d.objects = newObjects(opts)
		}
		d.read()
		switch mistake := d.keys.mistake(); {
		case s.err != nil:
		case mistake == nil:
			documents = append(documents, d)
		case d.keys.hasAny(stateKey) && errors.Is(mistake, errState), errors.Is(mistake, errNoVersion):
			// Among other plans, this document was meant to be one too, so passing over it would lose changes.
			s.fail(mistake)
		default:
			f.note(mistake)
		}
	}
	switch {
	case s.err != nil && len(documents) > 0:
		return nil, fmt.Errorf("after plan %d: %w", len(documents), s.err)
	case s.err != nil || len(documents) == 0:
		return nil, cmp.Or(s.err, f.mistake, errEmpty)
	}
	return documents, nil
}
