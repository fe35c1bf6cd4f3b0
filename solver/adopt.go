package solver

import (
	"context"

	"place/internal/budget"
	"place/model"
	"place/score"
)

// Adopt is the Result for a plan that was made elsewhere, and checked as ValidButForGain. It ends long before the Deadline.
// If the moves save less than the policy asks, it is Solve's result instead, with a Plan of its own.
func Adopt(ctx context.Context, p *model.Problem, rules model.RuleSet, plan *model.Plan, checked *score.Result, options Options) (*Result, error) {
	options.Progress = nil
	s, err := newSearch(ctx, p, rules, options)
	if err != nil {
		return nil, err
	}
	if s.hasJobs() || p.Policy.MinGain > 0 {
		_ = s.planFirst(ctx) // the plan shows that one exists; without a first one, the jobs are left out of Before
	}
	cost := checked.Cost.Total()
	if !checked.Valid() || p.Policy.MinGain > 0 && s.best != nil && len(plan.Moves) > len(s.best.plan.Moves) && s.objective.Unit*s.best.cost-cost < p.Policy.MinGain {
		return Solve(ctx, p, rules, options)
	}
	options.Deadline = budget.Within(s.Deadline, s.params.Search.BoundShare)
	bound, err := Bound(ctx, p, rules, options)
	return &Result{Plan: plan, Checked: checked, Cost: cost, Bound: bound, Before: s.costBefore()}, err
}
