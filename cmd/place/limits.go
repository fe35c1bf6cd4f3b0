package main

import (
	"slices"

	"github.com/spf13/cobra"
)

// limit is the range of a flag.
type limit struct {
	flag               string
	value, least, most float64
}

func checkLimits(cmd *cobra.Command, limits []limit) error {
	for _, l := range limits {
		if !(l.value >= l.least && l.value <= l.most) {
			return usageError(cmd, "--%s must be from %.10g to %.10g", l.flag, l.least, l.most)
		}
	}
	return nil
}

// firstGiven is empty if the command line has none of the flags.
func firstGiven(cmd *cobra.Command, flags ...string) string {
	if k := slices.IndexFunc(flags, cmd.Flags().Changed); k >= 0 {
		return flags[k]
	}
	return ""
}
