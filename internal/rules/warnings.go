package rules

import "github.com/tfsift/tfsift/model"

// Warnings says where the rules may keep more or less than their authors meant.
func Warnings(diffs []model.Diff) []string {
	return append(reachesInside(diffs), OfferCompanions(diffs, func(i int) bool { return diffs[i].Ruling.Standing == model.Holds })...)
}
