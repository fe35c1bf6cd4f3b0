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

// Bound is a cost that no valid plan goes below, or a *NoPlanError. It takes
// the options' Deadline, Threads and Kernel, and is true however soon that or ctx ends it.
func Bound(ctx context.Context, p *model.Problem, rules model.RuleSet, options Options) (float64, error) {
	p, k, err := options.prepare(ctx, p, rules)
	if err != nil {
		return 0, err
	}
	ctx, cancel := until(ctx, options.Deadline)
	defer cancel()
	tunables := &params.Default().Bound
	o := objective.New(p, rules)
	return bound.Find(ctx, underCeilings(p, model.Memory, atHome(p)), o, bound.Options{
		Proven: bound.WholeMachines(ctx, p, o, tunables),
		Params: tunables, Evaluations: tunables.Thorough, Deadline: options.Deadline, Threads: options.Threads, Kernel: k,
	}).Value, nil
}

// findGuide solves the relaxation for the guide, and returns the bound in the fleet's unit.
// A valid plan may keep the
// start's breaches, so the bound must allow for them. The guide need not allow for those that the seed has repaired.
func (s *search) findGuide(ctx context.Context) float64 {
	s.report(Bounding, 0, 0)
	atStart := underCeilings(s.p, model.Memory, atHome(s.p))
	repaired := underCeilings(s.p, model.Memory, func(i model.InstanceID) model.MachineID { return s.seeded.Route(i).To })
	proven := bound.WholeMachines(ctx, s.p, s.objective, &s.params.Bound)
	relaxed := s.relax(ctx, repaired, proven)
	s.guide = relaxed.Guide
	if !slices.EqualFunc(atStart.Machines, repaired.Machines, func(a, b model.Machine) bool { return slices.Equal(a.Capacity, b.Capacity) }) {
		relaxed = s.relax(ctx, atStart, proven)
	}
	return relaxed.Value
}

func (s *search) relax(ctx context.Context, p *model.Problem, proven float64) *bound.Result {
	tunables := &s.params.Search
	options := bound.Options{
		Params: &s.params.Bound, Evaluations: s.params.Bound.Thorough, Proven: proven,
		Deadline: budget.Within(s.Deadline, tunables.BoundShare), Threads: s.Threads, Kernel: s.kernel,
	}
	if s.Deadline.IsZero() {
		const overhead = 100 // an evaluation costs this many apps more than it has
		options.Evaluations = min(options.Evaluations, s.params.Bound.Rough()+int(s.Steps/int64(tunables.BoundStepsPerApp*(len(s.p.Apps)+overhead))))
	}
	ctx, cancel := until(ctx, budget.Within(s.Deadline, tunables.MaxBoundShare))
	defer cancel()
	return bound.Find(ctx, p, s.objective, options)
}
