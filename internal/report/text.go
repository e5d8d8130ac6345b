package report

import (
	"cmp"
	"strings"

	"github.com/tfsift/tfsift/internal/phrase"
	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// colour is the parameters of an escape sequence. Only the terminal's own palette is used, so that any theme shows it.
type colour string

const (
	plain  colour = ""
	bold   colour = "1"
	faint  colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
)

var (
	signColours    = map[view.Sign]colour{view.Add: green, view.Remove: red, view.Update: yellow, view.Replace: red, view.CreateFirst: red}
	sectionColours = [view.SectionCount]colour{view.Behind: red, view.Destroy: red, view.Conflicts: yellow, view.Drift: yellow}
)

func (c colour) bold() colour { return colour(strings.TrimSuffix("1;"+string(c), ";")) }

type textWriter struct {
	*digest
	out *output
}

// writeText ends with the destroys and the verdict, which is what stays in view at a terminal.
func writeText(out *output, r Report) {
	w := textWriter{newDigest(r), out}
	for _, alarm := range w.alarms() {
		w.say(0, red.bold(), "Warning: "+alarm)
	}
	for _, warning := range w.warnings() {
		w.say(0, yellow, "Warning: "+warning)
	}
	if len(w.alarms())+len(w.warnings()) > 0 {
		out.lines("")
	}
	details := w.details(func(d *model.Diff) model.Location { return relative(d.Source) })
	for _, c := range w.chapters {
		w.chapter(c, details)
	}
	for _, note := range append(w.footnotes(), w.advice()) {
		w.say(0, plain, note)
	}
	if rows := w.destroying(); len(rows) > 0 {
		w.say(0, red.bold(), "An apply would destroy "+phrase.Count(w.summary.Totals.Destroy, "resource")+":")
		for _, row := range rows {
			w.say(1, red, string(view.SignOf(w.first(row)))+" "+w.Subject(row.Firsts())+": "+w.words(row))
		}
	}
	w.say(0, plain, w.renameAdvice())
	if w.shown > 0 {
		w.say(0, plain, w.totals())
	}
	w.say(0, bold, w.place()+": "+w.verdict())
}

func (w textWriter) chapter(c chapter, details *details) {
	w.say(0, sectionColours[c.section].bold(), c.heading())
	for i := range c.rows {
		lines := details.row(c, i)
		if i > 0 && len(lines) > 0 && lines[0].role == resource {
			w.out.lines("")
		}
		w.say(1, faint, asHeading(w.commitHeading(c, i)))
		for _, l := range lines {
			switch indent := 1 + 2*l.indent; l.role {
			case resource:
				w.write(indent, signColours[l.Sign].bold(), strings.TrimSpace(l.String()))
			case sentence:
				w.say(indent, plain, l.Text)
			case value:
				w.write(indent, signColours[l.Sign], strings.TrimRight(l.String(), " "))
			}
		}
	}
	w.out.lines("")
}

func asHeading(heading string) string {
	if heading == "" {
		return ""
	}
	return strings.ToUpper(heading[:1]) + heading[1:] + ":"
}

// say writes a sentence, if there is one. Only a terminal gets it wrapped, so that a log can be searched.
func (w textWriter) say(indent int, c colour, text string) {
	text = model.Printable(text)
	for hang := 0; text != ""; hang = 1 {
		end, room := len(text), w.report.Width-2*(indent+hang)
		if room > 0 && end > room {
			end = cmp.Or(max(strings.LastIndexByte(text[:room], ' '), 0), max(strings.IndexByte(text, ' '), 0), end)
		}
		w.write(indent+hang, c, text[:end])
		text = strings.TrimLeft(text[end:], " ")
	}
}

func (w textWriter) write(indent int, c colour, text string) {
	if w.report.Colour && c != plain {
		text = "\x1b[" + string(c) + "m" + string(defuse([]byte(text))) + "\x1b[m"
	}
	w.out.lines(strings.Repeat("  ", indent) + text)
}
