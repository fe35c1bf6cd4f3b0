package main

import (
	"github.com/spf13/cobra"

	"place/internal/planstore"
	"place/internal/present"
	"place/model"
	"place/score"
)

type scoreFlags struct {
	input inputFlags
	json  bool
}

func scoreCommand() *cobra.Command {
	var f scoreFlags
	cmd := &cobra.Command{
		Use:   "score DIR PLAN",
		Short: "Check a plan, and print its cost or its violations",
		Long: `Replay PLAN on the fleet in DIR, exactly, under the rules and the policy. Print its
cost and the cost's parts, or else its violations, and exit 1.`,
		Example: `  place score demo demo/plan.csv
  place score semifinal --set a,b,c,d,e submission.csv --json`,
		RunE: f.run,
	}
	f.input.register(cmd)
	cmd.Flags().BoolVar(&f.json, "json", false, "print the result as JSON")
	return cmd
}

func (f *scoreFlags) run(cmd *cobra.Command, args []string) error {
	dirs, path, err := splitLast(cmd, args)
	if err != nil {
		return err
	}
	stored := planstore.MatchingSummary(path)
	stored.DefaultSlotMinutes(&f.input.Options)
	in, err := f.input.load(cmd, dirs)
	if err != nil {
		return err
	}
	var problems []*model.Problem
	for _, fleet := range in.Fleets {
		problems = append(problems, fleet.Problem)
	}
	file, err := model.ReadPlans(path, problems, in.Rules)
	if err != nil {
		return err
	}
	if stored != nil && !stored.SameSettings(in) {
		in.Note(planstore.OtherSettings + ": give score the flags that made it")
	}
	var results []planstore.Result
	for k, fleet := range in.Fleets {
		results = append(results, planstore.CheckedResult(fleet, score.Check(fleet.Problem, in.Rules, file.Plans[k])))
	}
	s := planstore.Summarize(in, version(), results...)
	if odd := file.Irregular; odd != nil && s.Valid {
		s.JudgeValid = false
		cmd.PrintErrf("note: the contest's judge would not read this plan: line %d has %s\n", odd.Line, odd.Cause)
	}
	if err := present.Write(cmd.OutOrStdout(), present.Summary{Summary: s}, f.json); err != nil || s.Valid {
		return err
	}
	return errInvalid
}
