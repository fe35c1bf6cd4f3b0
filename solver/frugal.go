package solver

import (
	"context"

	"place/internal/budget"
	"place/model"
)

// Where moves are dear there are two ways to search. One stays near the start, and routes each
// move as it makes it. The other drafts the machines that the guide wants, which takes many moves and reaches further.
const (
	// A draft is worth a scout from so many moves for each instance, and for each on a machine that it closes.
	farFrom, movesPerDisplaced = 0.15, 1.5
	// A draft may use draftMoves of the budget, which leaves the rest for parking.
	draftMoves = 0.93
	// mostDrafted is the most instances that it may move. Its machines are not matched to the start's, so more could not be routed.
	mostDrafted = 0.6
)

// mayGoFar reports whether the budget is enough for a draft, and well above what it takes to empty the machines that the draft closes.
func (s *search) mayGoFar() bool {
	if !s.p.Policy.MaxMoves.Set {
		return true
	}
	config, displaced := s.plain(budget.Budget{}), 0
	for _, m := range config.Order[config.Open:] {
		displaced += s.seeded.Count(m)
	}
	return s.p.Policy.MaxMoves.Allows(s.seeded.MoveCount() + int(max(farFrom*float64(len(s.p.Instances)), movesPerDisplaced*float64(displaced))))
}

// draftLines is the limit on a draft's moves.
func (s *search) draftLines() model.Limit {
	if !s.seeded.MoveLimited {
		return model.Limit{}
	}
	required := s.seeded.MoveCount()
	free := mostDrafted * float64(max(0, len(s.p.Instances)-required))
	if budget := s.p.Policy.MaxMoves; budget.Set {
		free = min(free, draftMoves*float64(budget.Most-required))
	}
	return model.AtMost(required + int(free))
}

// chooseReach follows a scout that drafted with one that stays nearby, and keeps to the better way.
func (s *search) chooseReach(ctx, lastChance context.Context) {
	if s.seeded.MoveLimited && s.shouldDraft() && s.hasBudget(ctx) {
		drafted := s.best != nil && s.best.ledger != s.seeded && s.best != s.required
		s.nearby = s.scout(ctx, lastChance, s.scoutBudget(), false) || !drafted
	}
}
