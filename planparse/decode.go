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
	before, after model.Value
	masks
}

// masks picks the sensitive places of a record's two values.
type masks struct{ beforeMask, afterMask *mask }

// decoders turn records into values on the other cores, while the stream is read on.
type decoders struct {
	jobs             chan job
	spare            sync.Pool
	running, pending sync.WaitGroup
}

type job struct {
	record *record
	work   func(*valueReader)
}

func startDecoders() *decoders {
	d := &decoders{jobs: make(chan job, 128)}
	for range min(runtime.GOMAXPROCS(0), 4) {
		d.running.Go(func() {
			r := newValueReader(new(stream))
			for job := range d.jobs {
				job.work(r)
				d.recycle(job.record)
				d.pending.Done()
			}
		})
	}
	return d
}

// blank returns an empty record, which must be passed to start or recycle.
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

// start has work done on another goroutine, and then recycles the record that it is about.
func (d *decoders) start(r *record, work func(*valueReader)) {
	d.pending.Add(1)
	d.jobs <- job{r, work}
}

// stop returns once every job is done.
func (d *decoders) stop() {
	close(d.jobs)
	d.running.Wait()
}

// unmasked reports whether the engine gave no masks, as before Terraform 0.15.
func (t *texts) unmasked() bool { return len(t.beforeMask) == 0 && len(t.afterMask) == 0 }

func (t *texts) mayHoldSecret() bool {
	return t.unmasked() || mayPick(t.beforeMask) || mayPick(t.afterMask)
}

// decode shares the unchanged parts of like, a value that the first of the two probably repeats.
func (t *texts) decode(r *valueReader, like model.Value) pair {
	p := pair{masks: t.decodeMasks(r)}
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

func (t *texts) decodeMasks(r *valueReader) masks {
	before := r.parseMask(t.beforeMask).coveringMirrors()
	if bytes.Equal(t.beforeMask, t.afterMask) {
		return masks{before, before}
	}
	return masks{before, r.parseMask(t.afterMask).coveringMirrors()}
}

// collectSecrets passes the marked secrets of a record to add, and returns its masks. It decodes only the attributes that have one.
func (t *texts) collectSecrets(r *valueReader, add func(model.Value)) masks {
	var p pair
	if t.unmasked() {
		p = t.decode(r, model.Value{})
	} else {
		p.masks = t.decodeMasks(r)
		p.before = r.parsePicked(t.before, p.masks)
		if p.after = p.before; !bytes.Equal(t.before, t.after) {
			p.after = r.parsePicked(t.after, p.masks)
		}
	}
	markTogether(side{&p.before, p.beforeMask}, side{&p.after, p.afterMask})
	add(p.before)
	add(p.after)
	return p.masks
}

// collectCredentials remembers what looks like a credential in a record's first value.
func (t *texts) collectCredentials(r *valueReader, secrets *secretCollector) {
	secrets.addCredentials(credential.Mark("", r.parse(t.before, model.Value{})))
}

// coveringMirrors extends m to attributes such as tags_all, in which a provider repeats a map without its marks.
func (m *mask) coveringMirrors() *mask {
	for attribute, repeats := range model.Mirrors {
		original := m.field(repeats.Original)
		if original == nil {
			continue
		}
		if original.whole || m.field(attribute) == nil {
			m.fields[attribute] = original
		}
	}
	return m
}
