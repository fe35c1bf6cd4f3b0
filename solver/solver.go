// Package solver finds a cheap, valid plan. It seeds a migration, anneals it,
// and schedules the jobs on its end state, keeping the best whole plan so far.
package solver

import (
	"context"
	"errors"
	"runtime"
	"time"

	"place/internal/kernel"
	"place/internal/random"
	"place/migrate"
	"place/model"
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

// Phase is a stage of the search.
type Phase string

// The phases. The last two may repeat.
const (
	Seeding    Phase = "seed"
	Annealing  Phase = "anneal"
	Scheduling Phase = "jobs"
)

// Progress is the state of a search. While it anneals, the cost leaves out the jobs.
type Progress struct {
	Phase    Phase
	Cost     float64
	Machines int
	Steps    int64
}

// Result is the best plan found.
type Result struct {
	Plan  *model.Plan
	Cost  float64 // as the search tracked it; package score has the exact one
	Steps int64
}

// grace is how long the search for a first valid plan outlasts an interrupt or a very short deadline.
const grace = 3 * time.Second

// Solve returns a valid plan, or a *NoPlanError. When ctx ends, it stops
// searching and completes the plan that it has.
func Solve(ctx context.Context, p *model.Problem, rules model.RuleSet, options Options) (*Result, error) {
	k, err := kernel.Named(options.Kernel)
	if err != nil {
		return nil, err
	}
	if rules.Rounds < 0 || rules.Rounds > model.MaxRounds || rules.Line <= 0 || rules.Line > 1 {
		return nil, errors.New("the rule set needs from 0 to 3 rounds, and a line above 0 and up to 1")
	}
	if err := Precheck(p, rules); err != nil {
		return nil, err
	}
	if options.Threads <= 0 {
		options.Threads = runtime.GOMAXPROCS(0)
	}
	options.Threads = min(options.Threads, MaxThreads)
	s := &search{Options: options, p: p, rules: rules, random: random.New(options.Seed), order: rankMachines(p, rules)}

	lastChance, stop := withGrace(ctx, options.Deadline)
	defer stop()
	s.report(Seeding, 0, 0)
	started := time.Now()
	s.seeded = seed.Run(lastChance, migrate.NewLedger(p, rules, k), rules, s.order, &s.random)
	if len(s.seeded.Waiting()) > 0 {
		return nil, explainWaiting(s.seeded, rules)
	}
	s.seedTime = time.Since(started)

	if err := s.run(ctx, lastChance); err != nil {
		return nil, err
	}
	return &Result{Plan: s.best.plan, Cost: s.best.cost, Steps: s.steps}, nil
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
