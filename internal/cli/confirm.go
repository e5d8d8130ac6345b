package cli

import (
	"bufio"
	"context"
	"fmt"
	"strings"
)

// confirm asks a question, and reports whether the operator answered yes. An interrupt is a no.
func (a *app) confirm(ctx context.Context, question string) bool {
	fmt.Fprintf(a.Stdout, "%s [y/N] ", question)
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.Stdin).ReadString('\n') // what cannot be read is no yes
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		fmt.Fprintln(a.Stdout)
		return false
	case word := <-answer:
		return word == "y" || word == "yes"
	}
}
