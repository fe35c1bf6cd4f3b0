package main

import (
	"errors"

	"github.com/spf13/cobra"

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
	f.input.files.ReadLabels = true // a later policy may need them
	in, err := f.input.load(cmd, args)
	if err != nil {
		return err
	}
	result := &profiles{Rules: in.rules.Name, Version: version(), Warnings: in.warnings}
	var hopeless error
	for _, fleet := range in.fleets {
		p := newProfile(fleet, in.rules)
		if err := solver.Precheck(fleet.Problem, in.rules); err != nil {
			p.Reasons, hopeless = failedVerdict(fleet, err).Reasons, errors.Join(hopeless, inSet(fleet, err))
		}
		result.Sets = append(result.Sets, p)
	}
	if len(result.Sets) == 1 {
		result.Profile, result.Sets = result.Sets[0], nil
	}
	return errors.Join(hopeless, show(cmd.OutOrStdout(), result, f.json))
}
