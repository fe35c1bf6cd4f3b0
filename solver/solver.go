// Package solver finds a cheap, valid plan. It seeds a migration, bounds the cost, anneals a
// placement, routes it and schedules the jobs on it, keeping the best whole plan so far.
package solver

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"place/internal/kernel"
	"place/model"
	"place/score"
)

// MaxThreads is the most threads that a search may use.
const MaxThreads = 1024

// Options say how long to search, and how.
type Options struct {
	// Deadline is when Solve returns. A first valid plan is finished even after it.
	// The context's deadline takes its place if that is sooner, or if neither this nor Steps is set.
	Deadline time.Time
	// Steps is how many trial moves to make, if there is no Deadline. The same
	// Steps, Seed, Threads and Kernel then give the same plan. With no budget of
	// any kind, Solve only repairs the start and schedules the jobs.
	Steps int64

	Seed    uint64
	Threads int    // 0 means one for each core
	Kernel  string // avx512, avx2 or portable; empty means the fastest that the processor has

	// Progress, if set, is called many times a second, from Solve's own goroutine.
	Progress func(Progress)
}

// Result is the best plan found. Its costs are in the unit of the machines' prices.
type Result struct {
	Plan    *model.Plan
	Checked *score.Result // the verdict on Plan, with its exact cost
	Cost    float64       // as the search tracked it
	Bound   float64       // no valid plan costs less
	// Before is what the instances cost where they start, and what the jobs would add by a first list schedule.
	Before float64
	// Forgone is the best gain that was found, if the policy's min-gain left the plan with only required moves.
	Forgone *float64

	Steps     int64
	Times     map[Phase]time.Duration
	Operators []OperatorStats
}

// OperatorStats is what one of the annealer's neighbourhoods did, in all cycles together.
type OperatorStats struct {
	Name     string  `json:"name"`
	Trials   int64   `json:"trials"`   // that were priced
	Accepted int64   `json:"accepted"` // of those
	Gain     float64 `json:"gain"`     // by which they lowered the cost
}

// ErrOwnPlan is a fault in the solver, which its check of its own plan has caught.
var ErrOwnPlan = errors.New("this is a bug in place: its own plan failed the check")

// Solve returns a plan that package score has found valid, or a *NoPlanError, or what is wrong with the problem.
// When ctx ends, it stops searching and completes the plan that it has.
func Solve(ctx context.Context, p *model.Problem, rules model.RuleSet, options Options) (*Result, error) {
	s, err := newSearch(ctx, p, rules, options)
	if err != nil {
		return nil, err
	}
	graceCtx, stop := s.withGrace(ctx)
	defer stop()
	if err := s.seed(ctx, graceCtx); err != nil {
		return nil, err
	}
	s.lowerBound = s.findGuide(ctx)
	if err := s.run(ctx, graceCtx); err != nil {
		return nil, err
	}
	return s.result(s.verify(), s.lowerBound)
}

// result turns the search's costs into the fleet's unit.
func (s *search) result(checked *score.Result, lowerBound float64) (*Result, error) {
	if !checked.Valid() {
		return nil, fmt.Errorf("%w: %v", ErrOwnPlan, checked.Violations[0])
	}
	unit := s.objective.Unit
	result := &Result{
		Plan: s.best.plan, Checked: checked, Cost: unit * s.best.cost, Bound: lowerBound, Before: s.costBefore(),
		Steps: s.clock.steps, Times: s.clock.stop(),
	}
	if gain, forgone := s.forgoneGain(s.objective); forgone {
		result.Forgone = new(unit * gain)
	}
	for _, stats := range s.operators {
		stats.Gain *= unit
		result.Operators = append(result.Operators, OperatorStats(stats))
	}
	return result, nil
}

// prepare fills in the defaults, of the problem too, and refuses what cannot be solved.
func (o *Options) prepare(ctx context.Context, p *model.Problem, rules model.RuleSet) (*model.Problem, kernel.Kernel, error) {
	k, err := kernel.Named(o.Kernel)
	if err != nil {
		return nil, k, err
	}
	if rules.Rounds < 0 || rules.Rounds > model.MaxRounds || rules.TargetCPU <= 0 || rules.TargetCPU > 1 {
		return nil, k, fmt.Errorf("the rule set needs from 0 to %d rounds, and a CPU target above 0 and up to 1", model.MaxRounds)
	}
	if o.Threads <= 0 {
		o.Threads = runtime.GOMAXPROCS(0)
	}
	o.Threads = min(o.Threads, MaxThreads)
	if end, has := ctx.Deadline(); has && (end.Before(o.Deadline) || o.Deadline.IsZero() && o.Steps == 0) {
		o.Deadline = end
	}
	p, err = p.Validated(rules)
	if err != nil {
		return nil, k, err
	}
	return p, k, precheck(p, rules)
}
