package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"place/internal/input"
	"place/internal/planstore"
	"place/internal/present"
	"place/model"
)

// loadValidPlan reads DIR and PLAN, to carry the plan out. It refuses one that is invalid or stale.
func (f *inputFlags) loadValidPlan(cmd *cobra.Command, args []string) (*planstore.Plan, error) {
	p, err := f.loadPlan(cmd, args, planstore.Load)
	if err != nil {
		return nil, err
	}
	return p, checkValid(cmd, p)
}

// loadPlan reads DIR and PLAN with one of planstore's loaders.
func (f *inputFlags) loadPlan(cmd *cobra.Command, args []string, load func(input.Options, string) (*planstore.Plan, error)) (*planstore.Plan, error) {
	dirs, path, err := splitLast(cmd, args)
	if err != nil {
		return nil, err
	}
	if len(f.Sets) > 1 {
		return nil, usageError(cmd, "name one set")
	}
	if err := f.check(cmd, dirs); err != nil {
		return nil, err
	}
	return load(f.options(cmd, dirs), path)
}

// checkValid prints the violations, if there are any.
func checkValid(cmd *cobra.Command, p *planstore.Plan) error {
	if p.Checked.Valid() {
		return nil
	}
	summary := planstore.Summarize(p.Input, version(), planstore.CheckedResult(p.Fleet, p.Checked))
	cmd.PrintErr(present.Summary{Summary: summary}.Text())
	return errInvalid
}

// checkRound refuses a round that the rules lack. Sequential rules have no rounds, so the flag must be absent.
func checkRound(cmd *cobra.Command, rules model.RuleSet, flag string, round, least int) error {
	switch {
	case rules.Sequential() && cmd.Flags().Changed(flag):
		return fmt.Errorf("the %s rules have no rounds: leave out --%s", rules.Name, flag)
	case !rules.Sequential() && (round < least || round > model.MaxRounds):
		return usageError(cmd, "give --%s, from %d to %d", flag, least, model.MaxRounds)
	}
	return nil
}

// splitLast divides the arguments into DIR, if it is given, and a file.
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
