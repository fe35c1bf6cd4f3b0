package main

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/spf13/cobra"
)

const bestSoFar = "completing the best result so far"

// survivePipes makes a write to a closed pipe an error, and not the end of the process.
// Were the signal ignored, the programs that this one starts would ignore it too.
func survivePipes() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

// asService prepares a command that runs until it is signalled.
func asService(cmd *cobra.Command, finishing string) (ctx context.Context, log *slog.Logger, stop func()) {
	survivePipes() // a service must outlive the reader of its log
	ctx, caught := catchSignals(cmd.Context(), func(text string) { cmd.PrintErrln(text) }, finishing)
	return ctx, slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)), caught.stop
}

// interrupts are the signals that a command catches.
type interrupts struct {
	signals chan os.Signal

	mu   sync.Mutex
	code *int // the exit code, once the command's files show it
}

// catchSignals ends the context at the first SIGINT, SIGTERM or SIGHUP, and the process at the second SIGINT or SIGTERM.
func catchSignals(parent context.Context, say func(text string), finishing string) (context.Context, *interrupts) {
	ctx, cancel := context.WithCancel(parent)
	in := &interrupts{signals: make(chan os.Signal, 2)}
	signal.Notify(in.signals, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(in.signals, syscall.SIGHUP)
	}
	go func() {
		asked := false
		for caught := range in.signals {
			if caught != syscall.SIGHUP { // a terminal that closes sends two, and systemd may send one with SIGTERM
				if asked {
					in.abort(caught.(syscall.Signal), say)
				}
				asked = true
			}
			if ctx.Err() == nil {
				cancel()
				say("stopping: " + finishing + "; signal again to abort")
			}
		}
	}()
	return ctx, in
}

func (in *interrupts) abort(caught syscall.Signal, say func(text string)) {
	in.mu.Lock()
	if in.code != nil {
		os.Exit(*in.code)
	}
	say("aborted")
	os.Exit(128 + int(caught)) // as a shell reports death by a signal
}

// conclude runs write with aborts held off, so that a command's files agree. An abort after that exits with the code for write's result.
func (in *interrupts) conclude(write func() error) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	err := write()
	in.code = new(codeOf(err))
	return err
}

func (in *interrupts) stop() {
	signal.Stop(in.signals)
	close(in.signals)
}
