package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"place/internal/dispatch"
	"place/internal/dispatch/simulate"
	"place/internal/planstore"
	"place/internal/present"
	"place/model"
)

type dispatchSimulateFlags struct {
	simulate.Options
	slot                   slotFlags
	workers, slots, minute int
	loads                  []float64
	set                    string
	inUse, json            bool
}

func dispatchSimulateCommand() *cobra.Command {
	var f dispatchSimulateFlags
	cmd := &cobra.Command{
		Use:   "simulate [DIR PLAN --minute N]",
		Short: "Compare the dispatcher's methods on a simulated cluster",
		Long: `Print each method's response times by load, beside those of an omniscient scheduler.
The cluster is uniform, or the slots that PLAN leaves free under the CPU target at a minute of its day.
A job's response time runs until its last task ends.`,
		Example: `  place dispatch simulate --workers 100 --slots 4 --tasks 10 --load 0.8 --jobs 1000
  place dispatch simulate demo demo/plan.csv --minute 600 --tasks 5 --jobs 1000 --json`,
		Args: cobra.MaximumNArgs(2),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.IntVar(&f.workers, "workers", 10_000, "the workers of a uniform cluster")
	flags.IntVar(&f.slots, "slots", 4, "the slots of each")
	flags.StringVar(&f.set, "set", "", "which of DIR's `sets` to use")
	flags.IntVar(&f.minute, "minute", 0, "the minute of the plan's day, from 0")
	flags.BoolVar(&f.inUse, "in-use", false, "leave out the machines that the plan empties, as if they were switched off")
	f.slot.register(cmd)
	flags.IntVar(&f.Tasks, "tasks", 100, "the tasks in a job")
	flags.DurationVar(&f.Length, "task-time", 100*time.Millisecond, "how long a job's tasks take; each job draws one time, exponential with this mean")
	flags.BoolVar(&f.Fixed, "fixed", false, "let every task take exactly --task-time")
	flags.Float64SliceVar(&f.loads, "load", []float64{0.5, 0.8, 0.95}, "the `shares` of the slots that the tasks keep busy")
	flags.Lookup("load").DefValue = "0.5,0.8,0.95" // and not with six decimals
	flags.Float64Var(&f.Ratio, "probe-ratio", 2, "the probes for each task")
	flags.DurationVar(&f.RoundTrip, "round-trip", time.Millisecond, "the time from a scheduler to a worker and back")
	flags.IntVar(&f.Jobs, "jobs", 0, "how many jobs to measure (default: 10000, or for large ones a million tasks' worth)")
	flags.Uint64Var(&f.Seed, "seed", 1, "the same seed gives the same result")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
	return cmd
}

func (f *dispatchSimulateFlags) check(cmd *cobra.Command, args []string) error {
	if !cmd.Flags().Changed("jobs") {
		f.Jobs = min(10_000, 1_000_000/max(f.Tasks, 1))
	}
	limits := []limit{
		{"workers", float64(f.workers), 1, model.MaxMachines}, {"slots", float64(f.slots), 1, dispatch.MaxSlots}, {"tasks", float64(f.Tasks), 1, dispatch.MaxTasks},
		{"probe-ratio", f.Ratio, 1, maxProbeRatio}, {"jobs", float64(f.Jobs), 1, 1e7},
	}
	for _, load := range f.loads {
		limits = append(limits, limit{"load", load, 0.01, 2})
	}
	uniform, planned := firstGiven(cmd, "workers", "slots"), firstGiven(cmd, "set", "minute", "in-use", "slot-cpu", "slot-memory")
	switch {
	case len(args) == 1:
		return usageError(cmd, "give both DIR and PLAN, or neither")
	case len(args) == 0 && planned != "":
		return usageError(cmd, "--%s needs DIR and PLAN", planned)
	case len(args) == 2 && uniform != "":
		return usageError(cmd, "the plan decides the workers and slots: leave out --%s", uniform)
	case len(args) == 2 && !cmd.Flags().Changed("minute"):
		return usageError(cmd, "--minute is missing: what a plan leaves free changes through the day")
	case f.Length < time.Millisecond || f.Length > time.Hour:
		return usageError(cmd, "--task-time must be from 1ms to 1h")
	case f.RoundTrip < 0 || f.RoundTrip > f.Length:
		return usageError(cmd, "--round-trip must be from 0 to --task-time")
	}
	return checkLimits(cmd, limits)
}

func (f *dispatchSimulateFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.check(cmd, args); err != nil {
		return err
	}
	var empty emptyMachines
	if len(args) == 0 {
		f.Slots = slices.Repeat([]int{f.slots}, f.workers)
	} else if err := f.readSlots(cmd, args, &empty); err != nil {
		return err
	}
	for _, load := range f.loads {
		if err := f.Check(load); err != nil {
			return err
		}
	}
	report := dispatchSimulation{
		Workers: len(f.Slots), Slots: f.TotalSlots(), Empty: empty, Tasks: f.Tasks, Jobs: f.Jobs, Fixed: f.Fixed, Ratio: f.Ratio, Seed: f.Seed,
		Length: 1000 * f.Length.Seconds(), RoundTrip: 1000 * f.RoundTrip.Seconds(),
	}
	f.Progress = func(load float64, method string) { cmd.PrintErrf("load %g: %s\n", load, method) }
	for _, load := range f.loads {
		results, err := f.Run(load)
		if err != nil {
			return err
		}
		report.Results = append(report.Results, results...)
	}
	return present.Write(cmd.OutOrStdout(), report, f.json)
}

func (f *dispatchSimulateFlags) readSlots(cmd *cobra.Command, args []string, empty *emptyMachines) error {
	dirs, plan, err := splitLast(cmd, args)
	if err != nil {
		return err
	}
	fleet, err := planstore.Served{Dir: dirs[0], Set: f.set, Plan: plan}.Load()
	if err != nil {
		return err
	}
	fleet = fleet.CarriedOut()
	if err := checkLimits(cmd, []limit{{"minute", float64(f.minute), 0, float64(fleet.Minutes() - 1)}}); err != nil {
		return err
	}
	for _, m := range fleet.MachineIDs() {
		switch day, err := fleet.Slots(m, f.slot.Slot); {
		case err != nil:
			return err
		case day[f.minute] == 0:
		case fleet.InUse(m):
			f.Slots = append(f.Slots, day[f.minute])
		case !f.inUse:
			f.Slots = append(f.Slots, day[f.minute])
			empty.Machines, empty.Slots = empty.Machines+1, empty.Slots+day[f.minute]
		}
	}
	if len(f.Slots) == 0 {
		return fmt.Errorf("%w at minute %d: try another, or a smaller --slot-cpu and --slot-memory", errNoRoom, f.minute)
	}
	return nil
}

// emptyMachines are the workers that the plan does not pay for.
type emptyMachines struct {
	Machines int `json:"machines"`
	Slots    int `json:"slots"`
}

type dispatchSimulation struct {
	Workers   int               `json:"workers"`
	Slots     int               `json:"total_slots"`
	Empty     emptyMachines     `json:"empty,omitzero"`
	Tasks     int               `json:"tasks"`
	Length    float64           `json:"task_ms"`
	Fixed     bool              `json:"fixed"`
	Ratio     float64           `json:"probe_ratio"`
	RoundTrip float64           `json:"round_trip_ms"`
	Jobs      int               `json:"jobs"`
	Seed      uint64            `json:"seed"`
	Results   []simulate.Result `json:"results"`
}

func (s dispatchSimulation) Text() string {
	var b strings.Builder
	mean, footnote := " on average", ""
	if s.Fixed {
		mean = ""
	}
	fmt.Fprintf(&b, "%s with %s; jobs of %s that take %.6g ms%s; %g probes a task; a round trip of %.6g ms\n",
		present.Plural(s.Workers, "worker"), present.Plural(s.Slots, "slot"), present.Plural(s.Tasks, "task"), s.Length, mean, s.Ratio, s.RoundTrip)
	if s.Empty.Machines > 0 {
		fmt.Fprintf(&b, "%d of the slots are on %s that the plan empties, and so does not pay for; --in-use leaves those out\n", s.Empty.Slots, present.Plural(s.Empty.Machines, "machine"))
	}
	row := present.NewRows(&b)
	for results := range slices.Chunk(s.Results, len(dispatch.MethodNames)+1) {
		fmt.Fprintf(&b, "\nload %g: %.2f jobs a second\n", results[0].Load, results[0].Rate)
		row("response in ms", " %9s %9s", "median", "95th")
		for _, r := range results {
			mark := ""
			if r.Growing {
				mark, footnote = " *", "\n* The queues were still growing, so a longer run would give more.\n"
			}
			row(r.Method, " %9.1f %9.1f%s", r.Median, r.P95, mark)
		}
	}
	return b.String() + footnote
}
