package anneal

import (
	"math"

	"place/internal/params"
	"place/migrate"
)

// movePenalty is what the search pays for each move of the plan: the policy's move cost, or as much more as
// keeps the plan within max-moves. It starts high and falls, so that the moves that save most are made first.
type movePenalty struct {
	l        *migrate.Ledger
	params   *params.Anneal
	moveCost float64 // the policy's

	now, min, max float64
	firstFloor    float64 // of a floor that falls to min over the run, or 0
	exhausted     bool    // max-moves allows no more moves than the run starts with

	required int // moves that the run started with
	moves    int // after the last epoch
}

// newMovePenalty is 0 throughout, if moves are free. cost is that of the ledger's end state.
func newMovePenalty(l *migrate.Ledger, c Config, cost float64) *movePenalty {
	p := &movePenalty{l: l, params: c.Params, moveCost: c.Objective.MoveCost, required: l.MoveCount(), moves: l.MoveCount()}
	p.min = max(p.moveCost, c.Params.MovePenalty.Min)
	p.max = max(p.min, cost) // no move saves more than the whole cost
	switch {
	case c.MovePenalty > 0:
		p.now, p.required = c.MovePenalty, 0
	case !l.MaxMoves.Allows(l.MoveCount() + 1):
		p.now, p.min, p.exhausted = p.max, p.max, true
	case l.MoveLimited:
		p.now = max(p.min, min(c.Params.MovePenalty.First*cost/float64(max(l.MachinesUsed(), 1)), p.max))
	default:
		p.min, p.max = 0, 0
	}
	return p
}

// fallSlowlyIfUnbudgeted sets a floor where neither max-moves nor a move cost holds the penalty up.
func (p *movePenalty) fallSlowlyIfUnbudgeted() {
	if p.now > 0 && p.moveCost == 0 && !p.l.MaxMoves.Set {
		p.firstFloor = p.params.MovePenalty.FirstFloor
	}
}

// update is a proportional-derivative controller on the penalty's logarithm, after an epoch of this many steps.
func (p *movePenalty) update(progress, settleFrom float64, steps int64) {
	tunables := &p.params.MovePenalty
	step, moves := -tunables.MaxStep, p.l.MoveCount()
	if budget := p.l.MaxMoves; budget.Set {
		// The slack ends below 0, which fills the budget.
		slack := tunables.Slack * min(1, 2*(1-progress)/(1-settleFrom)-1)
		aim := float64(budget.Most-p.required) * (1 - slack) * min(1, progress/tunables.RampUntil)
		step = (tunables.DistanceGain*(float64(moves-p.required)-aim) + tunables.GrowthGain*float64(moves-p.moves)) / max(aim, 1)
	}
	steepestFall := -float64(steps) / float64(tunables.StepsPerFall*(1+p.l.MachinesUsed()))
	step = max(-tunables.MaxStep, steepestFall, min(step, tunables.MaxStep))
	p.now, p.moves = max(p.min, min(p.now*math.Exp(step), p.max)), moves
	if p.firstFloor > 0 {
		p.now = max(p.now, p.firstFloor*math.Pow(p.min/p.firstFloor, progress))
	}
}
