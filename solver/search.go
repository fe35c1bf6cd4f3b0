package solver

import (
	"context"
	"slices"
	"time"

	"place/internal/budget"
	"place/internal/kernel"
	"place/internal/objective"
	"place/internal/params"
	"place/internal/random"
	"place/migrate"
	"place/model"
	"place/score"
	"place/solver/internal/anneal"
	"place/solver/internal/bound"
	"place/solver/internal/trim"
)

// search is one call of the solver. Its costs are in the objective's Unit.
//
// Its stages take two contexts. The search ends with ctx. graceCtx ends a little
// later, and bounds the work that it still takes to make a whole plan of what was found.
type search struct {
	// These do not change.
	Options
	p         *model.Problem
	objective *objective.Objective
	params    *params.Params
	kernel    kernel.Kernel
	order     []model.MachineID // the machines in service, best first
	startCost float64           // of the instances where they start, in the fleet's unit

	// These are set once, before the first placement.
	seeded        *migrate.Ledger // the first valid migration
	unrepaired    *migrate.Ledger // the same before its breaches were repaired, if the jobs could need that
	guide         *bound.Guide
	capacityBound bool

	incumbent
	lowerBound float64  // in the fleet's unit
	unroutable bool     // the repair search has found an end state that routing could not reach
	strategy   strategy // the best so far, which a cycle follows unless it is perturbed
	jobReserve jobReserve
	operators  []anneal.OperatorStats
	clock      clock
	random     random.Stream
}

func newSearch(ctx context.Context, p *model.Problem, rules model.RuleSet, options Options) (*search, error) {
	p, k, err := options.prepare(ctx, p, rules)
	if err != nil {
		return nil, err
	}
	s := &search{Options: options, p: p, objective: objective.New(p, rules), params: params.Default(), kernel: k, random: random.New(options.Seed)}
	started := time.Now()
	s.startCost = score.Start(p, rules).Cost.Total()
	s.clock = newClock(options, time.Since(started), s.objective.RequiredGain(1) > 0)
	s.order = rankMachines(p, s.objective, &s.params.Search, heldAtStart(p))
	return s, nil
}

// run is the search from the seed to the best plan.
func (s *search) run(ctx, graceCtx context.Context) error {
	s.planRequired(ctx, graceCtx)
	s.capacityBound = s.isCapacityBound()
	if s.capacityBound && !s.hasJobs() && s.p.Unplaced() < len(s.p.Instances) {
		s.clock.keepBack(s.params.Search.FewerMovesShare)
	}
	switch tunables, probe := &s.params.Search, s.probeBudget(); {
	case s.best == nil:
	case !s.hasSlope():
		s.pack(ctx, graceCtx, s.searchBudget())
	case probe.Steps < tunables.MinPackSteps*int64(len(s.p.Instances)): // too short to share with the annealer
	case s.capacityBound || len(s.p.Instances) <= tunables.SmallFleet:
		s.pack(ctx, graceCtx, probe)
	}
	s.chooseStrategy(ctx, graceCtx)
	for cycles, failures := 0, 0; failures < s.params.Search.Patience && s.goesOn(ctx); cycles++ {
		failures++
		if s.cycle(ctx, graceCtx, cycles > 0) {
			failures = 0
		}
	}
	if s.best == nil {
		s.makeRoomForJobs(ctx, graceCtx)
	}
	if s.best == nil {
		return explainNoRoom(s.p, s.jobReserve.failure)
	}
	s.minimizeMoves(ctx, graceCtx)
	s.trim()
	return nil
}

// goesOn reports whether a better plan could exist, and there is the budget to look for it.
func (s *search) goesOn(ctx context.Context) bool {
	return s.clock.hasBudget(ctx) && !s.searchBudget().IsSpent() && (s.best == nil || !score.Optimal(s.objective.Unit*s.best.cost, s.lowerBound))
}

// searchBudget is what is left for lowering the cost.
func (s *search) searchBudget() budget.Budget {
	b := s.clock.left().Sooner(s.clock.keptTime)
	b.Steps -= s.clock.keptSteps
	return b
}

// trim goes on after an interrupt, since it is quick and saves moves.
func (s *search) trim() {
	s.report(Trimming, 0, 0)
	ctx, cancel := until(context.Background(), s.clock.lastMomentToCheck())
	defer cancel()
	s.best.cost += trim.Run(ctx, s.best.ledger, s.objective, s.best.plan)
}

// chooseStrategy makes short probe runs, while there is still time to act on what they show: whether a target
// assignment can be routed, whether the jobs fit, and under limited moves whether a warm start does better.
// They also leave a good plan to fall back on.
func (s *search) chooseStrategy(ctx, graceCtx context.Context) {
	s.strategy = assignThenRoute
	if !s.hasJobs() && s.feasible(s.strategy) != assignThenRoute { // there is nothing to choose
		return
	}
	for probes := 0; probes < s.params.Search.MaxProbes && s.goesOn(ctx); probes++ {
		s.probe(ctx, graceCtx, s.feasible(s.strategy), s.probeBudget())
		if s.jobReserve.failure == nil {
			break
		}
	}
	s.keepBreachesIfJobsNeedThem(ctx, graceCtx)
	if s.seeded.MoveLimited && s.feasible(s.strategy) == assignThenRoute && s.goesOn(ctx) {
		assignmentLeads := s.best != nil && s.best.ledger != s.seeded && s.best != s.required
		warmStartLeads := s.probe(ctx, graceCtx, warmStart, s.probeBudget())
		if warmStartLeads || !assignmentLeads {
			s.strategy = warmStart
		}
	}
}

func (s *search) probeBudget() budget.Budget {
	return s.searchBudget().Part(s.params.Search.ProbeShare * (1 - s.jobShare()))
}

// probe makes a placement, and only a list schedule for it. It reports whether that is the best plan.
func (s *search) probe(ctx, graceCtx context.Context, how strategy, b budget.Budget) bool {
	defer s.reserveForJobs()
	return s.complete(ctx, graceCtx, s.place(ctx, graceCtx, how, s.annealConfig(b)), budget.Budget{})
}

// cycle makes a placement and schedules the jobs on it, with up to all the budget that is left. It reports whether that gave a better plan.
func (s *search) cycle(ctx, graceCtx context.Context, perturbed bool) bool {
	defer s.reserveForJobs()
	config, how := s.annealConfig(s.searchBudget().Part(1-s.jobShare())), s.feasible(s.strategy)
	if perturbed {
		how = s.perturb(&config)
	}
	before := s.clock.steps
	placed := s.place(ctx, graceCtx, how, config)
	if s.clock.steps-before < s.cycleSteps() { // the budget has ended it, so it is the last
		return s.complete(ctx, graceCtx, placed, s.clock.left())
	}
	// More cycles will follow, so the jobs get a long search only on a placement that leads after a brief one.
	brief := s.clock.left().Part(0.5)
	brief.Steps = min(brief.Steps, s.cycleSteps())
	better := s.complete(ctx, graceCtx, placed, brief)
	if s.hasJobs() && (better || !perturbed) {
		better = s.complete(ctx, graceCtx, placed, s.clock.left().Part(0.5)) || better
	}
	return better
}

// cycleSteps is the most that pay in one run of the annealer.
func (s *search) cycleSteps() int64 {
	return max(s.params.Search.MinCycleSteps, s.params.Search.StepsPerPair*int64(len(s.p.Instances))*int64(len(s.p.Machines)))
}

// startingPoint is the ledger that the next placement is made from. Limited moves are counted from the seed.
func (s *search) startingPoint() *migrate.Ledger {
	if s.best == nil || s.seeded.MoveLimited {
		return s.seeded
	}
	return s.best.ledger
}

// annealConfig opens the machines that the guide wants. It leaves the Strategy to the caller.
func (s *search) annealConfig(b budget.Budget) anneal.Config {
	ranked := slices.DeleteFunc(rankMachines(s.p, s.objective, &s.params.Search, s.startingPoint().Count), s.jobReserve.has)
	order, open := chooseOpen(s.p, s.seeded.Eligible, s.guide, ranked)
	return anneal.Config{
		Params: &s.params.Anneal, Objective: s.objective, Guide: s.guide, Budget: b, Threads: s.Threads,
		Order: order, Open: open, ForJobs: len(s.jobReserve.machines),
	}
}

// perturb makes a cycle differ from the best so far in which machines are open, how many, and how hot it starts. It draws the strategy too.
func (s *search) perturb(c *anneal.Config) strategy {
	start := s.startingPoint()
	usedFirst(start.Count, c.Order)
	for range s.random.Below(3) {
		a, b := s.random.Below(len(c.Order)), s.random.Below(len(c.Order))
		c.Order[a], c.Order[b] = c.Order[b], c.Order[a]
	}
	used := start.MachinesUsed()
	spread := 1 + used/50
	c.Open = max(1, min(used-spread+s.random.Below(2*spread+1), len(c.Order)))
	scales := s.params.Search.TemperatureScales
	c.Perturbation = &anneal.Perturbation{TemperatureScale: scales[s.random.Below(len(scales))]}
	if s.feasible(assignThenRoute) == assignThenRoute && s.random.Below(2) == 0 {
		return assignThenRoute
	}
	return s.incremental()
}
