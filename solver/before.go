package solver

import (
	"context"

	"place/model"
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
	return s.before + s.jobsBefore, nil
}

// planFirst makes the plan that a search starts from.
func (s *search) planFirst(ctx context.Context) error {
	lastChance, stop := withGrace(ctx, s.Deadline)
	defer stop()
	err := s.seed(ctx, lastChance)
	if err == nil {
		s.planSeed(ctx, lastChance)
	}
	return err
}

// Required is a valid migration with only the moves that are required, and no jobs; or a *NoPlanError.
func Required(ctx context.Context, p *model.Problem, rules model.RuleSet) (*model.Plan, error) {
	s, err := newSearch(ctx, p, rules, Options{Seed: 1})
	if err == nil {
		_, err = s.repair(ctx)
	}
	if err != nil {
		return nil, err
	}
	return &model.Plan{Moves: s.seeded.Moves()}, nil
}
