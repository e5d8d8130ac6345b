package model

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"maps"
	"net/url"
	"strconv"
	"strings"
)

// ByLine returns the secrets of s and others for the engine's output, which may have them line by line,
// field by field, wrapped, or escaped once more. To look for all that in a plan's values would take too long.
func (s *Secrets) ByLine(others ...*Secrets) *Secrets {
	all := &Secrets{parts: map[string]PartKind{}, public: map[string]bool{}}
	others = append(others, s)
	for _, secrets := range others {
		if secrets != nil && secrets.Guesser != nil {
			all.Guesser = secrets.Guesser
		}
	}
	for _, secrets := range others {
		if secrets == nil {
			continue
		}
		maps.Copy(all.public, secrets.public)
		for name, found := range secrets.names.known {
			all.names.add(name, found)
		}
		for part, kind := range secrets.parts {
			all.parts[part] = max(kind, all.parts[part])
		}
		isByLine := secrets.parts != nil
		for form, found := range secrets.index.known {
			if all.index.add(form, found); form == found.text && !isByLine {
				all.addPrintedForms(found)
			}
		}
	}
	return all
}

func (s *Secrets) addPrintedForms(found secret) {
	if found.kind == quotation {
		s.addLong(found, unwrap(found.text).text)
		return
	}
	s.addEncoded(found)
	isMarked := found.kind >= shortMarked
	for _, line := range linesOf(found.text) {
		s.addLong(secret{found.kind, line, isMarked}, line)
	}
	if !isMarked || found.isIncidental || s.Guesser == nil {
		return
	}
	s.Guesser.Parts(found.text, func(part string, kind PartKind) {
		if commonplace.MatchString(part) {
			kind = CommonPart
		}
		s.parts[canonicalPart(part)] = max(kind, s.parts[canonicalPart(part)])
		if kind >= TellingPart && part != found.text {
			s.addEncoded(secret{found.kind, part, kind == TellingPart})
		}
	})
}

func (s *Secrets) addEncoded(found secret) {
	text := strings.TrimSpace(found.text)
	for _, form := range escapings(text) {
		s.index.add(form, found)
		s.addLong(found, unwrap(form).text)
	}
	s.addLong(found, inBase64(text)...)
}

func (s *Secrets) addLong(found secret, forms ...string) {
	for _, form := range forms {
		if !IsShortSecret(form) {
			s.index.add(form, found)
		}
	}
}

var templateEscaper = strings.NewReplacer("${", "$${", "%{", "%%{")

// escapings returns text as it is, and as it reads in a string, in a string of JSON that is quoted again, in a URL and in XML.
func escapings(text string) []string {
	inner := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	marshalled, _ := json.Marshal(text) // a string always marshals
	inJSON, quoted := inner(string(marshalled)), inner(strconv.Quote(text))
	inQuery := url.QueryEscape(text)
	if inQuery == text { // it has nothing that any of them escapes
		return []string{text}
	}
	return []string{
		text, inJSON, quoted, inner(strconv.Quote(inJSON)), inner(strconv.Quote(quoted)), templateEscaper.Replace(quoted),
		inQuery, url.PathEscape(text), (&url.URL{Path: text}).EscapedPath(), url.User(text).String(), html.EscapeString(text),
	}
}

// inBase64 returns how text reads within a longer one in base64, at each of three offsets, without the digits that its neighbours share.
func inBase64(text string) (forms []string) {
	const bitsInDigit = 6
	for offset := range 3 {
		first, end := (8*offset+bitsInDigit-1)/bitsInDigit, 8*(offset+len(text))/bitsInDigit
		for _, encoding := range [...]*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
			forms = append(forms, encoding.EncodeToString(append(make([]byte, offset), text...))[first:end])
		}
	}
	return forms
}
