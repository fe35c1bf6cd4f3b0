package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"place/internal/output"
)

// announce prints the result of a command whose work is the files that it has written. The exit
// code tells what became of those, so it does not change if standard output is full or closed.
func announce(cmd *cobra.Command, text []byte) {
	survivePipes()
	if _, err := cmd.OutOrStdout().Write(text); err != nil {
		warnAlways(output.CannotWrite("the result to standard output", err))
	}
}

// warnAlways is for trouble that --quiet must not hide.
func warnAlways(err error) { fmt.Fprintln(os.Stderr, "warning:", err) }
