package solver

import (
	"context"
	"math"
	"slices"
	"time"

	"place/internal/budget"
	"place/migrate"
	"place/model"
	"place/solver/internal/anneal"
	"place/solver/internal/construct"
)

// Before is the Before of Solve's result, without a search.
func Before(ctx context.Context, p *model.Problem, rules model.RuleSet, options Options) (float64, error) {
	s, err := newSearch(ctx, p, rules, options)
	if err != nil {
		return 0, err
	}
	if s.hasJobs() {
		if err := s.planFirst(ctx); err != nil {
			return 0, err
		}
	}
	return s.costBefore(), nil
}

// Required is a valid migration with only the moves that are required, and no jobs; or a *NoPlanError.
func Required(ctx context.Context, p *model.Problem, rules model.RuleSet) (*model.Plan, error) {
	s, err := newSearch(ctx, p, rules, Options{Seed: 1})
	if err != nil {
		return nil, err
	}
	l, _, err := s.construct(ctx)
	if err != nil {
		return nil, err
	}
	return &model.Plan{Moves: l.Moves()}, nil
}

// costBefore is in the fleet's unit.
func (s *search) costBefore() float64 { return s.startCost + s.objective.Unit*s.jobCostBefore }

// construct finds a first valid migration, and also returns the order in which it tried the machines.
func (s *search) construct(ctx context.Context) (*migrate.Ledger, []model.MachineID, error) {
	s.report(Seeding, 0, 0)
	started := time.Now()
	l, order := migrate.NewLedger(s.p, s.objective.RuleSet, s.kernel), s.order
	maxSeedTime := s.params.Search.LedgersPerSeed * time.Since(started)
	if l.MoveLimited {
		order = usedFirst(heldAtStart(s.p), slices.Clone(order))
	}
	l = construct.Run(ctx, l, order, &s.params.Construct, &s.random)
	if len(l.Waiting()) > 0 {
		return nil, nil, explainWaiting(l, s.objective.RuleSet)
	}
	s.clock.seedTime = min(time.Since(started), maxSeedTime)
	return l, order, nil
}

// seed makes the first valid migration, which any plan needs, and repairs the breaches that it has the budget for.
func (s *search) seed(ctx, graceCtx context.Context) error {
	l, order, err := s.construct(graceCtx)
	if err != nil {
		return err
	}
	s.seeded = l
	if l.Breaches() > 0 && s.hasJobs() {
		s.unrepaired = l.Clone()
	}
	tunables, steps := &s.params.Search, int64(math.MaxInt64)
	if s.Deadline.IsZero() {
		steps = min(s.Steps, steps/2) + tunables.RepairSteps + tunables.RepairStepsPerInstance*int64(len(s.p.Instances))
	}
	ctx, cancel := until(ctx, budget.Within(s.clock.left().Deadline, tunables.RepairShare))
	defer cancel()
	construct.RepairBreaches(ctx, l, s.objective, order, steps, &s.params.Construct, &s.random)
	return nil
}

// planFirst makes the plan that a search would start from.
func (s *search) planFirst(ctx context.Context) error {
	graceCtx, stop := s.withGrace(ctx)
	defer stop()
	err := s.seed(ctx, graceCtx)
	if err == nil {
		s.planSeed(ctx, graceCtx)
	}
	return err
}

// planSeed gives the seed a first list schedule, and notes what the jobs add.
func (s *search) planSeed(ctx, graceCtx context.Context) {
	seeded := s.measured(s.seeded)
	if s.complete(ctx, graceCtx, seeded, budget.Budget{}) {
		s.jobCostBefore = s.best.cost - seeded.state.Cost
	}
}

// planRequired makes the plan with only the required moves, against which further moves must show their gain.
func (s *search) planRequired(ctx, graceCtx context.Context) {
	s.planSeed(ctx, graceCtx)
	if s.objective.MinGain > 0 && s.seeded.MoveCount() > 0 && s.clock.hasBudget(ctx) {
		// Otherwise further moves would get the credit for better targets of the required ones.
		config, l := s.annealConfig(s.clock.left().Part(s.params.Search.RequiredShare*(1-s.jobShare()))), s.seeded.Clone()
		l.MaxMoves = model.AtMost(l.MoveCount())
		improved := s.anneal(ctx, l, anneal.WarmStart, config)
		l.MaxMoves = s.seeded.MaxMoves
		s.complete(ctx, graceCtx, improved, budget.Budget{})
	}
	s.required = s.best
}
