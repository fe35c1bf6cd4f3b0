package solver

import (
	"place/internal/firstfit"
	"place/internal/objective"
	"place/migrate"
	"place/model"
	"place/score"
)

// costNoise is the share of a cost within which the search's rounding cannot tell two plans apart.
const costNoise = 1e-6

// candidate is a whole plan.
type candidate struct {
	ledger *migrate.Ledger
	plan   *model.Plan
	cost   float64
}

// incumbent is the best plan so far, with what it takes to hold a new one against move-cost and min-gain.
type incumbent struct {
	best     *candidate
	required *candidate // the best with only required moves; nil if the jobs found no room on it
	maxGain  float64    // of any candidate over that one

	jobCostBefore float64 // what the jobs add to the seed by a first list schedule
}

// offer keeps a candidate if it costs less, move costs included. Within rounding, fewer moves win.
func (in *incumbent) offer(c *candidate, o *objective.Objective) (kept bool) {
	if in.best != nil {
		noise, moreMoves := costNoise*in.best.cost, len(c.plan.Moves)-len(in.best.plan.Moves)
		cost := c.cost + o.MoveCost*float64(moreMoves)
		if cost > in.best.cost+noise || cost >= in.best.cost-noise && moreMoves >= 0 {
			return false
		}
	}
	in.best = c
	return true
}

// savesEnough reports whether a candidate's optional moves save something, and what the policy asks. Its jobs must have
// only a first list schedule, as the required plan's had, or the moves would get the credit for a better one.
func (in *incumbent) savesEnough(c *candidate, o *objective.Objective) bool {
	if in.required == nil || c.ledger == in.required.ledger || c.ledger == in.best.ledger || c.ledger.MoveCount() < in.required.ledger.MoveCount() {
		return true
	}
	gain := in.required.cost - c.cost
	in.maxGain = max(in.maxGain, gain)
	return gain > costNoise*in.required.cost && gain >= o.RequiredGain(c.ledger.MoveCount()-in.required.ledger.MoveCount())
}

// forgoneGain is the best gain found, and whether that was below min-gain, so that the plan has only required moves.
func (in *incumbent) forgoneGain(o *objective.Objective) (float64, bool) {
	return in.maxGain, in.required != nil && in.maxGain < o.MinGain && len(in.best.plan.Moves) <= in.required.ledger.MoveCount()
}

// verify returns the checker's verdict on the best plan. The search's costs are not exact, so the checker may find
// that the moves save too little after all. The first valid plan that does without them then becomes the best.
func (s *search) verify() *score.Result {
	checked := score.Check(s.p, s.objective.RuleSet, s.best.plan)
	if checked.Valid() || !checked.ValidButForGain() {
		return checked
	}
	plans := []*model.Plan{{Batches: s.best.plan.Batches}}
	if s.required != nil {
		plans = append(plans, s.required.plan)
	}
	// The checker finds fault with the gain only if the batches fit the unmoved fleet as they are, or by first fit.
	if batches, fit := firstfit.Batches(s.p, s.best.plan.Batches); fit {
		plans = append(plans, &model.Plan{Batches: batches})
	}
	for _, plan := range plans {
		if other := score.Check(s.p, s.objective.RuleSet, plan); other.Valid() {
			s.best = &candidate{ledger: s.seeded, plan: plan, cost: other.Cost.Total() / s.objective.Unit}
			return other
		}
	}
	return checked
}
