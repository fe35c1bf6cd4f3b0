package solver

import (
	"context"
	"slices"

	"place/internal/budget"
	"place/migrate"
	"place/migrate/route"
	"place/model"
	"place/solver/internal/bound"
	"place/solver/internal/pattern"
	"place/solver/internal/repair"
)

// patternStage is column generation, which goes on where it stopped.
type patternStage struct {
	search *pattern.Search
	ratio  float64 // of its budget to the repair search's, or 0 if it can bring nothing
}

// newPatternStage is idle unless prices are all that counts, sizes are few, and there are moves enough for a packing that ignores the start.
func (s *search) newPatternStage() (stage patternStage) {
	if s.capacityBound && !s.hasJobs() && s.hasMovesToAssign() {
		stage.search = s.allPatterns()
	}
	switch {
	case stage.search == nil:
	case s.seeded.MoveLimited || s.seeded.Restricted():
		stage.ratio = s.params.Search.LimitedPatternRatio
	default:
		stage.ratio = s.params.Search.PatternRatio
	}
	return stage
}

func (p *patternStage) close() {
	if p.search != nil {
		p.search.Close()
	}
}

// allPatterns is nil unless sizes are few. The caller must close it.
func (s *search) allPatterns() *pattern.Search {
	return pattern.New(underCeilings(s.p, model.CPU, bound.AtHome(s.p)), &s.params.Pattern, &s.random)
}

// runPatterns spends a budget on column generation, which may raise the bound and give a better plan.
func (s *search) runPatterns(ctx, graceCtx context.Context, patterns *patternStage, b budget.Budget) {
	s.report(Packing, s.best.cost, s.best.ledger.MachinesUsed())
	known := make([]model.MachineID, len(s.p.Instances))
	for i := range known {
		known[i] = s.best.ledger.Route(model.InstanceID(i)).To
	}
	result := patterns.search.Run(ctx, b.Until(s.clock.beforeRouting(b.Deadline, &s.params.Search)), known)
	s.clock.steps += result.Steps
	s.lowerBound = max(s.lowerBound, bound.RoundUp(s.p, result.Bound))
	if before := s.best; result.Targets != nil {
		s.adoptPacking(ctx, graceCtx, result.Targets)
		if s.best == before { // the rules or the rounds are in the way, which patterns know nothing of
			patterns.ratio = min(patterns.ratio, s.params.Search.LimitedPatternRatio)
		}
	}
	if result.Done {
		patterns.ratio = 0
	}
}

// adoptPacking makes a plan of a packing that may break rules which patterns know nothing of, if the repair search can mend that on the same machines.
func (s *search) adoptPacking(ctx, graceCtx context.Context, packing []model.MachineID) {
	l := s.best.ledger
	target := l.TargetAssignment().Cleared()
	target.MaxMoves = model.Limit{} // until its machines are matched to the start's
	for k := range packing {
		if i := model.InstanceID(k); l.Fixed(i) {
			packing[i] = l.Home(i)
		}
	}
	s.send(target, packing)
	s.placeOn(ctx, target, packing, s.params.Search.AdoptShare)
	if len(target.Waiting()) == 0 {
		routed, _ := s.route(graceCtx, l, route.Match(l, target, &s.params.Route), 0)
		s.complete(ctx, graceCtx, s.measured(routed), budget.Budget{})
	}
}

// placeOn has the repair search place l's Waiting instances on the machines that the targets use, within a share of the budget.
func (s *search) placeOn(ctx context.Context, l *migrate.Ledger, targets []model.MachineID, share float64) {
	config := s.repairConfig(s.searchBudget().Part(share))
	config.Budget.Steps = min(config.Budget.Steps, s.params.Search.LeftoverSteps*int64(len(l.Waiting())))
	config.Machines = slices.Compact(slices.Sorted(slices.Values(targets)))
	s.clock.steps += repair.Place(ctx, l, config, &s.random)
}
