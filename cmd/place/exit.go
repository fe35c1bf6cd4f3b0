package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"place/internal/dispatch/service"
	"place/internal/output"
	"place/internal/planstore"
	"place/rollout"
	"place/solver"
)

const (
	exitDone     = 0
	exitNoPlan   = 1 // the plan is invalid or out of date, or none was found; a dispatched job is not done
	exitBadInput = 2 // bad usage, a bad table, or a file that cannot be read or written
	exitLocked   = 3 // another run is writing the same plan
)

var (
	// errInvalid ends a command that has printed the violations already.
	errInvalid = errors.New("the plan is invalid")
	errNoRoom  = errors.New("the plan leaves no slot free")
)

// exitCode prints a command's error, if it has one.
func exitCode(stderr io.Writer, err error) int {
	if err != nil && !errors.Is(err, errInvalid) {
		fmt.Fprintln(stderr, "place:", err)
	}
	return codeOf(err)
}

func codeOf(err error) int {
	_, noPlan := errors.AsType[*solver.NoPlanError](err)
	_, unsafe := errors.AsType[*rollout.UnsafeError](err)
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, output.ErrLocked):
		return exitLocked
	case noPlan, unsafe, errors.Is(err, errInvalid), errors.Is(err, solver.ErrOwnPlan), errors.Is(err, planstore.ErrStale), errors.Is(err, planstore.ErrUnmerged),
		errors.Is(err, errNoRoom), errors.Is(err, service.ErrUnfinished):
		return exitNoPlan
	}
	return exitBadInput
}

func usageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%s\nusage: %s\nRun '%s --help' for more", fmt.Sprintf(format, args...), cmd.UseLine(), cmd.CommandPath())
}
