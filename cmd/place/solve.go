package main

import (
	"context"

	"github.com/spf13/cobra"

	"place/internal/input"
	"place/model"
	"place/solver"
)

func solveCommand() *cobra.Command {
	var f planFlags
	cmd := &cobra.Command{
		Use:   "solve DIR -o PLAN",
		Short: "Find a cheap, valid plan and write it",
		Long: `Find a cheap placement for the fleet in DIR, a migration that reaches it, and a
schedule for its jobs, within the policy. The plan is checked before it is written,
and PLAN.summary.json records how the run ended.

Ctrl-C or SIGTERM ends the search and writes the best plan so far. A second one aborts.`,
		Example: `  place solve demo --time 10s -o demo/plan.csv --report demo/report.html
  place solve demo --max-moves 5% --drain machine_7 -o plan.csv --quiet --metrics place.prom
  place solve semifinal --set a,b,c,d,e --time 60s -o submission.csv
  place solve demo --steps 50000000 --seed 7 --threads 2 -o plan.csv --json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.run(cmd, args, func(ctx context.Context, in *input.Input, p *model.Problem, options solver.Options) (*solver.Result, error) {
				return solver.Solve(ctx, p, in.Rules, options)
			})
		},
	}
	f.register(cmd)
	return cmd
}
