package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// The shared flags have headings of their own in --help, so that they do not bury a command's.
const inputGroup, policyGroup = "Input Flags", "Policy Flags"

func addGroup(cmd *cobra.Command, group string, flags *pflag.FlagSet) {
	flags.VisitAll(func(flag *pflag.Flag) { flag.Annotations = map[string][]string{group: nil} })
	cmd.Flags().AddFlagSet(flags)
}

func groupFlags(root *cobra.Command) {
	cobra.AddTemplateFunc("grouped", grouped)
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), ".LocalFlags.FlagUsages", "grouped .LocalFlags", 1))
}

func grouped(own *pflag.FlagSet) string {
	sets := map[string]*pflag.FlagSet{"": {}, inputGroup: {}, policyGroup: {}}
	own.VisitAll(func(flag *pflag.Flag) {
		set := sets[""]
		for _, group := range []string{inputGroup, policyGroup} {
			if _, within := flag.Annotations[group]; within {
				set = sets[group]
			}
		}
		set.AddFlag(flag)
	})
	parts := []string{sets[""].FlagUsages()}
	for _, group := range []string{inputGroup, policyGroup} {
		if sets[group].HasFlags() {
			parts = append(parts, group+":\n"+sets[group].FlagUsages())
		}
	}
	return strings.Join(parts, "\n")
}
