package main

import (
	"encoding"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"place/policy"
)

// registerPolicy adds the flags that name the policy's file, and override its common settings.
func (f *inputFlags) registerPolicy(cmd *cobra.Command) {
	flags, s := pflag.NewFlagSet("", pflag.ContinueOnError), &f.Overrides
	defer addGroup(cmd, policyGroup, flags)
	flags.StringVar(&f.PolicyFile, "policy", "", "read the policy from this `file` (default: DIR/policy.toml, if it is there)")
	flags.Func("max-moves", "the most moves in the plan: a `number`, or a percentage of the instances", setting(&s.MaxMoves))
	flags.Func("move-cost", "the `cost` that a move must save", setting(&s.MoveCost))
	flags.Func("min-gain", "make only required moves, unless the others save this `cost` in all", setting(&s.MinGain))
	flags.Func("rounds", "the `number` of rounds, from 1 to 3", setting(&s.Rounds))
	flags.Func("max-per-round", "the most of one app's instances that move in a round: a `number` or a percentage", setting(&s.MaxPerRound))
	flags.Func("target-cpu", "the `share` of CPU above which a machine costs extra (default 50%)", setting(&s.TargetCPU))
	flags.Func("cpu-ceiling", "the most of a machine's CPU to use, as a `share`", setting(&s.CPUCeiling))
	flags.Func("memory-ceiling", "the most of a machine's memory to use, as a `share`", setting(&s.MemoryCeiling))
	flags.Func("max-machines", "the most machines in use: a `number` or a percentage", setting(&s.MaxMachines))
	flags.Func("drain", "empty these `machines`, of jobs too: ids or patterns, with commas", words(&s.Drain))
	flags.Func("cordon", "let nothing new arrive on these `machines`", words(&s.Cordon))
	flags.Func("lost", "take the instances on these `machines` as unplaced", words(&s.Lost))
	flags.Func("pinned-apps", "move no instance of these `apps`", words(&s.PinnedApps))
	flags.Func("pinned-instances", "do not move these `instances`", words(&s.PinnedInstances))
}

func setting[T any, P interface {
	*T
	encoding.TextUnmarshaler
}](value **T) func(string) error {
	return func(text string) error {
		*value = new(T)
		return P(*value).UnmarshalText([]byte(text))
	}
}

// words parses a list flag. It accepts an empty value, because a script often has nothing to list.
func words(list *policy.List) func(string) error {
	return func(text string) error {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
			if word := strings.TrimSpace(word); word != "" {
				*list = append(*list, policy.Word(word))
			}
		}
		return nil
	}
}
