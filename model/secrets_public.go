package model

import (
	"regexp"
	"slices"
	"strings"
)

// This file keeps readable what only coincides with a secret: text that is in the clear anyway, addresses, and the engine's own words.

// Publish notes a text that the configuration has in the clear. The incidental secrets in it are then no secrets.
func (s *Secrets) Publish(text string) {
	if !s.HasIncidental() {
		return
	}
	s.index.each(text, func(_ span, found secret) {
		if found.isIncidental {
			if s.public == nil {
				s.public = map[string]bool{}
			}
			s.public[found.text] = true
		}
	})
	if part := canonicalPart(text); s.parts[part] == PlainPart || s.parts[part] == TellingPart {
		s.parts[part] = CommonPart
	}
}

// HasIncidental reports whether [Secrets.Publish] can make a difference.
func (s *Secrets) HasIncidental() bool {
	if s == nil {
		return false
	}
	return s.index.hasIncidental || len(s.parts) > 0
}

// PublishAddress keeps the names in an address readable. To hide "web" in aws_instance.web would only give the secret away.
// A secret in such a name is still hidden anywhere else, and a long one in an instance's key is hidden there too.
func (s *Secrets) PublishAddress(address Address) {
	if !s.In(address.String()) {
		return
	}
	block := address.Block()
	names := []string{string(block.Module), block.Type + "." + block.Name, `"` + block.Type + `" "` + block.Name + `"`}
	if block.Mode == Output {
		names = []string{block.String()}
	}
	keys := []Value{address.Key()}
	for _, step := range address.ModuleSteps() {
		names, keys = append(names, "module."+step.Name), append(keys, step.Key)
	}
	for _, name := range names {
		s.Publish(name)
		s.names.add(name, secret{kind: quotation})
	}
	for _, key := range keys {
		s.Publish(key.text)
		s.index.each(key.text, func(at span, found secret) {
			if found.kind == shortMarked {
				delete(s.index.known, key.text[at.start:at.end])
			}
		})
	}
}

// PublishAddresses is [Secrets.PublishAddress] for each address in a plan.
func (s *Secrets) PublishAddresses(plan *Plan) {
	for _, address := range plan.Unchanged {
		s.PublishAddress(address)
	}
	for i := range plan.Changes {
		s.PublishAddress(plan.Changes[i].Address)
	}
}

// each visits the secrets in text that are not public.
func (s *Secrets) each(text string, visit func(span, secret)) {
	s.index.each(text, func(at span, found secret) {
		if !found.isIncidental || !s.public[found.text] {
			visit(at, found)
		}
	})
}

// enginePhrases matches what the engine says of any plan, on which readers and the shim's filters rely. None has a place for a value.
// A space stands for itself with any colours around it.
var enginePhrases = regexp.MustCompile(strings.ReplaceAll(strings.Join([]string{
	regexp.QuoteMeta(BaselineAddress.String()),
	`(will|must) be (created|updated in-place|destroyed|replaced|imported|read during apply)|# forces replacement`,
	`(?m:^ {1,2}[-+] (create|destroy)$)|update in-place|destroy and then create replacement|create replacement and then destroy`,
	`\((known after apply|sensitive value)\)|unchanged (attribute|block|element)s? hidden|"(terraform|tofu) apply"`,
	`Plan: \d|\d to (import|add|change|destroy)[,.]|(Apply|Destroy) complete! Resources|\d (imported|added|changed|destroyed)[,.]`,
	`: (Plan to (create|update|replace|delete|read)|Refreshing state|(Creation|Modifications|Destruction|Read) complete after)`,
	`: (Still )?(?i:creating|modifying|destroying|reading)\.\.\.`,
}, "|"), " ", "(?:(?:"+colourPattern+")* (?:"+colourPattern+")*)"))

// outsideOwnWords drops the spans that lie within the names of an address or a phrase of the engine.
func (s *Secrets) outsideOwnWords(text string, spans []span) []span {
	if len(spans) == 0 {
		return nil
	}
	isOwn := make([]bool, len(text))
	spare := func(at span, _ secret) {
		for i := at.start; i < at.end; i++ {
			isOwn[i] = true
		}
	}
	s.names.each(text, spare)
	for _, at := range enginePhrases.FindAllStringIndex(text, -1) {
		spare(span{at[0], at[1]}, secret{})
	}
	return slices.DeleteFunc(spans, func(at span) bool { return !slices.Contains(isOwn[at.start:at.end], false) })
}
