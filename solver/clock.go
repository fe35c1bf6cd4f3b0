package solver

import (
	"context"
	"math"
	"time"

	"place/internal/budget"
	"place/internal/params"
)

// clock keeps a search's budget. It times the stages, to know how much to keep back for finishing a plan.
type clock struct {
	deadline        time.Time // zero under a budget in steps
	steps, maxSteps int64

	startCheckTime time.Duration // of the start alone
	checksTwice    bool          // the checker also replays the plan without its moves, for their gain
	seedTime       time.Duration
	routeTime      time.Duration // the last
	passTime       time.Duration // the longest that a first list schedule has taken

	// These are kept back, to reduce the moves at the end.
	keptTime  time.Duration
	keptSteps int64

	times map[Phase]time.Duration
	phase Phase
	since time.Time
}

func newClock(o Options, startCheckTime time.Duration, checksTwice bool) clock {
	return clock{deadline: o.Deadline, maxSteps: o.Steps, startCheckTime: startCheckTime, checksTwice: checksTwice, times: map[Phase]time.Duration{}}
}

// enter ends one phase and begins another.
func (c *clock) enter(phase Phase) {
	if c.phase != "" {
		c.times[c.phase] += time.Since(c.since)
	}
	c.phase, c.since = phase, time.Now()
}

// stop returns the time of each phase.
func (c *clock) stop() map[Phase]time.Duration {
	c.enter("")
	return c.times
}

func (c *clock) hasBudget(ctx context.Context) bool {
	if c.deadline.IsZero() {
		return ctx.Err() == nil && c.steps < c.maxSteps
	}
	return ctx.Err() == nil && time.Until(c.left().Deadline) > c.passTime
}

// left is the budget that remains, less the time to tidy a placement and to finish, trim and check a plan.
// Those go over the fleet about as the seed and a pass of the jobs did.
func (c *clock) left() budget.Budget {
	if c.deadline.IsZero() {
		return budget.Budget{Steps: max(0, c.maxSteps-c.steps)}
	}
	return budget.Budget{Steps: math.MaxInt64 / 2, Deadline: c.deadline}.Sooner(c.seedTime*2 + c.passTime*3/2 + c.checkTime())
}

// track returns a function that gives what is left of a budget that starts now.
func (c *clock) track(b budget.Budget) func() budget.Budget {
	last := c.steps + b.Steps
	return func() budget.Budget { return budget.Budget{Steps: last - c.steps, Deadline: b.Deadline} }
}

// keepBack reserves a share of what is left.
func (c *clock) keepBack(share float64) {
	if kept := c.left().Part(share); c.deadline.IsZero() {
		c.keptSteps = kept.Steps
	} else {
		c.keptTime = max(0, time.Until(kept.Deadline))
	}
}

// checkTime estimates the check of a whole plan: from the check of the start for the moves, and from a pass of the jobs for the batches.
func (c *clock) checkTime() time.Duration {
	once := 3*c.startCheckTime + c.passTime/2
	if c.checksTwice {
		return 2 * once
	}
	return once
}

// lastMomentToCheck is zero if there is no deadline.
func (c *clock) lastMomentToCheck() time.Time {
	return budget.Budget{Deadline: c.deadline}.Sooner(c.checkTime()).Deadline
}

func (c *clock) routeReserve(p *params.Search) time.Duration {
	return min(max(p.RouteMargin*c.routeTime, p.RouteSeeds*c.seedTime), time.Duration(p.MaxRouteShare*float64(time.Until(c.left().Deadline))))
}

func (c *clock) hasTimeToRoute(p *params.Search) bool {
	return c.deadline.IsZero() || c.routeReserve(p) >= max(c.routeTime, p.MinRouteSeeds*c.seedTime)
}

// until ends with ctx, or at a deadline that is not zero.
func until(ctx context.Context, deadline time.Time) (context.Context, context.CancelFunc) {
	if deadline.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, deadline)
}

// withGrace returns the grace context. It ends at the deadline, but no sooner than Grace from now; or else Grace after ctx.
func (s *search) withGrace(ctx context.Context) (context.Context, func()) {
	graceCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	grace := s.params.Search.Grace
	go func() {
		var late <-chan time.Time
		if !s.Deadline.IsZero() {
			late = time.After(max(time.Until(s.Deadline), grace))
		}
		select {
		case <-ctx.Done():
			time.AfterFunc(grace, cancel)
		case <-late:
			cancel()
		case <-graceCtx.Done():
		}
	}()
	return graceCtx, cancel
}

// beforeRouting brings a deadline forward, if it would leave too little time to route.
func (c *clock) beforeRouting(deadline time.Time, p *params.Search) time.Time {
	if latest := c.left().Sooner(c.routeReserve(p)).Deadline; latest.Before(deadline) {
		return latest
	}
	return deadline
}

// limitToSpent gives back what was kept, and leaves at most as much again as has been spent, or the least given.
func (c *clock) limitToSpent(leastSteps int64, leastTime time.Duration) {
	c.keptTime, c.keptSteps = 0, 0
	if c.deadline.IsZero() {
		c.maxSteps = min(c.maxSteps, c.steps+max(c.steps, leastSteps))
		return
	}
	var spent time.Duration
	for _, t := range c.times {
		spent += t
	}
	c.keptTime = max(0, time.Until(c.left().Deadline)-max(spent, leastTime))
}
