package solver

import (
	"context"
	"math"
	"slices"
	"time"

	"place/internal/budget"
	"place/internal/kernel"
	"place/internal/random"
	"place/migrate"
	"place/model"
	"place/solver/internal/anneal"
	"place/solver/internal/bound"
	"place/solver/internal/jobs"
)

const (
	// A scout is a short cycle that tries whether a draft can be routed and the jobs
	// fit on it, while there is still time to do something about it.
	// It also leaves a good plan to fall back on.
	scoutShare = 0.1 // of the placement's budget
	mostScouts = 10

	// A cycle stops paying after about this many steps for each instance and
	// machine. A large fleet never gets there; a small one gets many cycles.
	stepsPerPair = 2000
	leastSteps   = 100_000
	// patience is how many cycles in a row may find nothing better before the search ends early.
	patience = 60
)

// search runs cycles of annealing and scheduling.
type search struct {
	Options
	p        *model.Problem
	rules    model.RuleSet
	kernel   kernel.Kernel
	random   random.Stream
	order    []model.MachineID // all machines, best first
	seeded   *migrate.Ledger
	unmended *migrate.Ledger // seeded before its breaches were mended, if jobs could need that
	guide    *bound.Guide

	forJobs    []model.MachineID // kept free of instances, because tasks found no other room
	noRoom     *jobs.NoRoomError // why the last placement gave no plan, if it gave none
	unroutable bool              // the last draft could not be reached
	nearby     bool              // a search near the start has done better than a draft
	best       *candidate

	required   *candidate // has only the moves that are; nil if the jobs found no room on it
	before     float64    // the instances' cost at the start
	jobsBefore float64    // what they added there
	mostGain   float64    // of any candidate over that one

	steps               int64
	seedTime, routeTime time.Duration
	passTime            time.Duration // the longest that a first list schedule has taken
	startCheckTime      time.Duration
	watch               stopwatch
}

// candidate is a whole plan.
type candidate struct {
	ledger *migrate.Ledger
	plan   *model.Plan
	cost   float64
}

// beats takes costs within rounding as equal, and then prefers fewer moves.
func (c *candidate) beats(other *candidate, moveCost float64) bool {
	if other == nil {
		return true
	}
	noise, more := 1e-6*other.cost, len(c.plan.Moves)-len(other.plan.Moves)
	cost := c.cost + moveCost*float64(more)
	return cost < other.cost-noise || cost <= other.cost+noise && more < 0
}

// run searches until ctx or the budget ends. lastChance bounds the work that a whole plan still needs after that.
func (s *search) run(ctx, lastChance context.Context) error {
	s.planRequired(ctx, lastChance)
	for scouts := 0; scouts < mostScouts && s.hasBudget(ctx); scouts++ {
		if s.scout(ctx, lastChance, s.scoutBudget(), s.shouldDraft()); s.noRoom == nil {
			break
		}
	}
	s.unmendIfStuck(ctx, lastChance)
	s.chooseReach(ctx, lastChance)
	for cycles, idle := 0, 0; idle < patience && s.hasBudget(ctx); cycles++ {
		if idle++; s.cycle(ctx, lastChance, cycles > 0) {
			idle = 0
		}
	}
	if s.best == nil {
		s.makeRoomForJobs(lastChance)
	}
	if s.best == nil {
		return explainNoRoom(s.p, s.noRoom)
	}
	s.report(Trimming, 0, 0)
	s.trim()
	s.watch.enter("")
	return nil
}

// canDraft is false with one round, in which nothing can make way for another, and where there is no time to route.
func (s *search) canDraft() bool {
	return s.seeded.Rounds() > 1 && s.mayGoFar() && s.hasTimeToRoute()
}

func (s *search) shouldDraft() bool { return s.canDraft() && !s.unroutable && !s.nearby }

func (s *search) hasBudget(ctx context.Context) bool {
	if s.Deadline.IsZero() {
		return ctx.Err() == nil && s.steps < s.Steps
	}
	return ctx.Err() == nil && time.Until(s.left().Deadline) > s.passTime
}

// checkTime is about what the check of a whole plan takes. It is estimated
// from the check of the start, for the moves, and from a pass of the job scheduler, for the batches.
func (s *search) checkTime() time.Duration {
	once := 3*s.startCheckTime + s.passTime/2
	if s.p.Policy.Due(1) > 0 { // and again without the moves
		return 2 * once
	}
	return once
}

// left is the budget that remains, less the time to tidy a placement and to finish, trim and check a plan.
// Those go over the fleet about as the seed and a pass of the jobs did.
func (s *search) left() budget.Budget {
	if s.Deadline.IsZero() {
		return budget.Budget{Steps: max(0, s.Steps-s.steps)}
	}
	return budget.Budget{Steps: math.MaxInt64 / 2, Deadline: s.Deadline}.Sooner(s.seedTime*2 + s.passTime*3/2 + s.checkTime())
}

func (s *search) saturation() int64 {
	return max(leastSteps, stepsPerPair*int64(len(s.p.Instances))*int64(len(s.p.Machines)))
}

// plain opens the machines that the guide wants.
func (s *search) plain(b budget.Budget) anneal.Config {
	order, open := chooseOpen(s.p, s.guide, slices.DeleteFunc(rankMachines(s.p, s.rules, s.start().Count), s.isForJobs()))
	b.Steps = max(1, min(b.Steps, s.saturation()))
	return anneal.Config{
		Rules: s.rules, Budget: b, Threads: s.Threads, Heat: 1, Order: order, Open: open, Guide: s.guide,
		Spare: len(s.forJobs),
	}
}

// vary makes a cycle differ from the best so far in which machines are open, and how many.
func (s *search) vary(c *anneal.Config) {
	start := s.start()
	usedFirst(start.Count, c.Order)
	for range s.random.Below(3) {
		a, b := s.random.Below(len(c.Order)), s.random.Below(len(c.Order))
		c.Order[a], c.Order[b] = c.Order[b], c.Order[a]
	}
	used := anneal.Measure(start, s.rules).Machines
	reach := 1 + used/50
	c.Open = max(1, min(used-reach+s.random.Below(2*reach+1), len(c.Order)))
	c.Venture = true
	// A few coarse instances make steps in cost that the usual heat never crosses.
	c.Heat = []float64{1, 1, 4, 40}[s.random.Below(4)]
}

func (s *search) start() *migrate.Ledger {
	if s.best == nil || s.seeded.MoveLimited {
		return s.seeded
	}
	return s.best.ledger
}

func (s *search) scoutBudget() budget.Budget { return s.left().Part(scoutShare * (1 - s.jobShare())) }

// scout makes a placement, and only a list schedule for it. It reports whether that is the best plan.
func (s *search) scout(ctx, lastChance context.Context, b budget.Budget, drafted bool) bool {
	l, state := s.place(ctx, lastChance, s.plain(b), drafted)
	defer s.keepForJobs()
	return s.complete(ctx, lastChance, l, state, budget.Budget{})
}

// cycle may use all the budget that is left, and reports whether it gave a better plan.
func (s *search) cycle(ctx, lastChance context.Context, varied bool) bool {
	config, drafted := s.plain(s.left().Part(1-s.jobShare())), s.shouldDraft()
	if varied {
		s.vary(&config)
		drafted = s.canDraft() && s.random.Below(2) == 0
	}
	before := s.steps
	l, state := s.place(ctx, lastChance, config, drafted)
	defer s.keepForJobs()
	if s.steps-before < s.saturation() {
		return s.complete(ctx, lastChance, l, state, s.left())
	}
	// More cycles will follow, so the jobs get a long search only on a placement that leads after a brief one.
	brief := s.left().Part(0.5)
	brief.Steps = min(brief.Steps, s.saturation())
	better := s.complete(ctx, lastChance, l, state, brief)
	if s.hasJobs() && (better || !varied) {
		better = s.complete(ctx, lastChance, l, state, s.left().Part(0.5)) || better
	}
	return better
}
