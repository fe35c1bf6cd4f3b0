package solver

import (
	"context"

	"place/internal/budget"
	"place/migrate"
	"place/model"
	"place/solver/internal/repair"
)

// minimizeMoves spends what is left on the moves of the best plan, but no more than the search has taken, so that a run that has met the bound ends soon.
func (s *search) minimizeMoves(ctx, graceCtx context.Context) {
	if s.hasJobs() || s.best.ledger.MoveCount() <= s.p.Unplaced() {
		return
	}
	s.clock.limitToSpent(s.params.Search.MinFewerMovesSteps, s.params.Search.MinFewerMovesTime)
	if s.capacityBound {
		s.repeatWithFewerMoves(ctx, graceCtx, s.searchBudget().Part(s.params.Search.RepeatShare))
	}
	s.reduceMoves(ctx, graceCtx, s.searchBudget())
}

// repeatWithFewerMoves consolidates the seed again under a budget below the best plan's moves. Unlike reduceMoves, that can choose other machines to keep.
func (s *search) repeatWithFewerMoves(ctx, graceCtx context.Context, b budget.Budget) {
	tunables, left := &s.params.Search, s.clock.track(b)
	for cut := tunables.FirstMoveCut; cut >= tunables.LastMoveCut && ctx.Err() == nil && !left().IsSpent(); {
		optional := s.best.ledger.MoveCount() - s.seeded.MoveCount()
		if optional <= 0 {
			return
		}
		start := s.seeded.Clone()
		start.MaxMoves = model.AtMost(s.best.ledger.MoveCount() - 1 - int(cut*float64(optional)))
		placed, _ := s.consolidate(ctx, graceCtx, start, left().Part(0.5), s.best.cost, nil)
		better := s.complete(ctx, graceCtx, placed, budget.Budget{})
		if !better {
			cut /= 2
		}
	}
}

// reduceMoves looks for a plan with the best one's cost and fewer moves. The jobs' schedule would not hold for it.
func (s *search) reduceMoves(ctx, graceCtx context.Context, b budget.Budget) {
	if s.hasJobs() || !s.clock.hasBudget(ctx) || s.best.ledger.MoveCount() <= s.p.Unplaced() {
		return
	}
	left := s.clock.track(b)
	reduce := func(l *migrate.Ledger, b budget.Budget) bool {
		s.report(Trimming, 0, 0)
		before := l.MoveCount()
		s.clock.steps += repair.ReduceMoves(ctx, l, s.repairConfig(b), &s.random)
		return l.MoveCount() < before
	}
	s.complete(ctx, graceCtx, s.measured(s.improve(graceCtx, s.best.ledger, b.Part(0.5), reduce)), budget.Budget{})
	if s.ignoresRounds(s.best.ledger) && s.clock.hasBudget(ctx) { // only the rounds show which instances need not park
		l := s.best.ledger.Clone()
		reduce(l, left())
		s.complete(ctx, graceCtx, s.measured(l), budget.Budget{})
	}
}
