package main

import (
	"github.com/spf13/cobra"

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
	made := ownReceipt(path)
	f.input.keepSlots(made)
	in, err := f.input.load(cmd, dirs)
	if err != nil {
		return err
	}
	var problems []*model.Problem
	for _, fleet := range in.fleets {
		problems = append(problems, fleet.Problem)
	}
	file, err := model.ReadPlans(path, problems, in.rules)
	if err != nil {
		return err
	}
	if made != nil && !in.sameTerms(made) {
		cmd.PrintErrln("note:", otherTerms+": give score the flags that made it")
	}
	var verdicts []verdict
	for k, fleet := range in.fleets {
		verdicts = append(verdicts, newVerdict(fleet, score.Check(fleet.Problem, in.rules, file.Plans[k])))
	}
	s := summarize(in, verdicts)
	if odd := file.Irregular; odd != nil && s.Valid {
		s.JudgeValid = false
		cmd.PrintErrf("note: the contest's judge would not read this plan: line %d has %s\n", odd.Line, odd.Cause)
	}
	if err := show(cmd.OutOrStdout(), s, f.json); err != nil || s.Valid {
		return err
	}
	return errInvalid
}

// ownReceipt is the summary beside a plan if it describes that very file. It is nil if the summary is missing, unreadable or for another plan.
func ownReceipt(plan string) *receipt {
	if made, _ := readReceipt(plan); made != nil {
		if text, err := model.ReadText(plan); err == nil && text.Digest == made.PlanDigest {
			return made
		}
	}
	return nil
}
