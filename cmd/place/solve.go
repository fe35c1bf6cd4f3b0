package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"place/model"
	"place/score"
	"place/solver"
)

type solveFlags struct {
	searchFlags
	output string
}

func solveCommand() *cobra.Command {
	var f solveFlags
	cmd := &cobra.Command{
		Use:   "solve DIR -o PLAN",
		Short: "Find a cheap, valid plan and write it",
		Long: `Find a cheap placement for the fleet in DIR, a migration that reaches it, and a
schedule for its jobs. The plan is checked before it is written.

Ctrl-C or SIGTERM ends the search and writes the best plan so far. A second one aborts.`,
		Example: `  place solve demo --time 10s -o demo/plan.csv
  place solve gsac --set a,b,c,d,e --time 60s -o submission.csv
  place solve demo --steps 50000000 --seed 7 --threads 2 -o plan.csv --json`,
		RunE: f.run,
	}
	f.register(cmd, time.Minute, "the time for each set, from loading to writing")
	flags := cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "", "the `file` to write the plan to")
	flags.Int64Var(&f.options.Steps, "steps", 0, "instead of --time, the trial moves for each set; such a run repeats exactly")
	flags.Uint64Var(&f.options.Seed, "seed", 1, "the seed of the search's random choices")
	return cmd
}

func (f *solveFlags) checkOwn(cmd *cobra.Command) error {
	bySteps := cmd.Flags().Changed("steps")
	switch err := f.check(cmd); {
	case err != nil:
		return err
	case f.output == "" || f.output == "-":
		return usageError(cmd, "-o is missing: name the file to write the plan to")
	case bySteps && cmd.Flags().Changed("time"):
		return usageError(cmd, "give --time or --steps, not both")
	case f.options.Steps < 0:
		return usageError(cmd, "--steps must be 0 or more")
	case bySteps:
		f.time = 0
	}
	return nil
}

func (f *solveFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.checkOwn(cmd); err != nil {
		return err
	}
	started, display := time.Now(), newDisplay(cmd.ErrOrStderr())
	ctx, stop := catchSignals(cmd.Context(), display)
	defer stop()
	in, err := f.input.load(cmd, args)
	if err != nil {
		return err
	}
	if err := checkOutput(f.output, in.tables); err != nil {
		return err
	}
	if model.IsTableName(f.output) {
		return fmt.Errorf("-o %s would later be read as a table: name another file", f.output)
	}

	text, verdicts, err := f.solveAll(ctx, in, display)
	if err == nil {
		if err := writeFile(f.output, text); err != nil {
			return err
		}
	} else if !f.json {
		return err
	}
	s := summarize(in.rules, verdicts)
	s.Run = &Run{
		Seed: f.options.Seed, Threads: f.options.Threads, Kernel: f.options.Kernel,
		TimeLimit: f.time.Seconds(), Seconds: seconds(time.Since(started)), Interrupted: ctx.Err() != nil,
	}
	if f.time == 0 {
		s.Steps = &f.options.Steps
	}
	if err == nil {
		s.Plan = f.output
	}
	if bytes.IndexByte(text, '"') >= 0 {
		s.JudgeValid = false
		cmd.PrintErrln("note: the contest's judge would not read this plan: some ids need quotes")
	}
	return errors.Join(err, report(cmd.OutOrStdout(), s, f.json))
}

// solveAll returns the text of the plan file. It stops at the first set that fails.
func (f *solveFlags) solveAll(ctx context.Context, in *input, display *display) ([]byte, []verdict, error) {
	for _, fleet := range in.fleets { // so that a hopeless last set does not waste the others' time
		if err := solver.Precheck(fleet.Problem, in.rules); err != nil {
			return nil, []verdict{failedVerdict(fleet, err)}, inSet(fleet, err)
		}
	}
	var text bytes.Buffer
	var verdicts []verdict
	for k, fleet := range in.fleets {
		result, err := f.solve(ctx, fleet, in.rules, display)
		if err != nil {
			return nil, append(verdicts, failedVerdict(fleet, err)), inSet(fleet, err)
		}
		v := newVerdict(fleet, score.Check(fleet.Problem, in.rules, result.Plan))
		v.addSearch(result)
		if verdicts = append(verdicts, v); !v.Valid {
			return nil, verdicts, inSet(fleet, fmt.Errorf("%w: %v", errOwnPlan, v.Violations[0]))
		}
		if k > 0 {
			text.WriteString(model.SetSeparator + "\n")
		}
		if err := result.Plan.Write(&text, fleet.Problem, in.rules); err != nil {
			return nil, verdicts, err
		}
	}
	return text.Bytes(), verdicts, nil
}

func (f *solveFlags) solve(ctx context.Context, fleet fleet, rules model.RuleSet, display *display) (*solver.Result, error) {
	options, end := f.options, time.Now().Add(f.time-fleet.loadTime)
	if f.time > 0 {
		// Checking and writing a plan take about twice as long as loading its tables.
		options.Deadline = end.Add(-2*fleet.loadTime - f.time/200)
	}
	display.begin(fleet.set, end, f.time, options.Steps)
	defer display.end()
	options.Progress = display.update
	return solver.Solve(ctx, fleet.Problem, rules, options)
}

func inSet(fleet fleet, err error) error {
	if fleet.set == "" {
		return err
	}
	return fmt.Errorf("set %s: %w", fleet.set, err)
}
