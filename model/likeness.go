package model

// Likeness is equal for diffs that are the same change on different resources
// or roots, which views show as one row. It can be used as a map key.
type Likeness struct {
	subject, path, values, evidence      string
	action                               Action
	origin                               Origin
	certain, planned, replaces, knocksOn bool
	standing                             Standing
	rule                                 string
}

// Likeness returns what d shares with the same change elsewhere: its path,
// values, verdict, action and rule. Events, outputs and secrets are alike only
// within one block of the configuration. It never depends on a secret's content,
// nor on the attributes of an event's object: a view that folds events must show how those differ.
func (d *Diff) Likeness() Likeness {
	l := Likeness{
		path: d.Path.text, action: d.Action, origin: d.Origin, standing: d.Ruling.Standing,
		certain: d.Certain, planned: d.Planned, replaces: d.ForcesReplacement, knocksOn: d.KnockOn(),
	}
	if d.Ruling.Rule != nil {
		l.rule = d.Ruling.Rule.Name
	}
	if !d.KnockOn() {
		l.evidence = d.Evidence
	}
	if d.Path.IsWhole() || d.Sensitive() {
		l.subject = d.Address.Block().String() + " " + d.Deposed
	}
	if !d.Event() {
		values := make([]byte, 0, 128)
		for _, v := range [...]Value{d.Previous, d.Live, d.Desired} {
			values = append(rendering{}.appendValue(values, v), '\n')
		}
		l.values = string(values)
	}
	return l
}
