// Package solver finds a cheap, valid plan. It seeds a migration, prices the problem, anneals
// a placement, routes it and schedules the jobs on it, keeping the best whole plan so far.
package solver

import (
	"context"
	"errors"
	"runtime"
	"time"

	"place/internal/budget"
	"place/internal/kernel"
	"place/internal/random"
	"place/migrate"
	"place/model"
	"place/solver/bound"
	"place/solver/seed"
)

// MaxThreads is the most threads that a search may use.
const MaxThreads = 1024

// Options say how long to search, and how.
type Options struct {
	// Deadline is when Solve returns. A first valid plan is finished even after it.
	Deadline time.Time
	// Steps is how many trial moves to make, if there is no Deadline. The same
	// Steps, Seed, Threads and Kernel then give the same plan.
	Steps int64

	Seed    uint64
	Threads int    // 0 means one for each core
	Kernel  string // avx512, avx2 or portable; empty means the fastest that the processor has

	// Progress, if set, is called many times a second, from Solve's own goroutine.
	Progress func(Progress)
}

// Result is the best plan found.
type Result struct {
	Plan  *model.Plan
	Cost  float64 // as the search tracked it; package score has the exact one
	Bound float64 // no valid plan costs less
	Steps int64
	Times map[Phase]time.Duration
}

// grace is how long the search for a first valid plan outlasts an interrupt or a very short deadline.
const grace = 3 * time.Second

// Solve returns a valid plan, or a *NoPlanError. When ctx ends, it stops
// searching and completes the plan that it has.
func Solve(ctx context.Context, p *model.Problem, rules model.RuleSet, options Options) (*Result, error) {
	k, err := options.prepare(p, rules)
	if err != nil {
		return nil, err
	}
	s := &search{Options: options, p: p, rules: rules, random: random.New(options.Seed), order: rankMachines(p, rules, heldAtStart(p))}

	lastChance, stop := withGrace(ctx, options.Deadline)
	defer stop()
	s.report(Seeding, 0, 0)
	started := time.Now()
	s.seeded = seed.Run(lastChance, migrate.NewLedger(p, rules, k), rules, s.order, &s.random)
	if len(s.seeded.Waiting()) > 0 {
		return nil, explainWaiting(s.seeded, rules)
	}
	s.seedTime = time.Since(started)

	relaxed := s.price(ctx, k)
	s.guide = relaxed.Guide
	if err := s.run(ctx, lastChance); err != nil {
		return nil, err
	}
	s.watch.enter("")
	return &Result{Plan: s.best.plan, Cost: s.best.cost, Bound: relaxed.Value, Steps: s.steps, Times: s.watch.times}, nil
}

// Bound is a cost that no valid plan goes below, or a *NoPlanError. It takes
// the options' Deadline, Threads and Kernel, and is true however soon that or ctx ends it.
func Bound(ctx context.Context, p *model.Problem, rules model.RuleSet, options Options) (float64, error) {
	k, err := options.prepare(p, rules)
	if err != nil {
		return 0, err
	}
	ctx, cancel := until(ctx, options.Deadline)
	defer cancel()
	return bound.Find(ctx, p, rules, bound.Options{
		Evaluations: bound.Thorough, Deadline: options.Deadline, Threads: options.Threads, Kernel: k,
	}).Value, nil
}

// prepare fills in the defaults, and refuses what cannot be solved.
func (o *Options) prepare(p *model.Problem, rules model.RuleSet) (kernel.Kernel, error) {
	k, err := kernel.Named(o.Kernel)
	if err != nil {
		return k, err
	}
	if rules.Rounds < 0 || rules.Rounds > model.MaxRounds || rules.Line <= 0 || rules.Line > 1 {
		return k, errors.New("the rule set needs from 0 to 3 rounds, and a line above 0 and up to 1")
	}
	if o.Threads <= 0 {
		o.Threads = runtime.GOMAXPROCS(0)
	}
	o.Threads = min(o.Threads, MaxThreads)
	return k, Precheck(p, rules)
}

const (
	// A search gives the bound up to boundShare of its time, or mostBoundShare for a rough guide.
	// More guides it better, and leaves it less.
	boundShare, mostBoundShare = 0.06, 0.25
	// Under a budget in steps, the bound gets one more evaluation for so many steps an app.
	stepsPerApp = 40
)

func (s *search) price(ctx context.Context, k kernel.Kernel) *bound.Result {
	s.report(Bounding, 0, 0)
	options := bound.Options{Evaluations: bound.Thorough, Deadline: budget.Within(s.Deadline, boundShare), Threads: s.Threads, Kernel: k}
	if s.Deadline.IsZero() {
		options.Evaluations = int(min(bound.Rough+s.Steps/int64(stepsPerApp*(len(s.p.Apps)+100)), bound.Thorough))
	}
	ctx, cancel := until(ctx, budget.Within(s.Deadline, mostBoundShare))
	defer cancel()
	return bound.Find(ctx, s.p, s.rules, options)
}

// withGrace ends at the deadline, but no sooner than the grace; or else a grace after ctx.
func withGrace(ctx context.Context, deadline time.Time) (context.Context, func()) {
	graced, cancel := context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		var late <-chan time.Time
		if !deadline.IsZero() {
			late = time.After(max(time.Until(deadline), grace))
		}
		select {
		case <-ctx.Done():
			time.AfterFunc(grace, cancel)
		case <-late:
			cancel()
		case <-graced.Done():
		}
	}()
	return graced, cancel
}
