package solver

import (
	"context"

	"place/model"
)

// Before is the Before of Solve's result, without a search.
func Before(ctx context.Context, p *model.Problem, rules model.RuleSet, options Options) (float64, error) {
	s, err := newSearch(p, rules, options)
	if err != nil {
		return 0, err
	}
	if s.hasJobs() {
		lastChance, stop := withGrace(ctx, options.Deadline)
		defer stop()
		if err := s.seed(lastChance); err != nil {
			return 0, err
		}
		s.planSeed(ctx, lastChance)
	}
	return s.before + s.jobsBefore, nil
}
