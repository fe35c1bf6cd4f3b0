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

func mergeCommand() *cobra.Command {
	f := planFlags{searchFlags: searchFlags{options: solver.Options{Seed: 1}}}
	cmd := &cobra.Command{
		Use:   "merge DIR PLAN... -o PLAN",
		Short: "Join the plans of a split fleet's parts",
		Long: `Join the plans of all the parts of DIR into one, and check it on the whole fleet under
the whole policy. If it is not valid there, or a part's plan is missing or out of
date, write no plan and exit 1. Give merge the input and policy flags that split had.`,
		Example: `  place split demo --parts 2 -o parts
  place solve parts/part-0 --time 5s -o parts/part-0/plan.csv
  place solve parts/part-1 --time 5s -o parts/part-1/plan.csv
  place merge demo parts/part-0/plan.csv parts/part-1/plan.csv -o plan.csv`,
		RunE: func(cmd *cobra.Command, args []string) error {
			dirs, plans := args[:min(1, len(args))], args[min(1, len(args)):]
			if f.input.Files.Instances != "" && len(dirs) > 0 && !isFolder(dirs[0]) {
				dirs, plans = nil, args
			}
			switch {
			case len(plans) == 0:
				return usageError(cmd, "name the fleet's folder, and the plan of each part")
			case len(f.input.Sets) > 1:
				return usageError(cmd, "name one set")
			}
			for _, plan := range plans {
				f.alsoRead = append(f.alsoRead, plan, planstore.SummaryPath(plan))
			}
			planstore.MatchingSummary(plans[0]).DefaultSlotMinutes(&f.input.Options)
			return f.run(cmd, dirs, merger(plans))
		},
	}
	f.searchFlags.register(cmd, time.Minute, "the time to solve the whole fleet, if the parts' moves save too little; otherwise merge takes a tenth of it")
	f.registerOutputs(cmd)
	return cmd
}

func merger(plans []string) planner {
	return func(ctx context.Context, in *input.Input, p *model.Problem, options solver.Options) (*solver.Result, error) {
		merged, checked, err := planstore.Merge(in, plans)
		if err != nil {
			return nil, err
		}
		result, err := solver.Adopt(ctx, p, in.Rules, merged, checked, options)
		if err == nil && result.Plan != merged {
			in.Warn("together the parts' moves save less than the policy asks, so merge has solved the whole fleet instead")
		}
		return result, err
	}
}
