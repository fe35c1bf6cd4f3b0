package main

import (
	"context"

	"github.com/spf13/cobra"

	"place/internal/input"
	"place/model"
	"place/solver"
)

func migrateCommand() *cobra.Command {
	var f planFlags
	cmd := &cobra.Command{
		Use:   "migrate DIR TARGET -o PLAN",
		Short: "Find the rounds that reach a given end state",
		Long: `Find a plan that ends with every instance where TARGET, an instance table, has it,
and schedule the jobs there. If some cannot be brought there, name them and exit 1.

The policy holds, except that the moves need not save anything.`,
		Example: `  place apply demo demo/plan.csv -o wanted.csv
  place migrate demo wanted.csv --time 10s -o plan.csv`,
		RunE: func(cmd *cobra.Command, args []string) error {
			dirs, target, err := splitLast(cmd, args)
			if err != nil {
				return err
			}
			if len(f.input.Sets) > 1 {
				return usageError(cmd, "name one set")
			}
			f.input.IgnoreGain, f.alsoRead = true, []string{target}
			return f.run(cmd, dirs, func(ctx context.Context, in *input.Input, p *model.Problem, options solver.Options) (*solver.Result, error) {
				export, err := in.ReadExport(target)
				if err != nil {
					return nil, err
				}
				targets, err := export.Targets(p)
				if err != nil {
					return nil, err
				}
				return solver.Migrate(ctx, p, in.Rules, targets, options)
			})
		},
	}
	f.register(cmd)
	return cmd
}
