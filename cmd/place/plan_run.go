package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"place/internal/input"
	"place/internal/planstore"
	"place/internal/present"
	"place/model"
	"place/solver"
)

// run makes a plan and publishes it. It is meant to run unattended: however it ends, the exit code, the summary and the metrics agree.
func (f *planFlags) run(cmd *cobra.Command, dirs []string, plan planner) (err error) {
	if err := f.checkOwn(cmd); err != nil {
		return err
	}
	survivePipes()
	stderr := cmd.ErrOrStderr()
	progress := present.NewProgress(stderr)
	if f.quiet {
		var notes bytes.Buffer
		cmd.SetErr(&notes)
		progress = present.NewProgress(io.Discard)
		defer func() {
			if err != nil {
				_, _ = notes.WriteTo(stderr) // there is nowhere to report a failure
			}
		}()
	}
	// Signals stay caught until the process ends, so that a late one cannot change the exit code.
	ctx, signals := catchSignals(cmd.Context(), progress.Say, bestSoFar)

	publisher := &f.publisher
	publisher.Search, publisher.Version, publisher.Warn = f.searchSettings(), version(), warnAlways
	publisher.IsNoPlan = func(err error) bool { return codeOf(err) == exitNoPlan }
	lock, err := publisher.Begin(slices.Concat(f.input.options(cmd, dirs).Paths(), f.alsoRead))
	if err != nil {
		return err
	}
	defer lock.Close() //nolint:errcheck // it ends with the process in any case

	err = publisher.CheckSideOutputs()
	if err == nil {
		err = f.makePlan(ctx, cmd, dirs, plan, progress)
	}
	publisher.End(ctx.Err() != nil, err)
	err = signals.conclude(func() error { return publisher.Publish(err) })
	if code := codeOf(err); code == exitDone && !f.quiet || code != exitBadInput && f.json {
		announce(cmd, present.Bytes(present.Summary{Summary: publisher.Summary()}, f.json))
	}
	return err
}

func (f *planFlags) searchSettings() planstore.Search {
	s := planstore.Search{Seed: f.options.Seed, Threads: f.options.Threads, Kernel: f.options.Kernel, TimeLimit: f.time.Seconds()}
	if f.time == 0 {
		s.Steps = &f.options.Steps
	}
	return s
}

// makePlan loads the input, plans each set, and gives the publisher the results that it has, even on failure.
func (f *planFlags) makePlan(ctx context.Context, cmd *cobra.Command, dirs []string, plan planner, progress *present.Progress) error {
	in, err := f.input.load(cmd, dirs)
	if err != nil {
		return err
	}
	if err := f.publisher.CheckInput(in, f.alsoRead); err != nil {
		return err
	}
	text, results, err := f.planAll(ctx, in, plan, progress)
	for k, r := range results {
		_, seeded := r.PhaseSeconds[solver.Seeding]
		_, packed := r.PhaseSeconds[solver.Packing]
		if _, annealed := r.PhaseSeconds[solver.Annealing]; seeded && !packed && !annealed && !r.Optimal && f.time > 0 && ctx.Err() == nil {
			in.Warn(in.Fleets[k].WrapError(fmt.Errorf("--time %v left none to search, so the plan only repairs the start", f.time)).Error())
		}
	}
	f.publisher.SetResults(results, text)
	return err
}

// planAll returns the text of the plan file, and each set's result. It stops at the first set that fails.
func (f *planFlags) planAll(ctx context.Context, in *input.Input, plan planner, progress *present.Progress) ([]byte, []planstore.Result, error) {
	for _, fleet := range in.Fleets[1:] { // so that an infeasible last set does not waste the others' time
		if err := solver.Precheck(fleet.Problem, in.Rules); err != nil {
			return nil, []planstore.Result{planstore.FailedResult(fleet, err)}, fleet.WrapError(err)
		}
	}
	var text bytes.Buffer
	var results []planstore.Result
	for k, fleet := range in.Fleets {
		solved, err := plan(ctx, in, fleet.Problem, f.optionsFor(fleet, progress))
		progress.End()
		if err != nil {
			return nil, append(results, planstore.FailedResult(fleet, err)), fleet.WrapError(err)
		}
		results = append(results, planstore.SolvedResult(fleet, solved))
		if k > 0 {
			text.WriteString(model.SetSeparator + "\n")
		}
		if err := solved.Plan.Write(&text, fleet.Problem, in.Rules); err != nil {
			return nil, results, err
		}
	}
	return text.Bytes(), results, nil
}

// optionsFor starts a set's clock and its progress.
func (f *planFlags) optionsFor(fleet input.Fleet, progress *present.Progress) solver.Options {
	options, end := f.options, time.Now().Add(f.time-fleet.LoadTime)
	if f.time > 0 {
		// The time kept for writing the plan, and the report, grows with the fleet as the time to load it does.
		options.Deadline = end.Add(-fleet.LoadTime*3/2 - f.time/200)
		if f.publisher.ReportPath != "" {
			options.Deadline = options.Deadline.Add(-5*fleet.LoadTime - 100*time.Millisecond)
		}
	}
	progress.Begin(fleet.Set, end, f.time, options.Steps)
	options.Progress = progress.Update
	return options
}
