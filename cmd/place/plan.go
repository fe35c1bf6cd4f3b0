package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"place/internal/input"
	"place/internal/planstore"
	"place/model"
	"place/solver"
)

// planFlags are those of the commands that make a plan.
type planFlags struct {
	searchFlags
	publisher planstore.Publisher
	quiet     bool
	alsoRead  []string // the files besides the fleet that the plan is derived from
}

// planner finds the plan for one set.
type planner func(context.Context, *input.Input, *model.Problem, solver.Options) (*solver.Result, error)

func (f *planFlags) register(cmd *cobra.Command) {
	f.searchFlags.register(cmd, time.Minute, "the time for each set, from loading to writing")
	cmd.Flags().Int64Var(&f.options.Steps, "steps", 0, "instead of --time, the trial moves for each set; such a run repeats exactly")
	cmd.Flags().Uint64Var(&f.options.Seed, "seed", 1, "the seed of the search's random choices")
	f.registerOutputs(cmd)
}

func (f *planFlags) registerOutputs(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&f.publisher.PlanPath, "output", "o", "", "the `file` to write the plan to")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print nothing on success")
	flags.StringVar(&f.publisher.MetricsPath, "metrics", "", "write Prometheus metrics to this `file`, on failure too")
	flags.StringVar(&f.publisher.ReportPath, "report", "", "write the plan's HTML report to this `file`")
	registerGuard(cmd, &f.publisher.Guard)
}

func registerGuard(cmd *cobra.Command, g *planstore.Guard) {
	flags := cmd.Flags()
	flags.BoolVar(&g.AcceptInputs, "accept-inputs", false, "go on although a table or the policy has vanished, emptied or shrunk since the last success")
	flags.BoolVar(&g.AcceptUnmatched, "accept-unmatched", false, "go on although the policy has a name that has never matched; later runs accept it too")
}

func (f *planFlags) checkOwn(cmd *cobra.Command) error {
	bySteps := cmd.Flags().Changed("steps")
	switch err := f.check(cmd); {
	case err != nil:
		return err
	case f.publisher.PlanPath == "" || f.publisher.PlanPath == "-":
		return usageError(cmd, "-o is missing: name the file to write the plan to")
	case f.publisher.ReportPath == "-":
		return usageError(cmd, "--report needs a file")
	case f.publisher.ReportPath != "" && len(f.input.Sets) > 1:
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
