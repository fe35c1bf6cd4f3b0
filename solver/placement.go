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

const (
	// draftShare of a placement's budget goes to its draft. The rest mends what routing could not reach.
	draftShare = 0.97
	// Time is kept for routing: so many times what it took before, or what the seed took. What is left over goes to mending.
	routeMargin, routeSeeds = 3, 8
	// A short run keeps only this part of its time. It still drafts if that covers the last routing, and so many seeds.
	mostRouteShare, leastRouteSeeds = 0.3, 3
	// Routing may take about as long as its draft did: a try for so many steps, and some more.
	stepsPerTry, leastTries = 256, 1000
)

// place anneals from the best placement so far. A draft leaves the routes until the end,
// which is faster and reaches further. Otherwise every move is routed as it is made.
func (s *search) place(ctx, lastChance context.Context, config anneal.Config, drafted bool) (*migrate.Ledger, anneal.State) {
	l := s.start()
	if config.Nearby = s.seeded.MoveLimited && !drafted; drafted {
		whole, draft := config.Budget, l.TargetAssignment()
		config.Budget = whole.Part(draftShare)
		if latest := s.left().Sooner(s.routeReserve()).Deadline; latest.Before(config.Budget.Deadline) {
			config.Budget.Deadline = latest
		}
		draft.MaxMoves = s.draftLines()
		state := s.anneal(ctx, draft, config)
		config.Fare = state.Fare
		s.report(Routing, state.Cost, state.Machines)
		l = s.reach(lastChance, draft, state.Steps)
		config.Budget, config.Mend = budget.Budget{Steps: whole.Steps - config.Budget.Steps, Deadline: whole.Deadline}, true
	}
	if l == s.start() {
		l = l.Clone()
	}
	return l, s.anneal(ctx, l, config)
}

func (s *search) routeReserve() time.Duration {
	return min(max(routeMargin*s.routeTime, routeSeeds*s.seedTime), time.Duration(mostRouteShare*float64(time.Until(s.left().Deadline))))
}

func (s *search) hasTimeToRoute() bool {
	return s.Deadline.IsZero() || s.routeReserve() >= max(s.routeTime, leastRouteSeeds*s.seedTime)
}

func (s *search) anneal(ctx context.Context, l *migrate.Ledger, config anneal.Config) anneal.State {
	before := s.steps
	config.Report = func(state anneal.State) {
		s.steps = before + state.Steps
		s.report(Annealing, state.Cost, state.Machines)
	}
	s.watch.enter(Annealing)
	return anneal.Run(ctx, l, config, &s.random)
}

// reach returns a valid migration to the draft. Instances that it cannot bring there go
// wherever they first fit, and if they fit nowhere, the best placement so far stands.
func (s *search) reach(lastChance context.Context, draft *migrate.Ledger, steps int64) *migrate.Ledger {
	started := time.Now()
	ctx, cancel := until(lastChance, s.left().Deadline)
	defer cancel()
	l := route.Reach(ctx, s.start(), draft, leastTries+int64(len(s.p.Instances))+steps/stepsPerTry, &s.random)
	if s.unroutable = len(l.Waiting()) > 0; s.unroutable {
		cancel() // evictions would take as long again
		l = construct.Run(ctx, l, s.rules, usedFirst(l.Count, slices.Clone(s.order)), &s.random)
	}
	if s.routeTime = time.Since(started); len(l.Waiting()) > 0 {
		return s.start()
	}
	return l
}

func usedFirst(held func(model.MachineID) int, machines []model.MachineID) []model.MachineID {
	slices.SortStableFunc(machines, func(a, b model.MachineID) int { return min(held(b), 1) - min(held(a), 1) })
	return machines
}

// until ends with ctx, or at a deadline that is not zero.
func until(ctx context.Context, deadline time.Time) (context.Context, context.CancelFunc) {
	if deadline.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, deadline)
}
