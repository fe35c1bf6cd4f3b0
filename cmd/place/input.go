package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"place/internal/input"
)

// inputFlags choose the tables and the rules, for every command that reads a fleet.
type inputFlags struct{ input.Options }

func (f *inputFlags) register(cmd *cobra.Command) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	defer addGroup(cmd, inputGroup, flags)
	flags.StringSliceVar(&f.Sets, "set", nil, "which of DIR's `sets` to use, such as a; check, solve, score and bound take several, such as a,b,c")
	flags.StringVar(&f.Rules, "rules", "", "semifinal or preliminary (default: preliminary if the file names say so)")
	flags.StringVar(&f.Files.Apps, "apps", "", "read the apps from this `file`")
	flags.StringVar(&f.Files.Machines, "machines", "", "read the machines from this `file`")
	flags.StringVar(&f.Files.Instances, "instances", "", "read the instances from this `file`")
	flags.StringVar(&f.Files.Interference, "interference", "", "read the interference rules from this `file`")
	flags.StringVar(&f.Files.Jobs, "jobs", "", "read the jobs from this `file`")
	flags.StringVar(&f.Files.Labels, "labels", "", "read the machines' labels from this `file`")
	f.registerPolicy(cmd)
	flags.IntVar(&f.SlotMinutes, "slot-minutes", 0, "how long each point of a curve holds (default: 15 for 98 points or flat curves, and else what makes 24 hours)")
}

// load reads the fleets. dirs is the positional arguments: DIR, or none if flags name the tables.
func (f *inputFlags) load(cmd *cobra.Command, dirs []string) (*input.Input, error) {
	if err := f.check(cmd, dirs); err != nil {
		return nil, err
	}
	return input.Load(f.options(cmd, dirs))
}

func (f *inputFlags) check(cmd *cobra.Command, dirs []string) error {
	switch {
	case len(dirs) > 1:
		return usageError(cmd, "too many arguments")
	case len(dirs) == 0 && (f.Files.Apps == "" || f.Files.Machines == "" || f.Files.Instances == "" || len(f.Sets) > 0):
		return usageError(cmd, "an argument is missing")
	case cmd.Flags().Changed("slot-minutes") && f.SlotMinutes < 1:
		return usageError(cmd, "--slot-minutes must be 1 or more")
	}
	return nil
}

func (f *inputFlags) options(cmd *cobra.Command, dirs []string) input.Options {
	o := f.Options
	o.Sets, o.Log = trimmed(o.Sets), cmd.ErrOrStderr()
	if len(dirs) > 0 {
		o.Dir = &dirs[0]
	}
	return o
}

// trimmed lets a flag's list have a space after each comma.
func trimmed(list []string) (words []string) {
	for _, word := range list {
		words = append(words, strings.TrimSpace(word))
	}
	return words
}
