package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"place/model"
	"place/score"
)

// planned is a fleet with a plan, and the verdict on it.
type planned struct {
	*input
	*model.Problem
	plan         *model.Plan
	path, digest string
	result       *score.Result
	made         *receipt // the plan's summary, if it has one that holds
	notes        []string
	stale        error // why it does not hold
}

// loadPlanned reads DIR and PLAN, to carry the plan out. It refuses one that is invalid, or whose summary is for other inputs.
func (f *inputFlags) loadPlanned(cmd *cobra.Command, args []string) (*planned, error) {
	p, err := f.readPlanned(cmd, args, true)
	if err != nil {
		return nil, err
	}
	return p, p.checkValid(cmd)
}

// readPlanned takes the rules and the policy from the plan's summary, as far as that holds. If strict, a stale one is an error.
func (f *inputFlags) readPlanned(cmd *cobra.Command, args []string, strict bool) (*planned, error) {
	dirs, path, err := splitLast(cmd, args)
	if err != nil {
		return nil, err
	}
	if len(f.sets) > 1 {
		return nil, usageError(cmd, "name one set")
	}
	p := &planned{path: path}
	if f.made, err = readReceipt(path); err != nil {
		return nil, err
	}
	if f.made != nil {
		f.rules = cmp.Or(f.rules, f.made.Rules)
		f.keepSlots(f.made)
		if len(f.sets) == 0 && len(dirs) > 0 && f.made.Set != "" {
			f.sets = []string{f.made.Set}
		}
		err = f.made.vouches()
	}
	if err == nil {
		p.input, err = f.load(cmd, dirs)
	}
	if errors.Is(err, errStale) && !strict {
		p.stale, f.made = err, nil
		p.input, err = f.load(cmd, dirs)
	}
	if err != nil {
		return nil, err
	}
	p.Problem = p.fleets[0].Problem
	file, err := model.ReadPlans(path, []*model.Problem{p.Problem}, p.rules)
	if err != nil {
		return nil, err
	}
	if f.made != nil {
		p.stale = f.made.describes(file.Digest, p.Digests)
	}
	if p.stale == nil {
		p.made = f.made
	} else if strict {
		return nil, p.stale
	}
	if p.made == nil && p.stale == nil {
		p.note(cmd, "there is no "+summaryPath(path)+", so nothing shows which inputs and policy the plan was made for")
	} else if p.made != nil && !p.sameTerms(p.made) {
		p.note(cmd, otherTerms)
	}
	p.plan, p.digest, p.result = file.Plans[0], file.Digest, score.Check(p.Problem, p.rules, file.Plans[0])
	return p, nil
}

func (p *planned) note(cmd *cobra.Command, text string) {
	cmd.PrintErrln("note:", text)
	p.notes = append(p.notes, text)
}

// checkValid prints the violations, if there are any.
func (p *planned) checkValid(cmd *cobra.Command) error {
	if p.result.Valid() {
		return nil
	}
	cmd.PrintErr(summarize(p.input, []verdict{newVerdict(p.fleets[0], p.result)}).text())
	return errInvalid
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
