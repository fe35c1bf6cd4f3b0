package main

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"place/model"
	"place/solver"
)

// planFlags are those of the commands that make a plan.
type planFlags struct {
	searchFlags
	output, metrics, report string
	quiet                   bool
	alsoRead                []string
	guard                   guard

	started time.Time
}

// planner finds the plan for one set.
type planner func(context.Context, *input, *model.Problem, solver.Options) (*solver.Result, error)

func (f *planFlags) register(cmd *cobra.Command) {
	f.searchFlags.register(cmd, time.Minute, "the time for each set, from loading to writing")
	cmd.Flags().Int64Var(&f.options.Steps, "steps", 0, "instead of --time, the trial moves for each set; such a run repeats exactly")
	cmd.Flags().Uint64Var(&f.options.Seed, "seed", 1, "the seed of the search's random choices")
	f.registerOutputs(cmd)
}

func (f *planFlags) registerOutputs(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "", "the `file` to write the plan to")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print nothing on success")
	flags.StringVar(&f.metrics, "metrics", "", "write Prometheus metrics to this `file`, on failure too")
	flags.StringVar(&f.report, "report", "", "write the plan's HTML report to this `file`")
	f.guard.register(cmd)
}

func (f *planFlags) checkOwn(cmd *cobra.Command) error {
	bySteps := cmd.Flags().Changed("steps")
	switch err := f.check(cmd); {
	case err != nil:
		return err
	case f.output == "" || f.output == "-":
		return usageError(cmd, "-o is missing: name the file to write the plan to")
	case f.report == "-":
		return usageError(cmd, "--report needs a file")
	case f.report != "" && len(f.input.sets) > 1:
		return usageError(cmd, "a report is for one set: name one")
	case bySteps && cmd.Flags().Changed("time"):
		return usageError(cmd, "give --time or --steps, not both")
	case f.options.Steps < 0:
		return usageError(cmd, "--steps must be 0 or more")
	case bySteps:
		f.time = 0
	}
	return nil
}

// makePlan fills in the text of the plan file, and the summary as far as it gets.
func (f *planFlags) makePlan(ctx context.Context, cmd *cobra.Command, dirs []string, plan planner, display *display, result *publication) error {
	in, err := f.input.load(cmd, dirs)
	if err != nil {
		return err
	}
	result.access = in.access(f.alsoRead...)
	if err := f.guard.check(in); err != nil {
		result.summary = summarize(in, []verdict{blankVerdict(in.fleets[0])})
		return err
	}
	text, verdicts, err := f.planAll(ctx, in, plan, display)
	for _, v := range verdicts {
		_, seeded := v.PhaseSeconds[solver.Seeding]
		if _, searched := v.PhaseSeconds[solver.Annealing]; seeded && !searched && f.time > 0 && ctx.Err() == nil {
			in.warn(cmd, inSet(fleet{set: v.Set}, fmt.Errorf("--time %v left none to search, so the plan only repairs the start", f.time)).Error())
		}
	}
	result.summary, result.plan = summarize(in, verdicts), text
	if bytes.IndexByte(text, '"') >= 0 {
		result.JudgeValid = false
		cmd.PrintErrln("note: the contest's judge would not read this plan: some ids need quotes")
	}
	return err
}

// planAll stops at the first set that fails.
func (f *planFlags) planAll(ctx context.Context, in *input, plan planner, display *display) ([]byte, []verdict, error) {
	for _, fleet := range in.fleets[1:] { // so that a hopeless last set does not waste the others' time
		if err := solver.Precheck(fleet.Problem, in.rules); err != nil {
			return nil, []verdict{failedVerdict(fleet, err)}, inSet(fleet, err)
		}
	}
	var text bytes.Buffer
	var verdicts []verdict
	for k, fleet := range in.fleets {
		result, err := plan(ctx, in, fleet.Problem, f.optionsFor(fleet, display))
		if display.end(); err != nil {
			return nil, append(verdicts, failedVerdict(fleet, err)), inSet(fleet, err)
		}
		v := newVerdict(fleet, result.Checked)
		if v.addSearch(result); f.report != "" {
			v.fresh = &planned{input: in, Problem: fleet.Problem, plan: result.Plan, result: result.Checked}
		}
		verdicts = append(verdicts, v)
		if k > 0 {
			text.WriteString(model.SetSeparator + "\n")
		}
		if err := result.Plan.Write(&text, fleet.Problem, in.rules); err != nil {
			return nil, verdicts, err
		}
	}
	return text.Bytes(), verdicts, nil
}

// optionsFor starts a set's clock and its progress.
func (f *planFlags) optionsFor(fleet fleet, display *display) solver.Options {
	options, end := f.options, time.Now().Add(f.time-fleet.loadTime)
	if f.time > 0 {
		// The time kept for writing the plan, and the report, grows with the fleet as the time to load it does.
		options.Deadline = end.Add(-fleet.loadTime*3/2 - f.time/200)
		if f.report != "" {
			options.Deadline = options.Deadline.Add(-5*fleet.loadTime - 100*time.Millisecond)
		}
	}
	display.begin(fleet.set, end, f.time, options.Steps)
	options.Progress = display.update
	return options
}

func inSet(fleet fleet, err error) error {
	if fleet.set == "" {
		return err
	}
	return fmt.Errorf("set %s: %w", fleet.set, err)
}
