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
	w := textWriter{newDigest(r, func(d *model.Diff) model.Location { return view.Relative(d.Source) }), out}
	for _, alarm := range w.alarms() {
		w.say("", red.bold(), "Warning: "+alarm)
	}
	for _, warning := range w.warnings() {
		w.say("", yellow, "Warning: "+warning)
	}
	if len(w.alarms())+len(w.warnings()) > 0 {
		out.lines("")
	}
	for _, c := range w.chapters {
		w.chapter(c)
	}
	for _, note := range append(w.footnotes(), w.advice()) {
		w.say("", plain, note)
	}
	if rows := w.destroying(); len(rows) > 0 {
		w.say("", red.bold(), "An apply would destroy "+phrase.Count(w.summary.Totals.Destroy, "resource")+":")
		for _, row := range rows {
			w.say("  ", red, string(view.SignOf(w.first(row)))+" "+w.Subject(row.Firsts())+": "+w.words(row))
		}
	}
	w.say("", plain, w.renameAdvice())
	w.say("", plain, w.totals())
	w.say("", bold, w.place()+": "+w.verdict())
}

func (w textWriter) chapter(c chapter) {
	w.say("", sectionColours[c.section].bold(), c.heading())
	for i := range c.rows {
		lines := w.details(c, i)
		if i > 0 && len(lines) > 0 && lines[0].Depth == 0 {
			w.out.lines("")
		}
		w.say("", faint, w.commitHeading(c, i))
		for _, l := range lines {
			switch {
			case l.Sign == view.Remark:
				w.say("  "+l.Lead(), plain, l.Text)
			case l.Depth == 0:
				w.write(signColours[l.Sign].bold(), l.String())
			default:
				w.write(signColours[l.Sign], strings.TrimRight(l.String(), " "))
			}
		}
	}
	w.out.lines("")
}

// say writes a sentence, if there is one. Only a terminal gets it wrapped, so that a log can be searched.
func (w textWriter) say(indent string, c colour, text string) {
	for text, hang := model.Printable(text), ""; text != ""; hang = "  " {
		end, room := len(text), w.report.Width-len(indent+hang)
		if room > 0 && end > room {
			lastSpaceInRoom, firstSpace := strings.LastIndexByte(text[:room], ' '), strings.IndexByte(text, ' ')
			end = cmp.Or(max(lastSpaceInRoom, firstSpace, 0), end)
		}
		w.write(c, indent+hang+text[:end])
		text = strings.TrimLeft(text[end:], " ")
	}
}

func (w textWriter) write(c colour, text string) {
	if w.report.Colour && c != plain {
		text = "\x1b[" + string(c) + "m" + string(defuse([]byte(text))) + "\x1b[m"
	}
	w.out.lines(text)
}
