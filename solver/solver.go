// Package solver finds a cheap, valid plan. It seeds a migration, prices the problem, anneals
// a placement, routes it and schedules the jobs on it, keeping the best whole plan so far.
package solver

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"place/internal/budget"
	"place/internal/kernel"
	"place/internal/random"
	"place/migrate"
	"place/model"
	"place/score"
	"place/solver/internal/bound"
	"place/solver/internal/construct"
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

// Result is the best plan found.
type Result struct {
	Plan    *model.Plan
	Checked *score.Result // the verdict on Plan, with its exact cost
	Cost    float64       // as the search tracked it
	Bound   float64       // no valid plan costs less
	// Before is what the instances cost where they start, and what the jobs would add by a first list schedule.
	Before float64
	// Forgone is the best gain that was found, if the policy's min-gain left the plan with only required moves.
	Forgone *float64
	Steps   int64
	Times   map[Phase]time.Duration
}

// grace is how long the search for a first valid plan outlasts an interrupt or a very short deadline.
const grace = 3 * time.Second

// The seed's time is the measure of what later stages need to go over the fleet. A hard repair
// says nothing of that, so it counts for no more than setting up so many ledgers.
const ledgersPerSeed = 10

// Solve returns a plan that package score has found valid, or a *NoPlanError, or what is wrong with the problem.
// When ctx ends, it stops searching and completes the plan that it has.
func Solve(ctx context.Context, p *model.Problem, rules model.RuleSet, options Options) (*Result, error) {
	s, err := newSearch(ctx, p, rules, options)
	if err != nil {
		return nil, err
	}
	lastChance, stop := withGrace(ctx, s.Deadline)
	defer stop()
	if err := s.seed(ctx, lastChance); err != nil {
		return nil, err
	}
	relaxed := s.price(ctx)
	if err := s.run(ctx, lastChance); err != nil {
		return nil, err
	}
	return s.result(s.verify(), relaxed)
}

// repair finds a first valid migration, and returns the order in which it tried the machines.
func (s *search) repair(ctx context.Context) ([]model.MachineID, error) {
	s.report(Seeding, 0, 0)
	started := time.Now()
	start, order := migrate.NewLedger(s.p, s.rules, s.kernel), s.order
	mostSeedTime := ledgersPerSeed * time.Since(started)
	if start.MoveLimited {
		order = usedFirst(heldAtStart(s.p), slices.Clone(order))
	}
	s.seeded = construct.Run(ctx, start, s.rules, order, &s.random)
	if len(s.seeded.Waiting()) > 0 {
		return nil, explainWaiting(s.seeded, s.rules)
	}
	s.seedTime = min(time.Since(started), mostSeedTime)
	return order, nil
}

const (
	// Mending may take up to mendShare of the time. It comes before cost, but under ceilings that the fleet
	// cannot meet it would never end, and the rest of the plan needs time too.
	mendShare = 0.8
	// Under a budget in steps it gets Steps + leastMendSteps + mendStepsPerInstance · instances. The search still gets all its Steps.
	leastMendSteps, mendStepsPerInstance = 10_000_000, 1000
)

// seed repairs the start, which any plan needs, and mends the breaches that it has the budget for.
func (s *search) seed(ctx, lastChance context.Context) error {
	order, err := s.repair(lastChance)
	if err != nil {
		return err
	}
	if s.seeded.Breaches() > 0 && s.hasJobs() {
		s.unmended = s.seeded.Clone()
	}
	steps := int64(math.MaxInt64)
	if s.Deadline.IsZero() {
		steps = min(s.Steps, steps/2) + leastMendSteps + mendStepsPerInstance*int64(len(s.p.Instances))
	}
	ctx, cancel := until(ctx, budget.Within(s.left().Deadline, mendShare))
	defer cancel()
	construct.RepairBreaches(ctx, s.seeded, s.rules, order, steps, &s.random)
	return nil
}

func newSearch(ctx context.Context, p *model.Problem, rules model.RuleSet, options Options) (*search, error) {
	p, k, err := options.prepare(ctx, p, rules)
	if err != nil {
		return nil, err
	}
	started := time.Now()
	before := score.Start(p, rules).Cost.Total()
	return &search{
		Options: options, p: p, rules: rules, kernel: k, random: random.New(options.Seed),
		before: before, startCheckTime: time.Since(started), order: rankMachines(p, rules, heldAtStart(p)),
	}, nil
}

// ErrOwnPlan is a fault in the solver, which its check of its own plan has caught.
var ErrOwnPlan = errors.New("this is a bug in place: its own plan failed the check")

func (s *search) result(checked *score.Result, bound float64) (*Result, error) {
	if !checked.Valid() {
		return nil, fmt.Errorf("%w: %v", ErrOwnPlan, checked.Violations[0])
	}
	return &Result{
		Plan: s.best.plan, Checked: checked, Cost: s.best.cost, Bound: bound, Before: s.before + s.jobsBefore, Forgone: s.forgone(),
		Steps: s.steps, Times: s.watch.times,
	}, nil
}

// Bound is a cost that no valid plan goes below, or a *NoPlanError. It takes
// the options' Deadline, Threads and Kernel, and is true however soon that or ctx ends it.
func Bound(ctx context.Context, p *model.Problem, rules model.RuleSet, options Options) (float64, error) {
	p, k, err := options.prepare(ctx, p, rules)
	if err != nil {
		return 0, err
	}
	ctx, cancel := until(ctx, options.Deadline)
	defer cancel()
	return bound.Find(ctx, underCeiling(p, model.Memory, atHome(p)), rules, bound.Options{
		Evaluations: bound.Thorough, Deadline: options.Deadline, Threads: options.Threads, Kernel: k,
	}).Value, nil
}

// prepare fills in the defaults, of the problem too, and refuses what cannot be solved.
func (o *Options) prepare(ctx context.Context, p *model.Problem, rules model.RuleSet) (*model.Problem, kernel.Kernel, error) {
	k, err := kernel.Named(o.Kernel)
	if err != nil {
		return nil, k, err
	}
	if rules.Rounds < 0 || rules.Rounds > model.MaxRounds || rules.TargetCPU <= 0 || rules.TargetCPU > 1 {
		return nil, k, errors.New("the rule set needs from 0 to 3 rounds, and a line above 0 and up to 1")
	}
	if o.Threads <= 0 {
		o.Threads = runtime.GOMAXPROCS(0)
	}
	o.Threads = min(o.Threads, MaxThreads)
	if end, has := ctx.Deadline(); has && (end.Before(o.Deadline) || o.Deadline.IsZero() && o.Steps == 0) {
		o.Deadline = end
	}
	if p, err = p.Validated(rules); err != nil {
		return nil, k, err
	}
	return p, k, precheck(p, rules)
}

const (
	// A search gives the bound up to boundShare of its time, or mostBoundShare for a rough guide.
	// More guides it better, and leaves it less.
	boundShare, mostBoundShare = 0.06, 0.25
	// Under a budget in steps, the bound gets one more evaluation for so many steps an app.
	stepsPerApp = 40
)

// price sets the guide, and returns the bound. A valid plan may keep the start's breaches,
// so the bound must allow for them. The guide need not, once they are mended.
func (s *search) price(ctx context.Context) float64 {
	s.report(Bounding, 0, 0)
	lenient := underCeiling(s.p, model.Memory, atHome(s.p))
	mended := underCeiling(s.p, model.Memory, func(i model.InstanceID) model.MachineID { return s.seeded.Route(i).To })
	relaxed := s.relax(ctx, mended)
	if s.guide = relaxed.Guide; !slices.Equal(lenient.Machines, mended.Machines) {
		relaxed = s.relax(ctx, lenient)
	}
	return relaxed.Value
}

func (s *search) relax(ctx context.Context, p *model.Problem) *bound.Result {
	options := bound.Options{Evaluations: bound.Thorough, Deadline: budget.Within(s.Deadline, boundShare), Threads: s.Threads, Kernel: s.kernel}
	if s.Deadline.IsZero() {
		options.Evaluations = int(min(bound.Rough+s.Steps/int64(stepsPerApp*(len(s.p.Apps)+100)), bound.Thorough))
	}
	ctx, cancel := until(ctx, budget.Within(s.Deadline, mostBoundShare))
	defer cancel()
	return bound.Find(ctx, p, s.rules, options)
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
