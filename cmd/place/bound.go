package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"place/internal/planstore"
	"place/internal/present"
	"place/solver"
)

type boundFlags struct{ searchFlags }

func boundCommand() *cobra.Command {
	var f boundFlags
	cmd := &cobra.Command{
		Use:   "bound DIR",
		Short: "Prove a cost that no valid plan can go below",
		Long: `Print a lower bound on the cost of every valid plan for the fleet in DIR.

The bound depends on the policy. Under --max-moves, for example, it holds only for plans within that budget.
It is true however soon it is stopped, by --time or by Ctrl-C. More time makes it tighter.`,
		Example: `  place bound demo
  place bound semifinal --set a,b,c,d,e --json`,
		RunE: f.run,
	}
	f.register(cmd, 14*time.Second, "the most time for each set, loading included")
	return cmd
}

func (f *boundFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.check(cmd); err != nil {
		return err
	}
	started := time.Now()
	ctx, signals := catchSignals(cmd.Context(), present.NewProgress(cmd.ErrOrStderr()).Say, bestSoFar)
	defer signals.stop()
	in, err := f.input.load(cmd, args)
	if err != nil {
		return err
	}
	result, mean := &present.Bounds{Rules: in.Rules.Name, Version: version()}, 0.0
	var failure error
	for _, fleet := range in.Fleets {
		// The certificate takes about as long as loading.
		f.options.Deadline = time.Now().Add(f.time - 2*fleet.LoadTime)
		value, err := solver.Bound(ctx, fleet.Problem, in.Rules, f.options)
		if err != nil {
			result.Reasons, failure = planstore.Reasons(err), fleet.WrapError(err)
			result.Sets = append(result.Sets, present.SetBound{Set: fleet.Set, Reasons: result.Reasons})
			break
		}
		result.Sets, mean = append(result.Sets, present.SetBound{Set: fleet.Set, LowerBound: &value}), mean+value/float64(len(in.Fleets))
	}
	if failure == nil {
		result.LowerBound = &mean
	} else if !f.json {
		return failure
	}
	if len(in.Fleets) == 1 {
		result.SetBound, result.Sets = result.Sets[0], nil
	}
	result.Seconds, result.Interrupted = planstore.Seconds(time.Since(started)), ctx.Err() != nil
	return errors.Join(failure, present.Write(cmd.OutOrStdout(), result, f.json))
}
