package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/internal/report"
	"github.com/tfsift/tfsift/model"
)

// formatFlag is --format.
type formatFlag struct{ report.Format }

func (f *formatFlag) String() string { return string(f.Format) }
func (f *formatFlag) Type() string   { return "FORMAT" }
func (f *formatFlag) Set(name string) (err error) {
	f.Format, err = report.ParseFormat(name)
	return err
}

// selectorsFlag is a flag that takes a selector, any number of times.
type selectorsFlag []model.Selector

func (f *selectorsFlag) Type() string { return "SELECTOR" }
func (f *selectorsFlag) String() string {
	texts := make([]string, len(*f))
	for i, selector := range *f {
		texts[i] = selector.String()
	}
	return strings.Join(texts, " ")
}

func (f *selectorsFlag) Set(text string) error {
	selector, err := parseSelector(text)
	*f = append(*f, selector)
	return err
}

// parseSelector refuses an empty selector, which would match everything and is most likely an unset shell variable.
func parseSelector(text string) (model.Selector, error) {
	selector, err := model.ParseSelector(text)
	if err == nil && selector.IsZero() {
		err = errors.New("the selector is empty; to match everything, write 'address:*'")
	}
	return selector, err
}

// addSelectionFlags adds --accept and --ignore, which fill the returned selection.
func addSelectionFlags(cmd *cobra.Command) *model.Selection {
	var selection model.Selection
	cmd.Flags().Var((*selectorsFlag)(&selection.Accept), "accept", "apply only what `SELECTOR` matches, unless it has is:question; may be repeated")
	cmd.Flags().Var((*selectorsFlag)(&selection.Ignore), "ignore", "keep the live value of what `SELECTOR` matches; may be repeated")
	return &selection
}

// originsFlag is a flag that takes origins, separated by commas.
type originsFlag []model.Origin

func (f *originsFlag) Type() string { return "ORIGINS" }
func (f *originsFlag) String() string {
	names := make([]string, len(*f))
	for i, origin := range *f {
		names[i] = origin.String()
	}
	return strings.Join(names, ",")
}

func (f *originsFlag) Set(names string) error {
	for name := range strings.SplitSeq(names, ",") {
		origin, err := model.ParseOrigin(strings.TrimSpace(name))
		if err != nil {
			return err
		}
		*f = append(*f, origin)
	}
	return nil
}

// completeWith has the shell offer words for a flag.
func completeWith(cmd *cobra.Command, flag string, words ...string) {
	// This fails only for a flag that does not exist.
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}
