package anneal

import (
	"math"

	"place/migrate"
)

const (
	// leastFare is so low that it only breaks ties, and firstFare, in the mean costs of a machine, so high that no move pays it.
	leastFare, firstFare = 1e-4, 100
	// The plan grows to its budget over this part of the run. A longer one chooses better, and leaves less time to settle.
	rampUntil = 0.2
	// So much of the budget is kept free until the run settles, so that a better move can come in before a worse one leaves.
	fareSlack = 0.02
	// In an epoch, the fare's logarithm changes by so much for the plan's distance from its aim and for its growth, up to fareStep.
	fareForDistance, fareForGrowth, fareStep = 2, 6, 0.25
	// Until one in so many instances moves, the fare falls faster.
	fewMoving = 2000
)

// fare is what the search pays for each line of the plan: the policy's move
// cost, or as much more as keeps the plan within its budget. It starts high and
// falls, so that the moves that save most are made first.
type fare struct {
	l                *migrate.Ledger
	now, least, most float64
	required, lines  int  // the latter after the last epoch
	still            bool // no more lines are to be had
}

// newFare is 0 throughout, if moves are free.
func newFare(l *migrate.Ledger, c Config, cost float64) *fare {
	policy := &l.Problem.Policy
	f := &fare{l: l, least: max(policy.MoveCost, leastFare), required: l.Lines(), lines: l.Lines()}
	f.most = max(f.least, cost) // no move saves more than there is
	switch {
	case c.Fare > 0:
		f.now, f.required = c.Fare, 0
	case !l.MaxLines.Allows(l.Lines() + 1):
		f.now, f.least, f.still = f.most, f.most, true
	case policy.Frugal():
		f.now = max(f.least, min(firstFare*cost/float64(max(l.MachinesUsed(), 1)), f.most))
	default:
		f.least, f.most = 0, 0
	}
	return f
}

func (f *fare) update(spent float64) {
	step, lines := -fareStep, f.l.Lines()
	if budget := f.l.MaxLines; budget.Set {
		slack := fareSlack * min(1, 2*(1-spent)/(1-settleFrom)-1) // it ends below 0, which fills the budget
		aim := float64(budget.Most-f.required) * (1 - slack) * min(1, spent/rampUntil)
		step = (fareForDistance*(float64(lines-f.required)-aim) + fareForGrowth*float64(lines-f.lines)) / max(aim, 1)
	}
	if step = max(-fareStep, min(step, fareStep)); step < 0 && lines-f.required <= len(f.l.Problem.Instances)/fewMoving {
		step = -3 * fareStep
	}
	f.now, f.lines = max(f.least, min(f.now*math.Exp(step), f.most)), lines
}
