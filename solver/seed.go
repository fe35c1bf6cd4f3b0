package solver

import (
	"context"

	"place/internal/budget"
	"place/model"
	"place/solver/internal/anneal"
	"place/solver/internal/repair"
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
	l, err := s.firstMigration(ctx)
	if err != nil {
		return nil, err
	}
	return &model.Plan{Moves: l.Moves()}, nil
}

// costBefore is in the fleet's unit.
func (s *search) costBefore() float64 { return s.startCost + s.objective.Unit*s.jobCostBefore }

// seed makes the first valid migration, which any plan needs, and repairs the breaches that it has the budget for.
func (s *search) seed(ctx, graceCtx context.Context) error {
	l, err := s.firstMigration(graceCtx)
	if err != nil {
		return err
	}
	s.seeded = l
	if l.Breaches() > 0 && s.hasJobs() {
		s.unrepaired = l.Clone()
	}
	b := budget.Budget{Steps: s.requiredSteps(), Deadline: budget.Within(s.clock.left().Deadline, s.params.Search.BreachShare)}
	repair.MendBreaches(ctx, l, s.repairConfig(b), &s.random)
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
		l.MaxMoves, config.Budget.Steps = model.AtMost(l.MoveCount()), min(config.Budget.Steps, s.cycleSteps())
		improved := s.anneal(ctx, l, anneal.WarmStart, config)
		l.MaxMoves = s.seeded.MaxMoves
		s.complete(ctx, graceCtx, improved, budget.Budget{})
	}
	s.required = s.best
}
