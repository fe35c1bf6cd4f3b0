// Command bench measures a place binary on some fleets, and plots what it has measured.
//
//	bench run [--time 60s] [--seeds 3] [DIR[:SETS]...]
//	bench budgets [--time 60s] DIR[:SET]
//	bench nights [--nightly 20s] [--nights 30] DIR[:SET]
//	bench router [--time 60s] [--rate 10000]
//	bench dispatch [--time 60s] [--method sticky] [--slots 4] [--tasks 10] [--seed 1]
//	bench plot [--sets a,b,c,d,e] [--mark NAME=COST] -o FILE
package main

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "bench", SilenceUsage: true, SilenceErrors: true}
	dir := root.PersistentFlags().String("dir", "bin/bench", "the folder that keeps each run's plan and record")

	var r runner
	root.PersistentFlags().StringVar(&r.place, "place", "bin/place", "the binary to measure")
	root.PersistentFlags().DurationVar(&r.time, "time", time.Minute, "the time for each run")
	run := &cobra.Command{
		Use:   "run [DIR[:SETS]...]",
		Short: "Solve each fleet, or else a generated one, with several seeds",
		RunE:  func(cmd *cobra.Command, args []string) error { return r.run(cmd, *dir, args) },
	}
	run.Flags().IntVar(&r.seeds, "seeds", 3, "the runs for each fleet")

	budgets := &cobra.Command{
		Use:   "budgets DIR[:SET]",
		Short: "Solve a fleet with a valid start and no jobs under several budgets of moves, beside a greedy baseline",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return r.budgets(cmd.Context(), *dir, args[0], []int{1, 5, 10, 25, 100})
		},
	}

	nights := &cobra.Command{Use: "nights DIR[:SET]", Short: "Replan a changing fleet every night under the cautious policy", Args: cobra.ExactArgs(1)}
	count := nights.Flags().Int("nights", 30, "how many")
	nightly := nights.Flags().Duration("nightly", 20*time.Second, "the time for each night; --time is that for the unbudgeted solves")
	nights.RunE = func(cmd *cobra.Command, args []string) error {
		return replan(cmd.Context(), args[0], *count, *nightly, r.time)
	}

	router := &cobra.Command{Use: "router", Short: "Load the router on loopback at a steady rate, while one of its mock clusters flaps", Args: cobra.NoArgs}
	rate := router.Flags().Int("rate", 10_000, "requests a second")
	router.RunE = func(cmd *cobra.Command, _ []string) error { return r.loadRouter(cmd.Context(), *rate) }

	dispatcher := &cobra.Command{Use: "dispatch", Short: "Load 2 schedulers and 20 workers on loopback to 80%, and then overload them", Args: cobra.NoArgs}
	method, seed := dispatcher.Flags().String("method", "sticky", "the schedulers'"), dispatcher.Flags().Uint64("seed", 1, "of the arrivals")
	slots, tasks := dispatcher.Flags().Int("slots", 4, "of a worker"), dispatcher.Flags().Int("tasks", 10, "in a job")
	dispatcher.RunE = func(cmd *cobra.Command, _ []string) error {
		return r.loadDispatcher(cmd.Context(), *method, *slots, *tasks, *seed)
	}

	var c chart
	plot := &cobra.Command{
		Use:   "plot -o FILE",
		Short: "Draw the mean cost of some sets against time, from the records in the folder",
		RunE:  func(*cobra.Command, []string) error { return c.draw(*dir) },
	}
	plot.Flags().StringSliceVar(&c.sets, "sets", []string{"a", "b", "c", "d", "e"}, "the sets to take the mean of")
	plot.Flags().StringToStringVar(&c.marks, "mark", nil, "a horizontal line, as NAME=COST")
	plot.Flags().StringVarP(&c.output, "output", "o", "cost.svg", "the file to write")

	root.AddCommand(run, budgets, nights, router, dispatcher, plot)
	if err := root.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}
