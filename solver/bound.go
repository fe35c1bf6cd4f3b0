package solver

import (
	"context"
	"slices"

	"place/internal/budget"
	"place/internal/objective"
	"place/internal/params"
	"place/model"
	"place/solver/internal/bound"
)

// Bound is a cost that no plan goes below that is valid under p's policy, or a *NoPlanError. It takes
// the options' Deadline, Threads and Kernel, and is true however soon that or ctx ends it.
func Bound(ctx context.Context, p *model.Problem, rules model.RuleSet, options Options) (float64, error) {
	p, k, err := options.prepare(ctx, p, rules)
	if err != nil {
		return 0, err
	}
	ctx, cancel := until(ctx, options.Deadline)
	defer cancel()
	o, tunables := objective.New(p, rules), &params.Default().Bound
	work := bound.Options{Params: tunables, Evaluations: tunables.Thorough, Deadline: options.Deadline, Threads: options.Threads, Kernel: k}
	half := work
	half.Deadline = budget.Within(options.Deadline, 0.5)
	work.Proven = underPolicy(ctx, p, o, half)
	return bound.Find(ctx, underCeilings(p, model.Memory, bound.AtHome(p)), o, work).Value, nil
}

// underPolicy is the higher of the bounds that know the policy.
func underPolicy(ctx context.Context, p *model.Problem, o *objective.Objective, work bound.Options) float64 {
	work.Proven = bound.WholeMachines(ctx, p, o, work.Params)
	return bound.FromStart(ctx, p, o, work)
}

// findGuide solves the relaxation for the guide, and returns the bound in the fleet's unit. A valid plan may keep
// the start's breaches, so the bound must allow for them. The guide need not allow for those that the seed has repaired.
func (s *search) findGuide(ctx context.Context) float64 {
	s.report(Bounding, 0, 0)
	policyCtx, work, cancel := s.boundBudget(ctx)
	proven := underPolicy(policyCtx, s.p, s.objective, work)
	cancel()

	atStart := underCeilings(s.p, model.Memory, bound.AtHome(s.p))
	repaired := underCeilings(s.p, model.Memory, func(i model.InstanceID) model.MachineID { return s.seeded.Route(i).To })
	relaxed := s.relax(ctx, repaired, proven)
	s.guide = relaxed.Guide
	if !slices.EqualFunc(atStart.Machines, repaired.Machines, func(a, b model.Machine) bool { return slices.Equal(a.Capacity, b.Capacity) }) {
		relaxed = s.relax(ctx, atStart, proven)
	}
	return relaxed.Value
}

func (s *search) relax(ctx context.Context, p *model.Problem, proven float64) *bound.Result {
	ctx, work, cancel := s.boundBudget(ctx)
	defer cancel()
	work.Proven = proven
	return bound.Find(ctx, p, s.objective, work)
}

// boundBudget is the share of the search's budget for one relaxation. The context ends it even before it has a rough result.
func (s *search) boundBudget(ctx context.Context) (context.Context, bound.Options, context.CancelFunc) {
	tunables := &s.params.Search
	work := bound.Options{
		Params: &s.params.Bound, Evaluations: s.params.Bound.Thorough,
		Deadline: budget.Within(s.Deadline, tunables.BoundShare), Threads: s.Threads, Kernel: s.kernel,
	}
	if s.Deadline.IsZero() {
		const overhead = 100 // an evaluation costs this many apps more than it has
		work.Evaluations = min(work.Evaluations, s.params.Bound.Rough()+int(s.Steps/int64(tunables.BoundStepsPerApp*(len(s.p.Apps)+overhead))))
	}
	ctx, cancel := until(ctx, budget.Within(s.Deadline, tunables.MaxBoundShare))
	return ctx, work, cancel
}
