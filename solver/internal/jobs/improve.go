package jobs

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// Improve is a pattern search for the cheapest supply. It halves its step when no neighbour is better, and ends
// when the step is below LastStep, after `passes` passes, or with ctx. It calls report after each step.
func (s *Search) Improve(ctx context.Context, threads, passes int, report func()) {
	tried := map[supply]bool{s.supply: true}
	try := func(candidates ...supply) bool {
		var fresh []supply
		for _, c := range candidates {
			c = s.clamp(c)
			if !tried[c] && passes > 0 {
				tried[c], fresh, passes = true, append(fresh, c), passes-1
			}
		}
		defer report()
		return s.try(ctx, fresh, threads)
	}
	// Small steps never empty a machine that the first guess opened for a few pieces.
	guess, step := s.supply.spare+s.supply.overTarget, s.load*s.params.FirstStep
	try(supply{overTarget: guess}, supply{spare: 2*guess + step})
	for step = max(step, guess/4); step > s.load*s.params.LastStep && passes > 0 && ctx.Err() == nil; {
		spare, overTarget := s.supply.spare, s.supply.overTarget
		if !try(supply{spare + step, overTarget}, supply{spare - step, overTarget}) && !try(supply{spare, overTarget + step}, supply{spare, overTarget - step}) {
			step /= 2
		}
	}
}

// try runs a pass for each candidate, and reports whether one is the new best.
func (s *Search) try(ctx context.Context, candidates []supply, threads int) bool {
	schedules := make([]*Schedule, len(candidates))
	var running errgroup.Group
	running.SetLimit(threads)
	for k, candidate := range candidates {
		running.Go(func() error {
			schedules[k], _ = runPass(ctx, s.Site, candidate, s.priority) // one that fails is just no better
			return nil
		})
	}
	_ = running.Wait()

	before := s.Best
	for k, schedule := range schedules {
		if schedule != nil && (s.Best == nil || schedule.Cost < s.Best.Cost) {
			s.Best, s.supply = schedule, candidates[k]
		}
	}
	return s.Best != before
}
