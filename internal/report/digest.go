package report

import (
	"slices"
	"strconv"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// digest is a review arranged for reading from top to bottom. Text and Markdown only lay it out.
type digest struct {
	*view.Index
	report Report
	// shown has the diffs that pass the filter, and summary is about those of them that an apply would make.
	shown     []int
	summary   view.Summary
	destroyed map[int]bool
	chapters  []chapter
	knockOns  view.KnockOns
	// listed says where each list of several objects first stands.
	listed map[string]*item
}

// chapter is the diffs of one section.
type chapter struct {
	view.Group
	lists []list
}

// list is the items of a chapter that need the same attention. The first list has no title, and any other may be folded away.
type list struct {
	title string
	items []*item
}

// item is the rows of one object, or of one set of objects. With a cause, it heads the items that come from one changed line.
type item struct {
	rows []view.Row
	// sameAs is an earlier item that has named these objects.
	sameAs *item
	nested bool

	cause *model.Cause
	count int
}

func newDigest(r Report) *digest {
	d := &digest{Index: view.NewIndex(r.Review, r.Aligners), report: r, destroyed: map[int]bool{}, listed: map[string]*item{}}
	passes := make([]bool, len(d.Diffs))
	for diff := range d.Diffs {
		if passes[diff] = r.Filter.Matches(&d.Diffs[diff]); passes[diff] {
			d.shown = append(d.shown, diff)
		}
	}
	d.summary = d.Summarize(func(diff int) bool { return passes[diff] && !d.ignored(diff) })
	for _, diff := range d.summary.Destroying {
		d.destroyed[d.Objects[diff]] = true
	}
	var groups []view.Group
	groups, d.knockOns = d.Groups(d.shown)
	for _, group := range groups {
		d.chapters = append(d.chapters, d.newChapter(group))
	}
	return d
}

func (d *digest) ignored(diff int) bool {
	return d.Diffs[diff].Planned && d.Ruled()[diff] == model.Ignore
}

// mayHideEdit is true of a knock-on that needs reading whatever becomes of its cause.
func (d *digest) mayHideEdit(diff int) bool { return d.Diffs[diff].MayHideEdit }

func (d *digest) newChapter(g view.Group) chapter {
	var applied, ignored []int
	for _, diff := range slices.Concat(g.Bands[view.Urgent], g.Bands[view.Usual]) {
		if d.ignored(diff) && !slices.ContainsFunc(d.knockOns[diff], d.mayHideEdit) {
			ignored = append(ignored, diff)
		} else {
			applied = append(applied, diff)
		}
	}
	c := chapter{Group: g, lists: []list{{items: d.itemsByCause(applied)}}}
	add := func(diffs []int, title string) {
		if len(diffs) > 0 {
			c.lists = append(c.lists, list{title, d.items(diffs)})
		}
	}
	add(ignored, "Kept by a rule: "+phrase.Count(len(ignored), "diff"))
	add(g.Bands[view.Unplanned], view.Unplanned.Title(len(g.Bands[view.Unplanned])))
	add(g.Bands[view.Proven], view.Proven.Title(len(g.Bands[view.Proven])))
	return c
}

func (d *digest) itemsByCause(diffs []int) (items []*item) {
	for _, same := range d.ByCause(diffs) {
		cause := d.Diffs[same[0]].Cause
		if cause != nil {
			items = append(items, &item{cause: cause, count: d.CountDecidable(same, d.knockOns)})
		}
		for _, it := range d.items(same) {
			it.nested, items = cause != nil, append(items, it)
		}
	}
	return items
}

// items puts what destroys first, and notes where a list of objects would be repeated.
func (d *digest) items(diffs []int) []*item {
	items := d.gather(diffs)
	urgency := func(it *item) int { return int(min(d.BandOf(it.first(), d.knockOns), view.Usual)) }
	slices.SortStableFunc(items, func(a, b *item) int { return urgency(a) - urgency(b) })
	for _, it := range items {
		if row := it.rows[0]; len(row) > 1 {
			key := d.objectsKey(row)
			if it.sameAs = d.listed[key]; it.sameAs == nil {
				d.listed[key] = it
			}
		}
	}
	return items
}

// gather makes an item of the rows that are about the same objects.
func (d *digest) gather(diffs []int) (items []*item) {
	for _, rows := range view.GroupBy(d.Rows(diffs), d.objectsKey) {
		items = append(items, &item{rows: rows})
	}
	return items
}

func (d *digest) objectsKey(row view.Row) string {
	var key []byte
	for _, change := range row {
		key = append(strconv.AppendInt(key, int64(d.Objects[change.Diffs[0]]), 10), ' ')
	}
	return string(key)
}

func (it *item) first() int { return it.rows[0][0].Diffs[0] }

// knockOnsOf returns the diffs that are listed under any of the given rows.
func (d *digest) knockOnsOf(rows []view.Row) (knockOns []int) {
	if len(d.knockOns) == 0 {
		return nil
	}
	for _, row := range rows {
		for _, change := range row {
			for _, diff := range change.Diffs {
				knockOns = append(knockOns, d.knockOns[diff]...)
			}
		}
	}
	slices.Sort(knockOns)
	return knockOns
}

// anyGuess reports whether the legend of the ? is needed.
func (d *digest) anyGuess() bool {
	return slices.ContainsFunc(d.shown, func(diff int) bool {
		return (!d.Diffs[diff].KnockOn() || d.mayHideEdit(diff)) && !d.Diffs[diff].Certain
	})
}

// keptByRules counts the diffs that a plain apply of the plan would make in spite of a rule. The filter does not hide them.
func (d *digest) keptByRules() (count int) {
	for diff, traits := range d.Traits {
		if traits.Has(view.Decidable) && d.ignored(diff) {
			count++
		}
	}
	return count
}
