package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"place/internal/output"
	"place/internal/planstore"
	"place/internal/present"
	"place/model"
)

type applyFlags struct {
	input   inputFlags
	output  string
	through int
}

func applyCommand() *cobra.Command {
	var f applyFlags
	cmd := &cobra.Command{
		Use:   "apply DIR PLAN -o FILE",
		Short: "Write the instance table as it stands after a plan",
		Long: `Write the instance table as it stands after PLAN, or after some of its rounds. It moves
nothing itself. A plan that is invalid, or whose summary is for other inputs, is refused.`,
		Example: `  place apply demo demo/plan.csv -o after.csv --through-round 1
  place apply demo demo/plan.csv -o demo/instance_deploy.csv`,
		RunE: f.run,
	}
	f.input.register(cmd)
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "the `file` to write; it may be the instance table itself")
	cmd.Flags().IntVar(&f.through, "through-round", model.MaxRounds, "the last round to carry out")
	return cmd
}

func (f *applyFlags) run(cmd *cobra.Command, args []string) error {
	if f.output == "" || f.output == "-" {
		return usageError(cmd, "-o is missing: name the file to write the instances to")
	}
	p, err := f.input.loadValidPlan(cmd, args)
	if err != nil {
		return err
	}
	if err := checkRound(cmd, p.Input.Rules, "through-round", f.through, 0); err != nil {
		return err
	}
	others := slices.DeleteFunc(p.Input.Options.Paths(), func(path string) bool { return output.SameFile(path, p.Fleet.Files.Instances) })
	if err := cmp.Or(output.Check(f.output, append(others, p.Path, planstore.SummaryPath(p.Path))), output.CheckOwner(f.output)); err != nil {
		return err
	}
	access := p.Input.Access(p.Path)
	if output.SameFile(f.output, p.Fleet.Files.Instances) {
		access = output.Access{} // whoever reads the table now must go on reading it
	}
	after := p.Fleet.After(p.Plan, f.through)
	text, err := after.InstanceTable()
	if err == nil {
		err = output.Write(access, output.File{Path: f.output, Data: text})
	}
	if err != nil {
		return err
	}
	moved := 0
	for i, inst := range after.Instances {
		if inst.Home != p.Fleet.Instances[i].Home {
			moved++
		}
	}
	announce(cmd, fmt.Appendf(nil, "wrote %s: %s, %d on another machine\n", f.output, present.Plural(len(after.Instances), "instance"), moved))
	return nil
}
