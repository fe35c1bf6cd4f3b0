package main

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

const bestSoFar = "completing the best result so far"

// asService prepares a command that runs until it is signalled.
func asService(cmd *cobra.Command, finishing string) (ctx context.Context, log *slog.Logger, stop func()) {
	// A service must outlive the reader of its log. Were the signal ignored, the programs that it starts would ignore it too.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop = catchSignals(cmd.Context(), func(text string) { cmd.PrintErrln(text) }, finishing)
	return ctx, slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)), stop
}

// catchSignals ends the context at the first SIGINT or SIGTERM, and the process at the second.
func catchSignals(parent context.Context, say func(text string), finishing string) (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancel(parent)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	go func() {
		for caught := range signals {
			if ctx.Err() != nil {
				say("aborted")
				os.Exit(128 + int(caught.(syscall.Signal))) // as a shell reports death by a signal
			}
			cancel()
			say("stopping: " + finishing + "; signal again to abort")
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		close(signals)
	}
}
