package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"place/solver"
)

type boundFlags struct{ searchFlags }

func boundCommand() *cobra.Command {
	var f boundFlags
	cmd := &cobra.Command{
		Use:   "bound DIR",
		Short: "Prove a cost that no valid plan can go below",
		Long: `Print a lower bound on the cost of every valid plan for the fleet in DIR.

The bound is true however soon it is stopped, by --time or by Ctrl-C. More time makes it tighter.`,
		Example: `  place bound demo
  place bound semifinal --set a,b,c,d,e --json`,
		RunE: f.run,
	}
	f.register(cmd, 14*time.Second, "the most time for each set, loading included")
	return cmd
}

// bounds is the result of bound, and the shape of its --json. For several sets it has their mean.
type bounds struct {
	setBound
	Rules       string     `json:"rules"`
	Sets        []setBound `json:"sets,omitempty"`
	Version     string     `json:"version"`
	Seconds     float64    `json:"seconds"`
	Interrupted bool       `json:"interrupted"`
}

type setBound struct {
	Set        string   `json:"set,omitempty"`
	LowerBound *float64 `json:"lower_bound"`       // null if no plan exists
	Reasons    []string `json:"reasons,omitempty"` // why not
}

func (f *boundFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.check(cmd); err != nil {
		return err
	}
	started := time.Now()
	ctx, signals := catchSignals(cmd.Context(), newDisplay(cmd.ErrOrStderr()).say, bestSoFar)
	defer signals.stop()
	in, err := f.input.load(cmd, args)
	if err != nil {
		return err
	}
	result, mean := &bounds{Rules: in.rules.Name, Version: version()}, 0.0
	var failure error
	for _, fleet := range in.fleets {
		// The certificate takes about as long as loading.
		f.options.Deadline = time.Now().Add(f.time - 2*fleet.loadTime)
		value, err := solver.Bound(ctx, fleet.Problem, in.rules, f.options)
		if err != nil {
			result.Reasons, failure = failedVerdict(fleet, err).Reasons, inSet(fleet, err)
			result.Sets = append(result.Sets, setBound{Set: fleet.set, Reasons: result.Reasons})
			break
		}
		result.Sets, mean = append(result.Sets, setBound{Set: fleet.set, LowerBound: &value}), mean+value/float64(len(in.fleets))
	}
	if failure == nil {
		result.LowerBound = &mean
	} else if !f.json {
		return failure
	}
	if len(in.fleets) == 1 {
		result.setBound, result.Sets = result.Sets[0], nil
	}
	result.Seconds, result.Interrupted = seconds(time.Since(started)), ctx.Err() != nil
	return errors.Join(failure, show(cmd.OutOrStdout(), result, f.json))
}

func (b *bounds) text() string {
	var text strings.Builder
	sets := b.Sets
	if len(sets) == 0 {
		sets = []setBound{b.setBound}
	}
	for _, s := range sets {
		if s.Set != "" {
			fmt.Fprintf(&text, "set %s: ", s.Set)
		}
		fmt.Fprintf(&text, "no valid plan costs less than %s under the %s rules\n", roundDown(*s.LowerBound), b.Rules)
	}
	if len(sets) > 1 {
		fmt.Fprintf(&text, "mean lower bound of %d sets: %s\n", len(sets), roundDown(*b.LowerBound))
	}
	return text.String()
}
