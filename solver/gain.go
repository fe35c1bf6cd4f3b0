package solver

import (
	"context"

	"place/internal/budget"
	"place/model"
	"place/score"
	"place/solver/internal/anneal"
)

// requiredShare of a placement's budget finds good machines for the instances that must move, under a min-gain.
const requiredShare = 0.1

// planRequired makes the plan with only the moves that are required, against which the others must show their gain.
func (s *search) planRequired(ctx, lastChance context.Context) {
	s.planSeed(ctx, lastChance)
	if s.p.Policy.MinGain > 0 && s.seeded.MoveCount() > 0 && s.hasBudget(ctx) {
		config, l := s.plain(s.left().Part(requiredShare*(1-s.jobShare()))), s.seeded.Clone()
		config.Nearby, l.MaxMoves = true, model.AtMost(l.MoveCount())
		state := s.anneal(ctx, l, config)
		l.MaxMoves = s.seeded.MaxMoves
		s.complete(ctx, lastChance, l, state, budget.Budget{})
	}
	s.required = s.best
}

// planSeed gives the seed a first list schedule, and notes what the jobs add.
func (s *search) planSeed(ctx, lastChance context.Context) {
	state := anneal.Measure(s.seeded, s.rules)
	if s.complete(ctx, lastChance, s.seeded, state, budget.Budget{}) {
		s.jobsBefore = s.best.cost - state.Cost
	}
}

// pays reports whether a candidate saves enough for its further moves. Its jobs must
// have only a first list schedule, as the required plan's had, or the moves would get the credit for more.
func (s *search) pays(c *candidate) bool {
	if s.required == nil || c.ledger == s.required.ledger || c.ledger == s.best.ledger || s.p.Policy.Due(1) == 0 {
		return true
	}
	gain := s.required.cost - c.cost
	s.mostGain = max(s.mostGain, gain)
	return gain >= s.p.Policy.Due(c.ledger.MoveCount()-s.required.ledger.MoveCount())
}

// verify returns the verdict on the best plan. It has the last word on the gain, because the search's costs
// are not exact: if the moves do not pay after all, the first valid plan that does without them takes its place.
func (s *search) verify() *score.Result {
	checked := score.Check(s.p, s.rules, s.best.plan)
	if checked.Valid() || !checked.ValidButForGain() {
		return checked
	}
	plans := []*model.Plan{{Batches: s.best.plan.Batches}}
	if s.required != nil {
		plans = append(plans, s.required.plan)
	}
	// The checker blames the gain only if the batches fit the unmoved fleet as they are, or like this.
	if batches, fit := score.FitAtTheStart(s.p, s.best.plan.Batches); fit {
		plans = append(plans, &model.Plan{Batches: batches})
	}
	for _, plan := range plans {
		if other := score.Check(s.p, s.rules, plan); other.Valid() {
			s.best = &candidate{ledger: s.seeded, plan: plan, cost: other.Cost.Total()}
			return other
		}
	}
	return checked
}

// forgone is the best gain found, if that is below the min-gain and the plan has only required moves.
func (s *search) forgone() *float64 {
	if s.required == nil || s.mostGain >= s.p.Policy.MinGain || len(s.best.plan.Moves) > s.required.ledger.MoveCount() {
		return nil
	}
	return &s.mostGain
}
