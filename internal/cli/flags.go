package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tfsift/tfsift/model"
)

// addParsedFlag adds a flag whose value is read by parse.
func addParsedFlag[T any](cmd *cobra.Command, value *T, parse func(string) (T, error), name, usage string) {
	cmd.Flags().Func(name, usage, func(text string) (err error) {
		*value, err = parse(text)
		return err
	})
}

// addSelectorsFlag adds a flag that takes a selector, any number of times.
func addSelectorsFlag(cmd *cobra.Command, selectors *[]model.Selector, name, usage string) {
	cmd.Flags().Func(name, usage+"; may be repeated", func(text string) error {
		selector, err := parseSelector(text)
		*selectors = append(*selectors, selector)
		return err
	})
}

// parseSelector refuses an empty selector, which would match everything and is most likely an unset shell variable.
func parseSelector(text string) (model.Selector, error) {
	selector, err := model.ParseSelector(text)
	if err == nil && selector.IsZero() {
		err = errors.New("the selector is empty; to match everything, write 'address:*'")
	}
	if err != nil {
		return selector, fmt.Errorf("%w; see `tfsift help selectors`", err)
	}
	return selector, nil
}

// addSelectionFlags adds --accept and --ignore, which fill the returned selection.
func addSelectionFlags(cmd *cobra.Command) *model.Selection {
	var selection model.Selection
	addSelectorsFlag(cmd, &selection.Accept, "accept", "apply only what `SELECTOR` matches, unless it has is:question")
	addSelectorsFlag(cmd, &selection.Ignore, "ignore", "keep the live value of what `SELECTOR` matches")
	return &selection
}

// completeWith has the shell offer words for a flag.
func completeWith(cmd *cobra.Command, flag string, words ...string) {
	// This fails only for a flag that does not exist.
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}
