package anneal

import (
	"math"

	"place/migrate"
)

const (
	// leastFare is so low that it only breaks ties, and firstFare, in the mean costs of a machine, so high that few moves pay it.
	leastFare, firstFare = 1e-4, 4
	// The plan grows to its budget over this part of the run. A longer one chooses better, and leaves less time to settle.
	rampUntil = 0.2
	// So much of the budget is kept free until the run settles, so that a better move can come in before a worse one leaves.
	fareSlack = 0.02
	// In an epoch, the fare's logarithm changes by so much for the plan's distance from its aim and for its growth, up to fareStep.
	fareForDistance, fareForGrowth, fareStep = 2, 6, 0.25
	// Without a budget, the rounds' room and the apps' restarts are what is scarce. The fare then
	// falls from about this to its least over the whole run, so that they go to the better moves.
	slowFare = 0.3
	// It falls by no more than a factor e in so many steps for each machine. Any faster, and a short run would take poor moves before it has seen the good ones.
	stepsPerFall = 150
)

// fare is what the search pays for each line of the plan: the policy's move
// cost, or as much more as keeps the plan within its budget. It starts high and
// falls, so that the moves that save most are made first.
type fare struct {
	l                *migrate.Ledger
	now, least, most float64
	required, lines  int  // the latter after the last epoch
	still            bool // no more lines are to be had
	slow             bool
}

// newFare is 0 throughout, if moves are free.
func newFare(l *migrate.Ledger, c Config, cost float64) *fare {
	f := &fare{l: l, least: max(l.Problem.Policy.MoveCost, leastFare), required: l.MoveCount(), lines: l.MoveCount()}
	f.most = max(f.least, cost) // no move saves more than there is
	switch {
	case c.Fare > 0:
		f.now, f.required = c.Fare, 0
	case !l.MaxMoves.Allows(l.MoveCount() + 1):
		f.now, f.least, f.still = f.most, f.most, true
	case l.MoveLimited:
		f.slow = c.Nearby && l.Problem.Policy.MoveCost == 0 && !l.MaxMoves.Set
		f.now = max(f.least, min(firstFare*cost/float64(max(l.MachinesUsed(), 1)), f.most))
	default:
		f.least, f.most = 0, 0
	}
	return f
}

func (f *fare) update(spent float64, steps int64) {
	step, lines := -fareStep, f.l.MoveCount()
	if budget := f.l.MaxMoves; budget.Set {
		slack := fareSlack * min(1, 2*(1-spent)/(1-settleFrom)-1) // it ends below 0, which fills the budget
		aim := float64(budget.Most-f.required) * (1 - slack) * min(1, spent/rampUntil)
		step = (fareForDistance*(float64(lines-f.required)-aim) + fareForGrowth*float64(lines-f.lines)) / max(aim, 1)
	}
	step = max(-fareStep, -float64(steps)/float64(stepsPerFall*(1+f.l.MachinesUsed())), min(step, fareStep))
	f.now, f.lines = max(f.least, min(f.now*math.Exp(step), f.most)), lines
	if f.slow {
		f.now = max(f.now, slowFare*math.Pow(f.least/slowFare, spent))
	}
}
