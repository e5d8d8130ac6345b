package baseline_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tfsift/tfsift/internal/align/document"
	"github.com/tfsift/tfsift/internal/baseline"
	"github.com/tfsift/tfsift/internal/credential"
	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/internal/rules"
	"github.com/tfsift/tfsift/model"
)

// bench runs one resource's plans past a rule and a baseline.
type bench struct {
	stores
	rules   *rules.Set
	ignored []model.Path
	schemas model.Schemas
}

func newBench(t *testing.T, selectors ...string) *bench {
	b := &bench{stores: newStores(t)}
	var all []model.Rule
	for _, text := range selectors {
		selector, err := model.ParseSelector(text)
		b.must(err)
		all = append(all, model.Rule{Selector: selector})
	}
	b.rules = rules.NewSet(all...)
	return b
}

// Setting and Declaration make the bench a configuration of which only ignore_changes is known.
func (b *bench) Setting(model.Address, model.Path) model.Setting {
	if b.schemas != nil {
		return model.Setting{Presence: model.NotWritten}
	}
	return model.Setting{Value: model.UnknownValue()}
}

func (b *bench) OnPreviousState() model.Config          { return nil }
func (b *bench) OnOtherLineEndings() model.Config       { return nil }
func (b *bench) OnAnswers(model.Objects) model.Config   { return nil }
func (b *bench) Has(model.Address) model.Presence       { return model.MayBeWritten }
func (b *bench) Formulas(model.Address) []model.Formula { return nil }
func (b *bench) Reads(model.Block) []model.Reference    { return nil }
func (b *bench) KeyReads(model.Block) []model.Reference { return nil }
func (b *bench) IsRead(model.Block, string) bool        { return false }

func (b *bench) Declaration(model.Block) (model.Declaration, bool) {
	return model.Declaration{IgnoreChanges: b.ignored}, true
}

// change makes an update from each value's attributes, in JSON with ' for ". "-" is no object, and the attribute secret is sensitive.
func (b *bench) change(previous, live, desired string) model.Change {
	value := func(attributes string) model.Value {
		if attributes == "-" {
			return model.Value{}
		}
		v, _, ok := document.Parse("{" + strings.ReplaceAll(attributes, "'", `"`) + "}")
		if !ok {
			b.t.Fatalf("%s is not JSON", attributes)
		}
		if v.Get("id").Unset() {
			v = v.With("id", model.StringValue("thing-1"))
		}
		return credential.Mark("", v).With("secret", v.Get("secret").MarkSensitive())
	}
	address, err := model.ParseAddress("fake_thing.web")
	b.must(err)
	c := model.Change{Address: address, Provider: "fake", Action: model.Update, Previous: value(previous), Live: value(live), Desired: value(desired)}
	switch {
	case c.Live.Unset():
		c.Action = model.Create
	case c.Live.Equal(c.Desired):
		c.Action = model.NoOp
	}
	return c
}

func (b *bench) input(change model.Change) origin.Input {
	in := origin.Input{Plan: &model.Plan{Changes: []model.Change{change}}, Schemas: b.schemas}
	if b.ignored != nil || b.schemas != nil {
		in.Config = b
	}
	return in
}

func (b *bench) review(change model.Change) baseline.Recording {
	b.t.Helper()
	return b.stores.review(b.input(change), b.rules)
}

// decide is review in which all is applied that no rule keeps, or with Ignore nothing. A question gets that answer.
func (b *bench) decide(change model.Change, decision model.Decision) baseline.Recording {
	recording := b.review(change)
	for i := range recording.Diffs {
		v := &recording.Diffs[i]
		if v.Applied = decision != model.Ignore && v.Ruling.Standing != model.Holds; v.Ruling.Standing == model.Asks {
			v.Answer = decision
		}
	}
	return recording
}

func (b *bench) record(previous, live, desired string) {
	recording := b.review(b.change(previous, live, desired))
	recording.After = baseline.Unseen
	b.recordAsIs(recording)
}

func (b *bench) apply(before model.Change, decision model.Decision, after model.Change, failure error) {
	b.finish(b.decide(before, decision), after, failure)
}

func (b *bench) finish(recording baseline.Recording, after model.Change, failure error) {
	b.expect(recording)
	b.readBack(recording, b.input(after), failure)
}

// shows checks the origin and the standing of each planned diff.
func (b *bench) shows(change model.Change, want string) {
	b.t.Helper()
	if got := describe(b.review(change)); got != want {
		b.t.Errorf("the plan shows %q, want %q, with\n%s", got, want, *b.content)
	}
}

func describe(recording baseline.Recording) string {
	var got []string
	for _, v := range recording.Diffs {
		if doubt := map[bool]string{false: "?"}[v.Certain || v.Unconfirmed()]; v.Planned {
			got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s%s %s", v.Path, v.Origin, doubt, strings.TrimSuffix(v.Ruling.Standing.String(), model.Unruled.String()))))
		}
	}
	return strings.Join(got, "; ")
}

func TestWhatAnApplyLeavesInTheBaseline(t *testing.T) {
	const a, b, c = "'v': 'a'", "'v': 'b'", "'v': 'c'"
	const hour, minutes = "'v': '1h'", "'v': '60m'"
	failed := errors.New("failed")
	for _, test := range []struct {
		reason         string
		before         [3]string
		decision       model.Decision
		after          [3]string
		failure        error
		unruled, ruled string
	}{
		{"ignored drift stays drift", [3]string{a, b, a}, model.Ignore, [3]string{b, b, a}, nil, "v drift", "v drift holds"},
		{"and when it drifts again", [3]string{a, b, a}, model.Ignore, [3]string{b, c, a}, nil, "v drift", "v drift holds"},
		{"an ignored edit stays an edit", [3]string{a, a, b}, model.Ignore, [3]string{a, a, b}, nil, "v config", "v config asks"},
		{"an unproven conflict stays in question", [3]string{a, c, b}, model.Ignore, [3]string{c, c, b}, nil, "v config", "v config asks"},
		{"rewritten at apply", [3]string{a, a, b}, model.Undecided, [3]string{c, c, b}, nil, "v normalization?", "v normalization? holds"},
		{"rewritten on the first read", [3]string{a, a, b}, model.Undecided, [3]string{b, c, b}, nil, "v normalization?", "v normalization? holds"},
		{"rewritten at create", [3]string{"-", "-", b}, model.Undecided, [3]string{c, c, b}, nil, "v normalization?", "v normalization? holds"},
		{"added by the platform at create", [3]string{"-", "-", "'v': null"}, model.Undecided, [3]string{"'v': null", c, "'v': null"}, nil, "v drift", "v drift holds"},
		{"no effect", [3]string{a, a, b}, model.Undecided, [3]string{a, a, b}, nil, "v config", "v config lapsed"},
		{"no effect but in state", [3]string{a, a, b}, model.Undecided, [3]string{b, a, b}, nil, "v config", "v config lapsed"},
		{"likely normalization, applied", [3]string{hour, hour, minutes}, model.Undecided, [3]string{minutes, hour, minutes}, nil, "v normalization?", "v normalization? holds"},
		{"failed, but stored in state", [3]string{a, a, b}, model.Undecided, [3]string{b, a, b}, failed, "v config", "v config lapsed"},
		{"failed, and changed outside since", [3]string{a, a, b}, model.Undecided, [3]string{a, c, b}, failed, "v conflict", "v conflict asks"},
		{"edited again since the review", [3]string{"-", "-", b}, model.Undecided, [3]string{b, b, c}, nil, "v config", "v config lapsed"},
	} {
		t.Run(test.reason, func(t *testing.T) {
			bench := newBench(t)
			after := bench.change(test.after[0], test.after[1], test.after[2])
			bench.apply(bench.change(test.before[0], test.before[1], test.before[2]), test.decision, after, test.failure)
			bench.shows(after, test.unruled)
			bench.rules = newBench(t, "path:v").rules
			bench.shows(after, test.ruled)
		})
	}
}

func TestARewrittenValueLetsTheNextEditAndDriftThrough(t *testing.T) {
	b := newBench(t, "path:v origin:normalization")
	b.apply(b.change("-", "-", "'v': 'a'"), model.Undecided, b.change("'v': 'a'", "'v': 'x'", "'v': 'a'"), nil)
	b.shows(b.change("'v': 'x'", "'v': 'x'", "'v': 'a'"), "v normalization? holds")
	b.shows(b.change("'v': 'x'", "'v': 'x'", "'v': 'b'"), "v config lapsed")
	b.shows(b.change("'v': 'x'", "'v': 'y'", "'v': 'a'"), "v drift")

	// An edit that reads back as before had no effect, unless a new object was made from it.
	alias := b.change("'v': 'x'", "'v': 'x'", "'v': 'b'")
	b.apply(alias, model.Undecided, alias, nil)
	b.shows(alias, "v config lapsed")
	alias.Action, alias.ReplacePaths = model.Replace, []model.Path{model.AttributePath("v")}
	b.apply(alias, model.Undecided, alias, nil)
	b.shows(alias, "v normalization? holds")
}

func TestAnAdoptionInAnotherSpellingCanBeEditedBack(t *testing.T) {
	const before, hotfix, adopted = `'v': '{\"a\":1}'`, `'v': '{\"b\": 2, \"a\": 1}'`, `'v': '{\"a\":1,\"b\":2}'`
	b := newBench(t)
	b.record(before, before, before)
	b.apply(b.change(before, hotfix, before), model.Ignore, b.change(hotfix, hotfix, before), nil)
	b.shows(b.change(hotfix, hotfix, before), "v.b drift")
	b.apply(b.change(hotfix, hotfix, adopted), model.Ignore, b.change(hotfix, hotfix, adopted), nil)
	b.shows(b.change(hotfix, hotfix, before), "v.b config")
}

func TestAQuestionIsAskedOnce(t *testing.T) {
	for answer, want := range map[model.Decision]string{model.Ignore: "v drift holds", model.Accept: "v config lapsed", model.Undecided: "v drift? asks"} {
		b := newBench(t, "path:v")
		b.record("'v': 1", "'v': 1", "'v': 1")
		absorbed := b.change("'v': 2", "'v': 2", "'v': 1")
		b.shows(absorbed, "v drift? asks")
		b.apply(absorbed, answer, absorbed, errors.New("failed"))
		b.shows(absorbed, want)
	}
}

func TestAnUnknownValueAsksEachTimeAndErasesNothing(t *testing.T) {
	b := newBench(t, "path:v")
	absorbed := b.change("'v': 2", "'v': 2", "'v': 1")
	b.apply(b.change("'v': 1", "'v': 2", "'v': 1"), model.Undecided, absorbed, nil)
	unknown := absorbed
	unknown.Desired = absorbed.Desired.With("v", model.UnknownValue())
	b.apply(unknown, model.Ignore, unknown, nil)
	b.shows(unknown, "v config? asks")
	b.shows(absorbed, "v drift holds")
}

func TestARecordCountsOnlyForItsWorkspaceAndObject(t *testing.T) {
	b := newBench(t, "path:v")
	absorbed := b.change("'v': 2", "'v': 2", "'v': 1")
	b.apply(b.change("'v': 1", "'v': 2", "'v': 1"), model.Undecided, absorbed, nil)
	b.shows(b.change("'id': 'new', 'v': 2", "'id': 'new', 'v': 2", "'id': 'new', 'v': 1"), "v config asks")

	b.workspace = "other"
	b.shows(absorbed, "v config asks")
	b.record("'v': 5", "'v': 5", "'v': 5")
	b.workspace = "default"
	b.shows(absorbed, "v drift holds")

	renamed := absorbed
	renamed.Address, _ = model.ParseAddress("fake_thing.renamed")
	moving := renamed
	moving.MovedFrom = absorbed.Address
	b.apply(moving, model.Undecided, renamed, nil)
	b.shows(renamed, "v drift holds")
	b.shows(absorbed, "v drift holds") // as after `state mv`
}

func TestWhatThePlanLeavesAloneIsNotAskedFor(t *testing.T) {
	b := newBench(t, "path:v")
	b.record("'v': 1", "'v': 1", "'v': 1")
	b.ignored = []model.Path{model.AttributePath("v")}
	b.record("'v': 1", "'v': 2", "'v': 2")
	b.apply(b.change("'v': 1", "'v': 2", "'v': 2"), model.Undecided, b.change("'v': 2", "'v': 2", "'v': 2"), nil)
	b.record("'v': 2", "'v': 2", "'v': 2")
	b.ignored = nil
	b.shows(b.change("'v': 2", "'v': 2", "'v': 1"), "v drift holds")
}

func TestAnObjectThatWasDeletedOutsideStaysDrift(t *testing.T) {
	b := newBench(t, "address:fake_thing.web")
	forgotten := b.change("-", "-", "'v': 1")
	b.apply(b.change("'v': 1", "-", "'v': 1"), model.Undecided, forgotten, nil)
	b.shows(forgotten, "drift holds")
	b.shows(b.change("-", "-", "'v': 2"), "conflict lapsed")
}

func TestARuleOnADeletedObjectLetsAnEditOfItsBlockThrough(t *testing.T) {
	for _, selector := range []string{"address:fake_thing.web", "origin:drift"} {
		b := newBench(t, selector)
		deleted := func(previous, desired string) model.Change {
			c := b.change(previous+", 'arn': 'a', 'flag': false", "-", desired+", 'flag': null")
			c.Desired = c.Desired.With("id", model.UnknownValue()).With("arn", model.UnknownValue())
			return c
		}
		b.shows(deleted("'v': 1", "'v': 1"), "drift holds")
		b.shows(deleted("'v': 1", "'v': 2"), "conflict asks")
		b.shows(deleted("'v': 1", "'v': null"), "conflict asks")

		b.keep("thing-1", 8)
		b.shows(deleted("'v': 8", "'v': 1"), "drift holds")
		b.shows(deleted("'v': 8", "'v': 2"), "conflict lapsed")

		*b.content = nil
		b.expect(b.decide(deleted("'v': 1", "'v': 2"), model.Ignore))
		b.shows(deleted("'v': 1", "'v': 2"), "drift holds")
		b.shows(deleted("'v': 1", "'v': 3"), "conflict lapsed")
	}
}

func TestLeavesThatChangeShapeAreStillKnown(t *testing.T) {
	const one, two, three = "{'port': 1, 'proto': 'tcp'}", "{'port': 2, 'proto': 'udp'}", "{'port': 3, 'proto': 'icmp'}"
	b := newBench(t, "origin:drift")
	absorbed := b.change("'rule': ["+two+"]", "'rule': ["+two+"]", "'rule': []")
	b.apply(b.change("'rule': []", "'rule': ["+two+"]", "'rule': []"), model.Undecided, absorbed, nil)
	b.shows(absorbed, "rule[0] drift holds")
	b.shows(b.change("'rule': ["+two+"]", "'rule': ["+two+","+three+"]", "'rule': []"), `rule["2 udp"] drift holds; rule["3 icmp"] drift holds`)

	b.record("'on': false, 'note': '', 'tags': null", "'on': false, 'note': '', 'tags': null", "'on': false, 'note': '', 'tags': null")
	b.shows(b.change("'on': false, 'note': '', 'tags': {}", "'on': true, 'note': 'x', 'tags': {}", "'on': null, 'note': null, 'tags': {'k': ''}"),
		`note drift holds; on drift holds; tags["k"] config lapsed`)

	b.record("'on': false, 'v': 1", "'on': false, 'v': 1", "'on': false, 'v': 1")
	replaced := b.change("'on': false, 'v': 1", "'on': false, 'v': 1", "'on': null, 'v': 2")
	replaced.Action, replaced.ReplacePaths = model.Replace, []model.Path{model.AttributePath("v")}
	b.shows(replaced, "on normalization?; v config lapsed")

	b.record("'rule': ["+one+"]", "'rule': ["+one+"]", "'rule': ["+one+"]")
	b.shows(b.change("'rule': ["+one+"]", "'rule': ["+one+"]", "'rule': []"), "rule[0] config lapsed")
}

func TestTheBaselineHoldsNoSecretAndNoFastHashOfOne(t *testing.T) {
	values := func(secret string) string {
		return "'id': 'pin', 'secret': '" + secret + "', 'copy': {'k': '" + secret + "'}"
	}
	b := newBench(t, "path:secret")
	absorbed := b.change(values("rotated"), values("rotated"), values("pin"))
	b.record(values("pin"), values("pin"), values("pin"))
	b.apply(b.change(values("pin"), values("rotated"), values("pin")), model.Ignore, absorbed, nil)
	for _, v := range []model.Value{model.StringValue("pin"), model.StringValue("rotated"), absorbed.Live.Get("copy")} {
		digest := v.Digest()
		if text := string(*b.content); strings.Contains(text, base64.RawURLEncoding.EncodeToString(digest[:3])) || strings.Contains(text, v.String()) {
			t.Errorf("the baseline gives away %s:\n%s", v, text)
		}
	}
	b.shows(absorbed, `copy["k"] drift; secret drift holds`)
	b.shows(b.change(values("rotated"), values("rotated"), values("third")), `copy["k"] conflict; secret conflict lapsed`)
}

func TestAProvidersHashOfASecretIsASecretToo(t *testing.T) {
	sum := sha256.Sum256([]byte("pin"))
	id, checksum := hex.EncodeToString(sum[:]), base64.StdEncoding.EncodeToString(sum[:])
	values := func(v string) string {
		return "'id': '" + id + "', 'checksum': '" + checksum + "', 'secret': 'pin', 'v': " + v
	}
	b := newBench(t, "path:v")
	absorbed := b.change(values("8"), values("8"), values("1"))
	b.apply(b.change(values("1"), values("8"), values("1")), model.Ignore, absorbed, nil)
	for _, hash := range []string{id, checksum} {
		digest := model.StringValue(hash).Digest()
		if text := string(*b.content); strings.Contains(text, base64.RawURLEncoding.EncodeToString(digest[:3])) {
			t.Errorf("the baseline has a fast hash of %s:\n%s", hash, text)
		}
	}
	b.shows(absorbed, "v drift holds")
}

func TestRemovingABlockThatWasOnlyNormalizedIsNoConflict(t *testing.T) {
	b := newBench(t, "outside:added")
	const stored, asked = "{'name': 'a', 'note': ''}", "{'name': 'a', 'note': null}"
	both := "'ingress': [" + stored + ", {'name': 'b'}]"
	drifted, absorbed := b.change("'ingress': ["+stored+"]", both, "'ingress': ["+asked+"]"), b.change(both, both, "'ingress': ["+asked+"]")
	for _, c := range []*model.Change{&drifted, &absorbed} {
		c.Address, _ = model.ParseAddress("aws_security_group.web")
	}
	b.apply(drifted, model.Undecided, absorbed, nil)
	absorbed.Desired = absorbed.Desired.With("ingress", model.ListValue())
	b.shows(absorbed, `ingress["a"] config lapsed; ingress["b"] drift holds`)
}

func TestADefaultTagThatWasOverwrittenOutsideStaysDrift(t *testing.T) {
	b := newBench(t, "path:tags")
	const asked, overwritten = "'tags': {}, 'tags_all': {'env': 'prod'}", "'tags': {'env': 'test'}, 'tags_all': {'env': 'test'}"
	absorbed := b.change(overwritten, overwritten, asked)
	b.finish(b.review(b.change(asked, overwritten, asked)), absorbed, nil)
	b.shows(absorbed, `tags["env"] drift holds; tags_all["env"] drift`)
	b.shows(b.change(overwritten, overwritten, "'tags': {}, 'tags_all': {'env': 'edited'}"), `tags["env"] conflict; tags_all["env"] conflict`)
}

func TestAPlainApplyThatFailedOverASavedHotfixIsAskedAbout(t *testing.T) {
	b := newBench(t, "path:v")
	b.record("'v': 1", "'v': 1", "'v': 1")
	b.apply(b.change("'v': 1", "'v': 8", "'v': 1"), model.Undecided, b.change("'v': 8", "'v': 8", "'v': 1"), nil)
	b.shows(b.change("'v': 2", "'v': 8", "'v': 2"), "v config? asks")
}
