package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"place/internal/split"
	"place/model"
	"place/solver"
)

func mergeCommand() *cobra.Command {
	f := planFlags{searchFlags: searchFlags{options: solver.Options{Seed: 1}}}
	cmd := &cobra.Command{
		Use:   "merge DIR PLAN... -o PLAN",
		Short: "Join the plans of a split fleet's parts",
		Long: `Join the plans of all the parts of DIR into one, and check it on the whole fleet under
the whole policy. If it is not valid there, or a part's plan is missing or out of
date, write no plan and exit 1. Give merge the input and policy flags that split had.`,
		Example: `  place split demo --parts 2 -o parts
  place solve parts/part-0 --time 5s -o parts/part-0/plan.csv
  place solve parts/part-1 --time 5s -o parts/part-1/plan.csv
  place merge demo parts/part-0/plan.csv parts/part-1/plan.csv -o plan.csv`,
		RunE: func(cmd *cobra.Command, args []string) error {
			dirs, plans := args[:min(1, len(args))], args[min(1, len(args)):]
			if f.input.files.Instances != "" && len(dirs) > 0 && !isFolder(dirs[0]) {
				dirs, plans = nil, args
			}
			switch {
			case len(plans) == 0:
				return usageError(cmd, "name the fleet's folder, and the plan of each part")
			case len(f.input.sets) > 1:
				return usageError(cmd, "name one set")
			}
			for _, plan := range plans {
				f.alsoRead = append(f.alsoRead, plan, summaryPath(plan))
			}
			f.input.keepSlots(ownReceipt(plans[0]))
			return f.run(cmd, dirs, merger(cmd, plans))
		},
	}
	f.searchFlags.register(cmd, time.Minute, "the time to solve the whole fleet, if the parts' moves save too little; otherwise merge takes a tenth of it")
	f.registerOutputs(cmd)
	return cmd
}

func merger(cmd *cobra.Command, plans []string) planner {
	return func(ctx context.Context, in *input, p *model.Problem, options solver.Options) (*solver.Result, error) {
		parts, err := readParts(cmd, in, plans)
		if err != nil {
			return nil, err
		}
		merged, checked, faults := split.Merge(p, in.rules, parts)
		if merged == nil {
			return nil, unmerged("%s", strings.Join(faults[:min(len(faults), shownFaults)], "\n  "))
		}
		result, err := solver.Adopt(ctx, p, in.rules, merged, checked, options)
		if err == nil && result.Plan != merged {
			in.warn(cmd, "together the parts' moves save less than the policy asks, so merge has solved the whole fleet instead")
		}
		return result, err
	}
}

const shownFaults = 20

var errUnmerged = errors.New("the plans do not make a valid whole")

func unmerged(format string, args ...any) error {
	return fmt.Errorf("%w:\n  %s", errUnmerged, fmt.Sprintf(format, args...))
}

// readParts reads plans with the whole fleet's ids. Their summaries must show that they are of this fleet's parts, one of each.
func readParts(cmd *cobra.Command, in *input, paths []string) (parts []split.PartPlan, err error) {
	var byNumber []string
	for _, path := range paths {
		made, err := readReceipt(path)
		if err == nil && made != nil {
			err = made.vouches()
		}
		if err != nil {
			return nil, err
		}
		file, err := model.ReadPlans(path, []*model.Problem{in.fleets[0].Problem}, in.rules)
		if err != nil {
			return nil, err
		}
		parts = append(parts, split.PartPlan{Plan: file.Plans[0], File: path})
		if made == nil || made.Policy.Settings.Part == nil {
			in.warn(cmd, path+" has no summary that names its part, so nothing shows that it is up to date, or that no part is missing")
			continue
		}
		if err := made.isPartOf(in, file.Digest); err != nil {
			return nil, err
		}
		if made.Forgone != nil {
			cmd.PrintErrf("note: %s has only required moves: the best gain found, %.6f, is below its share of min-gain\n", path, *made.Forgone)
		}
		part := made.Policy.Settings.Part
		if byNumber == nil {
			byNumber = make([]string, part.Of)
		}
		if part.Of != len(byNumber) || byNumber[part.Number] != "" {
			return nil, unmerged("%s is for part-%d of a split in %d: give one plan for each part of one split", path, part.Number, part.Of)
		}
		byNumber[part.Number] = path
	}
	if len(paths) < len(byNumber) {
		return nil, unmerged("the fleet was split in %d: add the plan of part-%d", len(byNumber), slices.Index(byNumber, ""))
	}
	return parts, nil
}

// isPartOf fails unless the summary is of this plan, for a part of this fleet under these terms.
func (r *receipt) isPartOf(in *input, planDigest string) error {
	switch part := r.Policy.Settings.Part; {
	case part.Number < 0 || part.Number >= part.Of || part.Of > split.MaxParts:
		return r.stale("its summary names no part that split writes")
	case part.Fleet != in.splitDigest():
		return unmerged("%s comes from a split of other tables, or under another policy: give merge the flags that split had, or split and solve again", r.plan)
	case r.Rules != in.rules.Name || !r.hasSlotsOf(in):
		return r.stale("it was solved under another rule set or slot length than the split had")
	}
	return r.describes(planDigest, r.Inputs)
}
