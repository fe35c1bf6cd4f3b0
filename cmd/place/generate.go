package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"place/internal/generate"
	"place/internal/output"
	"place/internal/present"
	"place/model"
)

type generateFlags struct {
	dir   string
	size  int
	seed  uint64
	force bool
}

func generateCommand() *cobra.Command {
	var f generateFlags
	cmd := &cobra.Command{
		Use:   "generate -o DIR",
		Short: "Write a synthetic fleet",
		Long: `Write a synthetic fleet: two machine shapes in racks, apps with daily curves, interference
rules, DAG jobs, and a start that is valid but poor.`,
		Example: "  place generate -o demo --size 500 --seed 7",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	cmd.Flags().StringVarP(&f.dir, "output", "o", "", "the `folder` to write the tables to")
	cmd.Flags().IntVar(&f.size, "size", 500, "how many machines")
	cmd.Flags().Uint64Var(&f.seed, "seed", 1, "the same seed and size give the same fleet")
	cmd.Flags().BoolVar(&f.force, "force", false, "replace other tables that the folder holds")
	return cmd
}

func (f *generateFlags) run(cmd *cobra.Command) error {
	if f.dir == "" {
		return usageError(cmd, "-o is missing: name the folder to write")
	}
	if f.size < 1 || f.size > model.MaxMachines {
		return usageError(cmd, "--size must be from 1 to %d", model.MaxMachines)
	}
	p := generate.Fleet(f.size, f.seed)
	tables, err := p.Tables()
	if err != nil {
		return err
	}
	files, err := output.TableFiles(f.dir, tables, f.force, nil)
	if err == nil {
		err = output.Write(output.Access{}, files...)
	}
	if err != nil {
		return err
	}
	announce(cmd, fmt.Appendf(nil, "wrote %s: %s\n", f.dir, present.FleetSize(p)))
	return nil
}
