package main

import (
	"errors"

	"github.com/spf13/cobra"

	"place/internal/planstore"
	"place/internal/present"
	"place/solver"
)

type checkFlags struct {
	input inputFlags
	json  bool
}

func checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check DIR",
		Short: "Check a fleet's files without solving, and print its profile",
		Long: `Read the fleet in DIR and its policy as solve does, and print its sizes, its use of each
resource, the one that binds, and the violations at the start.

It exits 2 for a bad file, and 1 if there is plainly no plan. A start that breaks rules is no error.`,
		Example: `  place check demo
  place check semifinal --set a --json`,
		RunE: f.run,
	}
	f.input.register(cmd)
	cmd.Flags().BoolVar(&f.json, "json", false, "print the result as JSON")
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, args []string) error {
	f.input.Files.ReadLabels = true // a later policy may need them
	in, err := f.input.load(cmd, args)
	if err != nil {
		return err
	}
	result := &present.Profiles{Rules: in.Rules.Name, Version: version(), Warnings: in.Warnings}
	var infeasible error
	for _, fleet := range in.Fleets {
		p := present.NewProfile(fleet, in.Rules)
		if err := solver.Precheck(fleet.Problem, in.Rules); err != nil {
			p.Reasons, infeasible = planstore.Reasons(err), errors.Join(infeasible, fleet.WrapError(err))
		}
		result.Sets = append(result.Sets, p)
	}
	if len(result.Sets) == 1 {
		result.Profile, result.Sets = result.Sets[0], nil
	}
	return errors.Join(infeasible, present.Write(cmd.OutOrStdout(), result, f.json))
}
