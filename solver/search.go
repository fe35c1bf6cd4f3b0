package solver

import (
	"context"
	"errors"
	"slices"
	"time"

	"place/internal/random"
	"place/migrate"
	"place/model"
	"place/solver/anneal"
	"place/solver/jobs"
)

const (
	// A scout is a short cycle that tries whether the jobs fit on an annealed
	// placement, while there is still time to do something about it.
	scoutShare = 0.02 // of the budget
	mostScouts = 10

	// A cycle stops paying after about this many steps for each instance and
	// machine. A large fleet never gets there; a small one gets many cycles.
	stepsPerPair = 2000
	leastSteps   = 100_000
	// patience is how many cycles in a row may find nothing better before the search ends early.
	patience = 60

	// mostPasses bounds the job stage's search, and reservedPasses is how many
	// passes' time is kept for it, up to jobShare of all.
	mostPasses     = 40
	reservedPasses = 12
	jobShare       = 0.25
)

// search runs cycles of annealing and scheduling.
type search struct {
	Options
	p      *model.Problem
	rules  model.RuleSet
	random random.Stream
	order  []model.MachineID // all machines, best first
	seeded *migrate.Ledger

	forJobs []model.MachineID // kept free of instances, because tasks found no other room
	noRoom  *jobs.NoRoomError // why the last placement gave no plan, if it gave none
	best    *candidate

	steps              int64
	seedTime, passTime time.Duration
}

// candidate is a whole plan.
type candidate struct {
	ledger *migrate.Ledger
	plan   *model.Plan
	cost   float64
}

// beats takes costs within rounding as equal, and then prefers fewer moves.
func (c *candidate) beats(other *candidate) bool {
	if other == nil {
		return true
	}
	noise := 1e-6 * other.cost
	return c.cost < other.cost-noise || c.cost <= other.cost+noise && len(c.plan.Moves) < len(other.plan.Moves)
}

func (s *search) hasJobs() bool { return s.rules.Jobs && len(s.p.Tasks) > 0 }

// run searches until ctx or the budget ends. lastChance bounds the retries of a schedule that fails.
func (s *search) run(ctx, lastChance context.Context) error {
	s.complete(ctx, lastChance, s.seeded, anneal.Measure(s.seeded, s.rules), 0)
	for scouts := 0; s.hasJobs() && scouts < mostScouts && s.hasBudget(ctx); scouts++ {
		if s.cycle(ctx, lastChance, s.plainCycle(scoutShare), 0); s.noRoom == nil {
			break
		}
	}
	for cycles, idle := 0, 0; idle < patience && s.hasBudget(ctx); cycles++ {
		config := s.plainCycle(1)
		if cycles > 0 {
			s.vary(&config)
		}
		if idle++; s.cycle(ctx, lastChance, config, mostPasses) {
			idle = 0
		}
	}
	if s.best == nil {
		s.makeRoomForJobs(lastChance)
	}
	if s.best == nil {
		return explainNoRoom(s.p, s.noRoom)
	}
	return nil
}

func (s *search) hasBudget(ctx context.Context) bool {
	if s.Deadline.IsZero() {
		return ctx.Err() == nil && s.steps < s.Steps
	}
	return ctx.Err() == nil && time.Until(s.Deadline) > s.leastReserve()
}

// leastReserve is the time to tidy a placement and make a plan of it. Both go over the fleet about as the seed did.
func (s *search) leastReserve() time.Duration { return s.seedTime + s.passTime*3/2 }

// plainCycle may use a share of the budget that is left.
func (s *search) plainCycle(share float64) anneal.Config {
	order := slices.DeleteFunc(slices.Clone(s.order), s.isForJobs())
	budget := anneal.Budget{Steps: max(leastSteps, stepsPerPair*int64(len(s.p.Instances))*int64(len(s.p.Machines)))}
	if s.Deadline.IsZero() {
		budget.Steps = min(budget.Steps, max(1, int64(share*float64(s.Steps-s.steps))))
	} else {
		left := time.Until(s.Deadline) - s.leastReserve()
		left -= min(reservedPasses*s.passTime, time.Duration(jobShare*float64(left)))
		budget.Deadline = time.Now().Add(time.Duration(share * float64(left)))
	}
	return anneal.Config{
		Rules: s.rules, Budget: budget, Threads: s.Threads, Heat: 1,
		Order: order, Open: estimateOpen(s.p, s.rules, order),
	}
}

// vary makes a cycle differ from the best so far in which machines are open, and how many.
func (s *search) vary(c *anneal.Config) {
	start := s.start()
	slices.SortStableFunc(c.Order, func(a, b model.MachineID) int { return min(start.Count(b), 1) - min(start.Count(a), 1) })
	for range s.random.Below(3) {
		a, b := s.random.Below(len(c.Order)), s.random.Below(len(c.Order))
		c.Order[a], c.Order[b] = c.Order[b], c.Order[a]
	}
	used := anneal.Measure(start, s.rules).Machines
	reach := 1 + used/50
	c.Open = max(1, min(used-reach+s.random.Below(2*reach+1), len(c.Order)))
	// A few coarse instances make steps in cost that the usual heat never crosses.
	c.Heat = []float64{1, 1, 10, 100}[s.random.Below(4)]
}

func (s *search) start() *migrate.Ledger {
	if s.best == nil {
		return s.seeded
	}
	return s.best.ledger
}

// cycle anneals from the best placement so far, and reports whether that gave a better plan.
func (s *search) cycle(ctx, lastChance context.Context, config anneal.Config, passes int) bool {
	before := s.steps
	config.Report = func(state anneal.State) {
		s.steps = before + state.Steps
		s.report(Annealing, state.Cost, state.Machines)
	}
	l := s.start().Clone()
	better := s.complete(ctx, lastChance, l, anneal.Run(ctx, l, config, &s.random), passes)
	if s.noRoom != nil {
		s.keepForJobs(s.noRoom)
	}
	return better
}

// complete makes a plan of a placement, with so many more passes of the job
// stage than the first, and keeps it if it is the best.
func (s *search) complete(ctx, lastChance context.Context, l *migrate.Ledger, state anneal.State, passes int) bool {
	c := &candidate{ledger: l, plan: &model.Plan{Moves: l.Moves()}, cost: state.Cost}
	if s.hasJobs() {
		s.report(Scheduling, state.Cost, state.Machines)
		started := time.Now()
		schedules, err := jobs.First(lastChance, l, s.rules, s.order)
		s.passTime = time.Since(started)
		if s.noRoom, _ = errors.AsType[*jobs.NoRoomError](err); err != nil {
			return false
		}
		if !s.Deadline.IsZero() {
			var cancel context.CancelFunc
			ctx, cancel = context.WithDeadline(ctx, s.Deadline)
			defer cancel()
		}
		schedules.Improve(ctx, s.Threads, passes, func() { s.report(Scheduling, schedules.Best.Cost, schedules.Best.Machines) })
		c.plan.Batches, c.cost = schedules.Best.Batches, schedules.Best.Cost
	}
	if !c.beats(s.best) {
		return false
	}
	s.best = c
	return true
}

func (s *search) report(phase Phase, cost float64, machines int) {
	if s.Progress != nil {
		s.Progress(Progress{Phase: phase, Cost: cost, Machines: machines, Steps: s.steps})
	}
}
