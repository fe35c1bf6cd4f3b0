package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"place/solver"
)

const (
	exitDone     = 0
	exitNoPlan   = 1 // the plan is invalid, or none was found
	exitBadInput = 2 // bad usage, a bad table, or a file that cannot be read or written
)

var (
	// errInvalid ends a command that has printed the violations already.
	errInvalid = errors.New("the plan is invalid")
	errOwnPlan = errors.New("this is a bug in place: its own plan failed the check, and was not written")
)

// exitCode prints a command's error, if it has one.
func exitCode(stderr io.Writer, err error) int {
	if err == nil {
		return exitDone
	}
	if errors.Is(err, errInvalid) {
		return exitNoPlan
	}
	fmt.Fprintln(stderr, "place:", err)
	if _, noPlan := errors.AsType[*solver.NoPlanError](err); noPlan || errors.Is(err, errOwnPlan) {
		return exitNoPlan
	}
	return exitBadInput
}

func usageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%s\nusage: %s\nRun '%s --help' for more", fmt.Sprintf(format, args...), cmd.UseLine(), cmd.CommandPath())
}
