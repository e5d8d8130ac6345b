package view

import "github.com/tfsift/tfsift/model"

// StandingWords says what a rule does about a diff that it covers, to follow the rule's name.
func StandingWords(s model.Standing) string {
	return [...]string{
		model.Holds:   "keeps the live value",
		model.Lapsed:  "lets the edit through",
		model.Asks:    "needs your answer",
		model.Expired: "has expired",
	}[s]
}
