package main

import (
	"github.com/spf13/cobra"

	"place/explain"
	"place/internal/planstore"
	"place/internal/present"
)

type explainFlags struct {
	input inputFlags
	to    string
	json  bool
}

func explainCommand() *cobra.Command {
	var f explainFlags
	cmd := &cobra.Command{
		Use:   "explain DIR PLAN ID",
		Short: "Say what a plan does with an instance, machine, task or app, and why",
		Long: `Explain one thing in a valid plan.

  an instance   its route, what the move saves, and why it parks; with --to, why it is not there
  a machine     its contents, cost, peaks and tightest resource, and why it is not emptied
  a task        its window, and what holds it there
  an app        the routes of its instances

Each "why" is a trial of the plan with that one thing changed, and all else as planned.`,
		Example: `  place explain demo demo/plan.csv inst_7
  place explain demo demo/plan.csv inst_7 --to machine_3
  place explain demo demo/plan.csv machine_3 --json`,
		RunE: f.run,
	}
	f.input.register(cmd)
	cmd.Flags().StringVar(&f.to, "to", "", "say why the instance does not end on this `machine`")
	cmd.Flags().BoolVar(&f.json, "json", false, "print the answer as JSON")
	return cmd
}

func (f *explainFlags) run(cmd *cobra.Command, args []string) error {
	if len(args) < 2 || len(args) == 2 && isFolder(args[0]) {
		return usageError(cmd, "an argument is missing")
	}
	id := args[len(args)-1]
	p, err := f.input.loadPlan(cmd, args[:len(args)-1], planstore.LoadEvenIfStale)
	if err != nil {
		return err
	}
	if p.Stale != nil {
		cmd.PrintErrln("warning:", p.Stale)
	}
	if err := checkValid(cmd, p); err != nil {
		return err
	}
	result := present.Explanation{Problem: p.Fleet.Problem, Valid: true, Cost: p.Checked.Cost.Total(), MachinesUsed: p.Checked.Cost.Machines, Moves: p.Checked.Moves, Rules: p.Input.Rules.Name, Version: version()}
	if e := explain.New(p.Fleet.Problem, p.Input.Rules, p.Plan); cmd.Flags().Changed("to") {
		result.Answer, err = e.AboutMove(id, f.to)
	} else {
		result.Answer, err = e.About(id)
	}
	if err != nil {
		return err
	}
	return present.Write(cmd.OutOrStdout(), result, f.json)
}
