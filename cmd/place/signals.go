package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// catchSignals ends the context at the first SIGINT or SIGTERM, and the process at the second.
func catchSignals(parent context.Context, display *display) (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancel(parent)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	go func() {
		for caught := range signals {
			if ctx.Err() != nil {
				display.say("aborted")
				os.Exit(128 + int(caught.(syscall.Signal))) // as a shell reports death by a signal
			}
			cancel()
			display.say("stopping: completing the best result so far; signal again to abort")
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		close(signals)
	}
}
