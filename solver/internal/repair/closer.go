package repair

import (
	"slices"

	"place/model"
)

// closer makes attempts that change which machines are in use.
type closer struct {
	*worker
	usable      []model.MachineID // best first
	price       func(model.MachineID) float64
	jobCPU      float64 // the mean, in lane units, for which these machines must have room
	required    bool    // only the number of machines counts
	maxMachines int

	slack    []float64 // by resource, as in capacity: what the partners have free together
	duals    []float64 // by constraint, as in share
	fullness []float64 // indexed like slack: the share of the partners' capacity that is in use
	// extraMoves is what recent attempts took, beyond emptying the machines, for each instance that they spilled.
	extraMoves []float64
	// savingPerMove is that of the last goal for which the budget of moves would last, or 0 if moves are not scarce.
	savingPerMove float64
	history       *History
	gain          float64
}

func newCloser(w *worker, usable []model.MachineID, price func(model.MachineID) float64, jobShare float64) *closer {
	w.setPartners(inUse(w.l, usable))
	c := &closer{worker: w, usable: usable, price: price, maxMachines: len(w.machines), history: NewHistory()}
	if w.Objective.Jobs {
		cores, _ := w.l.Problem.JobLoad()
		c.jobCPU = jobShare * cores * w.l.Table.PerUnit(model.CPU)
	}
	return c
}

func (c *closer) run(maxPatience int64, done func() bool) {
	for fruitless := 0; fruitless < c.Params.MaxFailures; {
		goals, rankingSteps := c.rankGoals(maxPatience)
		if len(goals) == 0 {
			return
		}
		for _, g := range goals {
			if done() || !c.hasBudget() {
				return
			}
			if !c.possible(&g) {
				continue
			}
			first := c.iterations
			v := c.attempt(g)
			c.learn(&g, v, c.iterations-first)
			switch v {
			case kept:
				fruitless = 0
			case useless:
				fruitless++
			case outOfPatience, wasteful:
			}
		}
		c.steps += rankingSteps // only now, so that even the least budget has an attempt
	}
}

type verdict uint8

const (
	kept verdict = iota
	outOfPatience
	wasteful // it took more of a budget of moves than its rank allowed for
	useless  // more patience would not help
)

func (c *closer) attempt(g goal) verdict {
	before := slices.Clone(c.partners)
	c.replacePartners(g.close, g.open)
	v := useless
	if len(c.partners) > 0 && c.insertAll(residentsOf(c.l, g.close)) {
		v = outOfPatience
		repaired := c.repair(c.patience(&g))
		if repaired {
			v = c.judge(g)
		}
	}
	touched := slices.Concat(c.journal.machines, g.open)
	c.end(v == kept)
	if v != kept {
		c.replacePartners(g.open, g.close)
		c.partners = before
		return v
	}
	c.replacePartners(slices.DeleteFunc(touched, func(m model.MachineID) bool { return c.l.Count(m) > 0 }), nil)
	for k := range c.slack {
		c.slack[k] -= g.lost(k)
	}
	return v
}

// judge decides on an attempt that has ended valid.
func (c *closer) judge(g goal) verdict {
	cost, moves := c.added()
	if !c.required && cost+c.Objective.MoveCost*float64(moves) > -negligibleCost {
		return useless
	}
	if g.spilled > 0 {
		c.extraMoves = append(c.extraMoves, max(0, float64(moves-g.moves))/max(g.spilled, 1))
		c.extraMoves = c.extraMoves[max(0, len(c.extraMoves)-c.Params.RecentAttempts):]
	}
	// Another goal may save more for these moves. Each failure lowers this one's rank, and allows it more.
	if c.savingPerMove > 0 && -cost*(1+c.Params.FailureEffort*float64(c.failures(&g)))+negligibleCost < c.savingPerMove*float64(moves) {
		return wasteful
	}
	c.gain -= cost
	return kept
}

// expectedMoves is optimistic, since an attempt that takes too many can be undone.
func (c *closer) expectedMoves(g *goal) float64 {
	if len(c.extraMoves) == 0 {
		return float64(g.moves)
	}
	return float64(g.moves) + slices.Min(c.extraMoves)*g.spilled
}

func (c *closer) replacePartners(out, in []model.MachineID) {
	for _, m := range out {
		if c.machines[m].partner {
			k, last := slices.Index(c.partners, m), len(c.partners)-1
			c.machines[m].partner, c.partners[k], c.partners = false, c.partners[last], c.partners[:last]
		}
	}
	for _, m := range in {
		c.machines[m].partner, c.partners = true, append(c.partners, m)
	}
}
