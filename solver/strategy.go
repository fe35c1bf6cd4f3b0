package solver

import (
	"context"
	"slices"
	"time"

	"place/internal/budget"
	"place/migrate"
	"place/migrate/route"
	"place/model"
	"place/solver/internal/anneal"
	"place/solver/internal/construct"
)

// strategy is a way to make a placement.
type strategy uint8

const (
	// assignThenRoute anneals a target assignment with no thought of the rounds, and then routes to it. It is fastest, and reaches furthest.
	assignThenRoute strategy = iota
	// routeEachMove routes every move as it makes it, which also works where there is little room to migrate.
	routeEachMove
	// warmStart does the same where moves are limited or priced, and stays near the start.
	warmStart
)

// placement is a valid migration, with the annealer's account of it.
type placement struct {
	ledger *migrate.Ledger
	state  anneal.State
}

func (s *search) measured(l *migrate.Ledger) placement {
	return placement{l, anneal.Measure(l, s.objective)}
}

// place makes a placement from the startingPoint, which it leaves as it is. The repair search gets its share of the budget, and what the annealer leaves.
func (s *search) place(ctx, graceCtx context.Context, how strategy, config anneal.Config) placement {
	remaining := s.clock.track(config.Budget)
	config.Budget = config.Budget.Part(1 - s.repairShare())
	config.Budget.Steps = max(1, min(config.Budget.Steps, s.cycleSteps()))
	placed := s.annealBy(ctx, graceCtx, how, config)

	left := remaining()
	left.Steps = min(left.Steps, s.cycleSteps())
	if left.IsSpent() || ctx.Err() != nil {
		return placed
	}
	packed, _ := s.consolidate(ctx, graceCtx, placed.ledger, left.Part(1-s.params.Search.PolishShare), s.leastCost(), nil)
	if packed.ledger == placed.ledger || s.objective.TargetCPU == 1 {
		return packed
	}
	config.Budget, config.MovePenalty = left.Part(s.params.Search.PolishShare).Until(left.Deadline), placed.state.MovePenalty
	return s.anneal(ctx, packed.ledger, anneal.Polish, config)
}

func (s *search) annealBy(ctx, graceCtx context.Context, how strategy, config anneal.Config) placement {
	switch how {
	case assignThenRoute:
		return s.assignThenRoute(ctx, graceCtx, config)
	case routeEachMove:
		return s.anneal(ctx, s.startingPoint().Clone(), anneal.RouteEachMove, config)
	default:
		return s.anneal(ctx, s.startingPoint().Clone(), anneal.WarmStart, config)
	}
}

// incremental is the strategy that routes each move, for this policy.
func (s *search) incremental() strategy {
	if s.seeded.MoveLimited {
		return warmStart
	}
	return routeEachMove
}

// feasible is the strategy wanted, unless that is assignThenRoute and it cannot work. It needs a
// second round, in which one instance can make way for another, enough moves, and the time to route.
func (s *search) feasible(wanted strategy) strategy {
	if wanted == assignThenRoute && s.seeded.Rounds() > 1 && s.hasMovesToAssign() && s.clock.hasTimeToRoute(&s.params.Search) {
		return wanted
	}
	return s.incremental()
}

func (s *search) anneal(ctx context.Context, l *migrate.Ledger, how anneal.Strategy, config anneal.Config) placement {
	before := s.clock.steps
	config.Strategy = how
	config.Report = func(state anneal.State) {
		s.clock.steps = before + state.Steps
		s.report(Annealing, state.Cost, state.Machines)
	}
	s.clock.enter(Annealing)
	state := anneal.Run(ctx, l, config, &s.random)
	s.operators = anneal.AddStats(s.operators, state.Operators)
	state.Cost = s.measured(l).state.Cost // the sum of many changes has drifted
	return placement{l, state}
}

func (s *search) assignThenRoute(ctx, graceCtx context.Context, config anneal.Config) placement {
	whole, target := config.Budget, s.startingPoint().TargetAssignment()
	config.Budget = whole.Part(s.params.Search.AssignShare)
	config.Budget.Deadline = s.clock.beforeRouting(config.Budget.Deadline, &s.params.Search)
	target.MaxMoves = s.assignmentMoves()
	assigned := s.anneal(ctx, target, anneal.Assign, config).state

	s.report(Routing, assigned.Cost, assigned.Machines)
	var targets []model.MachineID
	if start := s.startingPoint(); start.MoveLimited { // target was found under a move penalty, so it is already near the homes
		targets = route.Targets(start, target)
	} else {
		targets = route.Match(start, target, &s.params.Route)
	}
	routed, reached := s.route(graceCtx, s.startingPoint(), targets, assigned.Steps)
	if !reached {
		s.strategy = s.incremental()
	}

	config.Budget = budget.Budget{Steps: whole.Steps - config.Budget.Steps, Deadline: whole.Deadline}
	config.MovePenalty = assigned.MovePenalty
	return s.anneal(ctx, routed, anneal.Polish, config)
}

// route returns a valid migration from l's homes, and whether it ends on the targets' machines. Instances that cannot be brought
// to their targets are left to the repair search, and then go wherever they first fit. If some fit nowhere, it is a copy of l.
func (s *search) route(graceCtx context.Context, l *migrate.Ledger, targets []model.MachineID, annealSteps int64) (routed *migrate.Ledger, reached bool) {
	s.clock.enter(Routing)
	started, tunables := time.Now(), &s.params.Search
	ctx, cancel := until(graceCtx, s.clock.left().Deadline)
	defer cancel()
	if l.Rounds() == 1 {
		routed = s.send(l.Cleared(), targets)
	} else {
		routed = route.Reach(ctx, l, targets, tunables.RouteTries+int64(len(s.p.Instances))+annealSteps/tunables.StepsPerRouteTry, &s.params.Route, &s.random)
	}
	if left := len(routed.Waiting()); left > 0 && float64(left-1) <= tunables.MaxUnrouted*float64(len(s.p.Instances)) {
		s.placeOn(ctx, routed, targets, tunables.LeftoverShare)
	}
	reached = len(routed.Waiting()) == 0
	if !reached {
		routed = construct.Run(ctx, routed, usedFirst(routed.Count, slices.Clone(s.order)), &s.params.Construct, &s.random)
	}
	s.clock.routeTime = time.Since(started)
	if len(routed.Waiting()) > 0 || !routed.MaxMoves.Allows(routed.MoveCount()) {
		return l.Clone(), false
	}
	return routed, reached
}

// hasMovesToAssign reports whether max-moves is enough for a target assignment, and well above the instances that it would displace.
func (s *search) hasMovesToAssign() bool {
	limit, tunables := s.p.Policy.MaxMoves, &s.params.Search
	if !limit.Set {
		return true
	}
	needed := max(tunables.AssignMovesPerInstance*float64(len(s.p.Instances)), tunables.AssignMovesPerDisplaced*s.displaced())
	return limit.Allows(s.seeded.MoveCount() + int(needed))
}

// assignmentMoves is the limit on a target assignment's moves.
func (s *search) assignmentMoves() model.Limit {
	if !s.seeded.MoveLimited {
		return model.Limit{}
	}
	required, tunables := s.seeded.MoveCount(), &s.params.Search
	optional := max(tunables.MaxAssignedShare*float64(max(0, len(s.p.Instances)-required)), tunables.AssignMovesPerDisplaced*s.displaced())
	if limit := s.p.Policy.MaxMoves; limit.Set {
		optional = min(optional, tunables.AssignBudgetShare*float64(limit.Most-required))
	}
	return model.AtMost(required + int(optional))
}

// displaced counts the instances on the machines that the guide would close.
func (s *search) displaced() (instances float64) {
	config := s.annealConfig(budget.Budget{})
	for _, m := range config.Order[config.Open:] {
		instances += float64(s.seeded.Count(m))
	}
	return instances
}
