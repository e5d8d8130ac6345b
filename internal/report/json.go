package report

import (
	"iter"
	"strconv"
	"time"

	"github.com/tfsift/tfsift/internal/view"
	"github.com/tfsift/tfsift/model"
)

// writeJSON writes one diff on each line. Every string and value is written by [model.Value.AppendJSON],
// which hides secrets, escapes what could steer a terminal, and cannot fail. docs/report.schema.json is the contract.
func writeJSON(out *output, r Report) {
	line := jsonLine(`{"format_version":"1"`).
		optional("tfsift_version", r.Version).
		flag("errored", r.Review.Errored).
		optional("filter", r.Filter.String()).
		optional("base", r.Review.Base).
		optional("to_confirm", r.Review.ToConfirm).
		apply("last_apply", r.Review.LastApply).
		key("warnings")
	writeArray(out, r.entries(), append(appendStrings(line, r.Review.Warnings).key("diffs"), '['), "]}", jsonLine.diff)
}

// writeArray writes the opening, an array item for each entry, and the closing.
func writeArray(out *output, entries iter.Seq[entry], opening jsonLine, closing string, appendItem func(jsonLine, entry) jsonLine) {
	line, first := opening, true
	for e := range entries {
		if !first {
			line = append(line, ',')
		}
		out.line(line)
		line, first = appendItem(line[:0], e), false
	}
	out.line(line)
	out.lines(closing)
}

// jsonLine is JSON under construction. Each method appends a member to an object that already has one.
type jsonLine []byte

func (l jsonLine) diff(e entry) jsonLine {
	l = append(l, `{"id":`...).quoted(string(e.ID)).
		optional("root", e.Root).
		text("address", e.ShownAddress().String()).
		optional("deposed", e.Deposed).
		text("path", e.Path.String()).
		text("action", string(e.Action)).
		text("origin", e.Origin.String()).
		flag("certain", e.Certain).
		flag("planned", e.Planned).
		flag("forces_replacement", e.ForcesReplacement).
		flag("sensitive", e.Sensitive()).
		flag("unknown", e.Desired.Kind() == model.Unknown)
	if e.Certain {
		l = l.text("proven_by", string(e.By))
	}
	if !e.Since.IsZero() {
		l = l.text("since", e.Since.Format(time.RFC3339))
	}
	if e.Bookkeeping {
		l = l.flag("bookkeeping", true)
	}
	if e.Unconfirmed() {
		l = l.flag("unconfirmed", true)
	}
	if !e.Sensitive() {
		l = l.value("previous", e.Previous).value("live", e.Live).value("desired", e.Desired)
	}
	l = appendStrings(l.key("caused_by"), e.CausedBy).
		text("decision", e.decision.String()).
		ruling(e).
		edit(e.Cause).
		apply("undoes", e.Undoes).
		input(e.Input).
		rename(e.Rename).
		shift(e.Shift).
		text("evidence", e.Evidence).
		optional("hint", e.Hint).
		optional("fix", e.Fix).
		optional("file", view.Relative(e.Source).File)
	if e.Source.Line > 0 {
		l = strconv.AppendInt(l.key("line"), int64(e.Source.Line), 10)
	}
	return append(l, '}')
}

func (l jsonLine) apply(name string, a *model.Apply) jsonLine {
	if a == nil {
		return l
	}
	l = append(l.key(name), `{"time":`...).quoted(a.Time.Format(time.RFC3339))
	l = l.optional("commit", a.Commit).optional("branch", model.Printable(a.Branch)).flag("dirty", a.Dirty).text("by", model.Printable(a.By))
	return append(l, '}')
}

func (l jsonLine) input(input *model.ChangedInput) jsonLine {
	if input == nil {
		return l
	}
	l = append(l.key("input"), `{"kind":`...).quoted(string(input.Kind)).text("source", input.Source)
	return append(l.value("old", input.Old).value("new", input.New), '}')
}

func (l jsonLine) rename(r *model.Rename) jsonLine {
	if r == nil {
		return l
	}
	l = append(l.key("rename"), `{"from":`...).quoted(r.From.String()).text("to", r.To.String())
	return append(appendStrings(l.key("edited"), r.Edited), '}')
}

func (l jsonLine) shift(s *model.Shift) jsonLine {
	if s == nil {
		return l
	}
	l = strconv.AppendInt(append(l.key("shift"), `{"moved":`...), int64(s.Moved), 10)
	return append(l.value("removed", model.ListValue(s.Removed...)).value("added", model.ListValue(s.Added...)), '}')
}

func (l jsonLine) edit(c *model.Cause) jsonLine {
	if c == nil {
		return l
	}
	l = append(l.key("edit"), `{"file":`...).quoted(c.File)
	l = strconv.AppendInt(l.key("line"), int64(c.Line), 10)
	l = l.optional("name", c.Name)
	if c.Commit != "" {
		l = l.text("commit", c.Commit).text("author", c.Author).text("subject", c.Subject)
	}
	if c.Side != "" {
		l = l.flag("on_base", c.Side != model.OnBranch)
	}
	if c.Side == model.Behind {
		l = l.flag("behind", true)
	}
	return append(l, '}')
}

func (l jsonLine) ruling(e entry) jsonLine {
	rule := e.Ruling.Rule
	if rule == nil {
		return l
	}
	if e.Ruling.Standing == model.Holds && e.decision == model.Ignore {
		l = l.text("rule", rule.Name)
	}
	l = append(l.key("ruling"), `{"name":`...).quoted(rule.Name).
		text("standing", e.Ruling.Standing.String()).
		optional("reason", rule.Reason).
		optional("why", e.Ruling.Why)
	return append(l, '}')
}

func (l jsonLine) key(name string) jsonLine {
	return append(append(append(l, ',', '"'), name...), '"', ':')
}

func (l jsonLine) quoted(text string) jsonLine { return model.StringValue(text).AppendJSON(l) }

func (l jsonLine) text(name, text string) jsonLine { return l.key(name).quoted(text) }

func (l jsonLine) flag(name string, set bool) jsonLine { return strconv.AppendBool(l.key(name), set) }

func (l jsonLine) optional(name, text string) jsonLine {
	if text == "" {
		return l
	}
	return l.text(name, text)
}

func (l jsonLine) value(name string, v model.Value) jsonLine {
	if v.Kind() == model.Absent || v.Kind() == model.Unknown {
		return l
	}
	return v.AppendJSON(l.key(name))
}

func appendStrings[S ~string](l jsonLine, texts []S) jsonLine {
	l = append(l, '[')
	for i, text := range texts {
		if i > 0 {
			l = append(l, ',')
		}
		l = l.quoted(string(text))
	}
	return append(l, ']')
}
