package repair

import (
	"cmp"
	"math"
	"slices"

	"place/model"
)

// Choosing goals is a knapsack problem: save most within the spare room in each resource, and within the moves left.
// It is solved greedily on a surrogate constraint, a weighted sum of the others, whose weights tend to the LP's duals.

// rankGoals draws goals, and returns the best few, and the steps that it took.
func (c *closer) rankGoals(maxPatience int64) (best []goal, steps int64) {
	c.measureSlack()
	iterations := c.Params.LaterDualSteps
	if c.duals == nil {
		c.duals, iterations = slices.Repeat([]float64{1}, len(c.slack)+1), c.Params.FirstDualSteps
	}
	exchanges, draws := c.exchanges()
	goals := slices.DeleteFunc(slices.Concat(c.closings(), exchanges), func(g goal) bool { return c.patience(&g) > maxPatience })
	c.fitDuals(goals, iterations)
	for k := range goals {
		g := &goals[k]
		effort := c.effort(g)
		for _, m := range g.close {
			effort += c.Params.LoadEffort * c.load(m) / float64(len(c.partners))
		}
		g.score = c.netSaving(g) / effort / c.difficulty(g)
	}
	steps = int64(len(c.partners)*(60+c.rows.width()/4) + len(c.usable) + 50*draws + 15*iterations*min(len(goals), c.Params.DualSample))
	slices.SortStableFunc(goals, func(a, b goal) int { return cmp.Compare(b.score, a.score) })
	c.savingPerMove = c.marginalSaving(goals)
	return goals[:min(len(goals), 1+len(c.partners)/c.Params.MachinesPerGoal)], steps
}

// marginalSaving goes down the ranked goals until the budget of moves runs out, and returns that goal's saving for each move.
func (c *closer) marginalSaving(ranked []goal) float64 {
	if !c.l.MaxMoves.Set || c.required || c.duals[len(c.slack)] <= c.Params.MinDual {
		return 0
	}
	left, taken := float64(c.shard.MovesLeft()), map[model.MachineID]bool{}
	for k := range ranked {
		if g := &ranked[k]; !taken[g.close[0]] {
			taken[g.close[0]], left = true, left-c.expectedMoves(g)
			if left < 0 {
				return g.saving / c.expectedMoves(g)
			}
		}
	}
	return 0
}

// share is how much a goal uses up of what is left under constraint k: of the room in a resource, or after those, of the moves.
func (c *closer) share(g *goal, k int) float64 {
	if k < len(c.slack) {
		return max(g.lost(k), 0) / max(c.slack[k], 1)
	}
	return c.expectedMoves(g) / float64(min(c.shard.MovesLeft(), len(c.l.Problem.Instances))+1)
}

func (c *closer) effort(g *goal) float64 {
	effort := negligibleCost
	for k, dual := range c.duals {
		effort += dual * c.share(g, k)
	}
	return effort
}

// fitDuals takes the best goals until the surrogate constraint is full, and raises the duals of the constraints that those overfill. It repeats that a few times.
func (c *closer) fitDuals(goals []goal, iterations int) {
	stride := 1 + len(goals)/c.Params.DualSample
	var sample []*goal
	for k := 0; k < len(goals); k += stride {
		sample = append(sample, &goals[k])
	}
	used := make([]float64, len(c.duals))
	for range iterations {
		for _, g := range sample {
			g.score = c.netSaving(g) / c.effort(g)
		}
		slices.SortFunc(sample, func(a, b *goal) int { return cmp.Compare(b.score, a.score) })
		clear(used)
		left := 0.0
		for _, dual := range c.duals {
			left += dual
		}
		taken := map[model.MachineID]bool{}
		for n := 0; n < len(sample) && left > 0; n++ {
			if taken[sample[n].close[0]] { // a machine can be closed only once
				continue
			}
			taken[sample[n].close[0]] = true
			effort := c.effort(sample[n])
			part := min(float64(stride), left/effort)
			left -= part * effort
			for k := range used {
				used[k] += part * c.share(sample[n], k)
			}
		}
		for k := range c.duals {
			c.duals[k] *= math.Exp(c.Params.DualStep * min(used[k]-1, 1))
		}
		most := slices.Max(c.duals)
		for k := range c.duals {
			c.duals[k] = max(c.duals[k]/most, c.Params.MinDual)
		}
	}
}

// load is the size of m's instances together, in mean machines.
func (c *closer) load(m model.MachineID) (load float64) {
	c.residents = c.l.Residents(c.residents[:0], m)
	for _, r := range c.residents {
		load += c.sizes[r.App]
	}
	return load
}
