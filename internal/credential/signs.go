package credential

// signs finds any of some short strings in one pass. Every string of a plan goes through it,
// and a search for each in turn would take a sixth of the time of a report.
type signs struct{ byFirstByte [256][]string }

func newSigns(all ...string) *signs {
	s := &signs{}
	for _, sign := range all {
		s.byFirstByte[sign[0]] = append(s.byFirstByte[sign[0]], sign)
	}
	return s
}

func (s *signs) anyIn(text string) bool {
	for i := range len(text) {
		for _, sign := range s.byFirstByte[text[i]] {
			// The last byte rules out most signs without a call.
			if end := i + len(sign); end <= len(text) && text[end-1] == sign[len(sign)-1] && text[i:end] == sign {
				return true
			}
		}
	}
	return false
}
