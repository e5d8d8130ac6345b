package planparse

import (
	"bytes"
	"runtime"
	"sync"

	"github.com/tfsift/tfsift/model"
)

// unknownPlaceholder is the string by which old providers stand in for an unknown value.
const unknownPlaceholder = "74D93920-ED26-11E3-AC10-0800200C9A66"

// pair is the decoded values of a record, not yet marked.
type pair struct {
	before, after         model.Value
	beforeMask, afterMask *mask
}

// decoders turn records into values on the other cores, while the stream is read on.
type decoders struct {
	jobs    chan job
	spare   sync.Pool
	running sync.WaitGroup
}

type job struct {
	record *record
	into   *pair // nil if only the secrets are wanted
	// masksOnly drops the values once their secrets are known.
	masksOnly bool
}

func startDecoders(secrets *vault) *decoders {
	d := &decoders{jobs: make(chan job, 128)}
	for range min(runtime.GOMAXPROCS(0), 4) {
		d.running.Go(func() {
			r := newValueReader(new(stream))
			for job := range d.jobs {
				job.run(r, secrets)
				d.recycle(job.record)
			}
		})
	}
	return d
}

// blank returns an empty record, to be passed on in a job or recycled.
func (d *decoders) blank() *record {
	if r, ok := d.spare.Get().(*record); ok {
		return r
	}
	return new(record)
}

func (d *decoders) recycle(r *record) {
	r.clear()
	d.spare.Put(r)
}

func (d *decoders) wait() {
	close(d.jobs)
	d.running.Wait()
}

func (j job) run(r *valueReader, secrets *vault) {
	p := j.record.decode(r)
	if j.masksOnly {
		markTogether(side{&p.before, p.beforeMask}, side{&p.after, p.afterMask})
		secrets.add(p.before)
		secrets.add(p.after)
		p.before, p.after = model.Value{}, model.Value{}
	}
	if j.into != nil {
		*j.into = p
	}
}

// unmasked reports whether the engine gave no masks, as before Terraform 0.15.
func (t *texts) unmasked() bool { return len(t.beforeMask) == 0 && len(t.afterMask) == 0 }

func (t *texts) mayHoldSecret() bool {
	return t.unmasked() || mayPick(t.beforeMask) || mayPick(t.afterMask)
}

func (t *texts) decode(r *valueReader) pair {
	p := pair{before: r.parse(t.before, model.Value{}), beforeMask: r.parseMask(t.beforeMask), afterMask: r.parseMask(t.afterMask)}
	if p.after = p.before; !bytes.Equal(t.before, t.after) {
		p.after = r.parse(t.after, p.before)
	}
	p.after = withUnknowns(p.after, r.parseMask(t.unknown))
	if bytes.Contains(t.after, []byte(unknownPlaceholder)) {
		p.after = withUnknowns(p.after, maskWhere(p.after, "", func(_ string, v model.Value) bool { return v.Reveal() == unknownPlaceholder }))
	}
	if t.unmasked() {
		p.beforeMask, p.afterMask = credentialsIn(p.before), credentialsIn(p.after)
	}
	p.beforeMask.coverTagsAll()
	p.afterMask.coverTagsAll()
	return p
}

// coverTagsAll picks in tags_all, where providers copy tags without their marks, what is picked in tags.
func (m *mask) coverTagsAll() {
	if tags := m.field("tags"); tags != nil && m.field("tags_all") == nil {
		m.fields["tags_all"] = tags
	}
}
