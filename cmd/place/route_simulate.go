package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"place/internal/generate"
	"place/internal/present"
	"place/internal/router/simulate"
	"place/model"
)

type simulateFlags struct {
	simulate.Options
	set  string
	json bool
}

// generatedJobs is how many arrive in a day without a data set.
const generatedJobs = 10_000

func routeSimulateCommand() *cobra.Command {
	var f simulateFlags
	cmd := &cobra.Command{
		Use:   "simulate [DIR]",
		Short: "Compare the routing policies on simulated sub-clusters",
		Long: `Replay the jobs in DIR, or generated ones, against sub-clusters that they fill to --load.
Print the delay under each policy, and under random routing in proportion to size.
A job's delay is how much longer it takes than its longest chain of tasks.`,
		Example: `  place route simulate --clusters 4 --load 0.9 --jobs 5000
  place route simulate semifinal --set c --poll 60s --sized --json`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.set, "set", "", "which of DIR's `sets` to use")
	flags.IntVar(&f.Clusters, "clusters", 4, "how many sub-clusters")
	flags.Float64Var(&f.Skew, "skew", 2, "the largest cluster's size over the smallest's")
	flags.IntVar(&f.Queues, "queues", 4, "the queues in each cluster; each may use twice its guarantee")
	flags.Float64Var(&f.Load, "load", 0.9, "how full the jobs keep the clusters")
	flags.IntVar(&f.Jobs, "jobs", 50_000, "how many jobs arrive")
	flags.Float64Var(&f.PerDay, "per-day", 0, "how many arrive in a day (default: as many as DIR has, or 10000)")
	flags.Float64Var(&f.Burst, "burst", 5, "how many arrive together, on average")
	flags.DurationVar(&f.Poll, "poll", 10*time.Second, "the time between a replica's snapshots")
	flags.IntVar(&f.Replicas, "replicas", 2, "the service's replicas, which are asked in turn")
	flags.BoolVar(&f.Sized, "sized", false, "let clients give their jobs' sizes")
	flags.Uint64Var(&f.Seed, "seed", 1, "the same seed gives the same result")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
	return cmd
}

func (f *simulateFlags) check(cmd *cobra.Command) error {
	if f.Poll <= 0 || f.Poll > 24*time.Hour {
		return usageError(cmd, "--poll must be above 0, and at most 24h")
	}
	return checkLimits(cmd, []limit{
		{"clusters", float64(f.Clusters), 2, 100}, {"skew", f.Skew, 1, 100}, {"queues", float64(f.Queues), 1, 20}, {"load", f.Load, 0.01, 2},
		{"jobs", float64(f.Jobs), 1, 1e6}, {"per-day", f.PerDay, 0, 1e7}, {"burst", f.Burst, 1, 1e4}, {"replicas", float64(f.Replicas), 1, 10},
	})
}

func (f *simulateFlags) run(cmd *cobra.Command, dirs []string) (err error) {
	if err := f.check(cmd); err != nil {
		return err
	}
	var p *model.Problem
	switch {
	case len(dirs) > 0:
		p, _, err = model.LoadFolder(dirs[0], f.set)
		if err != nil {
			return err
		}
	case f.set != "":
		return usageError(cmd, "--set needs DIR")
	default:
		p, f.PerDay = generate.Jobs(generatedJobs, f.Seed), cmp.Or(f.PerDay, generatedJobs)
	}
	report, err := simulate.Run(p, f.Options)
	if err != nil {
		return err
	}
	for _, warning := range report.Warnings {
		cmd.PrintErrln("warning:", warning)
	}
	return present.Write(cmd.OutOrStdout(), simulation{report}, f.json)
}

type simulation struct{ *simulate.Report }

func (s simulation) Text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s, %.10g a day, on %d clusters of %.1f to %.1f cores at a load of %g; a snapshot every %v\n",
		present.Plural(s.Jobs, "job"), s.PerDay, s.Clusters, s.Cores[0], s.Cores[s.Clusters-1], s.Load, s.Poll)
	fmt.Fprintf(&b, "  %-17s %9s %9s %9s\n", "delay in seconds", "median", "95th", "mean")
	for _, r := range s.Results {
		present.NewRows(&b)(r.Policy, " %9.0f %9.0f %9.0f", r.Median, r.P95, r.Mean)
	}
	return b.String()
}
