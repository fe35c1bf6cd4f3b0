package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"place/model"
	"place/score"
)

// planned is a fleet with a plan that is safe to carry out.
type planned struct {
	*input
	*model.Problem
	plan *model.Plan
	path string
}

// loadPlanned reads DIR and PLAN. It refuses a plan that is invalid, or whose summary is for other inputs.
func (f *inputFlags) loadPlanned(cmd *cobra.Command, args []string) (*planned, error) {
	dirs, path, err := splitLast(cmd, args)
	if err != nil {
		return nil, err
	}
	if len(f.sets) > 1 {
		return nil, usageError(cmd, "name one set")
	}
	if f.made, err = readReceipt(path); err != nil {
		return nil, err
	}
	if f.made != nil {
		if err := f.made.vouches(); err != nil {
			return nil, err
		}
		if f.rules = cmp.Or(f.rules, f.made.Rules); !cmd.Flags().Changed("slot-minutes") {
			f.slotMinutes = f.made.SlotMinutes
		}
	}
	in, err := f.load(cmd, dirs)
	if err != nil {
		return nil, err
	}
	p := in.fleets[0].Problem
	file, err := model.ReadPlans(path, []*model.Problem{p}, in.rules)
	switch {
	case err != nil:
	case f.made == nil:
		cmd.PrintErrf("note: there is no %s, so nothing shows which inputs the plan was made for\n", summaryPath(path))
	case file.Digest != f.made.PlanDigest:
		err = f.made.stale("it is not the file that its summary describes")
	default:
		err = f.made.checkInputs(p.Digests)
	}
	if err != nil {
		return nil, err
	}
	if v := newVerdict(in.fleets[0], score.Check(p, in.rules, file.Plans[0])); !v.Valid {
		cmd.PrintErr(summarize(in, []verdict{v}).text())
		return nil, errInvalid
	}
	return &planned{in, p, file.Plans[0], path}, nil
}

// checkRound refuses a round that the rules lack. A sequence has only round 0, which no flag names.
func (p *planned) checkRound(cmd *cobra.Command, flag string, round, least int) error {
	switch {
	case p.rules.Sequential() && cmd.Flags().Changed(flag):
		return fmt.Errorf("the %s rules have no rounds: leave out --%s", p.rules.Name, flag)
	case !p.rules.Sequential() && (round < least || round > model.MaxRounds):
		return usageError(cmd, "give --%s, from %d to %d", flag, least, model.MaxRounds)
	}
	return nil
}

// splitLast parts the arguments into DIR, if it is given, and a file.
func splitLast(cmd *cobra.Command, args []string) (dirs []string, file string, err error) {
	if len(args) == 0 {
		return nil, "", usageError(cmd, "an argument is missing")
	}
	if len(args) == 2 && !isFolder(args[0]) && isFolder(args[1]) {
		return nil, "", usageError(cmd, "the arguments are in the wrong order: the folder %s comes first", args[1])
	}
	return args[:len(args)-1], args[len(args)-1], nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
