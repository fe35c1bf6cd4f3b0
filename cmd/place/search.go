package main

import (
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"place/internal/kernel"
	"place/solver"
)

// searchFlags are those of every command that runs the solver.
type searchFlags struct {
	input   inputFlags
	time    time.Duration // 0 if the budget is in steps
	options solver.Options
	json    bool
}

func (f *searchFlags) register(cmd *cobra.Command, limit time.Duration, limitUsage string) {
	f.input.register(cmd)
	flags := cmd.Flags()
	flags.DurationVar(&f.time, "time", limit, limitUsage)
	flags.IntVar(&f.options.Threads, "threads", min(runtime.GOMAXPROCS(0), solver.MaxThreads), "how many threads search")
	flags.StringVar(&f.options.Kernel, "kernel", "auto", "auto, avx512, avx2 or portable")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
}

func (f *searchFlags) check(cmd *cobra.Command) error {
	k, err := kernel.Named(f.options.Kernel)
	switch {
	case err != nil:
		return err
	case f.time <= 0:
		return usageError(cmd, "--time must be above 0, such as 60s or 10m")
	case f.options.Threads < 1 || f.options.Threads > solver.MaxThreads:
		return usageError(cmd, "--threads must be from 1 to %d", solver.MaxThreads)
	}
	f.options.Kernel = k.String()
	return nil
}
