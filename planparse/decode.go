package planparse

import (
	"bytes"
	"runtime"
	"sync"

	"github.com/tfsift/tfsift/internal/credential"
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
	jobs             chan job
	spare            sync.Pool
	running, pending sync.WaitGroup
}

type job struct {
	record *record
	into   *pair // nil if only the secrets are wanted
	// like is a value that the record's first one probably repeats.
	like model.Value
	// masksOnly drops the values once their secrets are known.
	masksOnly bool
	// guesses also looks for credentials in the first of those values.
	guesses  bool
	isOutput bool
}

func startDecoders(secrets *secretCollector) *decoders {
	d := &decoders{jobs: make(chan job, 128)}
	for range min(runtime.GOMAXPROCS(0), 4) {
		d.running.Go(func() {
			r := newValueReader(new(stream))
			for job := range d.jobs {
				job.run(r, secrets)
				d.recycle(job.record)
				d.pending.Done()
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

func (d *decoders) start(j job) {
	d.pending.Add(1)
	d.jobs <- j
}

// stop returns once every job is done.
func (d *decoders) stop() {
	close(d.jobs)
	d.running.Wait()
}

func (j job) run(r *valueReader, secrets *secretCollector) {
	if !j.masksOnly {
		*j.into = j.record.decode(r, j.like)
		return
	}
	p := j.record.decodeSecrets(r)
	markTogether(side{&p.before, p.beforeMask}, side{&p.after, p.afterMask})
	add := secrets.add
	if j.isOutput {
		add = secrets.addOutput
	}
	add(p.before)
	add(p.after)
	if j.guesses {
		secrets.addCredentials(credential.Mark("", r.parse(j.record.before, model.Value{})))
	}
	if j.into != nil {
		*j.into = pair{beforeMask: p.beforeMask, afterMask: p.afterMask}
	}
}

// unmasked reports whether the engine gave no masks, as before Terraform 0.15.
func (t *texts) unmasked() bool { return len(t.beforeMask) == 0 && len(t.afterMask) == 0 }

func (t *texts) mayHoldSecret() bool {
	return t.unmasked() || mayPick(t.beforeMask) || mayPick(t.afterMask)
}

func (t *texts) decode(r *valueReader, like model.Value) pair {
	p := t.decodeMasks(r)
	p.before = r.parse(t.before, like)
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
	return p
}

func (t *texts) decodeMasks(r *valueReader) (p pair) {
	p.beforeMask = r.parseMask(t.beforeMask).coveringMirrors()
	if p.afterMask = p.beforeMask; !bytes.Equal(t.beforeMask, t.afterMask) {
		p.afterMask = r.parseMask(t.afterMask).coveringMirrors()
	}
	return p
}

// decodeSecrets is decode that may leave out the attributes that no mask picks.
func (t *texts) decodeSecrets(r *valueReader) pair {
	if t.unmasked() {
		return t.decode(r, model.Value{})
	}
	p := t.decodeMasks(r)
	p.before = r.parsePicked(t.before, p.beforeMask, p.afterMask)
	if p.after = p.before; !bytes.Equal(t.before, t.after) {
		p.after = r.parsePicked(t.after, p.beforeMask, p.afterMask)
	}
	return p
}

// coveringMirrors picks in tags_all and its like, which providers fill without marks, what is picked in the map that they repeat.
func (m *mask) coveringMirrors() *mask {
	for attribute, repeats := range model.Mirrors {
		if original := m.field(repeats.Original); original != nil && (original.whole || m.field(attribute) == nil) {
			m.fields[attribute] = original
		}
	}
	return m
}
